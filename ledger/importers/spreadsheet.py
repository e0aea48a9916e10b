"""Rolls from a table with a row for each."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ledger.errors import Refused
from ledger.importers import dates, headers
from ledger.importers.dice import Shown, Term, is_face, spelled, terms, whole
from ledger.importers.haul import FORMULA_LIMIT, NAMELESS, Haul, Roll, key_of, one_line
from ledger.importers.own_columns import read_faces, unguarded
from ledger.names import NOTE_LIMIT, counted, fold, listed

_NOT_SECRET = {"", "no", "n", "false", "0", "-", "public"}
_NO_VALUE = {"", "-", "–", "—", "?", "unknown", "null", "none", "nan", "na", "n/a", "#n/a"}
_SUMS = re.compile(r"(grand |sub ?)?totals?:?|sum:?|average:?|mean:?|count:?", re.IGNORECASE)
_NATURAL = re.compile(r"nat(?:ural)?\.? ?([0-9]{1,7})", re.IGNORECASE)


class Row(NamedTuple):
    """The cells of the fields in `headers.USUAL`, after where the row is."""

    where: str
    character: str
    label: str
    formula: str
    faces: str
    total: str
    session: str
    date: str
    time: str
    note: str
    secret: str
    status: str
    title: str
    entry: str


def read(
    sheets: Mapping[str, list[list[str]]],
    path: Path,
    mapped: Mapping[str, str],
    die: int | None,
    order: dates.Order | None,
) -> Haul:
    """Of several sheets, the one with the fullest header is read, with all that are like it."""
    haul = Haul("a spreadsheet")
    found = {name: top for name, rows in sheets.items() if (top := headers.find(rows, mapped))}
    if not found:
        raise headers.missing(next(filter(None, sheets.values()), []), mapped, path)
    best = max(found, key=lambda name: len(found[name].columns))
    columns, titles = found[best].columns, sheets[best][found[best].row]
    chosen = [name for name, top in found.items() if top.columns.keys() == columns.keys()]
    pairs = (f"{field}={one_line(titles[at])}" for field, at in columns.items())
    haul.remarks.append(f"Columns: {', '.join(pairs)}.")
    if others := [f'"{name}"' for name, rows in sheets.items() if rows and name not in chosen]:
        haul.remarks.append(f"Sheets without those columns are left out: {listed(others)}.")

    if "faces" in columns:
        named = terms(titles[columns["faces"]].replace("_", " "))
        die = named[0].sides if die is None and named else die
    elif die is not None:
        raise Refused(
            f"--die gives the size of the natural rolls, and {path} has no column of them. "
            "Name it with --map faces=HEADER."
        )
    rows: list[Row] = []
    for name in chosen:
        tab = name if len(chosen) > 1 else ""
        some = _rows(sheets[name], found[name], tab, haul)
        by_tab = tab and not {"session", "date"} & columns.keys()
        rows += (row._replace(session=tab) for row in some) if by_tab else some
    order = order or dates.order_of((row.date or _stamp(row) for row in rows), str(path))
    _Reading(haul, rows, die, order, own=_is_own(columns)).run()
    return haul


def _is_own(columns: Mapping[str, int]) -> bool:
    """Whether Rollbook exported the table."""
    return {"entry", "status", "title"} <= columns.keys()


def _rows(cells: list[list[str]], header: headers.Header, tab: str, haul: Haul) -> Iterator[Row]:
    titles = cells[header.row]
    width = len(titles)
    pick = itemgetter(*(header.columns.get(field, width) for field in Row._fields[1:]))
    own = _is_own(header.columns)
    blank, session = [""] * (width + 1), ""
    for number, line in enumerate(cells[header.row + 1 :], header.row + 2):
        if not (filled := [cell for cell in line if cell]):
            continue
        row = Row(f"row {number}{tab and f' of {tab}'}", *pick(line[:width] + blank))
        if line == titles:
            haul.skip("the header again", row.where)
        elif len(filled) == 1 and not (row.total or row.faces):
            haul.skip("no roll in the row", row.where)
            session = row.session or session
        elif _SUMS.fullmatch(filled[0]) and not (row.label and row.character):
            haul.skip("a sum of other rows", row.where)
        elif row.status.lower() in ("voided", "void"):
            haul.skip("voided", row.where)
        elif own:  # it leaves a session empty on purpose, and guards what could be a formula
            yield Row(*map(unguarded, row))
        else:
            session = row.session or session  # people write it once, at the top of its rows
            yield row if row.session == session else row._replace(session=session)


class _Reading:
    def __init__(
        self, haul: Haul, rows: list[Row], die: int | None, order: dates.Order, *, own: bool
    ) -> None:
        self.haul, self.rows, self.die, self.order = haul, rows, die, order
        self.own = own
        # A label that hardly ever has a natural roll, such as Damage, has none that went missing.
        labels = Counter(fold(row.label) for row in rows)
        noted = Counter(fold(row.label) for row in rows if row.faces and not own)
        self.with_faces = {label for label, count in noted.items() if 20 * count >= labels[label]}
        self.doubts: dict[str, list[str]] = {}
        self.seen: Counter[tuple[object, ...]] = Counter()
        self.day: datetime | None = None
        self.first = ""

    def run(self) -> None:
        self.haul.rolls += map(self.roll, self.rows)
        # Bare dates stand at noon, which is the same day in the players' time zones too.
        timed = any(
            roll.time and roll.time.time() != datetime.min.time() for roll in self.haul.rolls
        )
        for roll in self.haul.rolls:
            if roll.time:
                roll.time = (roll.time if timed else roll.time.replace(hour=12)).astimezone(UTC)
        for doubt, places in self.doubts.items():
            self.haul.remarks.append(
                f"{counted(len(places), 'row')} {doubt}: {listed(places, most=5)}."
            )

    def doubt(self, what: str, row: Row) -> None:
        self.doubts.setdefault(what, []).append(row.where)

    def roll(self, row: Row) -> Roll:
        speaker, label, total = one_line(row.character), one_line(row.label), _number(row.total)
        formula = one_line(row.formula, FORMULA_LIMIT)
        dice, doubt = _dice(formula, row.faces, total, self.die, fold(row.label) in self.with_faces)
        time, asides = self.when(row)
        if doubt:
            self.doubt(doubt, row)
            asides.append(f"natural {_number(row.faces)}")
        session = one_line(row.session).removesuffix(" 00:00:00")  # a name that became a date
        return Roll(
            key=self.key(row, fold(speaker), fold(label), formula, total, fold(session), time),
            time=time,
            session=session,
            title=one_line(row.title),
            speaker=speaker or ("" if self.own else NAMELESS),
            label=label,
            formula=formula,
            dice=dice,
            total=total,
            aside=one_line(", ".join(asides)) if asides else "",
            note=_note(row.note) if row.note else "",
            secret=row.secret.lower() not in _NOT_SECRET,
        )

    def when(self, row: Row) -> tuple[datetime | None, list[str]]:
        """A row without a date has that of the row above. A time without one is only told."""
        hour = dates.clock(row.time[:50]) if row.time and (row.date or self.day) else None
        if day := row.date and dates.moment(row.date[:80], self.order):
            self.day = day
        elif _stamp(row) and (both := dates.moment(_stamp(row), self.order)):
            self.day = both
            return both, []
        elif row.date:
            self.doubt("with a date that cannot be read, taken as the one above", row)
        if self.day and hour is not None:
            return datetime.combine(self.day, hour), []
        return self.day, [f"at {row.time}"] if row.time else []

    def key(self, row: Row, *told: object) -> str:
        """By what the row says, and how many said the same before it. Notes may be edited."""
        told += (*re.findall("[0-9]+", _number(row.faces)),)
        if self.own and self.day:  # these stay the same when the roll is corrected
            told = (row.entry, self.day.timestamp())
        elif not (row.session or self.day):
            # Nothing places it, and "Ana, 14" in another file is another roll. The first row
            # tells one file from another.
            self.first = self.first or key_of(*told)
            told += (self.first,)
        self.seen[told] += 1
        return key_of(*told, self.seen[told])


def _stamp(row: Row) -> str:
    """The time column's cell, if it is long enough to hold a date as well."""
    return row.time[:80] if len(row.time) > len("12:00:00") + 1 else ""


def _note(text: str) -> str:
    text = text.replace("\r\n", "\n").encode(errors="replace").decode()
    return text[:NOTE_LIMIT] if text.strip() else ""


@lru_cache(maxsize=4096)
def _number(cell: str) -> str:
    """`17.0` and `1,200` as plain digits, `Unknown` as nothing, and any other text as it is."""
    text = one_line(cell, FORMULA_LIMIT).replace("−", "-").lstrip("'")
    if found := re.fullmatch(r"([+-]?[0-9]{1,15})([.,]00?)?", text):
        return str(int(found[1]))
    if re.fullmatch(r"-?[0-9]{1,3}([, '’][0-9]{3}){1,4}(\.00?)?", text):
        return re.sub(r"[, '’]|\.0+", "", text)
    return "" if text.lower() in _NO_VALUE else one_line(text)


@lru_cache(maxsize=16384)
def _dice(formula: str, cell: str, total: str, die: int | None, expected: bool) -> tuple[str, str]:
    """The dice of a row, and what is wrong with its faces, if anything."""
    if cell and (own := read_faces(cell)):
        kept = set(range(len(own.faces))) - set(own.dropped)
        pairs = enumerate(zip(own.sides, own.faces, strict=True))
        return spelled((Shown(*pair, at in kept) for at, pair in pairs), own.unrecorded), ""
    named = terms(formula)
    needed = sum(term.number for term in named)
    text = _number(cell) if re.fullmatch(r"[0-9]+[.,]00?", cell) else cell.replace("−", "-")
    natural = _NATURAL.fullmatch(text if _number(cell) else total)
    if natural and not _number(cell):
        text = natural[1]
    elif not _number(cell):
        if not (re.fullmatch(r"1?d([0-9]+|%|F)", formula, re.IGNORECASE) and whole(total)):
            return spelled([], needed or int(bool(cell) or expected)), ""
        text = total  # of one bare die
    text = natural[1] if natural else text
    if not re.fullmatch(r"[-0-9 ,;+/|&()\[\]]*[0-9][ )\]]*", text):
        return spelled([], needed or 1), "with faces that cannot be read, counted as unrecorded"
    faces = re.findall(r"(\(?)\s*((?:(?<![0-9])-)?[0-9]{1,15})\s*(\)?)", text)
    sizes = _sizes(named, len(faces), die)
    dice = [
        Shown(sides, int(face), not (opened and closed and len(faces) > 1))
        for sides, (opened, face, closed) in zip(sizes, faces, strict=True)
    ]
    doubt = ""
    if None in sizes:
        doubt = "with faces but no die size, which `stats` cannot judge (--die d20 gives one)"
    elif not all(is_face(sides, face) for sides, face, _ in dice):
        doubt = "with a face that the die does not have, counted as unrecorded"
    return spelled(dice, max(needed - len(dice), 0)), doubt


def _sizes(named: Sequence[Term], count: int, die: int | None) -> list[int | None]:
    if sum(term.number for term in named) == count:
        return [term.sides for term in named for _ in range(term.number)]
    sizes = {term.sides for term in named}
    if len(sizes) == 1:  # it exploded, or only the kept die was noted
        return [*sizes] * count
    return [die if not named or (count == 1 and die in sizes) else None] * count
