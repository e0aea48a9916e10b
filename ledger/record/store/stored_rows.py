"""Reading the rows that a database holds, written once for every back end."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ledger.errors import Damaged
from ledger.record import hashes
from ledger.record.hashes import Row
from ledger.record.store import labels
from ledger.record.store.labels import KEYED, MARK, WIDTH

ENTRIES = "stored_events"
SNAPSHOTS = "stored_snapshots"
IS_MARK = f"substr(topic, 1, {len(MARK)}) = '{MARK}'"
_IS_KEYED = f"substr(topic, 1, {len(KEYED)}) = '{KEYED}'"
INDEXES = {
    "marks": f"(originator_id, originator_version, topic) WHERE {IS_MARK}",
    "keys": f"(originator_id, topic, originator_version) WHERE {_IS_KEYED}",
}

_PAGE_BYTES = 500_000
_PAGE_ROWS = 300  # any more would set off the garbage collector
_BETWEEN = "AND originator_version > ? AND originator_version <= ?"
_RANGE = f"{_BETWEEN} ORDER BY originator_version"


class StoredRows(ABC):
    """One campaign's. Each is checked against its hash and its label before it is handed on."""

    name: str  # safe to print
    stream: str
    contains = "position(? in state)"
    row_columns = "originator_version, topic, state"

    @abstractmethod
    def query(self, sql: str, *values: Any) -> list[Any]:
        """Run one statement, with `?` for each value, and fetch all of its rows."""

    def holds(self, number: int, stamp: bytes) -> bool:
        """Whether that entry is stored with that hash. If so, so is the history before it."""
        return any(hashes.hash_of(row) == stamp for row in self._unchecked(number - 1, number))

    def row(self, number: int) -> Row:
        return next(self.rows(number - 1, number))

    def rows(self, after: int, upto: int) -> Iterator[Row]:
        """Every row in the range, a page at a time. A gap is damage."""
        size, previous = 16, hashes.ORIGIN if after < 1 else None
        while after < upto:
            last = min(after + size, upto)
            try:  # the first page brings the row before it too, which saves a query
                page = self._unchecked(after if previous else after - 1, last)
            except Damaged as damage:
                previous = previous or self._link(after)
                if size == 1:
                    raise Damaged(f"Entry {last} cannot be read. {damage}", last) from None
                size = 1
                continue
            if not previous:
                if not page or page[0][0] != after:
                    raise self._missing(after)
                previous = hashes.link(page.pop(0))
            if page and _is_whole(previous, after, page):
                after, previous = page[-1][0], hashes.link(page[-1])
                yield from page
            else:  # it has rows of format 1, or damage that those before it are to outlive
                for row in page:
                    if row[0] != after + 1:
                        break
                    after, previous = row[0], self._check(previous, row)
                    yield row
            if after < last:
                raise self._missing(after + 1)
            sample = page[::16]
            weight = sum(len(row[2]) for row in sample) // len(sample) + 1
            size = max(2, min(size * 4, _PAGE_ROWS, _PAGE_BYTES // weight))

    def some(self, numbers: Sequence[int]) -> Iterator[Row]:
        """The rows with those numbers, in that order."""
        for start in range(0, len(numbers), 100):
            wanted = numbers[start : start + 100]
            needed = {*wanted, *(number - 1 for number in wanted)}
            among = f"AND originator_version IN ({','.join('?' * len(needed))})"
            found = {row[0]: row for row in self._select(ENTRIES, among, *needed)}
            for number in wanted:
                if number in found and number - 1 in found:
                    self._check(hashes.link(found[number - 1]), found[number])
                    yield found[number]
                else:
                    yield self.row(number)

    def marks(self, after: int, upto: int, how: str = "") -> list[tuple[int, str]]:
        """The number and label of each mark in the range, or of one kind only; oldest first."""
        kind = f"AND substr(topic, {len(MARK) + WIDTH + 2}) = '{how}' " if how else ""
        return self._marks(f"{kind}{_RANGE}", after, upto)

    def containing(self, text: bytes, after: int, upto: int) -> Iterator[Row]:
        """The rows in the range whose stored bytes hold those."""
        start, clause = after, f"AND {self.contains} > 0 {_RANGE} LIMIT 100"
        while page := self._select(ENTRIES, clause, text, start, upto):
            yield from self.some([row[0] for row in page])
            start = page[-1][0]

    def last_reaching(self, number: int, upto: int) -> int:
        """The latest mark in (number, upto] that may reach back to that entry; 0 if none does."""
        reaching = f"AND substr(topic, {len(MARK) + 1}, {WIDTH}) <= ? {_RANGE} DESC LIMIT 1"
        found = self._marks(reaching, f"{number:0{WIDTH}}", number, upto)
        return found[0][0] if found else 0

    def keyed(self, keys: Sequence[str]) -> Iterator[tuple[int, str]]:
        """The number and key of each entry that was recorded with one of those."""
        any_keyed = f"SELECT 1 FROM {ENTRIES} WHERE originator_id = ? AND {_IS_KEYED} LIMIT 1"
        if len(keys) > 1 and not self.query(any_keyed, self.stream):
            return
        for start in range(0, len(keys), 500):
            topics = [KEYED + key for key in keys[start : start + 500]]
            for number, topic in self.query(
                f"SELECT originator_version, topic FROM {ENTRIES} WHERE originator_id = ? "
                f"AND {_IS_KEYED} AND topic IN ({','.join('?' * len(topics))})",
                *(self.stream, *topics),
            ):
                yield number, topic.removeprefix(KEYED)

    def weight(self, after: int, upto: int) -> int:
        """How many bytes the rows in the range take."""
        ((stored,),) = self.query(
            f"SELECT sum(length(state)) FROM {ENTRIES} WHERE originator_id = ? {_BETWEEN}",
            *(self.stream, after, upto),
        )
        return int(stored or 0)

    def remains(self) -> Iterator[tuple[int, bytes]]:
        """The number and bytes of every row, unchecked, for a rescue."""
        after, following = 0, "AND originator_version > ? ORDER BY originator_version LIMIT 200"
        while page := self._select(ENTRIES, following, after):
            yield from ((number, stored) for number, _, stored in page)
            after = page[-1][0]

    def listed_mark(self, number: int) -> str | None:
        """For a rescue: the label of a mark, "" for any other entry, and None if nothing tells."""
        found = self._unchecked(number - 1, number)
        return found[0][1] * found[0][1].startswith(MARK) if found else None

    def snapshot_before(self, upto: int) -> Row | None:
        """The latest snapshot at or before that number. One that cannot be fetched is missing."""
        with suppress(Damaged):
            latest = "AND originator_version <= ? ORDER BY originator_version DESC LIMIT 1"
            found = self._select(SNAPSHOTS, latest, upto)
            return next((row for row in found if isinstance(row[0], int) and row[0] <= upto), None)
        return None

    def snapshot_numbers(self) -> set[int]:
        sql = f"SELECT originator_version FROM {SNAPSHOTS} WHERE originator_id = ?"
        return {number for (number,) in self.query(sql, self.stream)}

    def _latest(self) -> tuple[int, bytes]:
        found = self._select(ENTRIES, "ORDER BY originator_version DESC LIMIT 1")
        if not (found and isinstance(found[0][0], int)):
            raise Damaged(f"{self.name} is damaged: its entries cannot be found.")
        return found[0][0], hashes.hash_of(found[0])

    def _marks(self, clause: str, *values: Any) -> list[tuple[int, str]]:
        sql = f"SELECT originator_version, topic FROM {ENTRIES} WHERE originator_id = ? AND "
        return self.query(f"{sql}{IS_MARK} {clause}", self.stream, *values)

    def _unchecked(self, after: int, upto: int) -> list[Row]:
        return self._select(ENTRIES, _RANGE, after, upto)

    def _link(self, number: int) -> hashes.Link:
        """What the next entry's hash is made from."""
        if number < 1:
            return hashes.ORIGIN
        try:
            found = self._unchecked(number - 1, number)
        except Damaged as damage:
            raise Damaged(f"Entry {number} cannot be read. {damage}", number) from None
        if not found:
            raise self._missing(number)
        return hashes.link(found[0])

    def _check(self, previous: hashes.Link, row: Row) -> hashes.Link:
        number, label, stored = row
        lines = stored.split(b"\n", 3)
        if not (link := hashes.checked_link(previous, number, lines)):
            # The fault may lie in the hash that the entry before it carries.
            earlier = self._unchecked(number - 2, number - 1)
            if earlier and not hashes.follows(self._link(number - 2), earlier[0]):
                number -= 1
            raise hashes.broken(number)
        if label != labels.of_opening(lines) and label != labels.of_stored(stored):
            raise labels.mislabelled(number)
        return link

    def _missing(self, number: int) -> Damaged:
        return Damaged(f"Entry {number} is missing from {self.name}, which is damaged.", number)

    def _select(self, table: str, clause: str, *values: Any) -> list[Row]:
        sql = f"SELECT {self.row_columns} FROM {table} WHERE originator_id = ? {clause}"
        return self.query(sql, self.stream, *values)


def _is_whole(previous: hashes.Link, after: int, page: list[Row]) -> bool:
    """A quick proof that no row of the page is missing, changed or mislabelled."""
    numbers, found, stored = zip(*page, strict=True)
    rows = [each.split(b"\n", 3) for each in stored]
    return (
        numbers == tuple(range(after + 1, after + 1 + len(page)))
        and hashes.all_follow(previous, after + 1, rows)
        and [*found] == labels.of_openings(rows)
    )
