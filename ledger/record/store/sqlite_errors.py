"""What SQLite's errors mean for the GM."""

import re

from ledger.errors import Damaged, HeadMoved, Refused

OR_DAMAGED = "or its header is damaged. If it was a campaign, try `rollbook rescue NEW.rollbook`."
# Where the tables are not as Rollbook laid them out, SQLite gives only its general error code.
_DAMAGE = "no such|has no column|malformed|unsupported file format|decode"


def refusal(error: Exception, name: str, patience: float) -> Refused:
    """`patience` is the seconds for which it waits for another process's lock."""
    code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    match code.partition("_")[0]:
        case "CONSTRAINT":
            return HeadMoved()
        case "BUSY" | "LOCKED":
            return Refused(f"Another program has held {name} for {patience} seconds.", code="busy")
        case "READONLY":
            return Refused(
                f"{name} or its folder is read-only, so nothing was written. "
                "Copy it to a folder of your own to record in it."
            )
        case "CANTOPEN" | "PERM":
            return Refused(f"Cannot open {name}: check its permissions and its folder's.")
        case "FULL" | "IOERR":
            return Refused(
                f"The disk that holds {name} is full or failing ({error}). Nothing was written."
            )
        case "NOTADB":
            return Refused(f"{name} is not a Rollbook campaign: it is not a database, {OR_DAMAGED}")
    if code.startswith("CORRUPT") or re.search(_DAMAGE, str(error)):
        return Damaged(f"{name} is damaged or truncated ({error}).")
    return Refused(f"SQLite cannot use {name}: {error}.", code="system")
