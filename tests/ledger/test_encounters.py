"""The order of an encounter, in any game or none."""

import pytest

from projections.panels import views


@pytest.fixture(autouse=True)
def cast(gm):
    gm.play("character add Ila\ncharacter add Bram\ncharacter add Ghoul --npc\ncharacter add Oren")


def now(gm, options=""):
    shown = gm.json(f"encounter show {options}")
    return shown["round"], shown["turn"], shown["order"]


def test_turns_go_round(gm):
    start = gm.json("encounter start Ila Ghoul Bram")["number"]
    seen = [now(gm)[:2]]
    for _ in range(4):
        gm("encounter next")
        seen.append(now(gm)[:2])
    assert seen == [(1, "Ila"), (1, "Ghoul"), (1, "Bram"), (2, "Ila"), (2, "Ghoul")]
    assert "after 2 rounds" in gm("encounter end")
    assert now(gm) == (None, None, [])
    assert "No encounter is running" in gm("encounter show")
    assert now(gm, f"--at {start + 2}") == (1, "Bram", ["Ila", "Ghoul", "Bram"])


@pytest.mark.parametrize(
    ("where", "order"),
    [
        ("", ["Ila", "Bram", "Oren"]),
        ("--before Ila", ["Oren", "Ila", "Bram"]),
        ("--after Ila", ["Ila", "Oren", "Bram"]),
    ],
)
def test_joining_never_moves_the_turn(gm, where, order):
    gm.play(f"encounter start Ila Bram\nencounter next\nencounter join Oren {where}")
    assert now(gm) == (1, "Bram", order)


@pytest.mark.parametrize("leave", ["encounter leave", "character retire"])
@pytest.mark.parametrize(
    ("turns", "who", "after"),
    [
        (1, "Ila", (1, "Ghoul", ["Ghoul", "Bram"])),
        (1, "Ghoul", (1, "Bram", ["Ila", "Bram"])),
        (1, "Bram", (1, "Ghoul", ["Ila", "Ghoul"])),
        (2, "Bram", (2, "Ila", ["Ila", "Ghoul"])),
    ],
)
def test_leaving_passes_only_the_leavers_turn(gm, leave, turns, who, after):
    gm.play("encounter start Ila Ghoul Bram\n" + "encounter next\n" * turns + f"{leave} {who}")
    assert now(gm) == now(gm, "--players") == after


def test_it_ends_when_the_last_one_leaves(gm):
    gm.play("encounter start Ila\nencounter leave Ila")
    assert not gm.json("encounter show")["running"]


def test_the_order_follows_a_new_name_but_keeps_an_npcs_secret(gm):
    gm.play("encounter start Ghoul Ila\ncharacter rename Ghoul Sexton\ncharacter rename Ila Isla")
    assert now(gm, "--players") == (1, "Ghoul", ["Ghoul", "Isla"])
    assert "Sexton" in gm("encounter show")
    assert "Sexton" not in gm("encounter show --players") + gm("log --players --json")


@pytest.mark.parametrize("line", ["next", "end", "join Ila", "leave Ila"])
def test_it_must_be_running(gm, line):
    assert "No encounter is running" in gm.refused(f"encounter {line}")


def test_bad_orders_are_refused(gm):
    assert "only one" in gm.refused("encounter start Ila Bram ila")
    assert "Nobody" in gm.refused("encounter start Ila Nobody")
    gm.play("character retire Oren\nencounter start Ila Bram")
    assert "End it first" in gm.refused("encounter start Ghoul")
    assert "only one" in gm.refused("encounter join Ila")
    assert "retired" in gm.refused("encounter join Oren")
    assert "not in the encounter" in gm.refused("encounter leave Ghoul")
    assert "not in the encounter" in gm.refused("encounter join Ghoul --after Oren")
    assert "not both" in gm.refused("encounter join Ghoul --after Ila --before Bram")
    assert "Players see the order" in gm.refused("encounter join Ghoul --secret")


def test_players_see_the_order_and_their_own_sheets(gm):
    gm.play("""
        character set Ghoul --game saga wounds=7 bleeding=2
        character set Ila --game saga wounds=3
        character set Bram --game verses hp=8
        encounter start Ila Ghoul Bram
    """)
    assert "bleeding 2" in gm("encounter show")
    ila, ghoul, bram = gm.json("encounter show --players")["combatants"]
    assert (ila["status"], ila["turn"]) == (["Wounds 3/10"], True)
    assert (ghoul["name"], ghoul["status"], ghoul["conditions"]) == ("Ghoul", [], [])
    assert "HP 8/8" in bram["status"][0]


def test_voiding_a_turn_moves_the_later_ones(gm):
    _, twice, _ = gm.play("encounter start Ila Ghoul Bram\nencounter next\nencounter next")
    gm(f"void {twice['number']} --reason twice --yes")
    assert now(gm)[:2] == (1, "Ghoul")


def test_the_panel_is_on_the_table_only_while_it_runs(gm):
    gm.play("encounter start Ila\nencounter end")
    with gm.open() as campaign:
        current = views()["encounter show"].current
        assert current(campaign.state()) == []
        assert [p.title for p in current(campaign.state(gm.head - 1))] == ["Round 1: Ila's turn"]
