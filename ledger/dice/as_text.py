"""Thrown dice as one line of text, as an imported roll and a spreadsheet's cell hold them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ledger.dice.notation import MOST_SIDES
from ledger.model.rolls import FATE, Throw, die_name, faces_of

_FACE = r"-?[0-9]{1,15}"
_RUN = re.compile(rf"d(F|[1-9][0-9]{{0,6}}):((?: (?:{_FACE}|\({_FACE}\)))+)")
_WHOLE = re.compile(r"[+-]?[0-9]{1,15}")
_UNRECORDED = re.compile(r"([0-9]{1,9}) unrecorded")


class Faces(NamedTuple):
    """What a faces cell says, in the terms of a `Throw`."""

    sides: list[int]
    faces: list[int]
    dropped: list[int]
    unrecorded: int


def faces_cell(throws: Iterable[Throw | Faces]) -> str:
    """`d20: (4) 17 | d6: 3 | 2 unrecorded`, which no spreadsheet takes for a date or a number."""
    runs: list[str] = []
    for throw in throws:
        faces, start = [*map(str, throw.faces)], 0
        for at in throw.dropped:
            faces[at] = f"({throw.faces[at]})"
        for sides, alike in groupby(throw.sides[: len(faces)]):
            end = start + len([*alike])
            runs.append(f"{die_name(sides)}: {' '.join(faces[start:end])}")
            start = end
        if throw.unrecorded:
            runs.append(f"{throw.unrecorded} unrecorded")
    return " | ".join(runs)


def read_faces_cell(cell: str) -> Faces | None:
    """The inverse of `faces_cell`. None if the cell is spelled another way."""
    sides: list[int] = []
    faces: list[int] = []
    dropped, unrecorded = [], 0
    for part in cell.split("|"):
        if found := _RUN.fullmatch(run := " ".join(part.split())):
            shown = found[2].split()
            if "(" in run:
                dropped += [at for at, face in enumerate(shown, len(faces)) if face[0] == "("]
                shown = [face.strip("()") for face in shown]
            sides += [FATE if found[1] == "F" else int(found[1])] * len(shown)
            faces += map(int, shown)
        elif found := _UNRECORDED.fullmatch(run):
            unrecorded += int(found[1])
        elif run:
            return None
    return Faces(sides, faces, dropped, unrecorded)


@lru_cache(maxsize=1024)
def is_face(sides: int | None, face: int | None) -> bool:
    return (
        sides is not None and face is not None and sides <= MOST_SIDES and face in faces_of(sides)
    )


def whole(text: str) -> int | None:
    """The whole number that a total or a face spells, if it spells one."""
    return int(text) if _WHOLE.fullmatch(text) else None
