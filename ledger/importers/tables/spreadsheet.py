"""Rolls from a table with a row for each. It is surveyed whole before any row is read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import chain, groupby, islice, starmap
from operator import attrgetter
from pathlib import Path
from typing import Protocol

from msgspec import to_builtins
from msgspec.structs import astuple

from ledger.dice.as_text import whole
from ledger.errors import Option, Refused
from ledger.importers import dates
from ledger.importers.dice import terms
from ledger.importers.keys import Keys
from ledger.importers.limits import check_rows
from ledger.importers.parsed import NAMELESS, Parsed, Places
from ledger.importers.rolls import ParsedRoll
from ledger.importers.tables import cells, headers
from ledger.importers.tables.spooled_rows import Rows, in_pages
from ledger.importers.tables.table_rows import NULL, Calendar, RollCells, is_own, roll_rows
from ledger.importers.values import one_line
from ledger.model.names import NOTE_LIMIT, fold, listed
from ledger.progress import Progress

_NOT_SECRET = {"", "no", "n", "false", "0", "-", "public"}
_EXTRAS = {"note", "time", "secret"}  # sheets that differ only in these are alike
_MIDNIGHT = datetime.min.time()
_MOST_LABELS = 20_000  # that are surveyed


class Sheet(Protocol):
    def __iter__(self) -> Iterator[list[str]]: ...

    def __len__(self) -> int: ...


def read(
    sheets: Mapping[str, Sheet],
    path: Path,
    mapped: Mapping[str, str],
    die: int | None,
    order: dates.Order | None,
    progress: Progress,
) -> Parsed:
    """Of several sheets, the one with the fullest header is read, with all that are like it."""
    parsed = Parsed("a spreadsheet")
    tops = {name: list(islice(rows, 2 * headers.SEARCHED)) for name, rows in sheets.items()}
    found = {name: top for name, rows in tops.items() if (top := headers.find(rows, mapped))}
    if not found:
        raise headers.missing(next(filter(None, tops.values()), []), mapped, path)
    best = max(found, key=lambda name: len(found[name].columns))
    columns, titles = found[best].columns, tops[best][found[best].row]
    chosen = {name: top for name, top in found.items() if top.columns.keys() ^ columns <= _EXTRAS}
    pairs = (f"{field}={one_line(titles[at])}" for field, at in columns.items())
    parsed.remarks.append(f"Columns: {', '.join(pairs)}.")
    if others := [f'"{name}"' for name, rows in tops.items() if rows and name not in chosen]:
        parsed.remarks.append(f"Sheets without those columns are left out: {listed(others)}.")
    if not is_own(columns):
        left = (title for name, top in chosen.items() for title in _unread(tops[name], top))
        parsed.unread_columns = list(dict.fromkeys(left))

    faces = titles[columns["faces"]] if "faces" in columns else None
    if die is None and (named := terms((faces or "").replace("_", " "))):
        die = named[0].sides
    elif die is not None and faces is None:
        raise Refused(
            Option("die"),
            f" gives the size of the natural rolls, and {path} has no column of them. Name it "
            "with ",
            Option("map", "faces=HEADER"),
            ".",
            code="missing",
            field="map",
        )

    rows = chain.from_iterable(
        roll_rows(sheets[name], top, name if len(chosen) > 1 else "", parsed)
        for name, top in chosen.items()
    )
    most, survey = sum(len(sheets[name]) for name in chosen), _Survey()
    surveyed = Rows(map(survey.noting, in_pages(map(astuple, progress(rows, most, "Checking")))))
    check_rows(len(surveyed), path)
    reading = _Reading(survey, die, order or survey.order.settled(path), own=is_own(columns))
    if mapped.get("faces") or headers.plain(faces or "") in headers.LATER_FACES:
        reading.keys_without_faces = Keys(survey.rows)
    unread = iter(progress(starmap(RollCells, surveyed), len(surveyed), "Reading"))
    for length in [*surveyed.page_lengths, 1]:  # one more, to end the progress bar
        for roll in reading.rolls([*islice(unread, length)]):
            parsed.rolls.add(roll)
    for doubt, places in reading.doubts.items():
        parsed.remark_on(places, "row", doubt)
    return parsed


def _unread(top: list[list[str]], header: headers.Header) -> Iterator[str]:
    titles, below = top[header.row], top[header.row + 1 :]
    for at, title in enumerate(titles):
        if at not in header.columns.values() and (title or any(any(r[at : at + 1]) for r in below)):
            yield one_line(title) or f"column {at + 1}"


class _Survey:
    """What has to be known of the whole table before its first row can be read."""

    def __init__(self) -> None:
        self.order = dates.OrderOfDates()
        self.rows = 0
        self.timed = False  # whether any date has a time of day
        self._labels: dict[str, list[int]] = {}  # how often without faces, and with
        self._either_way = Calendar("day-first"), Calendar("month-first")

    def noting(self, page: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        rows, labels = [*starmap(RollCells, page)], self._labels
        self.rows += len(rows)
        for (label, has_faces), count in Counter([(r.label, bool(r.faces)) for r in rows]).items():
            if (label := fold(label[:500])) in labels or len(labels) < _MOST_LABELS:
                labels.setdefault(label, [0, 0])[has_faces] += count
        self.order.note(row.date or row.stamp for row in rows)
        self.timed = self.timed or any(
            (time := calendar.when(next(alike))[0]) and time.time() != _MIDNIGHT
            for calendar in self._either_way
            for _, alike in groupby(rows, attrgetter("date", "time"))
        )
        return page

    def labels_with_faces(self) -> set[str]:
        """One that hardly ever has a natural roll, such as Damage, has none that went missing."""
        return {label for label, (bare, noted) in self._labels.items() if 19 * noted >= bare}


class _Reading:
    def __init__(self, survey: _Survey, die: int | None, order: dates.Order, *, own: bool) -> None:
        self.timed, self.die, self.own = survey.timed, die, own
        self.with_faces = set() if own else survey.labels_with_faces()
        self.calendar = Calendar(order)
        self.doubts: defaultdict[str, Places] = defaultdict(Places)
        self.keys = Keys(survey.rows)
        # For the same table as it was read before its column of faces was known.
        self.keys_without_faces: Keys | None = None
        self.keys_an_hour_off = Keys()
        self.latest = 0.0

    def rolls(self, rows: list[RollCells]) -> list[ParsedRoll]:
        """Step by step for many rows, which is quicker than row by row."""
        times, dice = [*map(self.when, rows)], [*map(self.thrown, rows)]
        return [*map(self.roll, rows, times, dice)]

    def when(self, row: RollCells) -> tuple[datetime | None, str]:
        found = self.calendar.when(row)
        if self.calendar.unreadable:
            self.doubts["with a date that cannot be read, taken as the one above"].add(row.where)
        return found

    def thrown(self, row: RollCells) -> cells.Thrown:
        expected = not row.faces and fold(row.label[:500]) in self.with_faces
        typed = row.formula[:10_000], row.faces[:10_000], row.total[:500]
        return cells.thrown(*typed, self.die, expected)

    def roll(
        self, row: RollCells, when: tuple[datetime | None, str], thrown: cells.Thrown
    ) -> ParsedRoll:
        speaker, label = one_line(row.character), one_line(row.label)
        (time, aside), (formula, dice, total, numbers, natural, doubts) = when, thrown
        for doubt in doubts:
            self.doubts[doubt].add(row.where)
        if natural:
            aside = f"{aside}, {natural}" if aside else natural
        session = row.session and cells.session(row.session[:500])

        # By what the row says. Notes may be edited.
        told = fold(speaker), fold(label), formula, total, fold(session), _spelt(time)
        placed, other_key = bool(row.session or time), ""
        if self.own and time:
            time, key, other_key = self.exported(row.entry, time)
        else:
            key = self.keys.next(*told, *numbers, placed=placed)
            if self.keys_without_faces:
                other_key = self.keys_without_faces.next(*told, placed=placed)
            if not NULL.isdisjoint(names := (speaker, label, formula)):
                speaker, label, formula = ("" if name in NULL else name for name in names)
        if time:  # bare dates stand at noon, which is the same day in the players' time zones too
            at = (time if self.timed else time.replace(hour=12)).timestamp()
            time = datetime.fromtimestamp(at, UTC)
        return ParsedRoll(
            key=key,
            other_key=other_key,
            time=time,
            session=session,
            title=row.title and one_line(row.title),
            speaker=speaker or ("" if self.own else NAMELESS),
            label=label,
            formula=formula,
            dice=dice,
            total=total,
            aside=aside and one_line(aside),
            note=row.note and _note(row.note),
            secret=row.secret.lower() not in _NOT_SECRET,
            entry=(whole(row.entry) or 0) if self.own else 0,
        )

    def exported(self, entry: str, time: datetime) -> tuple[datetime, str, str]:
        """The time and keys of a row of our own, which stay the same when the roll is corrected.

        A workbook has local times, so one in autumn's repeated hour could be either of two.
        """
        local = time.astimezone().replace(tzinfo=None) if time.tzinfo else time
        early, late = (local.replace(fold=fold).timestamp() for fold in (0, 1))
        if not time.tzinfo and early < self.latest <= late:
            time = time.replace(fold=1)
        self.latest = time.timestamp()
        other = early if self.latest == late else late
        other_key = self.keys_an_hour_off.next(entry, str(other)) if early != late else ""
        return time, self.keys.next(entry, str(self.latest)), other_key


def _spelt(time: datetime | None) -> str:
    """As `str` has it, which takes five times as long."""
    return to_builtins(time).replace("T", " ") if time and not time.tzinfo else str(time)


def _note(text: str) -> str:
    text = text.replace("\r\n", "\n").encode(errors="replace").decode()
    return text[:NOTE_LIMIT] if text.strip() else ""
