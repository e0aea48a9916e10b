"""Any bytes give a result or a refusal."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ledger.importers.tables import headers
from tests.keyboard import needs_terminal, readable, spawn
from tests.ledger.importers import saves, test_text_logs
from tests.ledger.importers.saves import d20, save
from tests.ledger.importers.test_spreadsheet import CELLS, CLEAN

in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def good_file(kind):
    """What to import, and the file of it to damage."""
    log = [d20("a", 5, flavor="<b>Swim</b>"), d20("b", 6)]
    if kind.endswith(("ldb", "log", "02")):
        return saves.leveldb("messages", log[:1], log[1:]), Path("messages", kind)
    shown = [saves.rolled(0, "2d4!p", 4, [4, 1], 5), saves.said(1, saves.inline("1d6", 2, [2]))]
    data = {2: saves.stored("1d6", saves.result(4, saves.term(6, 4)))}
    write = {
        "csv": lambda: save(kind, CLEAN),
        "xlsx": lambda: saves.xlsx(kind, {"Rolls": CELLS}),
        "ods": lambda: saves.ods(kind, CELLS),
        "db": lambda: saves.json_lines(kind, log),
        "html": lambda: save(kind, saves.archive(*shown, data=data)),
        "json": lambda: save(kind, json.dumps(saves.character(), indent=1)),
        "grounds": lambda: save(kind, test_text_logs.GROUNDS),
        "foundry": lambda: save(kind, test_text_logs.FOUNDRY),
        "pasted": lambda: save(kind, test_text_logs.PASTED),
    }
    return write[kind](), Path(kind)


@in_one_folder
@given(start=st.sampled_from([b"", b"{", b"<", b"PK\x03\x04", b"Date,Total\n"]), rest=st.binary())
def test_any_bytes(attempt, start, rest):
    Path("file").write_bytes(start + rest)
    attempt("file")


@pytest.mark.parametrize(
    "kind",
    [
        *("csv", "xlsx", "ods", "db", "html", "json", "grounds", "foundry", "pasted"),
        *("000005.ldb", "000004.log", "MANIFEST-000002"),
    ],
)
@pytest.mark.thorough
def test_a_damaged_file(attempt, kind):
    source, path = good_file(kind)
    whole = path.read_bytes()

    @given(st.integers(0, len(whole)), st.binary(max_size=4), st.sampled_from([None, 0, 1, 10**6]))
    def damage(at, put, cut):
        path.write_bytes(whole[:at] + put + whole[at + (len(put) if cut is None else cut) :])
        attempt(source)

    damage()


SCRAPS = [*"-/:., ()|+dZ0129", "9" * 20, "Nat", "am", "Mar", "d20: ", " unrecorded", "2024-03-09"]


def scraps(number):
    """Up to eight, by the number's digits: one draw for a cell is much quicker than nine."""
    number, count = divmod(number, 9)
    return "".join(SCRAPS[number // len(SCRAPS) ** at % len(SCRAPS)] for at in range(count))


cells = st.text(max_size=8) | st.integers(0, 9 * len(SCRAPS) ** 8).map(scraps)


@in_one_folder
@given(
    st.lists(st.sampled_from([*headers.USUAL][:-1]), max_size=6),
    st.lists(st.lists(cells, min_size=7, max_size=7), max_size=4),
    st.sampled_from([None, "d20", "dF"]),
)
def test_any_cells(attempt, fields, rows, die):
    header = ["faces", *fields, *"xxxxxx"][:7]
    lines = (",".join('"{}"'.format(c.replace('"', '""')) for c in row) for row in [header, *rows])
    attempt(save("file", "\n".join(lines)), die=die)


FIELDS = "terms dice rolls results faces result class formula total type sides v d mods fate"
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["R", "G", "", "7"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(FIELDS.split()), inner),
    max_leaves=12,
)


@in_one_folder
@given(values, values, st.sampled_from(["timestamp", "speaker", "flavor", "rolls", "_id", "type"]))
def test_any_json(attempt, term, value, field):
    message = saves.message("a", saves.roll("1d6", value, term))
    attempt(saves.json_lines("chat.db", [message, d20("b", 5) | {field: value}]))
    data = {0: saves.stored(value, saves.result(value, term)), 1: {field: value}}
    attempt(save("chat.html", saves.archive(data=data)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "nor a workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as plain XLSX"),
        (b"PK\x03\x04\0\0", "cut short or damaged"),
        (b'{"name": "left-pad"}', "no chat log or character"),
        (b'{\n "name": "Wren", "attrib', "cut short or damaged"),
    ],
)
def test_a_foreign_file_is_refused(gm, content, cause):
    Path("file").write_bytes(content)
    assert cause in gm.refused("import file")


def test_our_other_files_point_the_way(gm):
    gm("export history.jsonl")
    assert "rollbook restore" in gm.refused("import history.jsonl")
    assert "is a campaign" in gm.refused("import test.rollbook")
    assert "no file or folder" in gm.refused("import nowhere.csv")


@needs_terminal
def test_a_progress_bar_ends_its_line_before_a_refusal_or_the_next_bar(gm):
    def shown(text):
        save("rolls.csv", text)
        return readable(spawn("rollbook", "import", "rolls.csv").read())

    rolls = "Who,Total\n" + "Ana,3\n" * 2500
    assert "%\nRow 2,502 of rolls.csv has 3 cells" in shown(rolls + "Ana,3,4\n")
    assert shown(rolls).count("100%\n") == 4  # checking, reading, comparing and importing
