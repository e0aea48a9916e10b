"""Trident Sphere's zones, and moving between them."""

import pytest


@pytest.fixture(autouse=True)
def river(gm):
    gm.play("""
        character add Ila --game trident Strength=3 Dexterity=1 Will=1
        character add Bram --game trident Sense=trained
        trident zones Road Bank
        trident zones bank Island --by swim
        trident zones Bank Sky --by fly
        trident zones Bank Cave --by burrow
        trident zones Bank Cliff --by climb
        trident move Ila Bank
    """)


def test_help_reaches_the_same_or_an_adjacent_zone(gm):
    gm.play("""
        trident move Bram Bank
        trident help Bram Ila --skill Sense
        trident move Ila Road
        trident help Bram Ila --skill Sense
        character set Bram zone=Island
    """)
    assert "adjacent zone" in gm.refused("trident help Bram Ila --skill Sense")


def test_a_move_needs_an_adjacent_zone_and_the_speed(gm):
    assert "must swim" in gm.refused("trident move Ila Island")
    assert "already in Bank" in gm.refused("trident move Ila bank")
    gm.play("character set Ila speeds=swim\ntrident move Ila isl")
    assert "Road is not adjacent to Island" in gm.refused("trident move Ila Road")
    assert "not adjacent" in gm.refused("trident cross Ila Road --tn 5")
    gm("trident move Ila Road --overrule teleport")
    assert gm.sheet("Ila", "trident")["zone"] == "Road"


@pytest.mark.parametrize(("face", "zone"), [(1, "Bank"), (8, "Bank"), (9, "Cliff")])
def test_crossing(gm, face, zone):
    gm(f"trident cross Ila Cliff --tn 12 --faces {face}")
    assert (gm.sheet("Ila", "trident")["zone"], gm.sheet("Ila", "trident")["obstacles"]) == (
        zone,
        [],
    )


@pytest.mark.parametrize("change", ["changed Island Bank", "zones Bank Island --by climb"])
def test_a_triumph_holds_on_that_obstacle_until_it_changes(gm, change):
    gm.play("trident cross Ila Island --tn 12 --faces 19\ntrident move Ila Bank")
    assert "must climb" in gm.refused("trident move Ila Cliff")
    gm(f"trident {change}")
    assert "no such speed" in gm.refused("trident move Ila Island")


@pytest.mark.parametrize(("zone", "feature"), [("Sky", "fly"), ("Cave", "burrow")])
def test_flying_and_burrowing_need_the_feature(gm, zone, feature):
    assert "special feature" in gm.refused(f"trident cross Ila {zone} --tn 5")
    gm(f"character set Ila features={feature}")
    assert "no such speed" in gm.refused(f"trident move Ila {zone}")
    gm(f"trident cross Ila {zone} --tn 5 --faces 9")
    assert gm.sheet("Ila", "trident")["zone"] == zone


def test_the_map_can_lose_a_crossing(gm):
    assert "Anyone can walk" in gm.refused("trident cross Ila Road --tn 5")
    gm("trident zones Bank Road --remove")
    assert "not adjacent" in gm.refused("trident move Ila Road")
    assert "not adjacent" in gm.refused("trident zones Bank Road --remove")
