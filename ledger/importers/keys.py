"""The keys by which a roll is known again in a later save of its source."""

from array import array
from hashlib import blake2b

_new_digest = blake2b(digest_size=12).copy


def key_of(*parts: object) -> str:
    return _digest("\x1f".join(map(str, parts))).hex()


def _digest(text: str) -> bytes:
    digest = _new_digest()
    digest.update(text.encode("utf-8", "surrogatepass"))
    return digest.digest()


class Keys:
    """For a source without ids: by what a roll says, and how many said the same before it.

    It counts in two arrays, because a dict of a million keys would take 150 MB.
    """

    def __init__(self, expected: int = 0) -> None:
        self._ids, self._counts = array("Q"), array("I")
        self._grow(expected * 3 // 2 + 1000)
        self._first = ""

    def next(self, *told: str, placed: bool = True) -> str:
        """A roll is `placed` by a session or a date. Otherwise its file's first roll places it."""
        text = "\x1f".join(told)
        if not placed:
            self._first = self._first or key_of(text)
            text = f"{text}\x1f{self._first}"
        digest = _digest(f"{text}\x1f1")
        at = self._slot(id := int.from_bytes(digest[:8]))
        if count := self._counts[at]:
            self._counts[at] = count + 1
            return key_of(text, count + 1)
        self._ids[at], self._counts[at] = id, 1
        self._room -= 1
        if not self._room:
            self._grow(3 * len(self._ids))
        return digest.hex()

    def _slot(self, id: int) -> int:
        ids, at = self._ids, id % len(self._ids)
        while (held := ids[at]) and held != id:
            at -= 1  # below 0, it goes on from the end
        return at

    def _grow(self, size: int) -> None:
        ids, counts = self._ids, self._counts
        self._ids, self._counts = array("Q", [0]) * size, array("I", [0]) * size
        self._room = (size - len(ids)) * 2 // 3  # for how many more ids
        for id, count in zip(ids, counts, strict=True):
            if count:
                at = self._slot(id)
                self._ids[at], self._counts[at] = id, count
