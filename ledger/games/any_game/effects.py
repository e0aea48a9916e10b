"""Carrying out effects, with all that they set off."""

import msgspec
from msgspec import structs
from msgspec.structs import replace

from ledger.dice import formulas
from ledger.dice.tree import Node, Number
from ledger.errors import Refused
from ledger.games.any_game.board import Rules
from ledger.games.any_game.events import ValueChanged
from ledger.games.any_game.held import Held
from ledger.games.any_game.scope import Scope, values_of
from ledger.games.any_game.sheet import AnySheet
from ledger.kits import effects
from ledger.kits.definitions import Move
from ledger.kits.effects import Effect
from ledger.model.fields import MOST
from ledger.model.state import Character
from ledger.rules.amounts import throw_amount
from ledger.table import clocks, conditions, harm
from ledger.table.events import ValueSet

DEEPEST = 10


def run(scope: Scope, texts: list[str]) -> None:
    if texts and scope.depth > DEEPEST:
        raise Refused(f"Effects set each other off more than {DEEPEST} deep.", code="limit")
    for effect in map(effects.effect, texts):
        scope.spend(1)
        if not effect.when or scope.number(effect.when):
            _carry_out(scope, effect)


def check_requirements(scope: Scope, move: Move, name: str) -> None:
    unmet = unmet_requirement(scope, move)
    reason = f"{name.capitalize()} requires {unmet}, and that is not so of {scope.someone.name}."
    scope.table.require(not unmet, "any.requires", reason)


def unmet_requirement(scope: Scope, move: Move) -> str:
    return next((text for text in move.requires if not scope.number(text)), "")


def pay(scope: Scope, cost: str, name: str) -> None:
    """By the first way that they can afford."""
    short = []
    for way in effects.cost(cost):
        owner = scope.whose(way.whose)
        key, price = _key(scope, way, owner), scope.number(way.amount)
        if price < 0:
            raise Refused(f"{name.capitalize()} cannot cost {price} {key}.", code="invalid")
        with values_of(owner) as values:
            held = values.number(key)
        if held >= price:
            change(scope, owner, key, held - price)
            return
        short.append((owner, key, price, held))
    costs = " or ".join(f"{price} {key}" for _, key, price, _ in short)
    has = " and ".join(f"{held} {key}" for _, key, _, held in short)
    owner, key, _, held = short[0]
    scope.table.require(
        False, "any.cost", f"{name.capitalize()} costs {costs}, and {owner.name} has {has}."
    )
    change(scope, owner, key, min(held, 0))


def change(scope: Scope, owner: Character, key: str, wanted: int) -> None:
    """A meter stays within its bounds. Then comes whatever its kit hangs on the change."""
    with values_of(owner) as values:
        was, most = values.number(key), values.maximum(key)
    scope.spend(values.work)
    now = min(max(wanted, -MOST if most is None else 0), MOST if most is None else most)
    defined = values.definition(key)
    facts: dict[str, Node] = {"was": Number(was), "excess": Number(wanted - now)}
    if now != was:
        line = f"{values.label(key)} {was} → {now}{'' if most is None else f' of {most}'}."
        scope.table.emit(ValueChanged(owner.id, key, now), line)
        run(Scope(scope.table, owner, facts=facts, depth=scope.depth + 1), defined.changed)
    # Inside an effect, a meter that is set back to its maximum has filled again.
    if most and wanted >= most and (wanted > was or scope.depth):
        run(Scope(scope.table, owner, facts=facts, depth=scope.depth + 1), defined.full)


def suffer(scope: Scope, someone: Character, kind: str, amount: int, key: str = "") -> None:
    """Damage or healing: by the kit's rule, or straight to the meter that `key` names."""
    facts: dict[str, Node] = {
        "amount": Number(amount),
        "critical": scope.facts.get("critical", Number(0)),
    }
    theirs = Scope(scope.table, someone, facts=facts, depth=scope.depth + 1)
    move: Move = getattr(scope.table.state.board(Rules).kit, kind)
    if key and key != "hp":
        move = Move(do=[f"{key} {'-' if kind == 'damage' else '+'}= amount"])
    check_requirements(theirs, move, "healing" if kind == "heal" else kind)
    run(theirs, move.do)


def _carry_out(scope: Scope, effect: Effect) -> None:
    if effect.kind == "harm" and scope.resolved(effect.amount) == Number(0):
        return  # as with an attack that has no damage
    table, owner = scope.table, scope.whose(effect.whose)
    match effect.kind:
        case "let":
            scope.facts[effect.name] = Number(_amount(scope, effect))
        case "condition" if effect.sign == "+=":
            conditions.add(table, owner, effect.name)
        case "condition":
            conditions.remove(table, owner, effect.name)
        case "clock":
            title = scope.arguments.get(effect.name.lower(), effect.name)
            ticks = _amount(scope, effect)
            clocks.tick(table, clocks.find(table, title), ticks if effect.sign == "+=" else -ticks)
        case "harm" if owner.sheet(AnySheet) and not harm.has_own_rules(owner):
            amount = max(_amount(scope, effect), 0)
            harm.announce(table, owner, effect.name, amount)
            suffer(scope, owner, effect.name, amount)
        case "harm":
            harm.deal(table, owner, harm.Blow(effect.name, max(_amount(scope, effect), 0)))
        case _:
            _assign(scope, owner, effect)


def _assign(scope: Scope, owner: Character, effect: Effect) -> None:
    key = _key(scope, effect, owner)
    with values_of(owner) as values:
        was = formulas.number(formulas.Name("key", tuple(key.split("."))), values.look_up)
        most = values.maximum(key)
    amount = _amount(replace(scope, facts=scope.facts | {"max": Number(most or 0)}), effect)
    wanted = {"=": amount, "+=": was + amount, "-=": was - amount}[effect.sign]
    if not key.endswith(".max"):
        change(scope, owner, key, wanted)
    elif (wanted := max(wanted, 0)) != was:
        key = key.removesuffix(".max")
        number = min(values.number(key), wanted)
        held = structs.replace(values.held.get(key, Held()), number=number, max=str(wanted))
        event = ValueSet(owner.id, AnySheet.game, "values", msgspec.to_builtins(held), key)
        scope.table.emit(event, f"The maximum of {key} {was} → {wanted}.")


def _key(scope: Scope, effect: Effect, owner: Character) -> str:
    name, dot, rest = effect.name.partition(".")
    if (key := scope.key(name, owner)).removeprefix("-").isdecimal():
        raise Refused(f"{owner.name} has no {name}{key}.", code="missing", value=key)
    return key + dot + rest


def _amount(scope: Scope, effect: Effect) -> int:
    """Its dice are a group that bears the name of what they change."""
    node = scope.resolved(effect.amount)
    group = scope.thrown_for or effect.name
    return throw_amount(
        scope.table, scope.someone, node, group, effect.name, foreseen=not scope.faces
    )
