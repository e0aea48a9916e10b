"""The rows of a transaction. Past a few megabytes, they wait for it in a temporary file."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import itemgetter

from msgspec import msgpack

from ledger.record.hashes import Row
from ledger.record.store.labels import KEYED, MARK

IN_MEMORY = 4_000_000  # bytes
_PAGE = 200  # rows
_NUMBER = itemgetter(0)


class Waiting:
    """Rows, added in the order of their numbers."""

    def __init__(self) -> None:
        self.last: Row | None = None
        self.marks: list[tuple[int, str]] = []
        self._ends: list[int] = []  # the last number of each page in the file
        self._latest: list[Row] = []  # those that are not in the file
        self._weight = 0
        self._keyed: dict[str, list[int]] = {}  # by key, once someone has asked
        self._keyed_upto = 0

    @property
    def is_large(self) -> bool:
        return bool(self._ends)

    def add(self, rows: Sequence[Row]) -> None:
        if self._weight > IN_MEMORY:
            self._spill()
        self._latest += rows
        self._weight += sum([len(row[2]) for row in rows])
        self.marks += [row[:2] for row in rows if row[1].startswith(MARK)]
        self.last = rows[-1]

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self.pages())

    def pages(self) -> Iterator[list[Row]]:
        return chain(map(self._page, range(len(self._ends))), _in_pages(self._latest))

    def between(self, after: int, upto: int) -> Iterator[Row]:
        while True:  # a page at a time, because more may be added meanwhile
            page = self._page(bisect_right(self._ends, after))
            start, stop = (bisect_right(page, n, key=_NUMBER) for n in (after, upto))
            if start >= stop:
                return
            yield from page[start:stop]
            after = page[stop - 1][0]

    def at_or_before(self, number: int) -> Row | None:
        at = bisect_right(self._ends, number)
        if found := bisect_right(page := self._page(at), number, key=_NUMBER):
            return page[found - 1]
        return self._page(at - 1)[-1] if at else None

    def keyed(self, keys: Sequence[str]) -> list[tuple[int, str]]:
        """The number and key of each row that has one of those."""
        for number, label, _ in self.between(self._keyed_upto, self.last[0] if self.last else 0):
            self._keyed_upto = number
            if label.startswith(KEYED):
                self._keyed.setdefault(label.removeprefix(KEYED), []).append(number)
        return [(number, key) for key in self._keyed.keys() & keys for number in self._keyed[key]]

    def upto(self, number: int) -> "Waiting":
        kept = Waiting()
        for row in self.between(0, number):
            kept.add([row])
        return kept

    def _page(self, at: int) -> list[Row]:
        if at >= len(self._ends):
            return self._latest
        return msgpack.decode(self._file[at], type=list[Row])

    def _spill(self) -> None:
        from ledger.record.store.spool import Spool

        if not self._ends:
            self._file = Spool()
        for page in _in_pages(self._latest):
            self._file.append(msgpack.encode(page))
            self._ends.append(page[-1][0])
        self._latest, self._weight = [], 0


def _in_pages(rows: list[Row]) -> Iterator[list[Row]]:
    return (rows[start : start + _PAGE] for start in range(0, len(rows), _PAGE))
