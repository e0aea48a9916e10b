"""Every way in which Rollbook says no. A refusal never writes anything."""


class Refused(Exception):
    """The request cannot be met. The message names the cause and the way forward."""


class RuleBroken(Refused):
    """A game's rule forbids it, and the GM may overrule that."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(f"{reason} To set this rule aside, add --overrule REASON.")
        self.rule = rule
        self.reason = reason


class UnknownName(Refused):
    """Nothing goes by that name."""


class WrongDice(Refused):
    """The faces at hand are not the ones that a group of dice needs."""

    def __init__(self, message: str, group: str, *, short: bool = False) -> None:
        super().__init__(message)
        self.group = group
        self.short = short


class Damaged(Refused):
    """Stored data is not what Rollbook wrote. `number` is the first bad entry, if known."""

    def __init__(self, message: str, number: int | None = None) -> None:
        super().__init__(message)
        self.number = number


class HeadMoved(Refused):
    """Another writer recorded something first."""

    def __init__(self) -> None:
        super().__init__(
            "Someone else recorded an entry meanwhile, so nothing was written. Try again."
        )
