"""A stored row and its hash. See `docs/format.md`.

A row is lines of bytes: the hash, then the parts.
"""

from binascii import hexlify
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from ledger.errors import Damaged
from ledger.model.entry import FORMAT

Row = tuple[int, str, bytes]  # number, label, stored bytes
Link = tuple[bytes, int]  # an entry's hash and format, which go into the next one's hash
ORIGIN: Link = (b"0" * 64, FORMAT)  # what stands before entry 1


class Parts(NamedTuple):
    cover: bytes  # what players see while it is secret; empty if it was recorded in the open
    public: bytes  # what they see otherwise
    gm: bytes  # the fields in which the whole entry differs from that; if none, only a salt


def digest(part: bytes) -> bytes:
    """Of a part's stored bytes, which hold its salt. An absent part has none."""
    return part and hexlify(sha256(part).digest())


def digests(parts: Iterable[bytes]) -> list[bytes]:
    """The `digest` of each, without a call for each."""
    return [part and hexlify(sha256(part).digest()) for part in parts]


def hash_from(previous: Link, number: int, cover: bytes, public: bytes, gm: bytes) -> bytes:
    """An entry's hash, from the digests of its parts."""
    return digest(b"\n".join((previous[0], b"%d\n%d" % (previous[1], number), cover, public, gm)))


def hash_in_format_1(previous: Link, number: int, public: bytes, gm_digest: bytes) -> bytes:
    return digest(b"%b\n%d\n%b\n%b" % (previous[0], number, gm_digest, public))


def join(stamp: bytes, parts: tuple[bytes, bytes, bytes], format: int) -> bytes:
    return b"\n".join((stamp, *(parts if format > 1 else filter(None, parts))))


def parts(row: Row) -> Parts:
    _, *found = row[2].split(b"\n", 3)
    if len(found) == 3:
        return Parts(*found)
    public, gm, *_ = *found, b"", b""
    return Parts(b"", public, gm)


def link(row: Row) -> Link:
    return hash_of(row), format_of(row)


def format_of(row: Row) -> int:
    # Only format 2 can have an empty line, and it mostly does.
    return 2 if row[2][64:66] == b"\n\n" or row[2].count(b"\n") > 2 else 1


def hash_of(row: Row) -> bytes:
    return row[2][:64]


def whole(stored: bytes) -> bytes:
    """The entry as one JSON object. Where it has a field twice, the later one counts."""
    lines = stored.split(b"\n", 3)
    if len(lines) < 4:  # format 1, whose last part is whole
        return lines[-1]
    _, _, public, gm = lines
    return b"%b,%b" % (public[:-1], gm[1:]) if gm[:1] == b"{" else public


def link_after(previous: Link, number: int, lines: list[bytes]) -> Link:
    """What the parts among a row's `lines` give, whatever hash it carries."""
    if len(lines) == 4:
        _, cover, public, gm = lines
        return hash_from(previous, number, cover and digest(cover), digest(public), digest(gm)), 2
    _, public, gm, *_ = *lines, b"", b""
    return hash_in_format_1(previous, number, public, digest(gm)), 1


def hash_after(previous: Link, row: Row) -> bytes:
    return link_after(previous, row[0], row[2].split(b"\n", 3))[0]


def checked_link(previous: Link, number: int, lines: list[bytes]) -> Link | None:
    """None if the row does not follow `previous`. Formats never go back."""
    found = link_after(previous, number, lines)
    return found if found[0] == lines[0] and (found[1] >= previous[1] or number == 1) else None


def all_follow(previous: Link, first: int, rows: Sequence[list[bytes]]) -> bool:
    """Whether rows that are numbered from `first` go on with a chain of format 2.

    It takes each line of all the rows at once, which is quicker than `hash_from` for each.
    """
    if previous[1] != 2 or set(map(len, rows)) != {4}:
        return False
    stamps, *parts = zip(*rows, strict=True)
    places = [b"2\n%d" % number for number in range(first, first + len(rows))]
    hashed = zip((previous[0], *stamps[:-1]), places, *map(digests, parts), strict=True)
    return digests(map(b"\n".join, hashed)) == [*stamps]


def follows(previous: Link, row: Row) -> bool:
    return bool(checked_link(previous, row[0], row[2].split(b"\n", 3)))


def broken(number: int) -> Damaged:
    return Damaged(
        f"Entry {number} does not match its hash: it was damaged, changed, moved or put in later.",
        number,
    )
