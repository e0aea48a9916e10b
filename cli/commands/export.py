"""`export`."""

import sys
from pathlib import Path

import click

from cli import options, terminal
from cli.desk import Desk, pass_desk
from ledger import Refused
from ledger.files import whole_file
from ledger.store import is_campaign_file


@options.command("export history.jsonl", "export players.jsonl --players")
@click.argument("file")
@options.at
@options.players
@click.option("--force", is_flag=True, help="Overwrite FILE, unless it is a campaign.")
@pass_desk
def command(
    desk: Desk, file: str, at: str | None, players: bool, force: bool, as_json: bool
) -> None:
    """Write the history to FILE as JSON Lines, or to standard output for -."""
    campaign = desk.campaign
    if file == "-":
        secrets = campaign.export(
            sys.stdout.buffer, at=at, players=players, progress=terminal.progress
        )
    else:
        if is_campaign_file(Path(file)):
            raise Refused(f"{file} is a campaign, which an export never overwrites.")
        with whole_file(Path(file), replace=force) as draft, draft.open("wb") as out:
            secrets = campaign.export(out, at=at, players=players, progress=terminal.progress)
        if as_json:
            terminal.write_json({"file": file, "format": "jsonl", "secrets": secrets})
        else:
            terminal.write([terminal.plain(f"Wrote {file}.")])
    if secrets:
        terminal.tell("This export holds the GM's secrets. For the table, add --players.")
