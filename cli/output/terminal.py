"""Writing to a terminal or a pipe, where users' text must stay text."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import click
import msgspec

from ledger.errors import Refused
from ledger.model.names import visible

if sys.platform == "win32":
    from cli.output import windows

T = TypeVar("T")

_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line in which every control code shows as its escape, so nothing can pose as output."""
    return text if text.isprintable() else visible(text).replace("\n", " ↵ ").replace("\t", "\\t")


class Pen:
    """Styles text if the terminal and NO_COLOR allow it. All that it is given stays plain."""

    def __init__(self) -> None:
        self.colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        if sys.platform == "win32":
            self.colour = self.colour and windows.enable_colour(sys.stdout)

    def __call__(self, text: str, **style: Any) -> str:
        return click.style(plain(text), **style) if self.colour and style else plain(text)


def write(lines: Iterable[str]) -> None:
    """Lines that are already plain."""
    page: list[str] = []
    for line in lines:
        page.append(line)
        if len(page) == 200:
            click.echo("\n".join(page), color=True)
            page = []
    if page:
        click.echo("\n".join(page), color=True)


def tell(message: str) -> None:
    """A message that is no part of the result."""
    click.echo(plain(message), err=True)


def refuse(refusal: Refused, *, as_json: bool = False) -> None:
    message = str(refusal)
    lines = message.split("\n") if refusal.code == "notation" else [message]  # it has a pointer
    click.echo("\n".join(map(plain, lines)), err=True)
    if as_json:
        write_json(refusal.json())


def write_json(document: Any) -> None:
    """One document. An iterator is streamed as a list."""
    click.get_current_context().meta["json_owed"] = False
    if not isinstance(document, Iterator):
        text = msgspec.json.format(msgspec.json.encode(document)).decode()
        write([_escaped(text)])
        return

    def lines() -> Iterator[str]:
        lead = "["
        for item in document:
            yield lead + _escaped(msgspec.json.encode(item).decode())
            lead = ","
        yield "[]" if lead == "[" else "]"

    write(lines())


def answer(document: Any, lines: Iterable[str], *, as_json: bool) -> None:
    """A command's result: its document, or else its lines, which need not be plain yet."""
    if as_json:
        write_json(document)
    else:
        write(map(plain, lines))


def _escaped(json: str) -> str:
    return _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json)


def columns(pen: Pen, rows: Sequence[Sequence[str]], headers: Sequence[str] = ()) -> Iterator[str]:
    table = [[plain(cell) for cell in row] for row in ([headers] if headers else []) + [*rows]]
    widths: dict[int, int] = {}
    for row in table:
        for at, cell in enumerate(row[:-1]):
            widths[at] = max(widths.get(at, 0), _width(cell))
    for number, row in enumerate(table):
        cells = [cell + " " * (widths[at] - _width(cell)) for at, cell in enumerate(row[:-1])]
        line = "  ".join(["", *cells, *row[-1:]]).rstrip()
        yield pen(line, dim=True) if headers and not number else line


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def progress(items: Iterable[T], count: int, label: str, /) -> Iterable[T]:
    """A bar on standard error, for work long enough to wait for. Without a terminal, one line."""
    return items if count < 2000 else _bar(iter(items), count, label)


def _bar(items: Iterator[T], count: int, label: str) -> Iterator[T]:
    step = count // 100
    with click.progressbar(length=count, label=label, file=sys.stderr) as bar:
        for first in items:
            yield first
            yield from islice(items, step - 1)
            bar.update(step)
        bar.update(count)  # which may have been a guess


def ask(question: str, check: Callable[[str], object]) -> str:
    """Ask until the answer passes the check."""
    while True:
        click.echo(f"{plain(question)}: ", nl=False, err=True)
        if not (answer := sys.stdin.readline()):
            raise Refused(f'The input ended at "{question}", so nothing was written.')
        try:
            check(answer.strip())
        except Refused as refusal:
            tell(str(refusal))
        else:
            return answer.strip()


def has_keyboard() -> bool:
    typed = bool(sys.stdin and sys.stdin.isatty())
    if sys.platform == "win32":
        return typed and windows.console_mode(sys.stdin) is not None
    return typed
