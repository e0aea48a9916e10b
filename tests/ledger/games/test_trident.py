"""Trident Sphere's basic actions."""

import pytest

from tests.table import events


@pytest.fixture(autouse=True)
def cast(gm):
    """Ila strikes at +8 and speaks at +3. The ghoul has Block 16, Evade 18 and Resist 15."""
    gm.play("""
        character add Ila --game trident Strength=3 Dexterity=1 Will=3 Intellect=1 Strike=trained
        character add Bram --game trident Strength=1 Dexterity=1 Will=2 Intellect=2 Sense=trained
        character add Ghoul --game trident --npc Str=6 Dex=5 Will=5 Intellect=4 Evade=dabbling
    """)


def sheet(gm, name="Ila"):
    return gm.sheet(name, "trident")


def roll(gm, line):
    return gm.json(f"trident {line}")["rolls"][0]


def slots(gm, name="Bram"):
    return [(s["slot"], s["weakness"] or s["kind"], s["about"]) for s in sheet(gm, name)["slots"]]


def shared(gm, name="Bram"):
    return [known["weakness"] for known in sheet(gm, name)["weaknesses"]]


CHECK = "check Ila Stealth --attribute Strength"  # +3


@pytest.mark.parametrize(
    ("options", "degree"),
    [
        ("--tn 20 --faces 6", "Disaster"),
        ("--tn 20 --faces 7", "Failure"),
        ("--tn 20 --faces 16", "Failure"),
        ("--tn 20 --faces 17", "Success"),
        ("--tn 10 --faces 16", "Success"),
        ("--tn 10 --faces 17", "Triumph"),
        ("--tn 5 --fortify 3 --faces 2", "Pass"),
        ("--tn 5 --fortify 3 --faces 4", "Pass"),
        ("--tn 5 --fortify 3 --faces 5", "Success"),
        ("--tn 5 --fortify 3 --faces 14", "Success"),
        ("--tn 5 --fortify 3 --faces 15", "Triumph"),
        ("--tn 4 --faces 1", "Pass"),
        ("--tn 5 --faces 1", "Disaster"),
        ("--tn 30 --faces 1", "Disaster"),
        ("--tn 24 --faces 20", "Pass"),
        ("--tn 23 --faces 20", "Triumph"),
        ("--tn 5 --faces 20", "Triumph"),
        ("--tn 24 --result 20", "Pass"),
        ("--tn 14 --ease --faces 1,11", "Success"),
        ("--tn 14 --risk --faces 20,10", "Failure"),
        ("--tn 14 --ease --risk --faces 11", "Success"),
        ("--tn 14 --modifier -1 --faces 11", "Failure"),
    ],
)
def test_the_five_degrees(gm, options, degree):
    rolled = roll(gm, f"{CHECK} {options}")
    assert rolled["outcome"] == degree
    assert rolled["passed"] == (degree not in ("Disaster", "Failure"))


def test_the_odds_of_each_degree(gm):
    line = f"trident {CHECK} --tn 16 --fortify 2"
    expected = {"Disaster": 0.1, "Failure": 0.5, "Pass": 0.1, "Success": 0.25, "Triumph": 0.05}
    assert gm.json(f"{line} --dry-run")["outcomes"] == pytest.approx(expected)
    assert gm.json(f"{line} --ease --dry-run")["chance"] == pytest.approx(1 - 0.6**2)
    assert gm.json(f"{line} --risk --dry-run")["chance"] == pytest.approx(0.4**2)
    assert "Triumph 5.00%" in gm(f"show {gm.json(line)['number']}")


@pytest.mark.parametrize(
    ("options", "stamina"),
    [
        ("--faces 9", 11),
        ("--faces 10", 9),
        ("--faces 10 --damage 2", 7),
        ("--faces 15 --modifier 5", 5),
        ("--faces 20 --damage 9", 0),
        ("--faces 8 --defence block", 9),
        ("--faces 8 --defence Strength", 9),
        ("--faces 11 --attribute Dexterity", 11),
    ],
)
def test_strike(gm, options, stamina):
    gm(f"trident strike Ila Ghoul {options}")
    assert sheet(gm, "Ghoul")["stamina"] == stamina


def test_a_fortified_target_turns_a_triumph_into_a_success(gm):
    gm("character set Ghoul fortify=1")
    assert roll(gm, "strike Ila Ghoul --faces 15 --modifier 5")["outcome"] == "Success"


@pytest.mark.parametrize(
    ("options", "morale"),
    [
        ("--faces 1 --damage 2", (1, 9)),
        ("--faces 11", (4, 9)),
        ("--faces 12", (4, 8)),
        ("--faces 12 --damage 2", (4, 6)),
        ("--faces 20", (4, 5)),
    ],
)
def test_speak(gm, options, morale):
    gm(f"trident speak Ila Ghoul {options}")
    assert (sheet(gm)["morale"], sheet(gm, "Ghoul")["morale"]) == morale


def test_empty_pools_hinder_until_recovered(gm):
    gm("character set Ila stamina=0 morale-=9 level=2")
    assert sheet(gm)["conditions"] == ["fatigued", "dispirited"]
    assert {"from": "Fatigued", "count": -2} in roll(gm, f"{CHECK} --tn 9")["pool"]
    assert roll(gm, "speak Bram Ila --faces 5")["target"] == 11
    gm("trident recover Ila --days 1")
    assert [sheet(gm)[key] for key in ("stamina", "morale", "conditions")] == [2, 2, []]
    gm("trident recover Ila --days 5")
    assert (sheet(gm)["stamina"], gm.json("sheet Ila")["busy_until"][:5]) == (4, "day 7")


def test_undo_gives_back_only_what_was_lost(gm):
    gm.play("character set Ghoul stamina=3\ntrident strike Ila Ghoul --faces 20\nundo")
    assert sheet(gm, "Ghoul")["stamina"] == 3


@pytest.mark.parametrize("order", ["Ila Bram Ghoul", "Bram Ghoul Ila", "Ila"])
def test_unbalanced_lasts_until_the_strikers_next_turn(gm, order):
    names = order.split()
    gm.play(f"encounter start {order}\n" + "encounter next\n" * names.index("Ila"))
    gm("trident strike Ila Ghoul --faces 1")
    for _ in names:
        assert (sheet(gm)["conditions"], sheet(gm)["defences"]["Block"]) == (["unbalanced"], 11)
        gm("encounter next")
    assert sheet(gm)["conditions"] == []
    gm("undo")
    assert sheet(gm)["conditions"] == ["unbalanced"]


@pytest.mark.parametrize(
    ("order", "ending"),
    [
        ("Ila Bram", "encounter end"),
        ("Ila Bram", "encounter leave Ila"),
        ("Bram", "encounter end"),
        ("Bram", "trident speak Ila Ghoul"),
    ],
)
def test_unbalanced_ends_without_a_next_turn_too(gm, order, ending):
    gm.play(f"encounter start {order}\ntrident strike Ila Ghoul --faces 1")
    assert sheet(gm)["conditions"] == ["unbalanced"]
    gm(ending)
    assert sheet(gm)["conditions"] == []


def test_the_encounter_shows_what_was_used_this_turn(gm):
    gm.play("""
        encounter start Ila Bram
        trident move Ila Bank
        trident help Bram Ila --skill Sense
        trident strike Ila Ghoul
        trident strike Ila Ghoul
    """)

    def used():
        return [one["actions"] for one in gm.json("encounter show")["combatants"]]

    assert used() == [["move (Minor)", "strike (Major)", "strike (Major)"], ["help (Reaction)"]]
    gm("encounter next")
    assert used() == [[], []]


def test_observe_goes_against_the_highest_defence(gm):
    gm("character set Ghoul Solve=legend")
    minor, major = roll(gm, "observe Bram Ghoul --faces 9"), roll(gm, "observe Bram Ghoul --major")
    assert (minor["total"], minor["target"], major["formula"]) == (16, 23, "2d20kh1+7")


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ("--skill Lore", "1d20+9"),
        ("--skill Lore --poor-fit", "2d20kl1+9"),
        ("--skill sense", "2d20kl1+7"),
        ("--skill Cooking", "1d20+2"),
    ],
)
def test_research(gm, options, formula):
    gm("character set Bram Lore=master Dexterity=9")
    assert roll(gm, f"research Bram tides --tn 15 {options}")["formula"] == formula
    assert gm.json("sheet Bram")["busy_until"].endswith(":10")


@pytest.mark.parametrize(
    ("face", "words", "learned", "owed"),
    [
        (10, "--weakness fire", [], 0),
        (11, "--learn blind", ["InformationLearned"], 0),
        (11, "--weakness fire --learn blind", ["WeaknessLearned"], 0),
        (11, "", [], 1),
        (20, "--weakness fire --learn blind", ["WeaknessLearned", "InformationLearned"], 0),
        (20, "--weakness fire --weakness salt", ["WeaknessLearned"] * 2, 0),
        (20, "--learn blind", ["InformationLearned"], 1),
    ],
)
def test_a_pass_finds_one_thing_and_a_triumph_two(gm, face, words, learned, owed):
    entry = gm.json(f"trident observe Bram Ghoul --faces {face} {words}")
    assert [event for event in events(entry) if event.endswith("Learned")] == learned
    assert sheet(gm, "Bram")["findings"] == owed


def test_findings_are_put_into_words_afterwards(gm):
    gm.play("encounter start Bram Ghoul\ntrident observe Bram Ghoul --faces 20")
    assert "trident found Bram" in gm("encounter show")
    assert "Say what" in gm.refused("trident found Bram")
    assert "fire (Ghoul)" in gm("trident found Bram --weakness fire")
    assert "owed 1 finding, not 2" in gm.refused("trident found Bram --learn a --learn b")
    gm("trident found Bram --learn blind")
    assert "trident found" not in gm("encounter show")


def test_confusing_information_hinders_until_a_discovery_passes(gm):
    gm.play("trident observe Bram Ghoul --faces 1\n" * 2)
    assert slots(gm) == [(1, "confusing", "Ghoul"), (2, "confusing", "Ghoul")]
    assert roll(gm, "strike Bram Ghoul --faces 10")["total"] == 10
    assert roll(gm, "check Bram X --attribute Str --tn 5 --against Ghoul --faces 10")["total"] == 10
    assert roll(gm, "strike Bram Ila --faces 10")["total"] == 11
    gm("trident observe Bram Ghoul --faces 11")  # 17, one short
    gm("trident observe Bram Ila --faces 19")
    assert len(slots(gm)) == 2
    gm("trident research Bram ghoul --tn 5 --skill Lore --faces 15")
    assert slots(gm) == []


@pytest.mark.parametrize(("option", "emptied"), [("", 2), ("--slot 1", 1)])
def test_a_disaster_empties_the_oldest_slot_or_the_one_named(gm, option, emptied):
    gm("character set Bram slot:2=fire slot:1=salt")
    gm(f"trident research Bram tides --tn 15 --skill Lore --faces 1 {option}")
    assert [number for number, kind, _ in slots(gm) if kind == "confusing"] == [emptied]
    assert roll(gm, "research Bram TIDES --tn 15 --skill Lore --faces 9")["total"] == 10


def test_only_a_kept_weakness_outlasts_the_encounter(gm):
    gm.play("""
        encounter start Ila Bram Ghoul
        trident observe Bram Ghoul --faces 20 --weakness fire --weakness salt
        trident keep Ila fire
    """)
    assert "already keeps" in gm.refused("trident keep Ila fire")
    assert "--slot N" in gm.refused("trident keep Ila salt")
    assert "no shared Key Weakness" in gm.refused("trident keep Ghoul salt")
    gm.play("trident keep Ila salt --slot 1\nencounter end")
    assert (slots(gm, "Ila"), shared(gm)) == ([(1, "salt", "Ghoul")], [])
    assert "no shared Key Weakness" in gm.refused("trident keep Bram fire")


@pytest.mark.parametrize("option", ["", "--slot 1"])
def test_a_weakness_never_goes_into_a_confused_slot(gm, option):
    gm.play("trident observe Ila Ghoul --faces 1\ncharacter set Bram weaknesses=fire")
    assert "reserved for confusing" in gm.refused(f"trident keep Ila fire {option}")


def test_the_same_weakness_of_two_foes_is_told_apart(gm):
    gm.play("""
        character add Wight --like Ghoul
        trident observe Bram Ghoul --faces 15 --weakness fire
        trident observe Bram Wight --faces 15 --weakness fire
    """)
    assert "fire (Ghoul) or fire (Wight)" in gm.refused("trident keep Bram fire")
    gm('trident keep Bram "fire (Wight)"')
    assert slots(gm) == [(1, "fire", "Wight")]


def test_knowledge_follows_a_new_name(gm):
    gm.play("""
        character set Ghoul npc=no
        trident observe Bram Ghoul --faces 20 --weakness fire
        trident observe Bram Ghoul --faces 1
        character rename Ghoul Sexton
        trident found Bram --weakness salt
    """)
    assert "Ghoul" not in gm("sheet Bram")
    assert roll(gm, "strike Bram Sexton --faces 10")["total"] == 10


def test_a_secret_discovery_keeps_its_topic_from_players(gm):
    research = "trident research Bram traitor --tn 15 --skill Lore --secret"
    gm(f"{research} --faces 1")
    assert gm.json(f"{research} --faces 20 --learn poison")["rolls"][0]["total"] == 21
    seen = gm("log --players --json") + gm("sheet Bram --players --json")
    assert "traitor" not in seen
    assert "poison" not in seen


@pytest.mark.parametrize(
    ("rank", "bonus"), [("dabbling", 1), ("trained", 2), ("master", 3), ("legend", 4)]
)
def test_help_serves_the_next_check_only(gm, rank, bonus):
    gm.play(f"character set Bram Lore={rank}\ntrident help Bram Ila --skill Lore")
    totals = [roll(gm, f"{CHECK} --tn 9 --faces 10")["total"] for _ in range(2)]
    assert totals == [13 + bonus, 13]


def test_only_the_best_helper_counts(gm):
    gm.play("trident help Bram Ila --skill Sense\ntrident help Ghoul Ila --skill Evade")
    assert roll(gm, f"{CHECK} --tn 9 --faces 10")["total"] == 15


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trident strike Ila Oren", "no trident sheet"),
        ("trident speak Oren Ila", "no trident sheet"),
        ("trident help Ila Oren --skill Strike", "no trident sheet"),
        ("trident strike Ila Ila", "themselves"),
        ("trident strike Ila Ghoul --attribute Will", "Strength or Dexterity"),
        ("trident strike Ila Ghoul --defence Resist", "Block or Evade"),
        ("trident help Ila Bram --skill Lore", "untrained"),
        ("trident observe Ila Ghoul --slot 2", "no slot 2"),
        ("trident observe Ila Ghoul --learn a --learn b --learn c", "only 2"),
        ("trident cross Ila Island --tn 5", "no zone yet"),
        ("trident zones Bank bank", "itself"),
        ("trident zones Bank Tunnel --secret", "Players see the map"),
        ("character set Ila Strenght=3", "read as a skill"),
        ("character set Ila speeds=run", "swim, climb"),
        ("character set Ila slot:2=fire", "last Knowledge Slot"),
        ("character set Ila max_stamina=4 stamina=5", "above max_stamina"),
        ("character set Ila stamina=0 conditions-=fatigued", "while their stamina is 0"),
    ],
)
def test_bad_input(gm, line, cause):
    gm("character add Oren --game saga")
    assert cause in gm.refused(line)


def test_the_gm_can_set_all_that_the_sheet_shows(gm):
    gm(
        "character set Ila stamina=20 max_morale=9 morale=2 conditions=Prone level=3 Will+=1 "
        "Strike= Lore=master tn:Evade=19 fortify=2 knowledge_slots=2 slot:1=fire "
        "slot:2=confusing:Ghoul weaknesses=salt findings=1 help=3 zone=Bank speeds=Swim "
        "features=fly obstacles=Cliff/Bank"
    )
    assert sheet(gm) == {
        "stamina": 20,
        "max_stamina": 20,
        "morale": 2,
        "max_morale": 9,
        "conditions": ["prone"],
        "level": 3,
        "attributes": {"Strength": 3, "Dexterity": 1, "Will": 4, "Intellect": 1},
        "training": {"Lore": "master"},
        "defences": {"Block": 13, "Evade": 19, "Resist": 14, "Solve": 11},
        "fortify": 2,
        "knowledge_slots": 2,
        "slots": [
            {"slot": 1, "kind": "weakness", "weakness": "fire", "about": None},
            {"slot": 2, "kind": "confusing", "weakness": None, "about": "Ghoul"},
        ],
        "weaknesses": [{"weakness": "salt", "about": None}],
        "findings": 1,
        "help": 3,
        "zone": "Bank",
        "speeds": ["swim"],
        "features": ["fly"],
        "obstacles": ["Bank / Cliff"],
    }


def test_a_pool_moves_with_its_attributes(gm):
    gm.play("character set Ila stamina-=1\ncharacter set Ila Strength+=2 Will=0")
    assert (sheet(gm)["stamina"], sheet(gm)["morale"]) == (5, 1)


def test_a_copy_is_fresh_and_its_own(gm):
    fresh = sheet(gm, "Ghoul")
    gm.play("""
        character set Ghoul stamina=0 conditions=unbalanced zone=Bank slot:1=fire
        character add "Ghoul 2" --like Ghoul
        character add "Ghoul 3" --like Ghoul Strength=8 Evade=legend
    """)
    assert sheet(gm, "Ghoul 2") == fresh
    assert (sheet(gm, "Ghoul 3")["stamina"], gm.json('sheet "Ghoul 3"')["npc"]) == (13, True)
    assert sheet(gm, "Ghoul")["training"] == {"Evade": "dabbling"}
