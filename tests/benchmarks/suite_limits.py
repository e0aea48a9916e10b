"""Refusing what is past a limit, where it comes last in a file of nearly the largest size."""

import zipfile
from itertools import chain, count, repeat

from ledger import Campaign
from ledger.importers.limits import LINE_LIMIT, ROW_LIMIT, SIZE_LIMIT
from tests.benchmarks.harness import median, process, rollbook
from tests.benchmarks.suite_imports import HEADER
from tests.ledger.importers import saves

NEARLY = SIZE_LIMIT * 98 // 100
ROWS, STRAY, LINE = "filled rows", "nearly empty", "A line has at most"
HERE = "<!--here-->"


def text(start, repeated, end=""):
    def write(path):
        block = repeated * (10**6 // len(repeated.encode()))
        with path.open("w", encoding="utf-8", newline="") as out:
            out.writelines(chain([start], repeat(block, NEARLY // 10**6 - 2), [end]))

    return write


def workbook(small, rows, most, end=""):
    """As `small` writes it, with as many of those rows at `HERE` as fit, and then `end`."""

    def write(path):
        with zipfile.ZipFile(small(path)) as book:
            parts = {name: book.read(name) for name in book.namelist()}
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
            for name, content in parts.items():
                before, marked, after = content.partition(HERE.encode())
                with book.open(name, "w") as part:
                    room = NEARLY - part.write(before)
                    for row in map(rows, range(2, most + 2) if marked else ()):
                        if (room := room - part.write(row.encode())) < 0:
                            break
                    part.write(end.encode() * bool(marked) + after)

    return write


def xlsx(width, most, end=""):
    def row(number):
        cells = zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:width], count(number), strict=False)
        written = (f'<c r="{at}{number}" s="1"><v>{n * n % 97}</v></c>' for at, n in cells)
        return f'<row r="{number}">{"".join(written)}</row>'

    return workbook(lambda path: saves.xlsx_of(path, HERE), row, most, end)


def ods(width, most, end="", padding=""):
    cells = [saves.ods_cell(n) for n in range(97)]

    def row(number):
        written = (cells[n * n % 97] for n in range(number, number + width))
        return f"<table:table-row>{''.join(written)}{padding}</table:table-row>"

    return workbook(lambda path: saves.ods(path, [HEADER[:width]], HERE), row, most, end)


LONG = "x" * (LINE_LIMIT + 1)
FAR_XLSX = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
EMPTY = '<table:table-cell table:number-columns-repeated="16000"/>'  # as LibreOffice pads each row
FAR_ODS = f"<table:table-row>{EMPTY}{saves.ods_cell(1)}</table:table-row>"
FILES = {
    "CSV of short rows": (text("Who,Total\n", "A,1\n"), ROWS),
    "CSV of long rows": (text("Who,Total,Note\n", f"Åsa,1,{'é' * 230}\n"), ROWS),
    "CSV with a long last line": (text("Who,Total,Note\n", f"A,1,{'x' * 600}\n", LONG), LINE),
    "paste with a long last line": (text("", "Ana:rolling 1d20\n(\n3\n)\n=3\n", LONG), LINE),
    "JSON of many lines": (text('{"rolls": [\n', "1,\n", "1]}"), "is JSON, but no chat log"),
    "XLSX of too many rows": (xlsx(12, ROW_LIMIT + 2), ROWS),
    "ODS of too many rows": (ods(4, ROW_LIMIT + 2), ROWS),
    "XLSX with a stray last cell": (xlsx(13, ROW_LIMIT - 2, FAR_XLSX), STRAY),
    "ODS with a stray last cell": (ods(6, ROW_LIMIT - 2, FAR_ODS, EMPTY), STRAY),
}


def run(bench):
    path, source = bench.scratch / "refusing.rollbook", bench.scratch / "past-a-limit"
    Campaign.create(path, "Limits").close()
    for name, (write, refusal) in FILES.items():
        write(source)
        cost = median([process(rollbook(path, f'import "{source}"'), refusal) for _ in range(3)])
        bench.report(f"refuse {name}", cost, cost.seconds / 2, "2 s", most=1, megabytes=150)
    source.unlink()
