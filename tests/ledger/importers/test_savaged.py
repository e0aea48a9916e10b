import json

import pytest

from tests.ledger.importers.saves import character, counts, save


def exported(indent=2, **changes):
    return save("wren.json", json.dumps(character(**changes), indent=indent))


@pytest.mark.parametrize("indent", [2, None])
def test_a_character_becomes_a_sprawl_sheet(gm, indent):
    assert counts(gm.json(f"import {exported(indent)}")) == (1, 0, 0)
    sheet = gm.sheet("Wren", "sprawl")
    traits = {"Agility": "d8", "Vigor": "d6", "Hacking": "d12+1", "Language (Elvish)": "d8"}
    assert traits.items() <= sheet["traits"].items()
    assert "(Unskilled)" not in sheet["traits"]
    assert sheet["edges"] == ["Fast Healer", "New Powers (Bolt; Fly)"]
    assert sheet["hindrances"] == ["Curious (major)"]
    assert [sheet[key] for key in ("advances", "wounds", "bennies", "max_bennies")] == [9, 1, 2, 4]
    assert sheet["lifestyle"] == "medium"  # a Veteran's
    assert "played by Sam" in gm("log")


def test_it_is_previewed_added_once_and_undone(gm):
    assert "Hacking d12+1" in gm(f"import {exported()} --dry-run")
    assert gm.head == 1
    gm("import wren.json")
    assert counts(gm.json("import wren.json")) == (0, 1, 0)
    assert "never overwrites a sheet" in gm.refused(f"import {exported(wounds=2)}")
    gm("undo")
    gm("import wren.json")
    assert gm.sheet("Wren", "sprawl")["wounds"] == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": " "}, "has no name"),
        ({"skills": {"Hacking": 8}}, "not a character as savaged.us exports one"),
        ({"skills": [{"name": "Hacking", "value": "d7"}]}, "d7"),
    ],
)
def test_a_character_that_does_not_fit_is_refused(gm, changes, cause):
    assert cause in gm.refused(f"import {exported(**changes)}")


def test_a_tables_options_are_refused(gm):
    assert "are for tables" in gm.refused(f"import {exported()} --die d20")
