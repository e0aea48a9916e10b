"""The templates of the chronicle and its charts. Whatever they print is escaped for its format."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from ledger.names import UNPRINTABLE


def visible(text: str) -> str:
    """With each control code as its escape, so that none can hide or reorder the text around it."""
    if text.isprintable():
        return text
    return UNPRINTABLE.sub(
        lambda found: found[0] if found[0] in "\n\t" else ascii(found[0])[1:-1],
        text.replace("\r\n", "\n"),
    )


@cache
def pages() -> Environment:
    """For HTML and SVG."""
    return Environment(
        loader=PackageLoader("projections.exports"),
        autoescape=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
