"""Foundry VTT's "Export Chat Log": text, with a line `formula = result = total` for a roll."""

import re
from datetime import UTC

from ledger.importers import dates
from ledger.importers.dice import Shown, dice_in, lone_die, spelled
from ledger.importers.keys import Keys
from ledger.importers.limits import FORMULA_LIMIT
from ledger.importers.parsed import NAMELESS, NO_ROLL, UNREAD, Parsed, looks_like_dice
from ledger.importers.rolls import ParsedRoll
from ledger.importers.text_file import TextFile, with_plain_spaces
from ledger.importers.values import one_line

SOURCE = "Foundry VTT's text log"

# Foundry writes the time as the United States do, in any language.
_BYLINE = re.compile(r"\s*\[([0-9]{1,2}/[0-9]{1,2}/[0-9]{4}, [0-9:]{4,8}\s[AP]M)\] ?(.*)")
_TOTAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_SIGN = re.compile(r" ([-+*/]) ")
_NOTES = re.compile(r"\[[^\[\]]*\]")


def is_log(start: str) -> bool:
    return bool(_BYLINE.match(with_plain_spaces(start)))


def read(file: TextFile) -> Parsed:
    parsed, keys = Parsed(SOURCE), Keys()
    stamp = speaker = ""
    begun, why_skipped = 0, ""  # this message's first line; and nothing, once it has a roll

    for number, line in enumerate(file.log_lines(), 1):
        if byline := _BYLINE.match(line):
            if why_skipped:
                parsed.skip(why_skipped, f"line {begun}")
            stamp, speaker = one_line(byline[1]), one_line(byline[2]) or NAMELESS
            begun, why_skipped = number, NO_ROLL
        elif len(parts := line.rsplit(" = ", 2)) == 3 and _TOTAL.fullmatch(parts[2]):
            formula, result, total = (one_line(part, FORMULA_LIMIT) for part in parts)
            time = dates.moment(stamp, "month-first")
            roll = ParsedRoll(
                key=keys.next(SOURCE, stamp, speaker, formula, result),
                time=time and time.astimezone(UTC),
                speaker=speaker,
                formula=formula,
                dice=_dice(formula, result, total),
                total=one_line(total),
            )
            parsed.rolls.add(roll)
            why_skipped = ""
        elif why_skipped and (looks_like_dice(line) or _is_rendered(line)):
            why_skipped = UNREAD
    if why_skipped:
        parsed.skip(why_skipped, f"line {begun}")
    parsed.remarks.append(
        "This log has no labels, gives several dice as one sum, and does not say which rolls were "
        "private. The world's folder has all of that: import one or the other, and not both."
    )
    return parsed


def _is_rendered(line: str) -> bool:
    """A card's roll comes out as its formula on a line of its own."""
    return bool(re.fullmatch(r"[0-9]*d[0-9]+\w*( [-+] \w+)*( [0-9]+)*", _NOTES.sub("", line[:500])))


def _dice(formula: str, result: str, total: str) -> str:
    """The result has a number for each term, which is a face only if the term is one plain die."""
    asked, shown = _SIGN.split(_NOTES.sub("", formula)), _SIGN.split(result)
    if asked[1::2] != shown[1::2]:
        die = lone_die(formula, total)
        return spelled([die]) if die else spelled([], dice_in(formula))
    dice: list[Shown] = []
    missing = 0
    for term, came_to in zip(asked[::2], shown[::2], strict=True):
        if die := lone_die(term, came_to.strip()):
            dice.append(die)
        else:
            missing += dice_in(term)
    return spelled(dice, missing)
