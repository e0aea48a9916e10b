"""Every total of an expression and its exact chance, by icepool."""

from collections import Counter
from functools import lru_cache
from typing import Any, TypeAlias

import icepool

from ledger.dice.notation import parse
from ledger.dice.odds import OddsUnavailable
from ledger.dice.rolls import faces_of
from ledger.dice.tree import OPERATIONS, Node, Number, Operation, Pool, Trait, Wrapped, pools

Distribution: TypeAlias = icepool.Die[int]

MOST_STEPS = 3_000_000  # pairs of outcomes to combine: about a second
MOST_RANKED = 200  # values of one die in a pool that keeps or drops
NEGLIGIBLE = 1e-9  # explosions are followed until less than this remains


@lru_cache(maxsize=512)
def distribution(formula: str) -> Distribution:
    """Raises `OddsUnavailable` past the size limit."""
    node = parse(formula)
    return _Reckoner(sum(pool.count for pool in pools(node) if pool.explode)).of(node)


def chance(totals: Distribution, target: int) -> float:
    """Of reaching the target."""
    return float(totals.probability(">=", target))


class _Reckoner:
    def __init__(self, exploding: int) -> None:
        self.negligible = NEGLIGIBLE / max(exploding, 1)
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise OddsUnavailable("The odds are unavailable: the roll is too large to work out.")

    def of(self, node: Node) -> Distribution:
        match node:
            case Number():
                return icepool.Die([node.value])
            case Wrapped():
                return self.of(node.inner) * node.factor
            case Trait():
                return self.combine("max", *(self.pool(pool) for pool in node.pools().values()))
            case Pool():
                return self.pool(node) if node.count else icepool.Die([0])
            case Operation():
                return self.combine(node.sign, self.of(node.left), self.of(node.right))

    def combine(self, sign: str, left: Distribution, right: Distribution) -> Distribution:
        if sign == "/" and 0 in right.outcomes():
            raise OddsUnavailable("The odds are unavailable: the roll can divide by zero.")
        self.spend(4 * len(left) * len(right))
        return icepool.map(OPERATIONS[sign], left, right, star=False)

    def pool(self, pool: Pool) -> Distribution:
        if pool.keeps and pool.explode and not pool.compound:
            return self.growing(pool)
        one = (lambda face: pool.score(pool.clamp(face))) if not pool.keeps else pool.clamp
        die: Distribution = self.chain(
            pool, pool.clamp if pool.compound else one, lambda a, b: a + b
        )
        if pool.compound and not pool.keeps:
            die = die.map(pool.score, star=False)
        self.spend((pool.count - 1) * pool.count * len(die) ** 2 // 2)
        if not pool.keeps:
            return pool.count @ die
        self.spend(MOST_STEPS if len(die) > MOST_RANKED else 0)
        ranks = pool.kept(pool.count)
        kept: Any = die.pool(pool.count)[ranks.start : ranks.stop]
        if pool.success:
            kept = kept.keep_outcomes([face for face in die if pool.score(face)])
        totals: Distribution = kept.size() if pool.success else kept.sum()
        return totals

    def growing(self, pool: Pool) -> Distribution:
        """Keeping among dice that explode into more: track the few that the rule singles out."""
        self.spend(MOST_STEPS if len(pool.keeps) > 1 else 0)
        rule, count = pool.keeps[0]
        keeping = rule.startswith("k")

        def alone(face: int) -> Any:
            return merge(((pool.clamp(face),), 0), ((), 0))

        def merge(a: Any, b: Any) -> Any:
            ranked = sorted(a[0] + b[0], reverse=rule.endswith("h"))
            rest = 0 if keeping else a[1] + b[1] + sum(map(pool.score, ranked[count:]))
            return tuple(ranked[:count]), rest

        die = together = self.chain(pool, alone, merge)
        for _ in range(pool.count - 1):
            self.spend(10 * len(together) * len(die))
            together = icepool.map(merge, together, die, star=False)
        totals: Distribution = together.map(
            lambda held: sum(map(pool.score, held[0])) if keeping else held[1], star=False
        )
        return totals

    def chain(self, pool: Pool, value: Any, add: Any) -> Any:
        """One die, with rerolls and explosions. `value` reads a face, and `add` joins two."""
        faces = faces_of(pool.sides)
        self.spend(10 * len(faces))
        first: Distribution = icepool.Die(faces)
        if pool.reroll and (rerolled := set(pool.reroll.among(faces))):
            first = first.reroll(rerolled, depth="inf" if pool.again else 1)
        last = first.map(value, star=False)
        if not pool.explode:
            return last
        exploding = [face for face in first if face in pool.explode]
        share = sum(first.quantity(face) for face in exploding) / first.denominator()
        remains = share
        while remains >= self.negligible:
            self.spend(10 * (len(exploding) * len(last) + len(first)))
            weights: Counter[Any] = Counter()
            for face, weight in first.items():
                if face in pool.explode:
                    for rest, share_of_rest in last.items():
                        weights[add(value(face), rest)] += weight * share_of_rest
                else:
                    weights[value(face)] += weight * last.denominator()
            last, remains = icepool.Die(weights), remains * share
        return last
