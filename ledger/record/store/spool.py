"""Pages of bytes in a temporary file, so that any number of them will do."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from ledger.errors import Refused


def temporary_database(schema: str) -> sqlite3.Connection:
    """One that has no name, so that not even a kill leaves it behind.

    SQLite prefers /var/tmp to /tmp, which is often held in memory.
    """
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA page_size = 32768; {schema}")
    return database


@contextmanager
def in_temporary_files() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise Refused(
            f"The folder for temporary files is full or failing ({error}). Nothing was written.",
            code="system",
        ) from None


class Spool:
    def __init__(self) -> None:
        self._database = temporary_database("CREATE TABLE pages (page)")
        weakref.finalize(self, self._database.close)
        self._count = 0

    def append(self, page: bytes) -> None:
        with in_temporary_files():
            self._database.execute("INSERT INTO pages VALUES (?)", [page])
        self._count += 1

    def __getitem__(self, index: int) -> bytes:
        with in_temporary_files():
            found = self._database.execute("SELECT page FROM pages WHERE rowid = ?", [index + 1])
            page: bytes = found.fetchone()[0]
        return page

    def __iter__(self) -> Iterator[bytes]:
        return map(self.__getitem__, range(self._count))
