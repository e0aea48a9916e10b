"""Saga Machine's other actions, and its consequences."""

import pytest

from tests.ledger.games.saga_table import (
    AT_OREN,
    ATTACK,
    CAST,
    FIGHT,
    NEW_ROUND,
    TEST,
    held,
    pool,
    roll,
    standing,
    wounds,
)
from tests.table import faces


@pytest.fixture(autouse=True)
def cast(gm):
    gm.play(CAST)


@pytest.fixture
def fight(gm):
    gm(FIGHT)


@pytest.mark.parametrize(("face", "taken"), [(2, 0), (3, 4)])
def test_an_attack_goes_against_defense(gm, face, taken):
    assert roll(gm, f"{ATTACK} --damage 4 --faces {face} --faces Bandit=5")["target"] == 11
    assert wounds(gm, "Bandit") == taken


@pytest.mark.parametrize(
    ("action", "needed", "gained"),
    [
        ("intimidate", 2, ("fear", "Oren", 1)),
        ("taunt", 4, ("fixation", "Oren", 1)),
        ("trick", 0, ("dazed", None, 1)),
    ],
)
def test_words_go_against_willpower(gm, action, needed, gained):
    gm(f"saga {action} Oren Bandit --faces {needed + 1} --faces Bandit=8")
    assert held(gm, "Bandit") == []
    gm(f"saga {action} Oren Bandit --faces {needed + 2} --faces Bandit=8")
    assert held(gm, "Bandit") == [gained]


def test_aim_gives_one_boon_to_the_very_next_action(gm):
    gm.play("saga aim Oren\nsaga aim Oren\nsaga gain Oren stressed")
    assert (pool(gm, ATTACK), pool(gm, "taunt Oren Bandit")) == (["boon (Aim)"], [])
    assert roll(gm, f"{ATTACK} --faces 2,9")["total"] == 17
    assert pool(gm, ATTACK) == []


@pytest.mark.usefixtures("fight")
@pytest.mark.parametrize("line", ["saga draw Oren knife", f"saga {TEST} --tn 9", "encounter end"])
def test_aim_is_lost(gm, line):
    gm.play(f"saga aim Oren\n{line}")
    assert pool(gm, ATTACK) == []


@pytest.mark.usefixtures("fight")
def test_a_sealed_container_costs_one_more_action_once(gm):
    gm.play("saga draw Oren rope --from Pack\nsaga draw Oren lamp --from pack\nsaga draw Oren axe")
    assert standing(gm, "actions") == ["open", "draw", "draw", "draw"]
    gm.play(NEW_ROUND)
    assert standing(gm, "actions") == []


@pytest.mark.parametrize("name", ["dazed", "disabled", "fear", "fixation", "stunned", "cursed"])
def test_focus_trades_one_consequence_for_stress(gm, name):
    gm.play(f"saga gain Oren {name.title()} --value 3\nsaga focus Oren {name}")
    assert held(gm) == [(name, None, 2), ("stressed", None, 1)]
    gm.play(f"saga focus Oren {name}\n" * 2)
    assert held(gm) == [("stressed", None, 3)]


def test_focus_picks_by_subject(gm):
    gm.play("saga gain Oren fear --subject bandit\nsaga gain Oren fear --subject fire")
    assert "Fear of Bandit or Fear of fire" in gm.refused("saga focus Oren fear")
    assert "has no fear about Tam" in gm.refused("saga focus Oren fear --subject Tam")
    gm("saga focus Oren fear --subject ban")
    assert held(gm) == [("fear", "fire", 1), ("stressed", None, 1)]


@pytest.mark.parametrize("name", ["bleeding", "dying", "hidden", "stressed"])
def test_focus_removes_nothing_else(gm, name):
    gm(f"saga gain Oren {name}")
    assert f"not {name}" in gm.refused(f"saga focus Oren {name}")


@pytest.mark.parametrize("order", ["Oren Bandit Tam", "Bandit Tam"])
@pytest.mark.parametrize("way", [1, -1])
def test_focus_and_an_attack_never_share_a_round(gm, order, way):
    first, second = [f"saga {ATTACK}", "saga focus Oren dazed"][::way]
    gm.play(f"encounter start {order}\nsaga gain Oren dazed\n{first}\nencounter next")
    assert "same round" in gm.refused(second)
    gm.play("encounter next\n" * 2 + second)


@pytest.mark.usefixtures("fight")
def test_a_trick_is_tried_once_an_encounter(gm):
    gm.play(f"saga trick Oren Bandit --faces 1 --faces Bandit=10\n{NEW_ROUND}")
    gm.play("encounter leave Oren\nencounter join Oren\nsaga trick Tam Bandit")
    assert "one an encounter" in gm.refused("saga trick Oren Bandit")
    gm.play("encounter end\nencounter start Oren Bandit\nsaga trick Oren Bandit")


@pytest.mark.parametrize(("face", "hidden"), [(3, []), (4, [("hidden", None, 1)])])
def test_hide_goes_against_the_highest_foe(gm, face, hidden):
    gm.play("""
        character add Chief --like Bandit Int=9 Chr=9
        character add Corpse --like Bandit dead=yes
        character add Horse --npc
        encounter start Tam Oren Bandit Chief Corpse Horse
    """)
    entry = gm.json(f"saga hide Tam --cover heavy --faces {face} --faces Bandit=9 --faces Chief=2")
    assert (faces(entry), entry["rolls"][0]["target"]) == ([face, 9, 2], 13)
    assert held(gm, "Tam") == hidden


@pytest.mark.usefixtures("fight")
class TestObserve:
    HIDE = "saga hide Bandit --cover concealed --faces 6 --faces Oren=1 --faces Tam=1"  # 13

    @pytest.mark.parametrize(("face", "hidden"), [(4, [("hidden", None, 1)]), (5, [])])
    def test_it_goes_against_the_hide_total(self, gm, face, hidden):
        gm(self.HIDE)
        assert faces(gm.json(f"saga observe Tam --faces {face}")) == [face]
        assert held(gm, "Bandit") == hidden

    def test_a_foe_with_no_total_tests_now(self, gm):
        gm.play(f"{self.HIDE}\nsaga lose Bandit hidden\ncharacter set Bandit hidden=1 dazed=1")
        rolled = roll(gm, "observe Tam --faces 1 --faces Bandit=9,2")
        assert (rolled["target"], held(gm, "Bandit")) == (9, [("dazed", None, 1)])

    def test_the_gm_names_the_nearest(self, gm):
        gm.play(f"{self.HIDE}\ncharacter add Chief --like Bandit hidden=1\nencounter join Chief")
        assert "--nearest" in gm.refused("saga observe Tam")
        gm("saga observe Tam --nearest Bandit --faces 9")
        assert (held(gm, "Bandit"), held(gm, "Chief")) == ([], [("hidden", None, 1)])

    def test_a_hidden_ally_is_not_found(self, gm):
        assert "finds nothing" in gm.play("saga gain Oren hidden\nsaga observe Tam")[1]["summary"]


@pytest.mark.parametrize(
    "line", [ATTACK, "intimidate Oren Bandit", "taunt Oren Bandit", "trick Oren Bandit"]
)
def test_hidden_ends_on_a_hostile_action_even_if_it_fails(gm, line):
    gm.play("saga gain Oren hidden\nsaga draw Oren knife")
    assert pool(gm, line) == ["boon (Hidden)"] * (line == ATTACK)
    gm(f"saga {line} --modifier -50")
    assert held(gm) == []


@pytest.mark.parametrize(("name", "other"), [("bleeding", "dying"), ("dying", "bleeding")])
def test_stanch_clears_all_of_one_consequence(gm, name, other):
    gm.play(f"character set Oren bleeding=2 dying=2\nsaga stanch Tam Oren {name} --faces 2")
    assert len(held(gm)) == 2
    gm(f"saga stanch Tam Oren {name} --faces 3")
    assert held(gm) == [(other, None, 2)]


def test_dazed_is_one_bane_and_cancels_a_boon(gm):
    gm("saga gain Oren dazed --value 2")
    assert roll(gm, f"{TEST} --tn 9 --faces 9,2")["total"] == 10
    gm("saga aim Oren")
    assert pool(gm, ATTACK) == ["bane (Dazed)", "boon (Aim)"]
    assert roll(gm, ATTACK)["formula"] == "1d10+8"


@pytest.mark.parametrize(
    ("consequence", "cause"), [("disabled", "Disabled 3"), ("stunned", "Stun")]
)
def test_some_consequences_leave_only_focus(gm, consequence, cause):
    gm.play(f"saga gain Oren disabled --value 2\nsaga aim Oren\nsaga gain Oren {consequence}")
    for line in ("aim Oren", "draw Oren axe", ATTACK, f"{TEST} --tn 9"):
        assert cause in gm.refused(f"saga {line}")
    gm.play(f"saga {TEST} --tn 9 --free\nsaga focus Oren {consequence}\nsaga aim Oren")


def test_fear_forbids_acting_against_its_subject_under_any_name(gm):
    gm.play("saga gain Oren fear --subject Bandit\ncharacter rename Bandit Chief")
    assert held(gm) == [("fear", "Bandit", 1)]  # an NPC's new name is a secret
    assert "Fear of" in gm.refused("saga taunt Oren Chief")
    gm.play("character add Bandit --like Chief\nsaga taunt Oren Bandit")


def test_fixation_is_a_bane_on_all_else_and_has_one_subject(gm):
    gm("saga gain Oren fixation --subject Bandit")
    assert pool(gm, ATTACK) == pool(gm, f"{TEST} --tn 9 --involving Bandit") == []
    assert pool(gm, "taunt Oren Tam") == pool(gm, f"{TEST} --tn 9") == ["bane (Fixation)"]
    gm("saga taunt Tam Oren --modifier 50")
    assert held(gm) == [("fixation", "Tam", 1)]


def test_bleeding_ticks_once_each_round_after_the_first(gm):
    gm.play("saga gain Oren bleeding --value 3\nencounter start Oren")
    assert wounds(gm) == 0
    gm.play("encounter next\nundo\nencounter next")
    assert wounds(gm) == 3
    gm.play("encounter next\n" * 3)
    assert (wounds(gm), held(gm)[1]) == (12, ("dying", None, 1))


@pytest.mark.parametrize(
    ("before", "damage", "dying"), [(0, 10, 0), (0, 11, 1), (11, 10, 0), (12, 10, 1), (10, 12, 2)]
)
def test_each_multiple_of_health_brings_dying(gm, before, damage, dying):
    gm.play(f"character set Oren wounds={before}\nsaga {AT_OREN} --modifier 50 --damage {damage}")
    assert held(gm) == [("dying", None, dying)] * bool(dying)


@pytest.mark.parametrize(
    ("taken", "options", "dying"),
    [
        (18, "--faces 1", 3),
        (18, "--faces 2", 2),
        (18, "--faces 9", 1),
        (40, "--faces 1", 3),
        (11, "--faces 10", 2),
        (11, "--bane 1 --faces 1,1", 2),
    ],
)
def test_survive(gm, taken, options, dying):
    gm.play(f"character set Oren wounds={taken} dying=2 stunned=1\nsaga survive Oren {options}")
    assert held(gm)[0] == ("dying", None, dying)
    assert gm.sheet("Oren", "saga")["dead"] == (dying == 3)


@pytest.mark.usefixtures("fight")
def test_each_round_asks_the_dying_to_survive_until_they_die(gm):
    gm("character set Oren wounds+=22 bleeding=1")
    assert standing(gm, "due") == ["saga survive Oren"]
    gm("saga survive Oren --faces 10")
    assert standing(gm, "due") == standing(gm, "actions") == []
    assert "must test to survive" in gm.play(NEW_ROUND)[-1]["summary"]
    assert "dies" in gm("saga survive Oren --faces 1")
    gm.play(NEW_ROUND)
    assert (standing(gm, "due"), standing(gm, "conditions")[0], wounds(gm)) == ([], "dead", 23)
    assert "dead" in gm.refused("saga aim Oren")
    assert "dead" in gm.refused("saga stanch Tam Oren dying")


@pytest.mark.usefixtures("fight")
def test_voiding_the_attack_takes_dying_and_lists_what_relied_on_it(gm):
    blow, survive, stanch = gm.play(f"""
        saga {AT_OREN} --damage 12 --faces 10 --faces Oren=1
        saga survive Oren --faces 1 --modifier -5
        saga stanch Tam Oren dying --faces 1
    """)
    void = f"void {blow['number']} --reason missed"
    conflicts = [conflict["number"] for conflict in gm.json(f"{void} --dry-run")["conflicts"]]
    assert conflicts == [survive["number"], stanch["number"]]
    gm(f"{void} --yes --drop {conflicts[0]} --drop {conflicts[1]}")
    assert (wounds(gm), held(gm)) == (0, [])


def test_the_gm_gives_and_takes(gm):
    gm.play("""
        saga gain Oren bleeding --value 2
        saga gain Oren bleeding --value 3
        saga lose Oren bleed --value 1
        saga gain Oren fear --subject Tam
        saga gain Oren fear --subject Bandit
        saga lose Oren fear
    """)
    assert held(gm) == [("bleeding", None, 4)]


@pytest.mark.usefixtures("fight")
def test_players_learn_nothing_of_an_npcs_consequences(gm):
    gm.play(f"""
        saga gain Bandit hexed --value 2
        saga focus Bandit hexed
        saga lose Bandit hexed
        saga gain Bandit bleeding
        saga {ATTACK} --damage 12 --modifier 50
        {NEW_ROUND}
        saga survive Bandit
    """)
    seen = (gm("log --players --json") + gm("encounter show --players")).lower()
    assert not [
        word for word in ("hexed", "bleed", "dying", "surviv", "woundstaken") if word in seen
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("saga hide Tam --foe Bandit", "heavy cover or concealment"),
        ("saga hide Tam --foe Bandit --cover light", "heavy cover or concealment"),
        ("saga hide Oren --foe Bandit --cover heavy", "engaged"),
        ("saga hide Tam --cover heavy", "No encounter"),
        ("saga observe Tam", "No encounter"),
        ("saga observe Tam --nearest Bandit", "not Hidden"),
        ("saga hide Tam --cover heavy --foe Ila", "no saga sheet"),
        ("saga taunt Oren Ila", "no saga sheet"),
        ("saga gain Ila dazed", "no saga sheet"),
        ("saga taunt Oren Oren", "themselves"),
        ("saga focus Oren dazed", "has no dazed"),
        ("saga lose Oren dazed", "has no dazed"),
        ("saga survive Oren", "not Dying"),
        ("saga stanch Tam Oren bleeding", "not Bleeding"),
        ("saga gain Oren dying --subject Tam", "no subject"),
        ("saga test Oren --stat Luck --tn 5", "no stat"),
        (f"saga {TEST} --tn 5 --boon 51", "50"),
        (f"saga {TEST} --tn 5 --result 11", "at most 10"),
        ("character set Oren hide_total=9", "Only someone Hidden"),
    ],
)
def test_bad_input(gm, line, cause):
    gm.play("character add Ila --game trident\nsaga gain Oren engaged")
    assert cause in gm.refused(line)


def test_the_gm_can_set_all_that_the_sheet_shows(gm):
    gm(
        "character set Tam wounds=4 consequences=Hidden,cursed consequence:fear:Bandit=2 Defense=9 "
        "willpower+=1 health=20 Chr=1 Stealth+=1 Medicine=0 Awareness= hide_total=12 aiming=yes "
        "open=pack dead=yes"
    )
    sheet = gm.sheet("Tam", "saga")
    assert [one["name"] for one in sheet.pop("consequences")] == [
        "hidden",
        "cursed",
        "fear",
        "dying",
    ]
    assert sheet.pop("stats")["Charisma"] == 1
    assert sheet == {
        "wounds": 4,
        "dead": True,
        "defense": 9,
        "willpower": 6,
        "health": 20,
        "skills": {"Stealth": 4},
        "hide_total": 12,
        "aiming": True,
        "open": ["pack"],
    }
    gm("character set Tam dead=no fear=0 consequences-=hidden health=")
    assert (held(gm, "Tam"), gm.sheet("Tam", "saga")["health"]) == ([("cursed", None, 1)], 10)


def test_a_copy_is_unhurt(gm):
    fresh = gm.sheet("Bandit", "saga")
    gm.play('character set Bandit wounds+=12 aiming=yes\ncharacter add "Bandit 2" --like Bandit')
    assert gm.sheet("Bandit 2", "saga") == fresh
