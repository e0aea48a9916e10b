"""Roll20's chat, selected and pasted into a text file. Each face stands on a line of its own."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from ledger.importers import dates
from ledger.importers.dice import spelled
from ledger.importers.keys import Keys
from ledger.importers.limits import FORMULA_LIMIT
from ledger.importers.parsed import NAMELESS, NO_ROLL, UNREAD, UNREADABLE, Parsed, looks_like_dice
from ledger.importers.roll20 import pasted_sheet, shown_faces
from ledger.importers.roll20.rendered_page import WHISPER
from ledger.importers.rolls import ParsedRoll
from ledger.importers.text_file import TextFile, with_plain_spaces
from ledger.importers.values import one_line

SOURCE = "a pasted Roll20 log"
_INSTEAD = (
    "Pasting loses the dice of inline and character-sheet rolls, so `stats` cannot judge them. "
    'The chat archive has them: open it, choose "Show on One Page", and save the page as HTML. '
    "Import one or the other, and not both."
)

_ROLLING = re.compile(r"(?:(.*?):)?\s*(\(To GM\))?\s*rolling (.+)")
_TIME = re.compile(r"([A-Z][a-z]+ [0-9]{1,2}, [0-9]{4} )?([0-9]{1,2}:[0-9]{2} ?[AP]M)")
_BYLINE = re.compile(r"(\((?:To|From) .{1,60}?\)|[^:]{1,60}):(?!//)(.*)")
_TOTAL = re.compile(r"=\s*(-?[0-9]+(?:\.[0-9]+)?)(.*)")
_WORKING = re.compile(r"(?:[-+*/(){},.0-9\s]|\[[^\]]*\]|floor|ceil|round|abs)*+|\).*")
_ROLL_START = re.compile(r"rolling [^\r\n]{1,500}\s+[^\r\n]{0,20}[({]\s*[\r\n]")
_SHEET_ROLL = re.compile(r":\s*[\r\n]+[0-9 +]{1,20}[\r\n]+[^\r\n]{1,60} \([-+]?[0-9]+\)")
_LONGEST = 5000  # lines of one roll
_MOST_SPEAKERS = 1000


def is_log(start: str) -> bool:
    start = with_plain_spaces(start)
    return bool(_ROLL_START.search(start) or _SHEET_ROLL.search(start))


def read(file: TextFile) -> Parsed:
    reading = _Reading(file)
    for number, line in enumerate(file.log_lines(), 1):
        if line:
            reading.take(line, f"line {number}")
    reading.give_up()
    reading.leave_card()
    if reading.lost_dice or UNREAD in reading.parsed.skipped:
        reading.parsed.remarks.append(_INSTEAD)
    return reading.parsed


def _sure_speakers(file: TextFile) -> Iterator[str]:
    """Those who roll, or stand alone above a card. A sentence may end in a colon too."""
    for line in file.log_lines():
        found = _BYLINE.match(_TIME.sub("", line, count=1))
        if found and (_ROLLING.match(found[2]) if found[2] else len(found[1].split()) < 7):
            yield found[1].strip()


class _Reading:
    def __init__(self, file: TextFile) -> None:
        self.parsed, self.keys = Parsed(SOURCE), Keys()
        self.speakers: set[str] = set()
        for name in _sure_speakers(file):
            self.speakers |= {name} if len(self.speakers) < _MOST_SPEAKERS else set()
        self.speaker = NAMELESS  # Roll20 names them only when they change
        self.time: datetime | None = None
        self.in_card = False
        self.formula = self.where = ""  # of the roll under way
        self.secret = False
        self.working: list[str] = []
        self.whispered = False  # under the latest byline
        self.above: list[tuple[str, str]] = []  # a card's last two lines, each with its place
        self.lost_dice = False

    def take(self, line: str, where: str) -> None:
        if self.formula:
            if total := _TOTAL.fullmatch(line):
                self.finish(total[1])
                if not re.search(":", line := total[2].strip()):  # else another paste is joined on
                    return
            elif _WORKING.fullmatch(line) and len(self.working) < _LONGEST:
                self.working.append(line)
                return
            self.give_up()
        if stamp := _TIME.match(line):
            self.leave_card()
            day = stamp[1] or (f"{self.time:%Y-%m-%d} " if self.time else "")
            self.time = dates.moment(day + stamp[2], "month-first") or self.time
            line, self.in_card = line[stamp.end() :].strip(), False
        if self.above and (name := pasted_sheet.NAME.match(line)):
            line = self.take_sheet_roll(name)
        if rolling := _ROLLING.fullmatch(line):
            self.leave_card()
            self.take_byline(rolling[1] or "")
            self.secret = bool(rolling[2] or WHISPER.search(rolling[1] or ""))
            self.formula, self.where = one_line(rolling[3], FORMULA_LIMIT), where
            self.working, self.in_card = [], False
        elif (by := _BYLINE.match(line)) and self.is_byline(by):
            self.leave_card()
            self.take_byline(by[1])
            self.in_card = not by[2]
            if by[2]:
                self.parsed.skip(UNREAD if looks_like_dice(line) else NO_ROLL, where)
        elif line:
            self.above.append((line, where))
            self.leave_card(keeping=2)

    def is_byline(self, by: re.Match[str]) -> bool:
        """A card has lines such as "Range: 60 ft", and no byline if its speaker spoke last."""
        if by[1] in self.speakers or by[1].endswith(" (GM)") or WHISPER.search(by[1]):
            return True
        return not (self.in_card or (self.above and by[2][:1] in ("", " ")))

    def take_byline(self, byline: str) -> None:
        """Where two pastes meet, a byline follows other words with no break."""
        if not (byline := byline.strip()):
            return
        if whisper := WHISPER.search(byline):  # one to somebody is by whoever pasted the log
            byline = whisper[2] if whisper[1] == "From" else NAMELESS
        joined = (n for n in self.speakers if byline.endswith(n) and byline[: -len(n)][-1:].strip())
        name = max(joined, key=len, default=byline).removesuffix("(GM)")
        self.speaker, self.whispered = one_line(name) or self.speaker, bool(whisper)

    def take_sheet_roll(self, name: re.Match[str]) -> str:
        """Returns what is left of the line: all of it, if it names no roll."""
        line, rest = name.string, name.string[name.end() :]
        at = pasted_sheet.line_of_totals([line for line, _ in self.above], name)
        if at is None or (rest and not _BYLINE.match(rest)):
            return line
        totals, self.above = self.above[at][0], self.above[:at]
        self.leave_card()
        for total in pasted_sheet.totals(totals):
            self.add(total, label=one_line(name[0]), dice=spelled([], 1), secret=self.whispered)
        self.lost_dice = self.in_card = True
        return rest

    def leave_card(self, keeping: int = 0) -> None:
        """Counts the lines that no roll's name can claim any more."""
        while len(self.above) > keeping:
            line, where = self.above.pop(0)
            if pasted_sheet.shows_a_result(line) or looks_like_dice(line):
                self.parsed.skip(UNREAD, where)
            elif not self.in_card:
                self.parsed.skip(NO_ROLL, where)

    def finish(self, total: str) -> None:
        dice = spelled(shown_faces.from_lines(self.formula, self.working))
        self.add(total, formula=self.formula, dice=dice, secret=self.secret)
        self.formula = ""

    def add(
        self, total: str, *, dice: str, secret: bool, formula: str = "", label: str = ""
    ) -> None:
        told = str(self.time), self.speaker, formula or label, dice, total
        roll = ParsedRoll(
            key=self.keys.next(SOURCE, *told, placed=bool(self.time)),
            time=self.time and self.time.astimezone(UTC),
            speaker=self.speaker,
            label=label,
            formula=formula,
            dice=dice,
            total=one_line(total),
            secret=secret,
        )
        self.parsed.rolls.add(roll)

    def give_up(self) -> None:
        """On a roll that has no total, or on chat that only starts like one."""
        if self.formula:
            self.parsed.skip(UNREADABLE if self.working else NO_ROLL, self.where)
        self.formula = ""
