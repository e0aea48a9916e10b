"""The exact odds of a recorded roll. Recording never computes them."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from ledger import catalog
from ledger.errors import Refused

Terms = Sequence[str | int | bool | None]


class OddsUnavailable(Refused):
    """The roll is too large to work out exactly."""


class Odds(Struct, frozen=True):
    chance: float | None = None  # of success, where the roll had something to beat
    outcomes: dict[str, float] = {}  # each named outcome's chance, worst first
    mean: float | None = None


def odds_of(terms: Terms) -> Odds | None:
    """None if the roll names no odds, or is too large for them."""
    return _odds(*terms) if terms else None


@lru_cache(maxsize=4096)
def _odds(game: str, *terms: str | int | bool | None) -> Odds | None:
    try:
        found: Odds = catalog.rulebooks()[game].module("odds").odds(*terms)
    except OddsUnavailable:
        return None
    return found
