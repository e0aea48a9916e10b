"""What is past a limit is refused before it is read, and in little memory."""

import tracemalloc
import zipfile
import zlib
from pathlib import Path

import pytest

from ledger.importers import limits, reading
from ledger.importers.tables import spreadsheet
from tests.ledger.importers import saves, test_text_logs
from tests.ledger.importers.saves import d20, save
from tests.ledger.importers.test_spreadsheet import CELLS


def peak_of(work):
    """Its result, and the most bytes that it held."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def row_at(letters, number):
    return f'<row r="{number}"><c r="{letters}{number}"><v>1</v></c></row>'


def huge_file():
    with Path("file").open("wb") as file:
        file.truncate(limits.SIZE_LIMIT + 1)


def zip_bomb():
    saves.xlsx_of("file", " " * limits.SIZE_LIMIT)


def one_string_many_times():
    row = "<row>" + '<c t="s"><v>0</v></c>' * 100 + "</row>"
    saves.xlsx_of("file", row * 10, strings=["x" * 32_000])


def repeated_cells():
    cell = saves.ods_cell(1, 'table:number-columns-repeated="1000"')
    row = f'<table:table-row table:number-rows-repeated="900000">{cell}</table:table-row>'
    saves.ods("file", CELLS, row)


def run_of_spaces():
    cell = saves.ods_cell("gap").replace("gap", '<text:s text:c="900000000"/>')
    saves.ods("file", CELLS, f"<table:table-row>{cell}</table:table-row>")


def packed_database():
    saves.leveldb("file", [d20("a", 5, content=" " * limits.SIZE_LIMIT)])


@pytest.mark.parametrize(
    "write",
    [huge_file, zip_bomb, one_string_many_times, repeated_cells, run_of_spaces, packed_database],
)
def test_past_the_size_limit(gm, monkeypatch, write):
    monkeypatch.setattr(limits, "SIZE_LIMIT", 20_000_000)
    write()
    reading.read(Path(saves.ods("small", CELLS)))  # loads the readers
    refusal, peak = peak_of(lambda: gm.refused("import file"))
    assert "at most 20 MB" in refusal
    assert peak < 15_000_000


def test_the_limit_is_500_mb(gm):
    huge_file()
    assert "at most 500 MB" in gm.refused("import file")


@pytest.mark.parametrize(
    "rows",
    [
        row_at("A", 1) + row_at("XFD", 1_048_576),
        row_at("XFD", 1_048_576) + row_at("A", 1),
        (row_at("A", 1) + row_at("XFD", 1_048_576)).replace('"', "'"),
        "<row>" + "<c><v>1</v></c>" * 9000 + '</row><row r="9000"><c><v>1</v></c></row>',
        "".join(row_at("A", number) for number in range(1, 9000)) + row_at("ZZ", 9000),
    ],
    ids=["far corner", "out of order", "single quotes", "no places", "after many rows"],
)
@pytest.mark.parametrize("prefix", ["", "x"])
def test_a_stray_cell_far_from_the_table(gm, rows, prefix):
    saves.xlsx_of("file", rows, prefix=prefix)
    assert "nearly empty" in gm.refused("import file")


def test_a_stray_cell_in_an_ods(gm):
    rows = (
        '<table:table-row table:number-rows-repeated="9000"><table:table-cell/></table:table-row>'
        '<table:table-row><table:table-cell table:number-columns-repeated="999"/>'
        f"{saves.ods_cell(1)}</table:table-row>"
    )
    refusal = gm.refused(f"import {saves.ods('file', [['Total']], rows)}")
    assert "row 9,002 and column 1,000, but is nearly empty" in refusal


def test_sheets_that_are_nearly_empty_count_together(gm):
    saves.xlsx_of("file", *[row_at("A", 1) + row_at("A", 1_000_000)] * 15)
    assert "nearly empty" in gm.refused("import file")


def test_a_zip_that_understates_its_size_is_refused(gm):
    with zipfile.ZipFile(saves.ods("file", CELLS), "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("padding", b" " * 10**6)
        book.getinfo("padding").file_size, book.getinfo("padding").CRC = 1, zlib.crc32(b" ")
    assert "damaged" in gm.refused("import file")


def test_the_empty_rows_that_pad_a_sheet_do_not_count(gm):
    cell = '<table:table-cell table:number-columns-repeated="16384"/>'
    row = f'<table:table-row table:number-rows-repeated="1048000">{cell}</table:table-row>'
    assert gm.json(f"import {saves.ods('file', CELLS, row)}")["imported"] == 3


@pytest.mark.parametrize("content", ["", "\n ", "<f>A1</f>", "<f>A1</f><v />"])
def test_nor_do_cells_without_a_value(gm, monkeypatch, content):
    monkeypatch.setattr(limits, "ROW_LIMIT", 1)
    header = '<row r="1"><c r="A1" t="s"><v>0</v></c></row>'
    styled = f'<row r="99999"><c r="XFC99999" s="0"/><c r="XFD99999" s="0">{content}</c></row>'
    saves.xlsx_of("file", header + row_at("A", 2) + styled, strings=["Total"])
    assert gm.json("import file")["imported"] == 1


def test_a_long_sheet_and_a_wide_one_are_measured_apart(gm):
    cell = saves.ods_cell(1)
    wide = f"<table:table-row>{cell * 300}</table:table-row>"
    long = f'<table:table-row table:number-rows-repeated="9000">{cell}</table:table-row>'
    more = f'{long}<table:table-row/></table:table><table:table table:name="Wide">{wide}'
    assert gm.json(f"import {saves.ods('file', [['Total']], more)} --dry-run")["imported"] == 9000


@pytest.mark.parametrize("form", ["\n", "\r\n", "\r", "ods", "xlsx"])
def test_a_table_has_a_limit_of_filled_rows(gm, monkeypatch, form):
    def table(rolls):
        rows = [["Who", "Total"], *[["", ""]] * 30, *(["Ana", str(n)] for n in range(rolls))]
        if form == "ods":
            return saves.ods("table", rows)
        if form == "xlsx":
            return saves.xlsx("table", {"Rolls": rows})
        return save("table", "".join(",".join(row) + form for row in rows))

    monkeypatch.setattr(limits, "ROW_LIMIT", 20)
    assert gm.json(f"import {table(20)}")["imported"] == 20
    monkeypatch.setattr(spreadsheet, "read", lambda *_: pytest.fail("The rows were read."))
    assert "at most 20 filled rows" in gm.refused(f"import {table(21)}")


def test_an_ods_row_counts_as_often_as_it_is_repeated(gm):
    cell = saves.ods_cell(1)
    row = f'<table:table-row table:number-rows-repeated="1000001">{cell}</table:table-row>'
    assert "at most 1,000,000 filled rows" in gm.refused(
        f"import {saves.ods('t', [['Total']], row)}"
    )


@pytest.mark.parametrize(
    "text", ["Total\n3\n", test_text_logs.GROUNDS, test_text_logs.FOUNDRY, test_text_logs.PASTED]
)
def test_a_line_has_a_limit(gm, text):
    save("file", text + "x" * 1_000_001 + "\n")
    number = text.count("\n") + 1
    assert f"at most 1,000,000 characters, and line {number} of" in gm.refused("import file")


def test_a_message_of_too_many_values_is_named_and_the_rest_are_read(gm):
    saves.json_lines("chat.db", [d20("a", 5), d20("b", 6, flags=[0] * 400_001)])
    answer = gm.json("import chat.db")
    assert answer["imported"] == 1
    assert answer["skipped_records"] == {
        "a message that is too large to read": ["message on line 2"]
    }


@pytest.mark.parametrize(
    ("text", "most"),
    [
        (lambda: "Who,Total\n" + f"Ana,3{',' * 16_380}\n" * 120, 8_000_000),
        (lambda: "[" + "{}," * 1_000_000 + "{}]", 45_000_000),
        (
            lambda: '{"_id": "a", "timestamp": 1, "rolls": [' + "{}," * 1_000_000 + "{}]}",
            45_000_000,
        ),
        (lambda: saves.archive(saves.said(0, "<p>" * 1_000_000)), 45_000_000),
    ],
    ids=["commas", "list", "message", "paragraphs"],
)
def test_many_tiny_things_take_little_memory(attempt, text, most):
    save("file", text())
    assert peak_of(lambda: attempt("file"))[1] < most
