"""`completion`."""

import click

from cli import options, system_shells, terminal


@options.command("completion bash")
@click.argument("shell", type=click.Choice(list(system_shells.SCRIPTS)), metavar="bash|zsh|fish")
@click.option("--line", help="For the script itself: complete this unfinished command.")
@click.option("--end", default="", help="For the script itself: the part that bash replaces.")
def command(shell: str, line: str | None, end: str, as_json: bool) -> None:
    """Print the script that makes Tab complete commands and names.

    Put `eval "$(rollbook completion bash)"` in ~/.bashrc, or the same with zsh in ~/.zshrc,
    after compinit. For fish, put `rollbook completion fish | source` in config.fish.
    """
    if line is not None:
        terminal.write(system_shells.answer(shell, line, end))
    elif as_json:
        terminal.write_json({"shell": shell, "script": system_shells.SCRIPTS[shell]})
    else:
        click.echo(system_shells.SCRIPTS[shell], nl=False)
