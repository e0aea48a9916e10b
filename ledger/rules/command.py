"""Declaring an action: one model and one `decide`. Its options, form and help follow from it."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from msgspec import Struct
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from ledger import catalog
from ledger.errors import Option, Refused
from ledger.model.fields import MOST
from ledger.model.game_time import minutes
from ledger.model.names import checked_name, checked_text

if TYPE_CHECKING:
    from ledger.rules.table import Table

_PROBLEMS = {
    "int_parsing": "must be a whole number",
    "int_parsing_size": "is too long for a number",
    "bool_parsing": "must be yes or no",
}


def _checked_duration(text: str) -> str:
    minutes(text)
    return text.strip()


Name = Annotated[str, AfterValidator(checked_name)]
Text = Annotated[str, AfterValidator(checked_text)]
Duration = Annotated[str, AfterValidator(_checked_duration)]  # read it with `clock.minutes`
Whole = Annotated[int, Field(ge=-MOST, le=MOST)]
Count = Annotated[int, Field(ge=0, le=MOST)]
Positive = Annotated[int, Field(ge=1, le=MOST)]


def arg(help: str, default: Any = ..., *, suggest: str = "", words: bool = False) -> Any:
    """A positional field. With `words`, it takes the rest of the line as one text.

    `suggest` says what completes it: `character`, or a key of `Sheet.words` or `Board.words`.
    """
    extra: dict[str, Any] = {"positional": True, "suggest": suggest, "words": words}
    return Field(default, description=help, json_schema_extra=extra)


def opt(help: str, default: Any = ..., *, suggest: str = "", offered: bool = True) -> Any:
    """An `--option`; required if it has no default. A field `for_` is spelt `--for`.

    One that a rule always refuses is not `offered` on a form. Typed, it can still be overruled.
    """
    extra: dict[str, Any] = {"suggest": suggest, "offered": offered}
    return Field(default, description=help, json_schema_extra=extra)


class CommandField(Struct, frozen=True, kw_only=True):
    """One field of a command, as a command line, a form or a manual needs it."""

    name: str
    help: str
    required: bool
    default: Any
    many: bool
    type: type
    choices: tuple[str, ...]
    positional: bool = False
    suggest: str = ""
    words: bool = False
    offered: bool = True


class Command(BaseModel):
    """Something that the GM does. The docstring is its help, and ends with `Example: ...`."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        validate_by_name=True,
        coerce_numbers_to_str=True,
        alias_generator=lambda name: name.rstrip("_").replace("_", "-"),
    )

    kind: ClassVar[str]  # its words, joined by dots: "verses.mend"
    rolls: ClassVar[bool] = False  # whether it may throw dice
    shares_verdict: ClassVar[bool] = False  # its first roll bears the verdict of all together
    typed: ClassVar[bool] = True  # False if only Rollbook itself issues it, as an import does
    # None if only the GM may use it. Otherwise the fields that must name a seat's own characters.
    for_players: ClassVar[tuple[str, ...] | None] = None
    # Of a game's `check`: what it calls advantage and disadvantage, and if its target must show.
    edges: ClassVar[tuple[str, str]] = ("advantage", "disadvantage")
    shows_its_target: ClassVar[bool] = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "kind" in vars(cls):
            catalog.DECLARED[cls.kind] = cls

    def decide(self, table: "Table") -> None:
        """Judge the command: refuse it, or say what happened and emit its events."""
        raise NotImplementedError

    def about(self) -> int | None:
        """The earlier entry that it speaks of, which must exist. Its secrecy carries over."""
        return None

    def check_as_typed(self) -> None:
        """Refuse what goes by today's date. Recording and amending ask this; `verify` does not."""

    def pinned(self, last: Callable[[], int]) -> Self:
        """With the number of the latest entry of play, wherever it says `last`."""
        return self

    @classmethod
    def called_for(cls, name: str, what: str, target: int | None) -> dict[str, Any]:
        """Of a game's `check`: the fields with which that character answers the GM's call."""
        raise NotImplementedError

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> Self:
        """The command from typed or stored values, or a refusal that names the field."""
        try:
            read: Self = cls.__pydantic_validator__.validate_python(values)
        except Refused as refusal:
            refusal.field = refusal.field or _holding(values, refusal.value)
            raise
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0]) if fault["loc"] else ""
            field = next((field for field in command_fields(cls) if field.name == name), None)
            option = Option(name, positional=bool(field and field.positional))
            if fault["type"] == "missing":
                raise Refused(option, " is needed.", code="missing") from None
            problem = _PROBLEMS.get(fault["type"]) or fault["msg"].replace("Input should", "must")
            problem = problem.removeprefix("Value error, ")
            given = str(fault["input"])[:80]
            raise Refused(option, f" {problem}; it was {given!r}.", code="invalid") from None
        return read

    def field_holding(self, value: str) -> str:
        """The name of the field in which that was typed; empty if it is in none."""
        return _holding(self.stored(), value)

    def stored(self) -> dict[str, Any]:
        dump = self.__pydantic_serializer__.to_python
        stored: dict[str, Any] = dump(self, mode="json", by_alias=True, exclude_defaults=True)
        return stored

    def typed_out(self) -> str:
        """As it might have been typed, for people to read."""
        words, values = self.kind.split("."), self.stored()
        for field in command_fields(type(self)):
            held = values.get(field.name, [])
            for one in held if isinstance(held, list) else [held]:
                words += [f"--{field.name}"] * (not field.positional) + [str(one)] * (
                    one is not True
                )
        return " ".join(words)

    @classmethod
    def help(cls) -> tuple[str, list[str]]:
        """What it does, and its examples."""
        text, *examples = inspect.cleandoc(cls.__doc__ or "").split("Example:")
        return text.strip(), [" ".join(example.split()) for example in examples]


@cache
def command_fields(model: type[Command]) -> list[CommandField]:
    found = []
    for name, field in model.model_fields.items():
        extra: Any = field.json_schema_extra or {}
        layers = _layers(field.annotation)
        literal = next((layer for layer in layers if get_origin(layer) is Literal), None)
        found.append(
            CommandField(
                name=name.rstrip("_").replace("_", "-"),
                help=field.description or "",
                required=field.is_required(),
                default=None if field.is_required() else field.default,
                many=any(get_origin(layer) is list for layer in layers),
                type=next((plain for plain in (bool, int) if plain in layers), str),
                choices=get_args(literal),
                **extra,
            )
        )
    return found


def _layers(annotation: Any) -> list[Any]:
    """A type and what it wraps: `list[Count] | None` gives itself, the list, `Count` and `int`."""
    inner = get_args(annotation)
    return [annotation, *(_layers(inner[0]) if inner else [])]


def _holding(values: Mapping[str, Any], value: str) -> str:
    """A field that holds exactly that wins over one of which it is a part, as in NAME:TRAIT."""
    texts = [
        (name, str(text))
        for name, held in values.items()
        for text in (held if isinstance(held, list | tuple) else [held])
        if value and value in str(text)
    ]
    return min(texts, key=lambda found: found[1] != value, default=("", ""))[0]
