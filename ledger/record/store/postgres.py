"""Campaigns on a PostgreSQL server, each a stream in the schema `rollbook`."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import psycopg
from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict

from ledger.errors import HeadMoved, Refused
from ledger.model.entry import FORMAT
from ledger.model.names import checked_name, fold, listed
from ledger.record.store.base import Store, check_format
from ledger.record.store.stored_rows import ENTRIES, INDEXES, SNAPSHOTS
from ledger.record.store.waiting import Waiting

SCHEMA = "rollbook"
_DRAFT = "\x01"  # starts the stream of a campaign that is still being made; no name can
# A stray @ or / would make part of the password pass for the host or the name, which get printed.
_URL = re.compile(r"(postgres(?:ql)?://(?:[^@/]*@)?[^@#]*)#([^@#]+)")


class PostgresStore(Store):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._settings, name = _read(url)
        self.location, self.stream = url, fold(name)
        user, host, port, database = (
            self._settings.get(key, "") for key in ("user", "host", "port", "dbname")
        )
        server = f"{user}{user and '@'}{host}{port and ':'}{port}/{database}"
        self.name, self.identity = (f"postgresql://{server}#{end}" for end in (name, self.stream))
        self._reader: psycopg.Connection[Any] | None = None
        self._recorders: dict[str, PostgresAggregateRecorder] = {}

        self._datastore = PostgresDatastore(
            "", "", "", "", "", schema=SCHEMA, originator_id_type="text", pre_ping=True
        )
        # It takes only five settings, and a URL may have more, such as sslmode.
        self._datastore.pool.kwargs = {"row_factory": psycopg.rows.dict_row, **self._settings}

    def query(self, sql: str, *values: Any) -> list[Any]:
        try:
            if self._reader:
                with suppress(psycopg.OperationalError):  # the server may have restarted since
                    return self._fetch(self._reader, sql, values)
                self._reader.close()
            self._reader = psycopg.connect(autocommit=True, **self._settings)
            self._reader.execute(f"SET search_path = {SCHEMA}")
            return self._fetch(self._reader, sql, values)
        except psycopg.errors.UniqueViolation:
            raise HeadMoved from None
        except psycopg.Error as error:
            raise self._refusal(error) from None

    def insert(self, table: str, rows: Waiting) -> None:
        try:
            recorder = self._recorder(table)  # making one takes the pool's only connection
            upgrading = table == ENTRIES and self.format < FORMAT
            if not (upgrading or rows.is_large):
                recorder.insert_events([StoredEvent(self.stream, *row) for row in rows])
                return
            with self._datastore.transaction(commit=True) as cursor:
                if upgrading:
                    cursor.execute(f"UPDATE {SCHEMA}.format SET version = {FORMAT}".encode())
                with cursor.copy(f"COPY {SCHEMA}.{table} ({_COLUMNS}) FROM STDIN".encode()) as copy:
                    for row in rows:
                        copy.write_row((self.stream, *row))
            self.format = FORMAT if upgrading else self.format
        except IntegrityError:
            raise HeadMoved from None
        except PersistenceError as error:
            raise self._refusal(error, " See `log` for whether it was recorded.") from None

    def clear_snapshots(self) -> None:
        self.query(f"DELETE FROM {SNAPSHOTS} WHERE originator_id = ?", self.stream)

    def close(self) -> None:
        self._datastore.close()
        if self._reader:
            self._reader.close()

    def exists(self) -> bool:
        if not self._is_laid_out():
            return False
        self.format = check_format(self.name, self.query("SELECT max(version) FROM format")[0][0])
        return bool(self.query(f"SELECT 1 FROM {ENTRIES} {_IS_FIRST} AND {_MINE}", self.stream))

    def neighbours(self) -> list[str]:
        if not self._is_laid_out():
            return []
        found = self.query(f"SELECT originator_id FROM {ENTRIES} {_IS_FIRST} ORDER BY 1")
        return [name for (name,) in found if not name.startswith(_DRAFT)]

    def lay_out(self) -> None:
        self.query("SELECT pg_advisory_lock(hashtext(?))::text", SCHEMA)  # racing CREATEs collide
        if not self._is_laid_out():
            if not self.query("SELECT 1 FROM pg_namespace WHERE nspname = ?", SCHEMA):
                self.query(f"CREATE SCHEMA {SCHEMA}")
            try:
                for table in (ENTRIES, SNAPSHOTS):
                    self._recorder(table).create_table()
            except PersistenceError as error:
                raise self._refusal(error) from None
            for name, columns in INDEXES.items():
                self.query(f"CREATE INDEX IF NOT EXISTS {name} ON {ENTRIES} {columns}")
            self.query(f"CREATE TABLE format AS SELECT {FORMAT} AS version")
        self.query("SELECT pg_advisory_unlock(hashtext(?))", SCHEMA)

    def _is_laid_out(self) -> bool:
        found = "SELECT 1 FROM pg_tables WHERE schemaname = ? AND tablename = 'format'"
        return bool(self.query(found, SCHEMA))

    def _recorder(self, table: str) -> PostgresAggregateRecorder:
        if table not in self._recorders:
            recorder = PostgresAggregateRecorder(self._datastore, events_table_name=table)
            self._recorders[table] = recorder
        return self._recorders[table]

    def _fetch(self, reader: "psycopg.Connection[Any]", sql: str, values: Any) -> list[Any]:
        cursor = reader.execute(sql.replace("?", "%s").encode(), values, binary=True)
        return cursor.fetchall() if cursor.description else []

    def _refusal(self, error: Exception, advice: str = "") -> Refused:
        cause = " ".join(str(error).split())  # libpq names the host and user, never the password
        return Refused(f"Cannot use the server at {self.name}: {cause}{advice}")


_COLUMNS = "originator_id, originator_version, topic, state"
_IS_FIRST = "WHERE originator_version = 1"
_MINE = "originator_id = ?"


def _read(url: str) -> tuple[dict[str, Any], str]:
    """The connection's settings and the campaign's name. No refusal repeats the URL."""
    if found := _URL.fullmatch(url):
        with suppress(psycopg.Error, UnicodeError):
            return {"connect_timeout": 10, **conninfo_to_dict(found[1])}, checked_name(found[2])
    raise Refused(
        "Write a campaign on a server as postgresql://USER:PASSWORD@HOST/DATABASE#NAME. "
        "In a password, write @ as %40, / as %2F and % as %25."
    )


def open_campaign(url: str) -> Store:
    store = PostgresStore(url)
    try:
        if not store.exists():
            others = listed(store.neighbours()) or "none"
            raise Refused(f"There is no campaign at {store.name}. That database holds {others}.")
    except Refused:
        store.close()
        raise
    return store


@contextmanager
def creating(url: str) -> Iterator[Store]:
    """Fill a stream that nobody can name, then give it its name in one statement."""
    with closing(PostgresStore(url)) as store:
        taken = Refused(f"{store.name} already exists, and is left as it is. Choose another name.")
        if store.exists():
            raise taken
        store.lay_out()
        name, draft = store.stream, _DRAFT + os.urandom(8).hex()
        store.stream = draft
        rename = f"SET originator_id = ? WHERE {_MINE}"
        try:
            yield store
            both = f"WITH first AS (UPDATE {SNAPSHOTS} {rename}) UPDATE {ENTRIES} {rename}"
            store.query(both, name, draft, name, draft)
        except HeadMoved:
            raise taken from None
        finally:
            with suppress(Refused):
                store.clear_snapshots()
                store.query(f"DELETE FROM {ENTRIES} WHERE {_MINE}", draft)
