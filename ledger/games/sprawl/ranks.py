"""Ranks, and the lifestyles that go with them."""

from typing import NamedTuple


class Rank(NamedTuple):
    name: str
    lifestyle: str
    perk_slots: int


class Means(NamedTuple):
    """What a lifestyle grants at the start of a mission."""

    bonus_lp: int
    liquidity: str  # in dice notation


ADVANCES_A_RANK = 4
RANKS = [
    Rank("novice", "low", 0),
    Rank("seasoned", "low", 1),
    Rank("veteran", "medium", 1),
    Rank("heroic", "high", 2),
    Rank("legendary", "luxe", 2),
]

MEANS = {
    "itinerant": Means(0, "max(1d4-2,1)"),
    "low": Means(3, "2d6"),
    "medium": Means(4, "2d8"),
    "high": Means(5, "2d10"),
    "luxe": Means(6, "2d12"),
}
LOW_FOR_A_NOVICE = Means(2, "2d4")
LIFESTYLES = list(MEANS)  # poorest first

LP = 10
LP_BY_EDGE = {"Filthy Rich": 20, "Rich": 15}
FUNDED_SLOTS = 2  # for one action
