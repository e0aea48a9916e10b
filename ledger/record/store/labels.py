"""The labels by which the store finds rows without reading them."""

import re
from collections.abc import Iterable

import msgspec

from ledger.errors import Damaged
from ledger.model.entry import Entry, Place, Revision, SecrecyChange
from ledger.record.hashes import whole

PLAY = "entry"
KEYED = "key:"  # play that was recorded with the key that follows
REPLACEMENT = "replacement"
INSERTED = "inserted"

# A mark changes what is in effect. Its label says how, and the earliest entry that it reaches.
MARK = "mark:"
BACK, AMENDMENT, SECRECY = "back", "amendment", "secrecy"
REWIND = "rewind"  # by the story; going BACK takes back the amendments made since, too
REVEAL = "reveal"  # of format 1, where going back took a reveal back too
WIDTH = 12  # of that number, so that it can be compared as text

_END = len(MARK) + WIDTH
_KEY = b'{"key"'  # how a GM's part that has one begins


class _Labelled(msgspec.Struct, gc=False):
    """As much of an entry as its label goes by."""

    number: int
    kind: str
    key: str = ""
    target: int = 0
    returns_to: int = 0
    story_ends: Place = ()
    replaces: int = 0
    revisions: tuple[Revision, ...] = ()
    secrecy: SecrecyChange | None = None


_decode = msgspec.json.Decoder(_Labelled).decode
_is_plain_play = re.compile(rb'\{"number":[0-9]++,(?:"act":[0-9]++,)?+"kind":"(?!reveal")').match


def of(entry: Entry | _Labelled) -> str:
    if entry.secrecy:
        return mark(SECRECY, entry.secrecy.reaches)
    if entry.returns_to:
        return mark(REWIND if entry.story_ends else BACK, entry.returns_to)
    if entry.revisions:
        return mark(AMENDMENT, min((entry.target, *entry.revisions[0].place[:1])))
    if entry.kind == "reveal":
        return mark(REVEAL, entry.target)
    if entry.replaces:
        return INSERTED if entry.replaces == entry.number else REPLACEMENT
    return f"{KEYED}{entry.key}" if entry.key else PLAY


def of_stored(stored: bytes) -> str | None:
    """No hash covers a label, but it follows from bytes that one does. None if it is no entry."""
    try:
        return of(_decode(whole(stored)))
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None


def of_opening(lines: list[bytes]) -> str | None:
    """Quicker than `of_stored`, and the same for any row that Rollbook wrote; or else None."""
    try:
        _, _, public, gm = lines
        key = b"," + gm[1 : gm.index(b',"')] if gm[:6] == _KEY else b""
        if _is_plain_play(public) and (not key or key[8:-1].isalnum()):
            return KEYED + key[8:-1].decode() if key else PLAY
        return of(_decode(public[: public.index(b',"recorded"')] + key + b"}"))
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None


def of_openings(rows: Iterable[list[bytes]]) -> list[str | None]:
    """The same for many rows of format 2, most of which need no call."""
    return [
        PLAY if _is_plain_play(lines[2]) and lines[3][:6] != _KEY else of_opening(lines)
        for lines in rows
    ]


def mislabelled(number: int) -> Damaged:
    return Damaged(f"Entry {number} is damaged: it is mislabelled.", number)


def mark(how: str, reach: int) -> str:
    return f"{MARK}{reach:0{WIDTH}}:{how}"


def read_mark(number: int, label: str) -> tuple[str, int]:
    digits = label[len(MARK) : _END]
    if not (digits.isdecimal() and 0 < (reach := int(digits)) < number):
        raise Damaged(f"Entry {number} is damaged: it points nowhere.", number)
    return label[_END + 1 :], reach


def is_of_amendment(label: str) -> bool:
    """Whether it is an amendment's own row, or one of those that follow it."""
    return label in (REPLACEMENT, INSERTED) or (
        label.startswith(MARK) and label.endswith(AMENDMENT)
    )
