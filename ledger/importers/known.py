"""Telling which of a source's rolls the campaign holds already."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain, count
from typing import Literal

from ledger.campaign import Campaign
from ledger.dice.as_text import faces_cell
from ledger.errors import Option, Refused
from ledger.importers.keys import key_of
from ledger.importers.rolls import ParsedRoll, Rolls

Overlap = Literal["same", "new"]


class Known:
    """The rolls of one source, against the campaign as it is now."""

    def __init__(self, campaign: Campaign, rolls: Rolls, overlap: Overlap | None) -> None:
        self._campaign, self._rolls, self._now = campaign, rolls, campaign.timeline()
        self._lookalikes = 0  # how many other undated files began with the same roll
        if rolls and not (rolls.named or rolls.timed):
            self._settle(overlap)

    def key(self, roll: ParsedRoll) -> str:
        return self._told_apart(roll.key) if self._lookalikes else roll.key

    def __iter__(self) -> Iterator[tuple[ParsedRoll, int]]:
        """Each roll with its entry, which is 0 if it is new."""
        return chain.from_iterable(map(self._looked_up, self._rolls.pages()))

    def _looked_up(self, page: list[ParsedRoll]) -> Iterator[tuple[ParsedRoll, int]]:
        keys = [*map(self.key, page)]
        others = [self._told_apart(roll.other_key) for roll in page if roll.other_key]
        held = self._campaign.keys_in_effect(keys + others)
        for roll, key in zip(page, keys, strict=True):
            number = held.get(key, 0)
            if roll.other_key and not number:
                number = held.get(self._told_apart(roll.other_key), 0)
            if roll.entry and not number and self._exported_from_here(roll):
                number = roll.entry
            yield roll, number

    def _told_apart(self, key: str) -> str:
        return key_of(key, self._lookalikes) if self._lookalikes else key

    def _settle(self, overlap: Overlap | None) -> None:
        """Nothing places these rolls, so "Ana, 14" may be an old roll or a new one."""
        for self._lookalikes in count():
            if not next(iter(self))[1]:
                break
            if self._extends():
                return
        if overlap == "same":
            self._lookalikes = 0
        elif self._lookalikes and not overlap:
            raise Refused(
                "These rolls have no dates. They begin like some that were imported before, and "
                "then differ. If this is that table, edited, add ",
                Option("overlap", "same"),
                " to import only the rows that it lacked. If it is another, add ",
                Option("overlap", "new"),
                " to import every row.",
                code="missing",
            )

    def _extends(self) -> bool:
        """Whether the rolls on record come first, in their order and with none left out."""
        last, ended = 0, False
        for _, number in self:
            if number and (ended or number < last):
                return False
            if last and number != last + 1 and not ended and self._goes_on(last):
                return False
            last, ended = number or last, not number
        return ended or not self._goes_on(last)

    def _goes_on(self, number: int) -> bool:
        """Whether the import that recorded that entry recorded the next one too."""
        if number == self._now.head or self._now.taken_back_by(number + 1):
            return False
        following = self._campaign.entry(number + 1)
        return following.act <= number and following.kind == "import.roll"

    def _exported_from_here(self, roll: ParsedRoll) -> bool:
        if not 0 < roll.entry <= self._now.head or self._now.taken_back_by(roll.entry):
            return False
        versions = {roll.entry, self._now.version(roll.entry) or roll.entry}
        return any(
            _on_the_clock(entry.time) == _on_the_clock(roll.time)
            and faces_cell(ours.throws) == roll.dice
            for entry in map(self._campaign.entry, versions)
            for ours in entry.rolls
        )


def _on_the_clock(time: datetime | None) -> datetime | None:
    """As a workbook has it, which cannot tell autumn's two hours apart."""
    return time and time.astimezone().replace(tzinfo=None)
