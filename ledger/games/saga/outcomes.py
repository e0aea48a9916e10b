"""Reading a test's dice, and judging its total. Banes are negative boons."""

from collections.abc import Sequence
from enum import IntEnum


class Outcome(IntEnum):
    CRITICAL_FAILURE = 0
    FAILURE = 1
    SUCCESS = 2
    CRITICAL_SUCCESS = 3

    def __str__(self) -> str:
        return self.name.replace("_", " ").capitalize()


def kept(faces: Sequence[int], boons: int) -> list[int]:
    """With boons the highest die, or a matching pair if that is more. With banes the lowest."""
    if boons < 0:
        return [min(faces)]
    return max(([face] * min(faces.count(face), 2) for face in sorted(faces)[::-1]), key=sum)


def fumbled(faces: Sequence[int], boons: int) -> bool:
    return boons < 0 and faces.count(1) >= 2


def outcome(total: int, fumble: bool, tn: int) -> Outcome:
    if tn < 1:
        return Outcome.SUCCESS
    if fumble or 2 * total < tn:
        return Outcome.CRITICAL_FAILURE
    if total < tn:
        return Outcome.FAILURE
    return Outcome.CRITICAL_SUCCESS if total >= 2 * tn else Outcome.SUCCESS
