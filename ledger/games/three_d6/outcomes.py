"""What successes come to. The rules and the odds both ask here."""

from ledger.games.three_d6.board import CAUGHT, ESCAPED

VERDICTS = ["loss", "draw", "win"]


def formula(size: int, attribute: int) -> str:
    """Each die at or under the attribute is a success."""
    return f"{size}d6<={attribute}"


def contest(successes: int, against: int) -> str:
    return VERDICTS[1 + (successes > against) - (successes < against)]


def counted_together(one: int, other: int, best_only: bool) -> int:
    """The successes of two runners on the same side."""
    return max(one, other) if best_only else one + other


def new_gap(gap: int, pursuers: int, pursued: int) -> int:
    """Only the net result counts."""
    return min(max(gap - pursuers + pursued, CAUGHT), ESCAPED)
