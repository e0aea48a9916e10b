"""How a game plugs in: its package holds one `GAME`, and the ledger finds it there."""

from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from pkgutil import get_data
from types import ModuleType
from typing import Any, ClassVar, Protocol, TypeVar

from msgspec import Struct

from ledger.model.events import Event
from ledger.model.sheet import Sheet
from ledger.model.state import Board, State


class Extension(Protocol):
    """Something that a game may declare, in the module of its package that this names."""

    module: ClassVar[str]


E = TypeVar("E", bound=Extension)


class Setting(Struct, frozen=True):
    """A house rule. The first choice is the default."""

    choices: tuple[str, ...]
    meaning: str


class CommandGroup(Struct, frozen=True):
    """A first word of commands, and the modules of the game's package that declare them."""

    help: str
    modules: tuple[str, ...]


class Game(Struct, frozen=True, kw_only=True):
    """What every command needs to know of a game, and no more: this is loaded at start-up.

    The rest is loaded on use: the commands of each group, and through `load` its `Edits`, its
    `Calculator` of odds and its `View`s, where it has any.
    """

    name: str
    title: str
    package: str
    rules: int = 1  # raised with any change to what its commands decide
    check: str = ""  # the kind of command that answers the GM's call for a roll
    groups: Mapping[str, CommandGroup]
    events: tuple[ModuleType, ...]
    sheet: type[Sheet] | None = None
    boards: tuple[type[Board], ...] = ()
    settings: Mapping[str, Setting] = {}
    # Called with the table and the event, right after anything emits one of that type.
    reactions: Mapping[type[Event], Callable[[Any, Any], None]] = {}
    # Whether every new character gets its sheet, without --game. With this at all, it is the game
    # of a KEY=VALUE that names none.
    for_everyone: Callable[[State], bool] | None = None
    # An untouched sheet, of a group or not, where that depends on the campaign's rules.
    untouched: Callable[[State, bool], Sheet] | None = None

    def module(self, name: str) -> ModuleType:
        return import_module(f"{self.package}.{name}")

    def mentions(self, module: str, text: str) -> bool:
        """Whether the module's source quotes that, which is far quicker to tell than to load it."""
        return f'"{text}"'.encode() in (get_data(self.package, f"{module}.py") or b"")

    def load(self, kind: type[E]) -> list[E]:
        """Everything of that kind which the game declares."""
        if not find_spec(f"{self.package}.{kind.module}"):
            return []
        return [
            found for found in vars(self.module(kind.module)).values() if isinstance(found, kind)
        ]
