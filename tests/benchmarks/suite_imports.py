"""Importing each format into a new campaign, as whole processes."""

import csv
import random
import zipfile
from datetime import datetime, timedelta

from ledger import Campaign
from ledger.importers.foundry import leveldb
from ledger.importers.limits import ROW_LIMIT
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


def as_varied_csv(path, count, seed):
    """Half of the rolls have 2, 3 or 8 dice, so many are unlike any before them."""
    chance = random.Random(seed)
    with path.open("w", encoding="utf-8", newline="") as out:
        write = csv.writer(out).writerow
        for row in table(play(count, seed)):
            if row is not HEADER and chance.random() < 0.5:
                number, sides = chance.choice([2, 3, 8]), chance.choice([4, 6, 8, 10])
                faces, bonus = chance.choices(range(1, sides + 1), k=number), row[5] - row[4]
                row[3:] = f"{number}d{sides}+{bonus}", " ".join(map(str, faces)), sum(faces) + bonus
            write(row)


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


def as_grounds(path, rolls):
    with path.open("w", encoding="utf-8") as out:
        for n, (at, who, label, face, bonus) in enumerate(rolls):
            if n % 200 == 0:
                time = datetime(2020, 1, 4, 19) + timedelta(milliseconds=at)
                out.write(f"<b>Session started at {time:%Y-%m-%d / %H:%M}</b>\n")
            out.write(
                f'<font color="#000000">{who}: {label}</font> [d20+{bonus} = {face + bonus}]\n'
            )


def as_foundry_text(path, rolls):
    with path.open("w", encoding="utf-8") as out:
        for at, who, _, face, bonus in rolls:
            time = datetime(2020, 1, 4, 19) + timedelta(milliseconds=at)
            out.write(f"[{time:%m/%d/%Y, %I:%M:%S %p}] {who}\n")
            out.write(f"1d20 + {bonus} = {face} + {bonus} = {face + bonus}\n{'-' * 27}\n")


def as_pasted(path, rolls):
    blocks = (
        f"{who}:rolling 1d20+{bonus}\n(\n{face}\n)+{bonus}\n={face + bonus}\n"
        for _, who, _, face, bonus in rolls
    )
    saves.save(path, "".join(blocks))


def unpacked(source):
    """Bytes; of a LevelDB folder, those of its records."""
    if source.is_dir():
        return sum(map(len, leveldb.values(source).values()))
    if zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            return sum(part.file_size for part in archive.infolist())
    return source.stat().st_size


FORMATS = {
    "CSV": as_csv,
    "XLSX": lambda path, rolls: saves.xlsx(path, {"Rolls": table(rolls)}),
    "ODS": lambda path, rolls: saves.ods(path, table(rolls)),
    "Foundry file": lambda path, rolls: saves.json_lines(path, foundry(rolls)),
    "Foundry LevelDB": lambda path, rolls: saves.leveldb(path, [*foundry(rolls)]),
    "Foundry text": as_foundry_text,
    "Fantasy Grounds": as_grounds,
    "Roll20 pasted": as_pasted,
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
        work, rate = f"import {name}, {large:,} rolls", large / cost.seconds / 15_000
        is_csv = name == "CSV"
        memory = 150 if is_csv else 150 + 5 * unpacked(source) // 10**6
        bench.report(work, cost, rate, "15,000 rolls/s", least=int(is_csv), megabytes=memory)
        bench.report(f"{work}, growth", cost, cost.seconds / small.seconds, "a tenth", most=12)
        bench.report(f"{work}, again", again)
    as_varied_csv(source := bench.scratch / "import-varied", large, bench.seed)
    cost = median([timed(bench, source, large)[0] for _ in range(3)])
    work, rate = f"import CSV of varied dice, {large:,} rolls", large / cost.seconds / 15_000
    bench.report(work, cost, rate, "15,000 rolls/s", least=1, megabytes=150)
    if bench.sizes[-1] >= ROW_LIMIT:
        as_csv(source := bench.scratch / "import-most", play(ROW_LIMIT, bench.seed))
        cost, _ = timed(bench, source, ROW_LIMIT)
        work, rate = f"import CSV, {ROW_LIMIT:,} rolls", ROW_LIMIT / cost.seconds / 15_000
        bench.report(work, cost, rate, "15,000 rolls/s", least=1, megabytes=150)
