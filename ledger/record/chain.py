"""An entry into the row that stores it, and back. See `docs/format.md`."""

import os
from binascii import b2a_base64
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from msgspec import structs

from ledger.errors import Damaged
from ledger.model.entry import FORMAT, Entry
from ledger.record import codec
from ledger.record.codec import encode
from ledger.record.hashes import (
    ORIGIN,
    Link,
    Parts,
    Row,
    broken,
    digest,
    digests,
    format_of,
    hash_from,
    hash_in_format_1,
    hash_of,
    join,
    link,
    parts,
    whole,
)
from ledger.record.store import labels
from ledger.secrecy import entries
from ledger.table.events import CampaignStarted

__all__ = [
    "ORIGIN",
    "Link",
    "Parts",
    "broken",
    "digest",
    "format_of",
    "hash_from",
    "hash_in_format_1",
    "hash_of",
    "join",
    "link",
    "parts",
    "read",
    "seal",
    "seal_all",
    "started",
    "whole",
]

_SALT = 22  # characters of base 64, for over 128 bits
_URL_SAFE = bytes.maketrans(b"+/", b"-_")


def seal(entry: Entry, previous: Link) -> Row:
    """The row that stores `entry`."""
    return seal_all([entry], previous)[0]


def seal_all(following: Sequence[Entry], previous: Link) -> list[Row]:
    """The rows that store those entries, one after the other."""
    salts, stamps = _salts(2 * len(following)), []
    parted = [*map(_parts, following, salts, salts)]
    digested = map(digests, zip(*parted, strict=True))
    for entry, cover, public, gm in zip(following, *digested, strict=True):
        stamps.append(hash_from(previous, entry.number, cover, public, gm))
        previous = stamps[-1], FORMAT
    stored = map(join, stamps, parted, repeat(FORMAT))
    return [(entry.number, labels.of(entry), next(stored)) for entry in following]


def read(row: Row) -> Entry:
    return codec.entry(row[0], whole(row[2]))


def started(first: Entry) -> CampaignStarted:
    """What entry 1 says of the campaign."""
    for event in first.events:
        if isinstance(event, CampaignStarted):
            return event
    raise Damaged("Entry 1 is damaged: it does not start a campaign.", 1)


def _salts(count: int) -> Iterator[str]:
    drawn = b2a_base64(os.urandom(count * _SALT * 3 // 4 + 1)).translate(_URL_SAFE).decode()
    return iter([drawn[at : at + _SALT] for at in range(0, count * _SALT, _SALT)])


def _parts(entry: Entry, of_public: str, of_gm: str) -> tuple[bytes, bytes, bytes]:
    """Each with its salt."""
    cover = b""
    if entries.is_open(entry):
        known, more = entry, {"key": entry.key} if entry.key else {}
    else:
        more = _difference(entry, known := entries.public(entry))
        if entry.secret:
            shown = entries.cover(entry, entry.effects)
            cover = encode(structs.replace(shown, salt=next(_salts(1))))
    public = encode(structs.replace(known, key="", salt=of_public))
    if not more:  # a bare salt, so that no digest tells whether there is more
        return cover, public, of_gm.encode()
    more["salt"] = of_gm
    return cover, public, encode(more)


def _difference(entry: Entry, known: Entry) -> dict[str, Any]:
    fields = zip(Entry.__struct_encode_fields__, *map(structs.astuple, (entry, known)), strict=True)
    return {name: value for name, value, shown in fields if value != shown and name != "salt"}
