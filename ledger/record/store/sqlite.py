"""A campaign as one SQLite file."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path, PurePath
from typing import Any

from ledger.errors import Damaged, Refused
from ledger.model.entry import FORMAT
from ledger.record.files import draft_beside, whole_file
from ledger.record.store.base import Store, check_format
from ledger.record.store.sqlite_errors import OR_DAMAGED, refusal
from ledger.record.store.stored_rows import ENTRIES, INDEXES, IS_MARK, SNAPSHOTS
from ledger.record.store.waiting import Waiting

APPLICATION_ID = int.from_bytes(b"Roll")
PATIENCE = 30  # seconds to wait for another process's lock

# A mark that its index loses would go unread, and nothing would tell. So each is listed twice.
_COPY = "marks_copy"
_COPYING = (
    f"CREATE TRIGGER IF NOT EXISTS copy_mark AFTER INSERT ON {ENTRIES} "
    f"WHEN {IS_MARK.replace('topic', 'NEW.topic')} BEGIN "
    f"INSERT OR REPLACE INTO {_COPY} VALUES (NEW.originator_version, NEW.topic); END"
)
_MAKE_COPY = (
    f"CREATE TABLE IF NOT EXISTS {_COPY} (originator_version INTEGER PRIMARY KEY, topic TEXT)",
    f"INSERT OR IGNORE INTO {_COPY} "
    f"SELECT originator_version, topic FROM {ENTRIES} NOT INDEXED WHERE {IS_MARK}",
    _COPYING,
)
_UPGRADE = (f"PRAGMA user_version = {FORMAT}", *_MAKE_COPY)
_LARGE_CACHE = 16_000  # kB, for the index of keys and for sorting it
_ONE = "AND originator_version = ?"


class SQLiteStore(Store):
    stream = "campaign"
    contains = "instr(CAST(state AS BLOB), ?)"
    # SQLite lets any tool store any type in any column.
    row_columns = "originator_version, ifnull(topic, ''), CAST(ifnull(state, '') AS BLOB)"

    def __init__(self, path: Path, name: str, *, draft: bool = False) -> None:
        super().__init__()
        self.name, self.path, self._draft = name, path.absolute(), draft
        self.location, self.identity = str(self.path), path.resolve().as_uri()
        self._has_copy = True
        self._file: tuple[int, ...] = ()  # its inode, size and times when it was opened
        self._connection: sqlite3.Connection | None = None

    def _connected(self) -> sqlite3.Connection:
        """Not eventsourcing's own, whose WAL leaves a copy of the open file short of entries."""
        if not self._connection:
            uri = f"{uri_of(self.path.resolve())}?mode=rw"  # never creates; falls back to reading
            self._connection = sqlite3.connect(
                uri, PATIENCE, isolation_level=None, check_same_thread=False, uri=True
            )
            # Nothing reaches the file before the commit, so a copy taken after a kill is whole.
            self._connection.execute("PRAGMA cache_spill = OFF")
        return self._connection

    def reopen(self, *, always: bool) -> bool:
        """SQLite reads on in a file that was moved, and trusts its cache of one overwritten."""
        if self._draft:
            return False
        if not self.path.is_file():
            raise Refused(f"There is no campaign at {self.name}. `rollbook init TITLE` starts one.")
        found = self.path.stat()
        file = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        if file == self._file and not always:
            return False
        if not found.st_size:
            raise Refused(
                f"{self.name} is empty: it is not a Rollbook campaign, or it was truncated."
            )
        self.close()
        self.damage = None
        try:
            self._check_header()
            self._check_length()
        except Damaged as damage:
            self._read_on(damage)
        before, self._file = self._file, file
        return bool(before) and before[0] != file[0]

    def query(self, sql: str, *values: Any) -> list[Any]:
        try:
            return self._connected().execute(sql, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise self._refusal(error) from error

    def insert(self, table: str, rows: Waiting) -> None:
        if not self._draft:
            self.query("PRAGMA synchronous = EXTRA")  # or a power cut could bring the journal back
            self.query("PRAGMA fullfsync = ON")  # on macOS, a plain sync stops at the drive's cache
        if rows.is_large:  # too many for the cache; after a kill, the journal takes them out again
            self.query("PRAGMA cache_spill = ON")
            self.query(f"PRAGMA cache_size = -{_LARGE_CACHE}")
        try:
            upgrading = table == ENTRIES and (self.format < FORMAT or not self._has_copy)
            aside = _slowing(rows) if table == ENTRIES and rows.is_large else {}
            with self._connected() as connection:
                connection.execute("BEGIN")
                for statement in (*(_UPGRADE if upgrading else ()), *aside):
                    connection.execute(statement)
                for page in rows.pages():
                    values = ", ".join([f"('{self.stream}', ?, ?, ?)"] * len(page))
                    connection.execute(f"INSERT INTO {table} VALUES {values}", [*chain(*page)])
                for statement in aside.values():
                    connection.execute(statement)
            self.format = FORMAT if upgrading else self.format
        except sqlite3.Error as error:
            self.close()  # a COMMIT that fails keeps its lock, and would shut out every process
            raise self._refusal(error) from error
        finally:
            if rows.is_large:  # back to the usual cache
                self.close()

    def clear_snapshots(self) -> None:
        self.query(f"DROP TABLE IF EXISTS {SNAPSHOTS}")
        self._create_table(SNAPSHOTS)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def lay_out(self) -> None:
        self.query(f"PRAGMA application_id = {APPLICATION_ID}")
        self.query(f"PRAGMA user_version = {FORMAT}")
        self._create_table(ENTRIES)
        self._create_table(SNAPSHOTS)
        for name, columns in INDEXES.items():
            self.query(f"CREATE INDEX {name} ON {ENTRIES} {columns}")
        for statement in _MAKE_COPY:
            self.query(statement)

    def fault(self) -> str | None:
        try:
            ((verdict,),) = self.query("PRAGMA integrity_check(1)")
            self._marks("ORDER BY originator_version")
        except Damaged as damage:
            return str(damage)
        return None if verdict == "ok" else f"{self.name} is damaged ({' '.join(verdict.split())})."

    def claimed_heads(self) -> list[int]:
        """The last entry by the table and by its index, as far as each can be read."""
        found = []
        for order in ("rowid", "originator_id DESC, originator_version"):
            with suppress(Damaged):
                found += self.query(
                    f"SELECT originator_version FROM {ENTRIES} ORDER BY {order} DESC LIMIT 1"
                )
        return [number for (number,) in found if isinstance(number, int)]

    def listed_mark(self, number: int) -> str | None:
        listed = [super()._marks(_ONE, number)]
        if self._has_copy:
            listed.append(
                self.query(
                    f"SELECT originator_version, topic FROM {_COPY} WHERE true {_ONE}", number
                )
            )
        return next((label for found in listed for _, label in found), "")

    @contextmanager
    def rebuilding(self) -> Iterator[Store]:
        """An empty store to fill, which then becomes this file's content in one transaction.

        No other process reads or writes meanwhile.
        """
        try:
            self.close()
            for statement in (
                "PRAGMA writable_schema = ON",
                "PRAGMA locking_mode = EXCLUSIVE",
                "BEGIN EXCLUSIVE",
                "COMMIT",
            ):
                self.query(statement)
            with draft_beside(self.path) as path, closing(_laid_out(path, self.name)) as draft:
                yield draft
                draft.query(f"PRAGMA user_version = {self.format}")
                try:
                    draft._connected().backup(self._connected())
                except sqlite3.Error as error:
                    raise self._refusal(error) from error
        finally:
            self.reopen(always=True)

    def _latest(self) -> tuple[int, bytes]:
        """The index finds the head, and the table has to agree that nothing follows it."""
        last = self.query(f"SELECT originator_version FROM {ENTRIES} ORDER BY rowid DESC LIMIT 1")
        latest = super()._latest()  # second, as another process may add to them meanwhile
        if not (last and isinstance(last[0][0], int) and last[0][0] <= latest[0]):
            raise Damaged(f"{self.name} is damaged: its latest entry cannot be found.")
        return latest

    def _marks(self, clause: str, *values: Any) -> list[tuple[int, str]]:
        found = super()._marks(clause, *values)
        # Until its first write, a file of format 1 has only the rows themselves to compare with.
        source = (
            f"{_COPY} WHERE true" if self._has_copy else f"{ENTRIES} NOT INDEXED WHERE {IS_MARK}"
        )
        again = self.query(f"SELECT originator_version, topic FROM {source} {clause}", *values)
        if found != again:
            odd = (number for number, _ in set(found) ^ set(again) if isinstance(number, int))
            where = f" at entry {number}" if (number := min(odd, default=None)) else ""
            raise Damaged(f"The index of undos, amendments and hides is damaged{where}.", number)
        return found

    def _check_header(self) -> None:
        """Refuse what is not a campaign that this version can read."""
        if self.query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise Refused(
                f"{self.name} is not a Rollbook campaign: it is another program's file, "
                f"{OR_DAMAGED}"
            )
        self.format = check_format(self.name, self.query("PRAGMA user_version")[0][0])
        self._has_copy = bool(self.query("SELECT 1 FROM sqlite_master WHERE name = ?", _COPY))

    def _check_length(self) -> None:
        """SQLite notices missing pages, but reads a missing part of the last one as zeros."""
        if self.path.stat().st_size % self.query("PRAGMA page_size")[0][0]:
            raise Damaged(f"{self.name} is truncated.")

    def _read_on(self, damage: Damaged) -> None:
        """In a file that is cut short. It then has no head, so nothing can be recorded in it."""
        self.query("PRAGMA writable_schema = ON")  # lets SQLite overlook the missing pages
        self.query("PRAGMA query_only = ON")
        self._check_header()
        self.damage = damage

    def _create_table(self, table: str) -> None:
        """In the library's layout. Loading it would add a tenth to every command that records."""
        from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

        unopened = SQLiteDatastore(":memory:", originator_id_type="text")
        for statement in SQLiteApplicationRecorder(unopened, table).create_table_statements:
            self.query(statement)

    def _refusal(self, error: Exception) -> Refused:
        return refusal(error, self.name, PATIENCE)


def _slowing(rows: Waiting) -> dict[str, str]:
    """How to take away what would slow each of many entries, and how to put it back."""
    assert rows.last
    aside = {} if rows.marks else {"DROP TRIGGER IF EXISTS copy_mark": _COPYING}
    if rows.last[0] > 2 * next(iter(rows))[0]:  # most keys will be new, and are quicker to sort
        aside["DROP INDEX IF EXISTS keys"] = f"CREATE INDEX keys ON {ENTRIES} {INDEXES['keys']}"
    return aside


def uri_of(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a Windows share's goes into the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def is_campaign_file(path: Path) -> bool:
    """By its ending, or by the application id in its header, however damaged the rest is."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix == ".rollbook" or file.read(72)[68:] == APPLICATION_ID.to_bytes(4)


def open_file(path: Path) -> SQLiteStore:
    store = SQLiteStore(path, str(path))
    try:
        store.reopen(always=True)
    except Refused:
        store.close()
        raise
    return store


@contextmanager
def creating(path: Path) -> Iterator[Store]:
    journal = Path(f"{path}-journal")
    if journal.exists() and not path.exists():  # SQLite would play it into the new file
        raise Refused(f"{journal} is left from another campaign of that name. Move it away first.")
    with whole_file(path) as draft, closing(_laid_out(draft, str(path))) as store:
        yield store


def _laid_out(path: Path, name: str) -> SQLiteStore:
    store = SQLiteStore(path, name, draft=True)
    store.query("PRAGMA journal_mode = MEMORY")  # a draft that fails is thrown away
    store.query("PRAGMA synchronous = OFF")  # and one that succeeds is synced once
    store.lay_out()
    return store
