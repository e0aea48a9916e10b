"""A campaign's head, and the transactions that move it, written once for every back end."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby

from ledger.errors import Damaged, HeadMoved, Refused
from ledger.model.entry import FORMAT
from ledger.record import hashes
from ledger.record.hashes import Row
from ledger.record.store.stored_rows import ENTRIES, SNAPSHOTS, StoredRows
from ledger.record.store.waiting import Waiting


def _log(message: str) -> None:
    import logging

    logging.getLogger("ledger").warning(message)


def check_format(name: str, version: int) -> int:
    if version > FORMAT:
        raise Refused(
            f"{name} has format {version}, and this Rollbook reads up to format {FORMAT}. "
            "A newer Rollbook wrote it: upgrade to open it."
        )
    return version


class Store(StoredRows):
    """One campaign's rows, to read and to add to.

    Between `begin` and `commit`, new rows wait aside and are read as if stored. No lock is held
    meanwhile: the stream's primary key settles a race, and the loser gets `HeadMoved`.
    """

    location: str  # opens it again, and may hold a password
    identity: str  # the same for every way of spelling its location
    format = FORMAT  # as it was found
    damage: Damaged | None = None  # set if its end is known to be lost

    def __init__(self) -> None:
        self._base: Row | None = None
        self._waiting, self._waiting_snapshots = Waiting(), Waiting()
        self._seen = 0, b""  # the head's number and hash, when last looked at
        self.tell: Callable[[str], None] = _log  # what the user should know, and is no refusal

    @abstractmethod
    def insert(self, table: str, rows: Waiting) -> None:
        """Record all of the rows or none. Raises `HeadMoved` if a number is taken.

        Entries raise the stored format to this version's, in the same transaction.
        """

    @abstractmethod
    def clear_snapshots(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def reopen(self, *, always: bool) -> bool:
        """Drop what is cached, if the campaign may have changed. True if it is another file."""
        return False

    def fault(self) -> str | None:
        """What is wrong with the database's own indexes and structure."""
        return None

    def refresh(self) -> None:
        """Before each command of a long-lived process: carry on from whatever is there now."""
        if not self._base:
            with suppress(Damaged):  # which the command will meet, unless it is there to mend it
                self._look(always=True)

    def replaced(self, head: int) -> str:
        return (
            f"{self.name} was replaced by another copy, which ends at entry {head}. "
            "Carrying on from that."
        )

    def head(self) -> Row:
        if self._base:
            return self._waiting.last or self._base
        return self.row(self.last_number())

    def last_number(self) -> int:
        if self._base:
            return (self._waiting.last or self._base)[0]
        return self._look()

    # Each way of reading takes in the rows that wait.

    def rows(self, after: int, upto: int) -> Iterator[Row]:
        return chain(super().rows(after, self._stored(upto)), self._waiting_in(after, upto))

    def some(self, numbers: Sequence[int]) -> Iterator[Row]:
        for stored, run in groupby(numbers, key=lambda number: number == self._stored(number)):
            wanted = list(run)
            yield from super().some(wanted) if stored else map(self.row, wanted)

    def marks(self, after: int, upto: int, how: str = "") -> list[tuple[int, str]]:
        waiting = (mark for mark in self._waiting.marks if self._base and after < mark[0] <= upto)
        found = super().marks(after, self._stored(upto), how)
        return found + [mark for mark in waiting if mark[1].endswith(how)]

    def containing(self, text: bytes, after: int, upto: int) -> Iterator[Row]:
        yield from super().containing(text, after, self._stored(upto))
        yield from (row for row in self._waiting_in(after, upto) if text in row[2])

    def last_reaching(self, number: int, upto: int) -> int:
        if self._base and (last := min(upto, self.last_number())) > max(number, self._base[0]):
            return last
        return super().last_reaching(number, upto)

    def keyed(self, keys: Sequence[str]) -> Iterator[tuple[int, str]]:
        yield from self._waiting.keyed(keys)
        yield from (one for one in super().keyed(keys) if one[0] == self._stored(one[0]))

    def weight(self, after: int, upto: int) -> int:
        waiting = sum(len(row[2]) for row in self._waiting_in(after, upto))
        return super().weight(after, self._stored(upto)) + waiting

    def snapshot_before(self, upto: int) -> Row | None:
        waiting = self._waiting_snapshots.at_or_before(upto)
        return waiting or super().snapshot_before(self._stored(upto))

    def begin(self) -> None:
        self._base = self.row(self._look(always=True))

    def add(self, *rows: Row) -> None:
        self._waiting.add(rows)

    def add_snapshot(self, row: Row) -> None:
        self._waiting_snapshots.add([row])

    def commit(self) -> None:
        base, rows, snapshots = self._base, self._waiting, self._waiting_snapshots
        self.rollback()
        if base and rows.last:  # the file may have been replaced while the GM was asked for dice
            self._look()
            begun_on = base[0], hashes.hash_of(base)
            if self._seen != begun_on and not self.holds(*begun_on):
                raise HeadMoved
        if rows.last:
            self.insert(ENTRIES, rows)
            self._seen = rows.last[0], hashes.hash_of(rows.last)
        if snapshots.last:
            with suppress(Refused):  # the entries are safe, and a snapshot only saves time
                self.insert(SNAPSHOTS, snapshots)

    def rollback(self) -> None:
        self._base, self._waiting, self._waiting_snapshots = None, Waiting(), Waiting()

    def rollback_to(self, number: int) -> None:
        """Drop what waits beyond that entry."""
        self._waiting = self._waiting.upto(number)
        self._waiting_snapshots = self._waiting_snapshots.upto(number)

    @property
    def in_transaction(self) -> bool:
        return self._base is not None

    def _look(self, *, always: bool = False) -> int:
        """The head's number. If the history last seen is no longer there, it says so."""
        another = self.reopen(always=always)
        if self.damage:
            raise self.damage
        seen, self._seen = self._seen, self._latest()
        if seen[0] and (another or (seen != self._seen and not self.holds(*seen))):
            self.tell(self.replaced(self._seen[0]))
        return self._seen[0]

    def _stored(self, upto: int) -> int:
        """Rows that others append during a transaction are not part of it."""
        return min(upto, self._base[0]) if self._base else upto

    def _waiting_in(self, after: int, upto: int) -> Iterable[Row]:
        return self._waiting.between(after, upto) if self._base else ()


def storing(store: Store, rows: Iterable[Row]) -> Iterator[Row]:
    """Pass the rows on, putting them into the store a batch at a time."""
    weight = 0
    for row in rows:
        store.add(row)
        if (weight := weight + len(row[2])) > 2_000_000:
            store.commit()
            weight = 0
        yield row
    store.commit()
