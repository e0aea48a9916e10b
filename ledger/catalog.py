"""Every game, event and command that Rollbook knows. Stored names are looked up only here."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ledger.errors import Refused
from ledger.model.entry import Entry
from ledger.model.events import Event

if TYPE_CHECKING:
    from ledger.rules.command import Command
    from ledger.rules.game import CommandGroup, Game, Setting

DECLARED: dict[str, type[Command]] = {}


@cache
def games() -> dict[str, Game]:
    """The games that have sheets, by name."""
    folder = import_module("ledger.games")
    packages = [f"ledger.games.{found.name}" for found in pkgutil.iter_modules(folder.__path__)]
    return {game.name: game for game in (import_module(name).GAME for name in packages)}


@cache
def rulebooks() -> dict[str, Game]:
    """The games, and the table that they share."""
    return {"table": import_module("ledger.table").GAME, **games()}


@cache
def event_types() -> dict[type[Event], str]:
    """Each with the name of its game."""
    return {
        declared: game.name
        for game in rulebooks().values()
        for module in game.events
        for declared in vars(module).values()
        if isinstance(declared, type)
        and issubclass(declared, Event)
        and declared.__module__ == module.__name__
        and not declared.__name__.startswith("_")
    }


@cache
def reactions(kind: type[Event]) -> list[Callable[[Any, Any], None]]:
    return [game.reactions[kind] for game in rulebooks().values() if kind in game.reactions]


@cache
def settings() -> dict[str, Setting]:
    return {key: rule for game in rulebooks().values() for key, rule in game.settings.items()}


@cache
def groups() -> dict[str, tuple[Game, CommandGroup]]:
    """The first words of all recording commands."""
    return {
        word: (game, group) for game in rulebooks().values() for word, group in game.groups.items()
    }


def rules_of(kind: str, events: Iterable[Event]) -> dict[str, int]:
    """Today's version of each game's rules that has a say in such an entry, where it is not 1."""
    return _rules_of(kind, frozenset(map(_game_of, events)))


@cache
def _rules_of(kind: str, games: frozenset[str]) -> dict[str, int]:
    involved = _involved(kind, games)
    return {name: g.rules for name, g in rulebooks().items() if g.rules != 1 and name in involved}


def other_rules(entry: Entry, events: Iterable[Event] = ()) -> dict[str, int]:
    """The versions that judged the entry and are not today's. `events` are what today's give."""
    involved = involved_in(entry.kind, [*entry.events, *events])
    involved |= set(entry.rules) if isinstance(entry.rules, dict) else set()
    today = {name: game.rules for name, game in rulebooks().items()}
    versions = {name: entry.rules_version(name) for name in sorted(involved)}
    return {name: version for name, version in versions.items() if version != today.get(name)}


def involved_in(kind: str, events: Iterable[Event]) -> set[str]:
    """The table, the command's own game, and each game that reacted or whose sheet was set."""
    return _involved(kind, map(_game_of, events))


def _involved(kind: str, games: Iterable[str]) -> set[str]:
    owner, _ = groups().get(kind.partition(".")[0], (None, None))
    return {"table", owner.name if owner else "table", *games}


def _game_of(event: Event) -> str:
    return getattr(event, "game", "") or event_types()[type(event)]


def find_command(kind: str) -> type[Command] | None:
    """The model of a kind such as `verses.mend`, loading no more modules than it takes."""
    if kind not in DECLARED and (found := groups().get(kind.partition(".")[0])):
        game, group = found
        for module in sorted(group.modules, key=lambda name: not game.mentions(name, kind)):
            game.module(module)
            if kind in DECLARED:
                break
    return DECLARED.get(kind)


def command(kind: str) -> type[Command]:
    if model := find_command(kind):
        return model
    raise Refused(f'This version of Rollbook has no command "{kind}".')


def commands(word: str) -> dict[str, type[Command]]:
    """Every command that starts with that word, by kind."""
    game, group = groups()[word]
    for module in group.modules:
        game.module(module)
    return {kind: DECLARED[kind] for kind in sorted(DECLARED) if kind.partition(".")[0] == word}
