"""`reveal`."""

import click

from cli import options
from cli.recording import Recording, Simple, Step


@options.command("reveal 12", cls=Recording)
@click.argument("number", type=options.Number(), metavar="N")
def command(number: int) -> Step:
    """Show the players a secret entry. NPCs' sheets stay hidden."""
    return Simple(lambda campaign: campaign.reveal(number))
