"""`import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.current import CurrentCampaign, pass_current
from cli.language import options
from cli.output import terminal

if TYPE_CHECKING:
    from ledger.importers.dates import Order
    from ledger.importers.known import Overlap


@options.command(
    "import worlds/salt-road",
    'import "Chat Log.html" --dry-run',
    'import chatlog.html --as "Sam=Jaye" --secret "Orc 1"',
    "import rolls.csv --die d20 --map character=Hero",
)
@click.argument("source", metavar="FILE|FOLDER", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and write nothing.")
@click.option(
    "--as",
    "ties",
    multiple=True,
    metavar="SPEAKER=NAME",
    help="That speaker is that character. One of the same name needs no telling.",
)
@click.option("--secret", multiple=True, metavar="SPEAKER", help="All of their rolls are secret.")
@click.option(
    "--map",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    help="A table's column for character, label, formula, faces, total, session, date or note.",
)
@click.option("--die", metavar="d20", help="The size of the die in a column of natural rolls.")
@click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read 03/04/2024, if no date in the table tells.",
)
@click.option("--encoding", default="utf-8", metavar="NAME", help="If not UTF-8: cp1252, utf-16.")
@click.option("--into-session", is_flag=True, help="The rolls belong to the session that is open.")
@click.option(
    "--overlap",
    type=click.Choice(["same", "new"]),
    help="Whether undated rolls that begin like earlier ones are the same table, edited.",
)
@pass_current
def command(
    current: CurrentCampaign,
    source: Path,
    dry_run: bool,
    ties: tuple[str, ...],
    secret: tuple[str, ...],
    columns: tuple[str, ...],
    die: str | None,
    dates: "Order | None",
    encoding: str,
    into_session: bool,
    overlap: "Overlap | None",
    as_json: bool,
) -> None:
    """Bring in rolls from Foundry VTT, Roll20, Fantasy Grounds or a spreadsheet.

    Only what is new is added, and one `undo` takes it all back. It also reads a character from
    savaged.us.
    """
    from ledger.importers import reading

    campaign, progress = current.campaign, terminal.progress
    parsed = reading.read(
        source, columns=columns, die=die, order=dates, encoding=encoding, progress=progress
    )
    from ledger.importers import recording, summary  # not before a file can be refused

    outcome = recording.record(
        campaign,
        parsed,
        dry_run=dry_run,
        into_session=into_session,
        ties=ties,
        secret=secret,
        overlap=overlap,
        progress=progress,
    )
    if as_json:
        terminal.write_json(summary.as_json(parsed, outcome))
        return
    lines = [summary.headline(parsed, outcome, dry_run=dry_run)]
    lines += (f"  {line}" for line in summary.details(parsed, outcome))
    if dry_run:
        lines.append("Nothing was written.")
    elif outcome.entries:
        first, last = outcome.entries
        span = f"#{first}" if first == last else f"#{first} to #{last}"
        lines.append(f"Recorded as {span}; `undo` takes it back.")
    terminal.write(map(terminal.plain, lines))
