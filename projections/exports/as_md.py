"""The chronicle in Markdown, for Obsidian or a wiki."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from projections.exports.chronicle import Chronicle, Line, Passage
from projections.exports.excerpt import Excerpt
from projections.exports.markdown import escaped


def write(excerpt: Excerpt, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(f"{line}\n" for line in _page(Chronicle(excerpt)))


def _page(chronicle: Chronicle) -> Iterator[str]:
    yield f"# {escaped(chronicle.title)}\n\n{' · '.join(chronicle.scope)}"
    if chronicle.contents:
        yield "\n## Contents\n"
    for title, session in chronicle.contents:
        yield f"- {escaped(title)}, {session and session.date}"

    for (title, session), lines in chronicle.chapters():
        yield f"\n## {escaped(title)}\n"
        if session:
            yield f"*{session.date}*\n"
        yield from _entries(lines)

    if sheets := chronicle.sheets():
        yield f"\n## Closing sheets\n\n*{chronicle.closing_time}*"
    for sheet in sheets:
        yield f"\n### {escaped(sheet.title)}\n"
        yield from (
            f"- **{escaped(label.strip())}:** {escaped(text)}" for label, text in sheet.rows
        )

    yield f"\n## How the dice fell\n\n{escaped(chronicle.verdict)}"
    for table in chronicle.tables():
        yield f"\n### {table.title}\n"
        for row in [table.headers, ("---",) * len(table.headers), *table.rows]:
            yield f"| {' | '.join(escaped(' '.join(cell.split())) for cell in row)} |"

    receipt = chronicle.excerpt.receipt
    yield f"\n## Receipt\n\nThis line pins the record up to entry {receipt.number}.\n\n`{receipt}`"


def _entries(lines: Iterable[Line]) -> Iterator[str]:
    for record, summary, remarks, dawn in lines:
        if dawn:
            yield f"\n### Day {dawn}\n"
        marked = "".join(f"*({flag})* " for flag in record.flags)
        yield f"- **#{record.number}** {marked}{_told(summary)}"
        yield from (f"  - *{label}* {_told(passage)}" for label, passage in remarks)


def _told(passage: Passage) -> str:
    return "".join(escaped(p) if isinstance(p, str) else f"`{p.shown()}`" for p in passage)
