import shutil
from datetime import datetime, timedelta

import pytest
from msgspec import structs

from ledger import catalog
from ledger.importers.roll_entries import RollEntries
from ledger.table.events import SessionEnded, SessionStarted
from tests.ledger.importers.saves import DAY, HOUR, counts, d20, json_lines, rolls, save
from tests.table import GameMaster

LOG = [d20("a", 5), d20("b", 6, at=5 * HOUR, alias="Bo"), d20("c", 7, at=7 * DAY)]


@pytest.fixture(autouse=True)
def log(folder):
    json_lines("chat.db", LOG)


def sessions(gm):
    return [entry["session"] for entry in gm.json("log --rolls")]


def test_long_gaps_divide_sessions(installed):
    assert "Imported 3 rolls from Foundry VTT, in 2 sessions." in installed("import chat.db")
    assert sessions(installed) == [1, 1, 2]
    assert installed.numbers("--actor bo") == [4]
    assert installed.numbers("--kind import") == [2, 3, 4, 5, 6, 7, 8]
    assert installed.numbers("--rolls --from 2024-03-14") == [7]
    assert installed.json("stats")["sources"] == {"imported": 3}
    installed("void 2 --reason Merge --drop 5 --yes")  # judged again, in a process of its own
    assert sessions(installed) == [None, None, 1]
    installed("verify")


def test_a_dry_run_tells_the_same_and_writes_nothing(gm):
    preview = gm.json("import chat.db --dry-run")
    assert gm.head == 1
    assert gm.json("import chat.db") == preview | {"entries": [2, 8]}


def test_the_same_file_adds_nothing(gm):
    gm("import chat.db")
    assert counts(gm.json("import chat.db")) == (0, 3, 0)
    assert gm.head == 8


def test_a_longer_save_continues(gm):
    gm("import chat.db")
    json_lines("chat.db", [*LOG, d20("d", 8, at=7 * DAY + HOUR), d20("e", 9, at=14 * DAY)])
    assert counts(gm.json("import chat.db")) == (2, 3, 0)
    continued = ["(continued)" in session["title"] for session in gm.json("session list")]
    assert continued == [False, False, True, False]


@pytest.mark.parametrize(("back", "again"), [("undo", 3), ("rewind --to 5 --reason Wrong", 1)])
def test_what_was_taken_back_can_be_imported_again(gm, back, again):
    gm("import chat.db")
    gm(back)
    assert gm.json("stats")["rolls"] == 3 - again
    assert counts(gm.json("import chat.db")) == (again, 3 - again, 0)
    assert counts(gm.json("import chat.db")) == (0, 3, 0)


def test_a_voided_roll_stays_out(gm):
    gm("import chat.db")
    gm("void 3 --reason Cocked")
    assert counts(gm.json("import chat.db")) == (0, 3, 0)
    assert gm.json("stats")["dice"]["d20"]["sum"] == 13


def test_a_correction_names_the_dice_and_the_total(gm):
    gm("import chat.db")
    assert '--set "dice=d20: 5" --set total=5' in gm.refused("correct 3 --faces 9 --reason R")
    assert "d20 has no face 21" in gm.refused('correct 3 --set "dice=d20: 21" --reason R')
    assert "Write up to" in gm.refused("correct 3 --set dice=9 --reason R")
    gm('correct 3 --set "dice=d20: 9" --set total=9 --set by=Bo --reason Misread')
    assert rolls(gm)[0] == ("Bo", None, "1d20", [9], 9)
    tally = gm.json("stats")["dice"]["d20"]
    assert (tally["count"], tally["sum"]) == (3, 22)


def test_an_earlier_amendment_leaves_imported_rolls_alone(gm):
    gm("character add Ana")
    gm("import chat.db")
    assert gm.json("void 2 --reason Typo")["changed"] == []


def test_an_open_session_takes_rolls_only_when_told_to(gm):
    assert "No session is open" in gm.refused("import chat.db --into-session")
    gm("session start Tonight")
    assert "Session 1 is still open" in gm.refused("import chat.db")
    assert "into session 1" in gm("import chat.db --into-session")
    assert sessions(gm) == [1, 1, 1]
    gm("session end")


def test_no_game_answers_an_imported_session(gm, monkeypatch):
    heard = []
    listeners = [lambda table, event: heard.append(type(event))]
    monkeypatch.setattr(catalog, "reactions", lambda kind: listeners)
    gm("import chat.db")
    assert not {SessionStarted, SessionEnded} & {*heard}
    gm("session start")
    assert heard[-1] is SessionStarted


def test_players_learn_nothing_of_a_secret_roll(gm):
    text = "Session,Who,Label,Total,Note,Secret\nThe traitor,Mole,Poison,9871,Hemlock,yes\n"
    gm(f"import {save('twist.csv', text)}")
    gm("undo")
    gm("import twist.csv")
    views = ["log --players --json", "session list --players", "stats --players"]
    seen = "".join(map(gm, [*views, "export - --format jsonl --players"]))
    assert [
        word for word in ("traitor", "Mole", "Poison", "Hemlock", "twist") if word in seen
    ] == []
    assert "Mole" in gm("log")


def test_foreign_text_stays_text(gm):
    json_lines("chat.db", [d20("a", 5, alias="\x1b[2JAna\ud800\n#9 Bo", flavor="x" * 5000)])
    gm("import chat.db")
    assert rolls(gm)[0][:2] == ("[2JAna #9 Bo", "x" * 199 + "…")


@pytest.mark.parametrize(
    ("more", "options"),
    [
        ("", ""),
        ("give Ana Ring --secret", "--secret Di"),
        ("clock add Ring 4 --secret\ntime pass 2h", "--as Di=Ana --as ana="),
        ("character retire Ana\nsession start\nsession end", ""),
        ("session start --date 2020-03-01", "--into-session"),
    ],
)
@pytest.mark.parametrize("dates", [[""], ["2024-03-02 19:00", "2024-03-09 19:00"]])
def test_a_plain_roll_is_stored_just_as_its_rule_would_have_it(
    gm, monkeypatch, more, options, dates
):
    gm.play(f"character add Ana\ncharacter add Bo --npc\ncharacter add Cy --secret\n{more}")
    rolled = [
        f"{date},{who},{rest},{secret}\n"
        for date in dates
        for secret in ("yes", "no")
        for who in ("ana", "Bo", "Cy", "Di", "")
        for rest in (",1d20,3,4,Wet", "Help Cy,2d6,(1) 9,Miss,", "Ring,,,7,")
    ]
    save("rolls.csv", "Date,Who,Label,Formula,Faces,Total,Note,Secret\n" + "".join(rolled))
    shutil.copy(gm.location, "slow.rollbook")

    def entries(table):
        assert table.json(f"import rolls.csv {options}")["imported"] == len(rolled)
        with table.open() as campaign:
            stored = map(campaign.entry, range(2, campaign.head + 1))
            timeless = [structs.replace(entry, salt="", recorded=None) for entry in stored]
            return timeless, campaign.state()

    quick = entries(gm)
    monkeypatch.setattr(RollEntries, "_entry", lambda self, roll, blank: None)
    assert quick == entries(GameMaster("slow.rollbook"))
    gm("verify")


@pytest.mark.parametrize(
    "order", [range(600), range(599, -1, -1), [*range(0, 600, 2), *range(1, 600, 2)]]
)
def test_many_rolls_go_in_by_their_times_in_whatever_order_they_come(gm, order):
    rows = (f"{datetime(2024, 3, 2) + timedelta(n // 250, n)},{n}\n" for n in order)
    answer = gm.json("import " + save("rolls.csv", "Date,Total\n" + "".join(rows)))
    with gm.open() as campaign:
        stored = map(campaign.entry, range(2, campaign.head + 1))
        found = [(entry.session, roll.total) for entry in stored for roll in entry.rolls]
    assert (answer["sessions"], found) == (3, [(n // 250 + 1, n) for n in range(600)])


def test_the_rolls_of_a_session_go_together_even_if_they_are_listed_apart(gm):
    gm("import " + save("rolls.csv", "Session,Total\nFord,1\nPass,2\nford,3\n"))
    assert sessions(gm) == [1, 1, 2]


def test_players_get_no_key_from_which_to_guess_a_secret_roll(gm):
    save("rolls.csv", "character,natural,total,secret\nGM,3,3,yes\nAna,9,9,\n")
    gm("import rolls.csv")
    with gm.open() as campaign:
        key = campaign.entry(campaign.head).key
    assert key in gm("export -")
    assert key not in gm("export - --players") + gm("log --all --json --players")
    assert gm.json("import rolls.csv")["duplicates"] == 2


def test_a_key_is_no_secret_to_warn_of(gm):
    save("rolls.csv", "character,natural,total\nAna,9,9\n")
    gm("import rolls.csv")
    assert not gm.json("export all.jsonl")["secrets"]
