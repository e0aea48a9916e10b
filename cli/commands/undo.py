"""`undo`."""

from cli import options
from cli.recording import Recording, Simple, Step
from ledger import Campaign


@options.command("undo", cls=Recording)
def command() -> Step:
    """Take back the latest act. Again, it walks further back."""
    return Simple(Campaign.undo)
