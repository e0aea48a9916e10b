"""What an import records. Nobody types these, but an amendment judges them again."""

from functools import lru_cache

from msgspec import structs

from ledger.dice.as_text import is_face, read_faces_cell, whole
from ledger.dice.tree import MOST_DICE
from ledger.errors import Option, Refused
from ledger.model.names import counted, fold
from ledger.model.rolls import DiceRolled, Throw, die_name
from ledger.model.state import State
from ledger.model.words import gm_only
from ledger.rules.command import Command, Name, Text, opt
from ledger.rules.table import Table
from ledger.table.sessions import EndSession, StartSession


class ImportedRoll(Command):
    """A roll that was made elsewhere. Its formula and total are the source's, and never checked."""

    kind = "import.roll"
    typed = False
    by: Name | None = opt("Who rolled; a speaker needs no character.", None)
    tied: bool = opt("Whether they are the character of that name.", False)
    label: Name | None = opt("What the roll was for.", None)
    gm_label: Name | None = opt("What the GM reads in place of the label.", None)
    formula: Text | None = opt("In the source's notation.", None)
    dice: str = opt("The faces, such as d20: (4) 17 | d6: 3 | 2 unrecorded.", "")
    total: Name | None = opt("As the source shows it, which may be no number.", None)
    aside: Name | None = opt("What else the source says of it.", None)

    def decide(self, table: Table) -> None:
        if table.given(""):
            raise Refused(
                "An imported roll's total is never worked out from its faces, so correct each by "
                "name: ",
                Option("set", f'"dice={self.dice or "d20: 17"}"'),
                " ",
                Option("set", f"total={self.total or 'N'}"),
                code="invalid",
                field="faces",
            )
        table.reacting = False  # it was made elsewhere, so it changes no sheet here
        who = self.who(table.state)
        if self.by and self.tied:
            who = table.assume(tie_of(self.by), who)
        if self.by:
            table.credit(who, self.by)
        formula, label, seen = self.formula or "", self.label or "", None
        total, throws, shown = thrown(formula, self.dice, self.total)
        rolled = DiceRolled(who=who, label=label, formula=formula, throws=throws, total=total)
        what, why = phrases(formula, label)
        if is_npc(table.state, who):
            what = what and gm_only(what)
        elif self.gm_label:
            seen = rolled
        if self.gm_label:
            table.guarded, why = True, gm_only(phrases("", self.gm_label)[1], why)
            plain = [structs.replace(throw, formula="") for throw in rolled.throws]
            seen = seen or structs.replace(rolled, formula="", throws=plain)
            rolled = structs.replace(rolled, label=self.gm_label)
        table.say(headline(self.by, what, why, shown, self.aside))
        table.emit(rolled, seen_roll=seen)

    def who(self, state: State) -> str:
        """An id, which needs no sheet: history may come before its character's creation."""
        if not self.by:
            return ""
        named = self.tied and state.named(self.by)
        return named.id if named else f"~{fold(self.by)}"


def phrases(formula: str, label: str) -> tuple[str, str]:
    """What was rolled, and why."""
    return formula and f" {formula}", label and f' for "{label}"'


def headline(by: str | None, what: str, why: str, shown: str, aside: str | None) -> str:
    return f"{by or 'The GM'} rolls{what}{why}: {shown}{f' ({aside})' if aside else ''}."


def is_npc(state: State, who: str) -> bool:
    return who in state.characters and state.characters[who].npc


def tie_of(name: str) -> str:
    """Where an entry's `ids` hold the character that its speaker is."""
    return f"speaker:{fold(name)}"


@lru_cache(maxsize=4096)
def thrown(formula: str, dice: str, said: str | None) -> tuple[int | None, list[Throw], str]:
    """The total, the dice, and both in words."""
    read = read_faces_cell(dice)
    if read is None or max(len(read.faces), read.unrecorded) > MOST_DICE:
        raise Refused(
            f'Write up to {MOST_DICE:,} dice like "d20: (4) 17 | d6: 3", with a dropped one in '
            f'brackets, not "{dice[:80]}".',
            code="invalid",
            field="dice",
        )
    for sides, face in zip(read.sides, read.faces, strict=True):
        if not is_face(sides, face):
            raise Refused(f"A {die_name(sides)} has no face {face}.", code="invalid", field="dice")
    total = whole(said or "")
    throw = Throw(
        group="roll",
        formula=formula,
        source="imported",
        total=total,
        sides=read.sides,
        faces=read.faces,
        dropped=read.dropped,
        unrecorded=read.unrecorded,
    )
    parts = [throw.shown()] if read.faces else []
    if read.unrecorded:
        parts.append(f"[{counted(read.unrecorded, 'die', 'dice')} unrecorded]")
    result = said or "an unknown total"
    return total, [throw], f"{' '.join(parts)} = {result}" if parts else result


class ImportedStart(StartSession):
    """The start of a session that was played elsewhere. It refreshes nothing on today's sheets."""

    kind = "import.start"
    typed = False

    def decide(self, table: Table) -> None:
        table.reacting = False
        super().decide(table)


class ImportedEnd(EndSession):
    """The end of one. Nothing on today's sheets expires with it."""

    kind = "import.end"
    typed = False

    def decide(self, table: Table) -> None:
        table.reacting = False
        super().decide(table)
