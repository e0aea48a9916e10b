"""The five degrees of a check."""

from enum import IntEnum


class Degree(IntEnum):
    DISASTER = 0
    FAILURE = 1
    PASS = 2
    SUCCESS = 3
    TRIUMPH = 4

    def __str__(self) -> str:
        return self.name.title()


def formula(ease: bool, risk: bool) -> str:
    """With Ease the higher of two d20 counts, With Risk the lower. They cancel."""
    return "1d20" if ease == risk else "2d20kh1" if ease else "2d20kl1"


def degree(natural: int, bonus: int, tn: int, fortify: int) -> Degree:
    """A natural 1 is one degree worse, and a natural 20 one better."""
    fn = tn + fortify
    reached = sum(natural + bonus >= step for step in (tn - 10, tn, fn, fn + 10))
    shifted = reached + (natural == 20) - (natural == 1)
    return Degree(min(max(shifted, Degree.DISASTER), Degree.TRIUMPH))
