"""What undo, rewind and reveal share. They judge nothing, so they never have a plan to accept."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click

from cli import terminal
from cli.recording import Step, report
from ledger import Campaign
from ledger.entry import Entry
from projections.records import Reader


def previewed(function: Callable[..., Any]) -> Callable[..., Any]:
    dry_run = click.option("--dry-run", is_flag=True, help="Say what it would do; write nothing.")
    yes = click.option("--yes", is_flag=True, expose_value=False, help="Not needed: it never asks.")
    return dry_run(yes(function))


class _Rehearsed(Exception):
    """Abandons the transaction of a dry run."""


@dataclass
class GoBack(Step):
    record: Callable[[Campaign], Entry]
    dry_run: bool

    def run(self, campaign: Campaign) -> Entry:
        self.must_be_unattended()
        return self.record(campaign)

    def perform(self, campaign: Campaign, *, as_json: bool) -> None:
        def rehearse() -> Entry:
            raise _Rehearsed(self.record(campaign).summary)

        no_plan: dict[str, Any] = {"changed": [], "conflicts": []}
        try:
            entry = campaign.atomically(rehearse) if self.dry_run else self.record(campaign)
        except _Rehearsed as summary:
            if as_json:
                terminal.write_json({"number": None, "summary": str(summary), **no_plan})
            else:
                terminal.write([terminal.plain(str(summary)), "Dry run: nothing was written."])
            return
        if as_json:
            terminal.write_json(Reader(campaign).record_of(entry).json() | no_plan)
        else:
            report(campaign, [entry], as_json=False)
