from pathlib import Path

import pytest

from tests.table import GameMaster


@pytest.mark.parametrize("file", ["rolls.csv", "rolls.xlsx"])
def test_a_campaigns_own_export_adds_only_what_was_taken_back(gm, file):
    gm.play("""
        character add Jaye --game verses PRW=2
        roll 2d20kh1+5 --faces 4,17
        correct 3 --faces 4,18 --reason misread
        verses test Jaye PRW --target 1 --against Jaye:PRW
        roll 3d6 --result 11
        roll d8
    """)
    gm(f"export {file}")
    gm("undo")
    found = gm.json(f"import {file}")
    assert (found["imported"], found["duplicates"]) == (1, 4)


@pytest.mark.parametrize("file", ["rolls.csv", "rolls.xlsx"])
def test_a_total_that_is_no_number_survives_the_round_trip(gm, file):
    Path("old.csv").write_text("Who,Total\nAna,Nat20\nBo,7\n", encoding="utf-8")
    gm("import old.csv")
    gm(f"export {file}")
    other = GameMaster.starting("other.rollbook")
    other(f"import {file}")
    assert "Nat20" in other("log --actor Ana")
