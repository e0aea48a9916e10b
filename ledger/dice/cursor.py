"""A place in a dice expression, and refusals with a mark under it."""

import re
from typing import NoReturn

from ledger.dice.tree import ENDLESS
from ledger.errors import Part, Refused
from ledger.model.names import UNPRINTABLE


class BadNotation(Refused):
    """Its message has three lines: the cause, the expression and the mark."""

    code = "notation"


def one_line(text: str) -> str:
    """Fit to show, with every character in its place."""
    return UNPRINTABLE.sub("?", re.sub(r"\s", " ", text)).replace("−", "-")


class Cursor:
    """`dice` is the text with all that is no notation blanked out, if it has any such."""

    letters: int = re.ASCII
    stores_echoes = False  # whether the text may be Rollbook's own spelling of what was typed

    def __init__(self, text: str, dice: str | None = None, *, strict: bool = True) -> None:
        self.typed, self.strict = text, strict
        self.text = one_line(text if dice is None else dice)
        self.labelled = dice is not None  # whether words may follow the dice
        self.at = self.mark = 0

    def take(self, pattern: str) -> re.Match[str] | None:
        """Step over the pattern if it comes next. Either way, mark where it would start.

        Only one with `\\Z` in it can match at the end.
        """
        self.mark = self.at = len(self.text) - len(self.text[self.at :].lstrip())
        if self.at == len(self.text) and r"\Z" not in pattern:  # compiling them all takes long
            return None
        found = re.compile(pattern, re.IGNORECASE | self.letters).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def fail(self, *cause: Part, at: int | None = None) -> NoReturn:
        indent = " " * (self.mark if at is None else at)
        refusal = BadNotation(*cause, f":\n  {one_line(self.typed)}\n  {indent}^", value=self.typed)
        refusal.field = ""  # the expression is at fault, whichever option would help
        raise refusal

    def doubt(self, *cause: Part, at: int) -> None:
        """Refuse what is often meant otherwise. A roll on record keeps the meaning that it had."""
        if self.strict:
            self.fail(*cause, at=at)

    def number(self, digits: str) -> int:
        if abs(int(digits)) > ENDLESS:
            self.fail(f"A number is at most {ENDLESS:,}")
        return int(digits)

    def respelt(self, start: int, part: object) -> str:
        """The whole expression, with that in place of all that was read since `start`."""
        return f"{self.text[:start]}{part}{self.text[self.at :]}".strip()
