"""`odds`."""

import click

from cli import charts, options, terminal
from ledger.dice.distribution import chance, distribution
from ledger.dice.notation import parse
from ledger.dice.odds import OddsUnavailable
from projections.chances import percent


@options.command("odds 12d6ge5 --target 4", cls=options.Lenient)
@click.argument("words", nargs=-1, required=True, metavar="EXPRESSION")
@click.option("--target", type=int, metavar="N", help="Give the chance of reaching N.")
def command(words: tuple[str, ...], target: int | None, as_json: bool) -> None:
    """Work out the exact odds of any dice. It needs no campaign."""
    formula = str(parse(" ".join(words)))
    pen = terminal.Pen()
    try:
        totals = distribution(formula)
    except OddsUnavailable as limit:
        if as_json:
            terminal.write_json({"expression": formula, "chance": None, "unavailable": str(limit)})
        else:
            terminal.write([pen(f"{formula}: {limit}")])
        return
    reaching = None if target is None else chance(totals, target)
    shares = {total: weight / totals.denominator() for total, weight in totals.items()}
    mean = float(totals.mean())
    if as_json:
        document = {"expression": formula, "target": target, "chance": reaching, "mean": mean}
        terminal.write_json(document | {"totals": shares})
        return
    aim = "" if reaching is None else f"{percent(reaching)} to reach {target}; "
    likely = {
        total: share for total, share in shares.items() if share >= max(shares.values()) / 2000
    }
    bars = terminal.columns(pen, charts.bars(likely, percent))
    terminal.write([pen(f"{formula}: {aim}average {mean:.2f}.", bold=True), *bars])
