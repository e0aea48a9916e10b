"""A Savage Worlds character from savaged.us, as a `sprawl` sheet."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ledger.errors import Refused
from ledger.importers.haul import Haul, Sheet, one_line


class _Trait(Struct):
    name: str
    value: str  # `mod` may disagree with it


class _Edge(Struct):
    name: str


class _Character(Struct, rename="camel"):
    name: str
    attributes: list[_Trait]
    skills: list[_Trait]
    edges: list[_Edge] | None = None
    player_name: str | None = None
    wildcard: bool = True
    advances_count: int | None = None
    rank_name: str | None = None
    bennies_max: int | None = None
    bennies: int | None = None
    wounds: int | None = None
    fatigue: int | None = None


def is_character(document: object) -> bool:
    return isinstance(document, dict) and {"attributes", "skills"} <= document.keys()


def read(document: dict[str, Any], path: Path) -> Haul:
    try:
        found = msgspec.convert(document, _Character, strict=False)
    except (msgspec.ValidationError, UnicodeError) as fault:
        raise Refused(f"{path} is not a character as savaged.us exports one: {fault}.") from None
    if not (name := one_line(found.name)):
        raise Refused(f"The character in {path} has no name. Give them one, and export again.")
    traits = {one_line(trait.name).capitalize(): trait.value for trait in found.attributes}
    traits |= {one_line(trait.name): trait.value for trait in found.skills}
    traits.pop("(Unskilled)", None)
    # A comma separates Edges, and "New Powers (Smite, Boost)" is one.
    edges = [one_line(edge.name).replace(",", ";") for edge in found.edges or ()]
    values: dict[str, object] = {
        **{trait: value.replace(" ", "") for trait, value in traits.items()},
        "wildcard": "yes" if found.wildcard else "no",
        "rank": found.rank_name,
        "advances": found.advances_count,
        "edges": ",".join(edges),
        "max_bennies": found.bennies_max,
        "bennies": found.bennies,
        "wounds": found.wounds,
        "fatigue": found.fatigue,
    }
    typed = [f"{key}={value}" for key, value in values.items() if value not in (None, "")]
    sheet = Sheet(name, "sprawl", typed, one_line(found.player_name or ""))
    remark = "The sheet has no place for Hindrances, powers or gear, so they are left out."
    return Haul("savaged.us", sheet=sheet, remarks=[remark])
