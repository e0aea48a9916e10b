"""The dice that a foreign formula names, and the faces that a source shows for them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ledger.dice.as_text import Faces, faces_cell, is_face, whole
from ledger.dice.tree import MOST_DICE
from ledger.model.rolls import FATE

_LABEL = re.compile(r"\[[^\[\]]*\]")
_TERM = re.compile(
    r"(?<![a-z0-9])([0-9]{0,9})d(f|%|[0-9]{1,9}|(?=\())([a-z0-9!<>=]*)", re.IGNORECASE
)
_LONE = re.compile(r"((?:[+-][0-9]{1,9}(?=[+-]))*)\+1?d([0-9]{1,7})((?:[+-][0-9]{1,9})*)")


class Term(NamedTuple):
    number: int
    sides: int | None  # None if the formula works it out
    modifiers: str = ""


class Shown(NamedTuple):
    """A die as its source shows it, which may be with no size or no face."""

    sides: int | None
    face: int | None
    kept: bool = True


UNRECORDED = Shown(None, None)


@lru_cache(maxsize=4096)
def terms(formula: str) -> tuple[Term, ...]:
    """Notations differ between tools, so this finds each `NdS` and judges nothing else."""
    return tuple(
        Term(int(number or 1), _sides(sides.lower()), modifiers)
        for number, sides, modifiers in _TERM.findall(_LABEL.sub(" ", formula))
        if int(number or 1) and sides != "0"
    )


@lru_cache(maxsize=4096)
def dice_in(formula: str) -> int:
    return sum(term.number for term in terms(formula))


def lone_die(formula: str, total: str) -> Shown | None:
    """The face that a total gives away, where the formula is one plain die and whole numbers."""
    found = _LONE.fullmatch("+" + "".join(_LABEL.sub("", formula).split()).removeprefix("+"))
    if not found or (result := whole(total)) is None:
        return None
    added = sum(map(int, re.findall("[+-][0-9]+", found[1] + found[3])))
    return Shown(int(found[2]), result - added)


def spelled(dice: Iterable[tuple[int | None, int | None, bool]], unrecorded: int = 0) -> str:
    """As `import.roll` takes them. A number that is no face of its die counts as unrecorded."""
    sizes: list[int] = []
    faces: list[int] = []
    dropped = []
    for sides, face, kept in dice:
        if sides is None or face is None or not is_face(sides, face) or len(faces) == MOST_DICE:
            unrecorded += 1
            continue
        if not kept:
            dropped.append(len(faces))
        sizes.append(sides)
        faces.append(face)
    return faces_cell([Faces(sizes, faces, dropped, min(unrecorded, MOST_DICE))])


def _sides(text: str) -> int | None:
    return {"f": FATE, "%": 100, "": None}[text] if not text.isdigit() else int(text)
