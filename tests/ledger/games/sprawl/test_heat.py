import pytest

from tests.ledger.games.sprawl.scenes import NEXT_DOWNTIME, clock, dice, has, rolled

DIG = "sprawl action Rook Dig --trait Hacking"


@pytest.mark.parametrize(
    ("thrown", "outcome"),
    [
        (dice(6, heat=7), "Heat wins"),
        (dice(6, heat=6), "success"),
        (dice(3, heat=2), "failure"),
        (dice("8,1", heat=2), "success with 1 raise"),
        (dice("8,1", heat=6), "success"),
        (dice("8,2", heat=6), "success with 1 raise"),
        (dice("8,2", heat="8,3"), "Heat wins"),
        (dice(1, heat=7), "critical failure"),
    ],
)
def test_heat_opposes_a_downtime_roll(off, thrown, outcome):
    off("sprawl heat d8 --source Kessler")
    assert rolled(off, f"{DIG} {thrown}")[1] == outcome
    assert has(off, "Rook", "actions_left") == 3


def test_a_house_rule_gives_ties_to_the_heat(off):
    off.play("sprawl heat d8\nrule set sprawl.ties heat")
    assert rolled(off, f"{DIG} {dice(6, heat=6)}")[1] == "Heat wins"


def test_heat_leaves_a_test_alone(off):
    off("sprawl heat d8")
    assert len(off.json("sprawl test Rook Hacking")["rolls"]) == 1


def test_hunted_keeps_the_better_of_two_dice_and_losing_is_flagged(off):
    off("sprawl heat d4 --source Yakuza --hunted")
    entry = off.json(f"{DIG} {dice(4, heat=1, hunter=5)}")
    assert [(roll["by"], roll["total"]) for roll in entry["rolls"]] == [("Rook", 4), (None, 5)]
    assert "the GM says" in entry["summary"]


def test_of_several_sources_hunted_opposes_first_and_then_the_largest(off):
    def opposing():
        return off.json(f"{DIG} --dry-run")["pools"][1]["formula"]

    off.play("sprawl heat d10 --source Kessler\nsprawl heat d6 --source Police")
    assert opposing() == "1d10x"
    off("sprawl heat d4 --source Yakuza --hunted --on Rook")
    assert opposing() == "s4"
    off("sprawl heat d8 --source kessler --on Vex")
    assert has(off, "Vex", "heat") == [
        {"source": "Police", "die": 6, "hunted": False},
        {"source": "Kessler", "die": 8, "hunted": False},
    ]
    assert "A Heat die is" in off.refused("sprawl heat d20")


@pytest.mark.parametrize(
    ("heat", "steps"),
    [("d10", [[4], []]), ("d12", [[6], []]), ("d8", [[]]), ("d8 --hunted", [[6], [4], []])],
)
def test_lying_low_lowers_heat_three_sizes_and_hunted_one(off, heat, steps):
    off(f"sprawl heat {heat}")
    for left in steps:
        off("sprawl lie-low")
        assert [held["die"] for held in has(off, "Vex", "heat")] == left
    assert [has(off, name, "actions_left") for name in ("Rook", "Vex")] == [4 - len(steps)] * 2
    assert len(off.numbers("--kind HeatReduced")) == len(steps)
    assert "nothing to lie low from" in off.refused("sprawl lie-low")


def test_the_team_lies_low_together_or_not_at_all(off):
    off.play("""
        sprawl heat d10 --source Kessler
        sprawl heat d6 --source Police --on Rook
        character set Vex actions_left=0
    """)
    assert "together, and Vex has no actions left" in off.refused("sprawl lie-low")
    off("sprawl lie-low --source Police")
    assert has(off, "Rook", "actions_left") == 3
    assert has(off, "Rook", "heat") == [{"source": "Kessler", "die": 10, "hunted": False}]


def test_a_free_reroll_meets_the_same_heat_total(off):
    off.play(f"""
        sprawl heat d8
        sprawl project Deck --owner Rook --segments 6
        sprawl work Rook Deck --trait Hacking {dice(5, heat=7)}
    """)
    reroll = "sprawl reroll Rook --edge Luck"
    assert off.json(f"{reroll} --dry-run")["chance"] == pytest.approx(1 - (6 / 8) * (5 / 6))
    assert rolled(off, f"{reroll} {dice(6)}") == (6, "Heat wins")
    assert rolled(off, f"{reroll} {dice('8,3')}") == (11, "success with 1 raise")
    assert (clock(off), has(off, "Rook", "actions_left")) == ((2, "running"), 3)
    off.play(NEXT_DOWNTIME)
    assert "has closed" in off.refused(reroll)


def test_voiding_the_heat_of_two_downtimes_ago(crew):
    heat, _, _, foiled, hid, *_, later, _ = crew.play(f"""
        sprawl heat d10 --source Kessler
        sprawl downtime --payout 3
        sprawl project Deck --owner Rook --segments 8
        sprawl work Rook Deck --trait Hacking {dice(5, heat=9)}
        sprawl lie-low
        {NEXT_DOWNTIME}
        sprawl stash Vex
        sprawl work Rook Deck --trait Hacking {dice(5, heat=2)}
        sprawl mission
    """)
    void = f"void {heat['number']} --reason unseen"
    plan = crew.json(f"{void} --dry-run")
    assert [conflict["number"] for conflict in plan["conflicts"]] == [hid["number"]]
    assert "nothing to lie low from" in plan["conflicts"][0]["why"]
    # The first mission changes too: with no lying low, one more action lapses.
    changed = [foiled["number"], hid["number"] + 1, later["number"]]
    assert [change["number"] for change in plan["changed"]] == changed
    crew(f"{void} --drop {hid['number']} --yes")
    assert (clock(crew), has(crew, "Rook", "heat")) == ((2, "running"), [])
    assert [die["face"] for die in crew.json(f"show {foiled['number']}")["unused_dice"]] == [9]
