"""`completion`."""

import click

from cli import options, system_shells, terminal


@options.command("completion bash")
@click.argument("shell", type=click.Choice(list(system_shells.SCRIPTS)), metavar="bash|zsh|fish")
@click.option("--line", hidden=True, help="Answer the script: the command as far as the cursor.")
@click.option("--end", hidden=True, default="", help="The end of it, which bash will replace.")
def command(shell: str, line: str | None, end: str, as_json: bool) -> None:
    """Print the script that makes Tab complete commands and names.

    \b
    In ~/.bashrc:                  eval "$(rollbook completion bash)"
    In ~/.zshrc, after compinit:   eval "$(rollbook completion zsh)"
    In ~/.config/fish/config.fish: rollbook completion fish | source
    """
    if line is not None:
        terminal.write(system_shells.answer(shell, line, end))
    elif as_json:
        terminal.write_json({"shell": shell, "script": system_shells.SCRIPTS[shell]})
    else:
        click.echo(system_shells.SCRIPTS[shell], nl=False)
