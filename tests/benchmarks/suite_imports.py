"""Importing each format into a new campaign, as whole processes."""

import csv
import random
from datetime import datetime, timedelta

from ledger import Campaign
from tests.benchmarks.harness import median, process, rollbook
from tests.ledger.importers import saves

HEADER = ["Date", "Character", "Label", "Formula", "Faces", "Total"]


def play(count, seed):
    """Weekly evenings of 200 rolls: milliseconds since the first, who, what for, face and bonus."""
    chance = random.Random(seed)
    for n in range(count):
        at = n // 200 * 7 * saves.DAY + n % 200 * saves.MINUTE + chance.randrange(50_000)
        who, label = f"Hero {chance.randrange(6)}", f"Skill {chance.randrange(30)}"
        yield at, who, label, chance.randint(1, 20), chance.randrange(10)


def table(rolls):
    yield HEADER
    for at, who, label, face, bonus in rolls:
        time = datetime(2020, 1, 4, 19) + timedelta(seconds=at // 1000)
        yield [time, who, label, f"1d20+{bonus}", face, face + bonus]


def as_csv(path, rolls):
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(table(rolls))


def foundry(rolls):
    for at, who, label, face, bonus in rolls:
        roll = saves.roll(f"1d20 + {bonus}", face + bonus, saves.die(20, face))
        yield saves.message(f"{at:016}", roll, at=at, alias=who, flavor=label)


def as_rendered(path, rolls):
    messages = (
        saves.said(at, saves.inline(f"1d20+{bonus}", face + bonus, [face]), by=who)
        for at, who, _, face, bonus in rolls
    )
    saves.save(path, saves.archive(*messages))


def as_msgdata(path, rolls):
    data = {
        at: saves.stored(f"1d20+{bonus}", saves.result(face + bonus, saves.term(20, face)), who)
        for at, who, _, face, bonus in rolls
    }
    saves.save(path, saves.archive(data=data))


FORMATS = {
    "CSV": as_csv,
    "XLSX": lambda path, rolls: saves.xlsx(path, {"Rolls": table(rolls)}),
    "ODS": lambda path, rolls: saves.ods(path, table(rolls)),
    "Foundry file": lambda path, rolls: saves.json_lines(path, foundry(rolls)),
    "Foundry LevelDB, uncompressed": lambda path, rolls: saves.leveldb(path, [*foundry(rolls)]),
    "Roll20 page": as_rendered,
    "Roll20 data": as_msgdata,
}


def timed(bench, source, count):
    """The cost of importing it, and of importing it again."""
    path = bench.scratch / "importing.rollbook"
    path.unlink(missing_ok=True)
    Campaign.create(path, "Imports").close()
    first, again = (process(rollbook(path, f'import "{source}"')) for _ in range(2))
    with Campaign.open(path) as campaign:
        assert count < campaign.head <= 1.1 * count + 3
    return first, again


def run(bench):
    large = min(max(bench.sizes[-1], 1000), 100_000)
    for number, (name, write) in enumerate(FORMATS.items()):
        costs = []
        for count in (large // 10, large):
            source = bench.scratch / f"import-{number}-{count}"
            write(source, play(count, bench.seed))
            tries = [timed(bench, source, count) for _ in range(3 if name == "CSV" else 1)]
            costs.append([median(column) for column in zip(*tries, strict=True)])
        (small, _), (cost, again) = costs
        work, rate = f"import {name}, {large:,} rolls", large / cost.seconds / 10_000
        bench.report(work, cost, rate, "10,000 rolls/s", least=1 if name == "CSV" else None)
        bench.report(f"{work}, growth", cost, cost.seconds / small.seconds, "a tenth", most=12)
        bench.report(f"{work}, again", again)
