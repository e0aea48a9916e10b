"""Dates and times as people and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal

from ledger.errors import Option, Refused
from ledger.importers.values import from_epoch
from ledger.model.entry import YEARS

Order = Literal["day-first", "month-first"]

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DAY_ZERO = datetime(1899, 12, 30)  # of a spreadsheet's serial numbers
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[ T]")
_EPOCH = re.compile(r"[0-9]{10}([0-9]{3})?")
_SERIAL = re.compile(r"[3-6][0-9]{4}([.,][0-9]+)?")
_CLOCK = re.compile(
    r"(?:^|[ T,]+|(?<=[0-9]{4}):)(?:at )?([0-9]{1,2})(?::([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?"
    r"|(?= ?[ap]\.?m)) ?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT)? ?([+-][0-9]{2}(?::?[0-9]{2})?)?$",
    re.IGNORECASE,
)
_EITHER_WAY = re.compile(
    r"(?:[a-z]+,? )?([0-9]{1,2})[-/. ]+([0-9]{1,2})[-/. ]+([0-9]{4}|[0-9]{2})(?![0-9])",
    re.IGNORECASE,
)


class OrderOfDates:
    """Which comes first in 03/04/2024, if any of a column's dates tells."""

    def __init__(self) -> None:
        self._proof: dict[Order, str] = {}
        self._doubtful = ""

    def note(self, cells: Iterable[str]) -> None:
        for found in filter(None, map(_EITHER_WAY.match, dict.fromkeys(cells))):
            first, second = int(found[1]), int(found[2])
            if min(first, second) <= 12 < max(first, second):
                self._proof.setdefault("day-first" if first > 12 else "month-first", found[0])
            elif first != second and first <= 12:
                self._doubtful = self._doubtful or found[0]

    def settled(self, where: object) -> Order:
        proof = self._proof
        if len(proof) == 2 or (self._doubtful and not proof):
            fault = f"both {' and '.join(proof.values())}" if proof else self._doubtful
            raise Refused(
                f"{where} has {fault}, so it is unclear whether the day or the month comes first. "
                "Add ",
                Option("dates", "day-first"),
                " or ",
                Option("dates", "month-first"),
                ".",
                code="missing",
            )
        return next(iter(proof), "day-first")


@lru_cache(maxsize=256)
def moment(text: str, order: Order) -> datetime | None:
    """In the zone that the text names, if any. A date alone means its midnight."""
    if _ISO.match(text):
        try:
            exact = datetime.fromisoformat(text)
        except ValueError:
            pass
        else:
            exact = exact.replace(microsecond=0) if exact.microsecond else exact
            return exact if exact.year in YEARS else None
    if _EPOCH.fullmatch(text):
        return from_epoch(int(text.ljust(13, "0")))
    if _SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        text = str(_DAY_ZERO + timedelta(seconds=seconds))
    found = _CLOCK.search(text)
    day = _day(text[: found.start()] if found else text, order)
    hour = _time(found) if found else None
    return datetime.combine(day, hour or time(0)) if day else None


def clock(text: str) -> time | None:
    found = _CLOCK.fullmatch(text.lstrip(":"))
    return _time(found) if found else None


def _time(found: re.Match[str]) -> time | None:
    hour, minute, second, half, utc, offset = found.groups()
    hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    zone = offset or ("Z" if utc else "")
    try:
        plain = time(hours, int(minute or 0), int(second or 0))
        return time.fromisoformat(f"{plain}{zone}") if zone else plain
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def _day(text: str, order: Order) -> date | None:
    numbers = re.findall("[0-9]+", text)
    words = re.findall("[a-z]{3,}", text.lower())
    months = [_MONTHS.index(word[:3]) + 1 for word in words if word[:3] in _MONTHS]
    if len(numbers) == 1 and len(numbers[0]) == 8:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    if months and len(numbers) == 2:
        numbers.insert(1, str(months[0]))
        order = "day-first"
    if len(numbers) != 3:
        return None
    if len(numbers[0]) == 4:
        year, month, day = map(int, numbers)
    else:
        day, month, year = map(int, numbers)
        if order == "month-first":
            day, month = month, day
    if year < 100:
        year += 2000 if year < 70 else 1900
    try:
        return date(year, month, day) if year in YEARS else None
    except (ValueError, OverflowError):
        return None
