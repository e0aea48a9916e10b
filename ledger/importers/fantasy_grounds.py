"""Fantasy Grounds' `chatlog.html`, in which a roll ends its line: `…</font> [d20+3 = 15]<br />`."""

import html
import re
from datetime import UTC, datetime

from ledger.importers import dates
from ledger.importers.dice import Shown, dice_in, lone_die, spelled
from ledger.importers.keys import Keys
from ledger.importers.limits import FORMULA_LIMIT
from ledger.importers.parsed import NAMELESS, NO_ROLL, UNREAD, Parsed, looks_like_dice
from ledger.importers.rolls import ParsedRoll
from ledger.importers.text_file import TextFile
from ledger.importers.values import one_line

SOURCE = "Fantasy Grounds"
FILE = "chatlog.html"

_STARTED = re.compile(r"<b>(?:Session|Chat\slog)\sstarted\sat\s([^<]{1,40})</b>")
_SAID = re.compile(r'<font color="#\w{6,8}">(.*)</font>(.*)', re.DOTALL)
_ROLL = re.compile(r"\s*\[(?:([^=\[\]]*)= ?)?(-?[0-9]+(?:\.[0-9]+)?)\]\s*(?:<br ?/?>)?\s*")
_COLOURED = re.compile(r"(?<![a-z])[grpb](?=[0-9])")  # g20 is a green d20
_DROPPED = re.compile(r"\[DROPPED ([0-9]{1,7})\]")
_SECRET = re.compile(r"\[(TOWER|GM|SECRET)\]")
_NOT_AS_THROWN = re.compile(r"\[(MAX|MIN|HALF|RELIABLE|REROLL)")


def is_log(start: str) -> bool:
    begins = re.match(r'\s*(<br ?/?>\s*)*<(a name=|font color=)"', start)
    return bool(_STARTED.search(start) or (begins and _SAID.search(start)))


def read(file: TextFile) -> Parsed:
    parsed, keys = Parsed(SOURCE), Keys()
    time: datetime | None = None  # only the start of each session has one
    for number, line in enumerate(file.lines(), 1):
        started = _STARTED.search(line)
        if begun := started and dates.moment(one_line(started[1]).replace(" / ", " "), "day-first"):
            time = begun
        elif started or line.startswith(("<b>", "<a name=")):
            parsed.skip("a session's start that cannot be read", f"line {number}")
        if not (said := _SAID.search(line)):
            if looks_like_dice(line):
                parsed.skip(UNREAD, f"line {number}")
        elif not (found := _ROLL.fullmatch(said[2])):
            parsed.skip(UNREAD if looks_like_dice(said[2]) else NO_ROLL, f"line {number}")
        else:
            speaker, colon, label = html.unescape(said[1]).partition(":")
            if not colon or speaker.startswith("["):
                speaker, label = "", speaker + colon + label
            speaker, label = one_line(speaker) or NAMELESS, one_line(label, 2000)
            formula, total = one_line(found[1] or "", FORMULA_LIMIT), one_line(found[2])
            roll = ParsedRoll(
                key=keys.next(SOURCE, str(time), speaker, label, formula, total, placed=bool(time)),
                time=time and time.astimezone(UTC),
                speaker=speaker,
                label=one_line(label),
                formula=formula,
                dice=_dice(_COLOURED.sub("d", formula), total, label),
                total=total,
                secret=speaker in ("GM", "DM") or bool(_SECRET.search(label)),
            )
            parsed.rolls.add(roll)
    parsed.remarks.append(
        "This log gives several dice as one sum, and does not say which of the GM's rolls were "
        "hidden. Those made as GM or in the tower are secret; those made as an NPC are not."
    )
    return parsed


def _dice(formula: str, total: str, label: str) -> str:
    """With advantage, the formula has the kept die and the label has the other."""
    dropped = _DROPPED.findall(label)
    if (die := lone_die(formula, total)) and not _NOT_AS_THROWN.search(label):
        return spelled([die, *(Shown(die.sides, int(face), kept=False) for face in dropped)])
    return spelled([], dice_in(formula) + len(dropped))
