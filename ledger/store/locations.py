"""From where a campaign is said to be, to its store."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from ledger.store import sqlite
from ledger.store.base import Store

Location = str | os.PathLike[str]


def is_server(location: Location) -> bool:
    return "://" in os.fspath(location)


def open_store(location: Location) -> Store:
    """An existing campaign. Nothing is ever created here."""
    return sqlite.open_file(Path(location))


def creating(location: Location) -> AbstractContextManager[Store]:
    """An empty store to fill. The campaign appears, whole, when the block succeeds."""
    return sqlite.creating(Path(location))
