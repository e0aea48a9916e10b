"""`rewind`."""

import click

from cli import options
from cli.recording import Recording, Simple, Step


@options.command('rewind --to session:1 --reason "It was all a dream"', cls=Recording)
@click.option("--to", required=True, metavar="POINT", help="42, session:3, day:12, or a date.")
@options.reason
@options.secret
def command(to: str, reason: str, secret: bool) -> Step:
    """Return to a point. What came after stays on the record, marked."""
    return Simple(lambda campaign: campaign.rewind(to, reason, secret=secret))
