"""The rolls that an import has read, kept in a temporary file so that any number will do."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import chain

from msgspec import Raw, Struct, msgpack

from ledger.model.names import fold
from ledger.record.store.spool import Spool, in_temporary_files, temporary_database

_PAGE = 200  # rolls
_MOST_PARTS = 50_000  # that are remembered, to tell whether all come in order


class ParsedRoll(Struct, kw_only=True, gc=False, array_like=True):
    """One roll, in its source's own words."""

    key: str  # the same in every save of the source
    other_key: str = ""  # by which another reading of the same roll may have recorded it
    time: datetime | None = None
    session: str = ""  # its name or number there
    title: str = ""  # of that session, if it has one besides
    speaker: str = ""
    label: str = ""
    gm_label: str = ""  # the whole label, where players may read only a part
    formula: str = ""
    dice: str = ""  # as `faces_cell` spells them
    total: str = ""
    aside: str = ""  # what the source says that has no other place: "at 00:35:40"
    note: str = ""
    secret: bool = False
    entry: int = 0  # its number in the campaign that exported it, if Rollbook did
    # `Rolls` fills these in.
    part: str | int = 0  # its named session, or its run of rolls without one
    at: float = 0  # its time in seconds


_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(list[ParsedRoll]).decode


class Rolls:
    """Rolls, added in any order and read in the order of play."""

    def __init__(self) -> None:
        self._spool = Spool()
        self._page: list[ParsedRoll] = []
        self._count = self._run = 0
        self._last = ParsedRoll(key="", part=-1)
        self._parts: set[str | int] | None = set()  # those begun; None once they need sorting
        self.named = False  # whether any names its session
        self.timed = False

    def add(self, roll: ParsedRoll, at: float | None = None) -> None:
        """`at` is its time in seconds, where the source has it more finely than the record."""
        if roll.session:
            self.named, self._run = True, self._count + 1
        roll.part = (roll.session and fold(roll.session)) or self._run
        if roll.time:
            self.timed, roll.at = True, at or roll.time.timestamp()
        if roll.at < self._last.at:
            self._parts = None
        elif roll.part != self._last.part and (begun := self._parts) is not None:
            self._parts = None if roll.part in begun or len(begun) > _MOST_PARTS else begun
            begun.add(roll.part)
        self._last = roll
        self._page.append(roll)
        self._count += 1
        if len(self._page) == _PAGE:
            self._spool.append(_encode(self._page))
            self._page = []

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[ParsedRoll]:
        return chain.from_iterable(self.pages())

    def pages(self) -> Iterator[list[ParsedRoll]]:
        if self._parts is None:
            self._sort()
        return self._pages()

    def _pages(self) -> Iterator[list[ParsedRoll]]:
        return chain(map(_decode, self._spool), [self._page])

    def _sort(self) -> None:
        """Each part by its first roll, and its rolls by their times."""
        rolls = ((one.part, one.at, _encode(one)) for page in self._pages() for one in page)
        database = temporary_database("CREATE TABLE rolls (part, at, roll)")
        with closing(database), in_temporary_files():
            database.executemany("INSERT INTO rolls VALUES (?, ?, ?)", rolls)
            database.executescript("""
                    CREATE INDEX in_time ON rolls (part, at);
                    CREATE TABLE parts AS
                    SELECT part FROM rolls GROUP BY part ORDER BY min(at), min(rowid);
                """)
            found = database.execute(
                "SELECT roll FROM parts CROSS JOIN rolls USING (part) "
                "ORDER BY parts.rowid, at, rolls.rowid"
            )
            spool = Spool()
            while page := found.fetchmany(_PAGE):
                spool.append(_encode([Raw(roll) for (roll,) in page]))
        self._spool, self._page, self._parts = spool, [], set()
