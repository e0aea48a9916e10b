"""Numbers and faces as people and spreadsheets spell them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ledger.dice.as_text import is_face, read_faces_cell, whole
from ledger.importers.dice import Shown, dice_in, spelled, terms
from ledger.importers.limits import FORMULA_LIMIT
from ledger.importers.values import as_text, one_line

_NATURAL = re.compile(r"nat(?:ural)?\.? ?([0-9]{1,7})", re.IGNORECASE)

DIGITS = re.compile(r"\d+")
_NO_VALUE = {"", "-", "—", "?", "unknown", "null", "none", "nan", "na", "n/a", "#n/a"}
_GROUPED = re.compile(r"-?[0-9]{1,3}([, '’][0-9]{3}){1,4}(\.00?)?|[0-9]{1,15},00?")
_PLAIN = re.compile(r"[+-]?[0-9]{1,15}(\.00?|(\.[0-9]+)?[eE][+-]?[0-9]{1,2})?")
_BARE_DIE = re.compile(r"1?d([0-9]+|%|F)", re.IGNORECASE)
_LIST = re.compile(r"[-0-9 ,;+/|&()\[\]]+")
_FACE = re.compile(r"(\(?) ?((?:(?<![0-9])-)?[0-9]{1,15}) ?(\)?)")


@lru_cache(maxsize=4096)
def number(cell: str) -> str:
    """`17.0` and `1,200` as plain digits, `Unknown` as nothing, and any other text as it is."""
    text = _tidy(cell)
    if _GROUPED.fullmatch(text):
        return re.sub(r"[.,]00?$|[, '’]", "", text)
    if _PLAIN.fullmatch(text):
        return as_text(float(text))
    return "" if text.lower() in _NO_VALUE else one_line(text)


@lru_cache(maxsize=4096)
def session(cell: str) -> str:
    """A session's name, which the spreadsheet may have turned into a number or a date."""
    numbered = whole(number(cell)) is not None
    return number(cell) if numbered else one_line(cell).removesuffix(" 00:00:00")


class Thrown(NamedTuple):
    """What a row's cells for the formula, the faces and the total say."""

    formula: str
    dice: str
    total: str
    numbers: list[str]  # in the cell of faces
    aside: str  # faces that could not be taken as dice
    doubts: list[str]


@lru_cache(maxsize=16384)
def thrown(formula: str, faces: str, total: str, die: int | None, expected: bool) -> Thrown:
    """`die` is the size of a natural roll, and `expected` says whether the row should have one."""
    formula, total, said = one_line(formula, FORMULA_LIMIT), number(total), number(faces)
    dice, doubt = _dice(formula, faces, total, die, expected)
    doubts = [doubt] if doubt else []
    if total and not (total.isdecimal() or whole(total) or _NATURAL.fullmatch(total)):
        doubts.append("with a total that is no plain whole number, kept as text")
    return Thrown(formula, dice, total, DIGITS.findall(said), doubt and f"natural {said}", doubts)


def _dice(formula: str, cell: str, total: str, die: int | None, expected: bool) -> tuple[str, str]:
    """The dice, and what is wrong with their faces, if anything."""
    if cell and (own := read_faces_cell(cell)):
        dropped, pairs = set(own.dropped), enumerate(zip(own.sides, own.faces, strict=True))
        return spelled((Shown(*pair, at not in dropped) for at, pair in pairs), own.unrecorded), ""
    needed = dice_in(formula)
    if not (text := _noted(formula, cell, total)):
        return spelled([], needed or int(bool(cell) or expected)), ""
    if not (faces := _LIST.fullmatch(text) and _FACE.findall(text)):
        return spelled([], needed or 1), "with faces that cannot be read, counted as unrecorded"
    sizes = _sizes(formula, len(faces), die)
    shown = [
        (sides, int(face), not (opened and closed and len(faces) > 1))
        for sides, (opened, face, closed) in zip(sizes, faces, strict=True)
    ]
    doubt = ""
    if None in sizes:
        doubt = "with faces but no die size, which `stats` cannot judge (--die d20 gives one)"
    elif not all(is_face(sides, face) for sides, face, _ in shown):
        doubt = "with a face that the die does not have, counted as unrecorded"
    return spelled(shown, max(needed - len(shown), 0)), doubt


def _noted(formula: str, cell: str, total: str) -> str:
    """The faces as text. Failing their own cell, `Nat20` tells one, as does a bare die's total."""
    said = number(cell)
    if natural := _NATURAL.fullmatch(said or total):
        return natural[1]
    if not said:
        return total if _BARE_DIE.fullmatch(formula) and whole(total) is not None else ""
    several = dice_in(formula) > 1  # then 12,100 is two faces
    return said if whole(said) is not None and not (several and "." not in cell) else _tidy(cell)


def _sizes(formula: str, count: int, die: int | None) -> list[int | None]:
    named = terms(formula)
    if dice_in(formula) == count:
        return [term.sides for term in named for _ in range(term.number)]
    sizes = {term.sides for term in named}
    if len(sizes) == 1:  # it exploded, or only the kept die was noted
        return [*sizes] * count
    return [die if not named or (count == 1 and die in sizes) else None] * count


def _tidy(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", cell).split())
    return text.replace("−", "-").replace("–", "-").lstrip("'")
