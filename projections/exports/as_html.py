"""The chronicle as one page that loads nothing."""

from base64 import b64encode
from pathlib import Path

from ledger.dice.rolls import die_name
from projections.charts import faces_chart, luck_chart
from projections.exports.chronicle import Chronicle, judged
from projections.exports.excerpt import Excerpt
from projections.exports.templating import pages

_CHARTS = 8  # of the dice thrown most; the table has them all


def write(excerpt: Excerpt, path: Path) -> None:
    chronicle = Chronicle(excerpt)
    found = chronicle.statistics
    most = sorted(found.dice.values(), key=lambda tally: -tally.count)[:_CHARTS]
    charts = [
        (f"{die_name(tally.sides)}: {judged(tally)}", _embedded(faces_chart(tally)))
        for tally in most
    ]
    if found.dice:
        charts.append(("Luck by character", _embedded(luck_chart(found))))
    page = pages().get_template("chronicle.html")
    with path.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(page.generate(chronicle=chronicle, charts=charts, receipt=excerpt.receipt))


def _embedded(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
