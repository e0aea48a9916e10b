"""The chances of a trait roll, against Heat too."""

import icepool

from ledger.dice.distribution import Distribution, distribution
from ledger.dice.odds import Odds
from ledger.games.sprawl.outcomes import SUCCESS, WILD_DIE, exploding, grade_of, named

_TWO_RAISES = SUCCESS + 2
_SNAKE_EYES = 0  # stands for a critical failure among totals, which start at 1


def odds(
    sides: int,
    bonus: int,
    wildcard: bool,
    conviction: bool,
    target: int,
    heat: str,
    heat_wins_ties: bool,
) -> Odds:
    """`heat` is in dice notation: its dice, the total that they threw, or 0."""

    def graded(thrown: int, against: int) -> int:
        grade = grade_of(thrown + bonus, thrown == _SNAKE_EYES, target, against, heat_wins_ties)
        return min(grade, _TWO_RAISES)

    thrown = _thrown(sides, wildcard, conviction)
    grades: Distribution = icepool.map(graded, thrown, distribution(heat), star=False)
    outcomes = {
        named(grade) + " or more" * (grade == _TWO_RAISES): float(grades.probability(grade))
        for grade in grades
    }
    return Odds(float(grades.probability(">=", SUCCESS)), outcomes)


def _thrown(sides: int, wildcard: bool, conviction: bool) -> Distribution:
    best = distribution(f"s{sides}" if wildcard else exploding(sides))
    # A Wild Card's better die is 1 only if both are. An Extra's 1 has yet to be confirmed.
    confirmed: Distribution = icepool.d(WILD_DIE).map(lambda face: 1 if face > 1 else _SNAKE_EYES)
    thrown: Distribution = best.map({1: _SNAKE_EYES if wildcard else confirmed})
    if conviction:
        added = distribution(exploding(WILD_DIE))
        thrown = icepool.map(lambda dice, more: dice and dice + more, thrown, added, star=False)
    return thrown
