"""Making a move: its cost, its roll, its verdict and all that follows, as one entry."""

from typing import Any

from msgspec.structs import replace

from ledger.dice import formulas
from ledger.dice.tree import Node, Number, with_advantage
from ledger.errors import Option, Refused, Suggestion
from ledger.games.any_game import effects, rolling
from ledger.games.any_game.board import Rules
from ledger.games.any_game.events import OutcomeReached
from ledger.games.any_game.moves import find_move, it_in, move_named, saving_move
from ledger.games.any_game.scope import Scope, values_of
from ledger.games.any_game.sheet import AnySheet
from ledger.kits import checks
from ledger.kits.definitions import Outcome, key_of
from ledger.kits.effects import effect
from ledger.model.game_time import minutes
from ledger.model.names import listed
from ledger.model.state import Character
from ledger.rules.amounts import throw_amount
from ledger.rules.command import Command, Name, arg, opt
from ledger.rules.table import Table
from ledger.table.encounter import Encounter
from ledger.table.encounter_turns import check_may_pass, pass_turn
from ledger.table.events import Rested
from ledger.table.numbered_names import with_their_numbers
from ledger.table.passing_time import pass_time, take_time


class Do(Command):
    """Make a move. One entry holds its roll, its verdict and all that follows from it.

    Damage dice are the group `damage`. With several targets, or for the party, each one's dice
    are a group that bears their name.

    Example: do Thia shortsword Goblin --faces 11 --faces damage=4
    Example: do party long-rest
    """

    kind = "do"
    for_players = ("name",)
    rolls = True
    name: Name = arg("Who makes it, or party.", suggest="character")
    move: Name = arg("Which move.", suggest="move")
    targets: list[Name] = arg("What the move takes, then its targets.", [], suggest="character")
    advantage: bool = opt("The first term gets one more die, and drops its lowest.", False)
    disadvantage: bool = opt("The same, but it drops its highest.", False)
    modifier: Name | None = opt("A bonus or a penalty, which may be dice: 2, -1, 1d4.", None)
    extra: Name | None = opt("More damage dice: 2d6.", None)
    next_: bool = opt("Then pass the turn, in the same entry.", False)

    @classmethod
    def called_for(cls, name: str, what: str, target: int | None) -> dict[str, Any]:
        move, *takes = what.split()
        return {"name": name, "move": move, "targets": takes}

    def decide(self, table: Table) -> None:
        actors = table.actors(self.name)
        if self.next_:
            check_may_pass(table, actors[0])
        for option in ("modifier", "extra"):
            typed = getattr(self, option) or ""
            for _, fault in checks.formula_faults("", typed, checks.Known(())):
                raise Refused(Option(option), f": {' '.join(fault.split())}", code="invalid")
        together = table.is_party(self.name)
        if together:  # those who lack the move stay out of it, unless all do
            actors = [one for one in actors if move_named(table, one, self.move)] or actors
        made = [_Making(self, table, actor, together=together) for actor in actors]
        passed_over = [one for one in made if together and one.is_barred()]
        if not (made := [one for one in made if one not in passed_over]):
            made, passed_over = passed_over[:1], passed_over[1:]  # to say why not
        who = listed((one.actor.name for one in made), most=len(made))
        at = f" at {listed(t.name for t in made[0].targets)}" if made[0].targets else ""
        left_out = listed(one.actor.name for one in passed_over)
        table.say(f"{who}: {made[0].title}{at}." + f" Passed over: {left_out}." * bool(left_out))
        for one in made:
            one.make()
        if (rest := made[0].move.rest) and not table.author:
            pass_time(table, minutes(rest), as_a_line=True)
        if self.next_ and not table.rehearsing:  # a player's view cannot tell who is passed over
            pass_turn(table)


class _Making:
    """One character's part in it."""

    def __init__(self, asked: Do, table: Table, actor: Character, *, together: bool) -> None:
        self.asked, self.table, self.actor, self.together = asked, table, actor, together
        self.kit = table.state.board(Rules).kit
        self.name, self.move = find_move(table, actor, asked.move)
        takes = [key_of(name) for name in self.move.takes]
        given, named = asked.targets[: len(takes)], asked.targets[len(takes) :]
        if table.author and self.move.needs_target and not (named or takes):
            raise Refused(f"Choose a target for {self.name}.", code="missing", field="targets")
        if len(given) < len(takes) or bool(named) != self.move.needs_target:
            usage = [*(name.upper() for name in takes), *["TARGET..."] * self.move.needs_target]
            raise Refused(
                f"Write {self.name} as: ",
                Suggestion(" ".join([f'do "{actor.name}" {self.name}', *usage])),
                code="invalid",
                field="targets",
            )
        named = with_their_numbers(table, named)
        found = (target for typed in named for target in table.everyone(typed))
        self.targets = list({target.id: target for target in found}.values())
        self.title = " ".join([self.name, *given])
        arguments = dict(zip(takes, given, strict=True)) | it_in(self.name, self.move)
        self.scope = Scope(table, actor, next(iter(self.targets), None), arguments)
        self.scope.thrown_for = actor if together else None
        self.scope.facts["modifier"] = self.scope.resolved(asked.modifier or "0")

    def is_barred(self) -> bool:
        return bool(effects.unmet_requirement(self.scope, self.move))

    def make(self) -> None:
        move, scope = self.move, self.scope
        self._needs_dice("extra", move.damage)
        for option in ("advantage", "disadvantage", "modifier"):
            self._needs_dice(option, move.roll or move.save)
        held = self.actor.conditions if self.targets else ()
        out = [one.name for one in held if self.kit.bars_targeting(one.name)]
        told = f"{self.actor.name} is {listed(out)}, and can make no move at anyone."
        self.table.require(not out, "any.able", told)
        effects.check_requirements(scope, move, self.name)
        for cost in move.cost:
            effects.pay(scope, cost, self.title)
        damage = formulas.combined(
            "+", scope.resolved(move.damage or "0"), scope.resolved(self.asked.extra or "0")
        )
        if move.save:
            self._force_saves(damage)
        elif move.against:
            for target in self.targets:
                self._attack(target, damage)
            if not self.targets:  # against a plain number
                self._attack(None, damage)
            self.table.set_aside("damage", str(damage))
        else:
            self._plain(damage)
        if move.rest:
            self._rest()

    def _needs_dice(self, option: str, dice: str) -> None:
        if getattr(self.asked, option) and not dice:
            told = f"{self.name.capitalize()} has no dice for "
            raise Refused(told, Option(option), " to change.", code="invalid")

    def _plain(self, damage: Node) -> None:
        move, scope = self.move, self.scope
        if move.roll:
            group = self.actor if self.together else "roll"
            outcome = self._roll(scope, move.roll, move.outcomes, group, named=self.together)
        else:
            outcome = rolling.chosen(scope, move.outcomes)
            if outcome:
                line = f"{outcome.name}."
                self.table.emit(OutcomeReached(self.actor.id, outcome.name), line, seen=line)
        texts = [*(outcome.do if outcome else []), *move.do]
        scope.facts["success"] = Number(int(bool(outcome and outcome.success)))
        if move.damage and (not any(o.success for o in move.outcomes) or scope.number("success")):
            scope.facts["amount"] = Number(throw_amount(self.table, self.actor, damage, "damage"))
            texts.insert(0, "target.damage amount")
        for text in texts:  # what befalls a target befalls each
            for target in self.targets if effect(text).whose == "target" else [scope.target]:
                effects.run(replace(scope, target=target), [text])

    def _attack(self, target: Character | None, damage: Node) -> None:
        move, rule = self.move, self.kit.attack
        scope = replace(self.scope, target=target, facts=dict(self.scope.facts))
        against = move.against if move.against.isdecimal() else f"@target.{key_of(move.against)}"
        defence = scope.number(against)
        scope.facts |= {
            "roll": scope.resolved(move.roll),
            "defence": Number(defence),
            "dice": damage,
        }
        several = len(self.targets) > 1
        by_name = target and (several or self.table.given(target))
        group = self.actor if self.together else target if target and by_name else "roll"
        outcomes = move.outcomes or rule.outcomes
        lead = f"{self.actor.name}: " * self.together
        lead += f"At {target.name}: " if target and several else ""
        outcome = self._roll(
            scope, rule.roll, outcomes, group, lead=lead, target=defence, own=move.roll
        )
        hit = bool(outcome and outcome.success)
        dealt = ["target.damage dice"] * bool(hit and move.outcomes)
        texts = [*dealt, *(outcome.do if outcome else []), *rule.do]
        self._follow(replace(scope, thrown_for=None), texts, hit)

    def _force_saves(self, damage: Node) -> None:
        """The damage is thrown once, and each target saves for themselves."""
        move, rule, table = self.move, self.kit.save, self.table
        dc = self.scope.number(move.dc)
        amount = max(throw_amount(table, self.actor, damage, "damage"), 0)
        known = {"dc": dc, "amount": amount, "half": int(move.half)}
        facts = self.scope.facts | {fact: Number(value) for fact, value in known.items()}
        for target in self.targets:
            theirs = saving_move(table, target, move.save)
            arguments = it_in(*theirs) if theirs else {"it": key_of(move.save)}
            scope = Scope(table, target, self.actor, arguments, dict(facts))
            dice = theirs[1].roll if theirs and theirs[1].roll else rule.roll
            outcome = self._roll(
                scope, dice, rule.outcomes, target, named=True, label=move.save, target=dc
            )
            effects.run(scope, [*(outcome.do if outcome else []), *rule.do])
            failed = not (outcome and outcome.success)
            aimed = replace(self.scope, target=target, facts=scope.facts)
            self._follow(aimed, [], failed, own=target is self.targets[-1])

    def _follow(self, scope: Scope, texts: list[str], lands: bool, *, own: bool = True) -> None:
        """The move's own effects on a target come only if it lands."""
        scope.facts["success"] = Number(int(lands))
        wanted = {"target": lands}
        effects.run(scope, texts + [t for t in self.move.do if wanted.get(effect(t).whose, own)])

    def _roll(
        self,
        scope: Scope,
        text: str,
        outcomes: list[Outcome],
        group: str | Character,
        *,
        named: bool = False,
        lead: str = "",
        label: str = "",
        target: int | None = None,
        own: str = "",
    ) -> Outcome | None:
        """The modifier is added, unless the formula says itself what to do with it."""
        node, asked = scope.resolved(text), self.asked
        names = (
            name for part in (text, own or "0") for name in formulas.names_in(formulas.read(part))
        )
        if formulas.Name("fact", ("modifier",)) not in names:
            node = formulas.combined("+", node, scope.facts["modifier"])
        if asked.advantage != asked.disadvantage:
            option = "advantage" if asked.advantage else "disadvantage"
            rolling.refuse_a_dropped_die(option, outcomes, self.move.do)
        node = with_advantage(node, advantage=asked.advantage, disadvantage=asked.disadvantage)
        lead = f"{scope.someone.name}{f', {label}' * bool(label)}: " if named else lead
        return rolling.roll(
            scope, node, outcomes, group=group, label=label or self.title, target=target, lead=lead
        )

    def _rest(self) -> None:
        if self.table.author:
            self._rest_alone()
        self.table.emit(Rested(self.actor.id, minutes(self.move.rest)))
        rests = {key_of(name) for name in (self.name, *self.move.refills)}
        sheet = self.actor.needed(AnySheet)
        for key in sheet.worked_out().every_key():
            with values_of(self.actor) as values:
                held = sheet.values.get(key)
                rest = (held and held.rest) or values.definition(key).rest
                most = values.maximum(key) if key_of(rest) in rests else None
            if most is not None:
                effects.change(self.scope, self.actor, key, most)

    def _rest_alone(self) -> None:
        """Players rest side by side, so the table's clock waits for the GM's `time sync`."""
        table, actor = self.table, self.actor
        fighting = actor.id in table.state.board(Encounter).order
        table.require(not fighting, "any.rest", f"{actor.name} cannot rest during an encounter.")
        take_time(table, actor, minutes(self.move.rest))
