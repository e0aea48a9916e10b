import pytest

from tests.ledger.games.sprawl.scenes import NEXT_DOWNTIME, clock, dice, has, rolled

SUPPORT = "sprawl support Vex Rook --trait Persuasion"
DIG = f"sprawl action Rook Dig --trait Hacking {dice(5)}"


def test_one_action_supports_each_other_pc_once(off):
    off("character add Ash --game sprawl")
    assert "sprawl help" in off.refused(SUPPORT)
    off.play(f"sprawl help Vex\n{SUPPORT}\nsprawl support Vex Ash --trait Persuasion")
    assert has(off, "Vex", "actions_left") == 3
    assert "already supported Rook" in off.refused(SUPPORT)
    assert "their own" in off.refused("sprawl support Vex Vex --trait Persuasion")
    off.play(f"sprawl help Vex\n{SUPPORT}")


@pytest.mark.parametrize(("thrown", "bonus"), [(3, 0), (4, 1), (8, 2), ("10,10,9", 4), (1, -2)])
def test_support_goes_to_the_next_downtime_roll_alone(off, thrown, bonus):
    off.play(f"sprawl help Vex\n{SUPPORT} {dice(thrown)}")
    assert rolled(off, f"sprawl test Rook Hacking {dice(5)}")[0] == 5
    assert [rolled(off, DIG)[0] for _ in range(2)] == [5 + bonus, 5]


def test_support_from_several_friends_adds_up_to_four(off):
    off("character add Ash --game sprawl Notice=d10 actions_left=1")
    off.play(f"sprawl help Vex\n{SUPPORT} {dice('10,2')}")
    off.play(f"sprawl help Ash\nsprawl support Ash Rook --trait Notice {dice(8)}")
    assert rolled(off, DIG)[0] == 5 + 4


def test_friends_may_support_each_other_without_using_it_up(off):
    off.play(f"sprawl help Vex\nsprawl help Rook\n{SUPPORT} {dice(4)}")
    assert rolled(off, f"sprawl support Rook Vex --trait Hacking {dice(4)}")[0] == 4
    assert [has(off, name, "support") for name in ("Rook", "Vex")] == [1, 1]


def test_support_meets_the_helpers_heat_and_may_be_rerolled_until_used(off):
    off.play(f"sprawl heat d8 --on Vex\nsprawl help Vex\n{SUPPORT} {dice(5, heat=6)}")
    assert has(off, "Rook", "support") == 0
    off(f"sprawl reroll Vex --edge Reliable {dice(6)}")
    assert rolled(off, DIG)[0] == 6
    assert "already used" in off.refused("sprawl reroll Vex --edge Reliable")


def test_support_and_helping_hands_lapse_with_the_downtime(off):
    off.play(f"sprawl help Vex\nsprawl help Rook\n{SUPPORT} {dice(8)}\n{NEXT_DOWNTIME}")
    assert rolled(off, DIG)[0] == 5
    assert "has lent none" in off.refused("sprawl support Rook Vex --trait Hacking")


@pytest.mark.parametrize(("trait", "wounds"), [("Healing", 0), ("Spellcasting", 1)])
def test_wounds_are_tended_with_healing_and_never_with_magic(off, trait, wounds):
    off.play(f"""
        character set Rook wounds=1
        character set Vex Spellcasting=d6
        sprawl help Vex
        sprawl support Vex Rook --trait {trait} {dice(4)}
        sprawl rest Rook {dice(4)}
    """)
    assert has(off, "Rook", "wounds") == wounds


def test_a_stand_in_rolls_their_own_trait_and_wounds_and_both_pay(off):
    off.play("character set Rook wounds=3\ncharacter set Vex wounds=1")
    roll = off.json(f"sprawl favour Rook --trait Persuasion --stand-in Vex {dice(9)}")["rolls"][0]
    assert (roll["by"], roll["total"]) == ("Vex", 9 - 2 - 1)
    assert [len(has(off, name, "favours")) for name in ("Rook", "Vex")] == [1, 0]
    assert [has(off, name, "actions_left") for name in ("Rook", "Vex")] == [3, 3]
    off("character set Vex actions_left=0")
    assert "A stand-in pays" in off.refused(f"{DIG} --stand-in Vex")
    assert "own stand-in" in off.refused(f"{DIG} --stand-in Rook")


@pytest.mark.parametrize("hotter", ["Rook", "Vex"])
def test_a_stand_in_meets_the_worse_heat_of_the_two(off, hotter):
    off.play(f"sprawl heat d6\nsprawl heat d12 --source Kessler --on {hotter}")
    preview = off.json("sprawl action Rook Dig --trait Notice --stand-in Vex --dry-run")
    assert preview["pools"][1]["formula"] == "1d12x"


def test_a_stand_in_may_be_supported_once_for_free_on_that_roll_only(off):
    support = f"sprawl support Rook Vex --trait Hacking --for-stand-in {dice(4)}"
    off.play(f"sprawl project Deck --owner Rook --segments 4\n{support}")
    assert has(off, "Rook", "actions_left") == 4
    assert "already supported" in off.refused(support)
    assert rolled(off, f"sprawl action Vex Dig --trait Persuasion {dice(7)}")[0] == 7
    off(f"sprawl work Rook Deck --trait Persuasion --stand-in Vex {dice(7)}")
    assert clock(off) == (2, "running")
