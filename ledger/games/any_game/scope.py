"""What the names in a move's formulas mean: whose sheet, which argument, which fact."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from ledger.dice import formulas
from ledger.dice.tree import Node, Number
from ledger.errors import Refused, Suggestion
from ledger.games.any_game.sheet import AnySheet
from ledger.games.any_game.values import Lacking, Values
from ledger.kits.definitions import key_of
from ledger.model.names import listed
from ledger.model.sheet import Count
from ledger.model.state import Character
from ledger.rules.table import Table

MOST_STEPS = 30_000


class Scope(Struct):
    table: Table
    someone: Character  # whose `@key` it is
    target: Character | None = None
    arguments: dict[str, str] = {}  # as typed, by what the move calls them
    facts: dict[str, Node] = {}
    faces: list[int] = []  # of the roll's first term
    depth: int = 0  # how many effects have set each other off
    thrown_for: Character | None = None  # whose name its dice bear, where several throw

    def resolved(self, text: str) -> Node:
        return formulas.resolved(formulas.read(text), self.look_up)

    def number(self, text: str) -> int:
        return formulas.number(formulas.read(text), self.look_up)

    def look_up(self, name: formulas.Name) -> Node:
        first, *rest = name.path
        if name.kind == "fact":
            return self._fact(first, *rest)
        whose = first if first in ("target", "group") and rest else ""
        owner, (key, *more) = self.whose(whose), name.path[bool(whose) :]
        if name.kind == "condition":
            return Number(int(key_of(key) in (key_of(held.name) for held in owner.conditions)))
        if (key := self.key(key, owner)).removeprefix("-").isdecimal():
            return Number(int(key[:16]))
        if owner.npc and self.table.rehearsing and owner.needed(AnySheet):
            return Number(0)  # a player's request is first tried without any NPC's numbers
        if not more and (counted := _in_their_own_game(owner, key)):
            return Number(counted.held)  # such as Parry, on the sheet of a game with its own rules
        with values_of(owner) as values:
            found = values.look_up(formulas.Name("key", (key, *more)))
        self.spend(1 + values.work)
        return found

    def spend(self, steps: int) -> None:
        """Work is counted, so that a stranger's kit cannot hang Rollbook."""
        self.table.steps += steps
        if self.table.steps > MOST_STEPS:
            told = f"One entry takes at most {MOST_STEPS:,} effects and look-ups."
            raise Refused(told, code="limit")

    def whose(self, word: str) -> Character:
        if word == "group":
            return self._group()
        if word and not self.target:
            raise Refused("This move needs a target. Name one after it.", code="missing")
        return self.target if word and self.target else self.someone

    def key(self, name: str, owner: Character) -> str:
        """An argument names a key, or is a number. `1` for `slots` names any slots1."""
        if (typed := self.arguments.get(name)) is None:
            return name
        keys = owner.needed(AnySheet).worked_out().every_key()
        if (numbered := name + key_of(typed)) in keys:
            return numbered
        if typed.removeprefix("-").isdecimal() or name == "it":
            return typed
        return self.table.find("value", key_of(typed), keys, of=owner, otherwise=key_of(typed))

    def _fact(self, word: str, face: str = "") -> Node:
        if word == "count":
            return Number(self.faces.count(int(face or 0)))
        if word == "npc":
            return Number(int(self.someone.npc))
        return self.facts.get(word, Number(0))

    def _group(self) -> Character:
        groups = [one for one in self.table.state.cast() if one.group]
        id = self.table.assume("group", groups[0].id if groups else "")
        if group := self.table.state.characters.get(id):
            return group
        there = f" There is {listed(one.name for one in groups)}." if groups else ""
        raise Refused(
            f"This move needs the campaign's group.{there} Add one with: ",
            Suggestion("character add Crew --group"),
            code="missing",
        )


def _in_their_own_game(someone: Character, key: str) -> Count | None:
    others = (sheet.count(key) for game, sheet in someone.sheets.items() if game != AnySheet.game)
    found, own = next(filter(None, others), None), someone.sheet(AnySheet)
    return None if found and own and own.count(key) else found


@contextmanager
def values_of(someone: Character) -> Iterator[Values]:
    """A value that they lack is refused, with the way to set it."""
    sheet = someone.sheet(AnySheet)
    values = sheet.worked_out() if sheet else Values({}, {})
    try:
        yield values
    except Lacking as lacking:
        key = lacking.key
        example = "N/N" if key == "hp" or values.definition(key).meter else "N"
        game = " --game any" * bool(someone.sheets.keys() - {AnySheet.game})
        raise Refused(
            f"{someone.name} has no {key}. Set it with: ",
            Suggestion(f'character set "{someone.name}"{game} {key}={example}'),
            code="missing",
        ) from None
