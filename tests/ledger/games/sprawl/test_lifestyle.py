import pytest

from tests.ledger.games.sprawl.scenes import NEXT_DOWNTIME, has


def test_living_up_lasts_through_the_mission_and_is_one_step_at_most(off):
    before = off.head
    off("sprawl live-up Rook")
    assert "one is the most" in off.refused("sprawl live-up Rook")
    assert "cannot scrimp" in off.refused("sprawl scrimp Rook --levels 1")
    off("sprawl mission --faces Rook=10,10")
    shown = off.json("lifestyle Rook")
    assert (shown["base"], shown["lifestyle"], shown["costs"]["living_up"]) == ("medium", "high", 1)
    assert shown["grants"] == {"lp": 15, "bonus_lp": 5, "liquidity": "2d10", "actions": 0}
    assert has(off, "Rook", "lp") == 15
    off("sprawl downtime --payout 1")
    assert has(off, "Rook", "lifestyle") == "medium"
    assert off.numbers("--kind LifestyleChanged") == [before + 1, off.head]
    assert off.json(f"lifestyle Rook --at {before + 1}")["lifestyle"] == "high"


def test_nobody_lives_up_past_luxe_or_while_scrimping(off):
    off.play("character set Rook rank=legendary\nsprawl scrimp Vex --levels 1")
    assert "Luxe" in off.refused("sprawl live-up Rook")
    assert "is scrimping" in off.refused("sprawl live-up Vex")


def test_scrimping_grants_an_action_a_category_now_and_in_each_downtime(off):
    assert "at most 2 categories" in off.refused("sprawl scrimp Rook --levels 3")
    off("sprawl scrimp Rook --levels 2")
    assert has(off, "Rook", "lifestyle", "actions_left") == ["itinerant", 6]
    off.play(NEXT_DOWNTIME)
    assert has(off, "Rook", "lifestyle", "actions_left") == ["itinerant", 6]
    assert "grants 2 actions in each downtime" in off("lifestyle Rook")


def test_scrimping_less_takes_the_actions_back_unless_they_are_spent(off):
    off.play("sprawl scrimp Rook --levels 2\n" + "sprawl stash Rook\n" * 5)
    assert "takes back 2 actions" in off.refused("sprawl scrimp Rook --levels 0")
    off("sprawl scrimp Rook --levels 1")
    assert has(off, "Rook", "lifestyle", "actions_left") == ["low", 0]


def test_scrimping_between_downtimes_pays_when_the_next_opens(crew):
    crew("sprawl scrimp Rook --levels 1")
    assert has(crew, "Rook", "actions_left") == 0
    crew("sprawl downtime --payout 2")
    assert has(crew, "Rook", "actions_left") == 3


def test_no_perk_works_for_an_itinerant(off):
    off.play("sprawl perks Vex --add Garage\nsprawl scrimp Vex --levels 1")
    assert has(off, "Vex", "perk_slots", "perks", "dormant_perks") == [0, [], ["Garage"]]
    assert "Itinerant" in off.refused("sprawl fund-perks Vex")


def test_funded_perks_lie_dormant_newest_first_until_funded_again(off):
    off("sprawl perks Rook --add Garage")
    assert "1 perk slot, too few" in off.refused("sprawl perks Rook --add Lab")
    off.play("sprawl fund-perks Rook\nsprawl perks Rook --add Lab --add Ward")
    assert has(off, "Rook", "perk_slots", "actions_left") == [3, 3]
    off.play(NEXT_DOWNTIME)
    assert has(off, "Rook", "perks", "dormant_perks") == [["Garage"], ["Lab", "Ward"]]
    off.play("sprawl perks Rook --drop Lab\nsprawl fund-perks Rook\nsprawl perks Rook --add Gym")
    assert has(off, "Rook", "perks", "actions_left") == [["Garage", "Ward", "Gym"], 3]


def test_any_other_change_of_perks_costs_one_action_in_all(off):
    off("character set Rook rank=heroic perks=Garage,Lab")
    off("sprawl perks Rook --drop Garage --drop Lab --add Ward --add Gym")
    assert has(off, "Rook", "perks", "actions_left") == [["Ward", "Gym"], 3]
    off.play("sprawl perks Rook --drop Gym\nsprawl perks Rook --add Lab")
    assert has(off, "Rook", "actions_left") == 1
    assert "already has" in off.refused("sprawl perks Rook --add lab")
    assert "no perk" in off.refused("sprawl perks Rook --drop Moat")


def test_a_lifestyle_needs_a_sheet(gm):
    gm("character add Ash")
    assert "no sprawl sheet" in gm.refused("lifestyle Ash")


@pytest.mark.parametrize(
    ("values", "field", "shown"),
    [
        ("lifestyle=luxe", "lifestyle", "luxe"),
        ("lifestyle=medium rank=heroic base=", "lifestyle", "high"),
        ("base=high scrimping=2", "lifestyle", "low"),
        ("perk_slots=4 rank=novice", "perk_slots", 4),
        ("perks=Lab dormant_perks+=Gym", "dormant_perks", ["Gym"]),
        ("hunted:Yakuza=d6", "heat", [{"source": "Yakuza", "die": 6, "hunted": True}]),
        ("heat:Yakuza=d6 heat:yakuza=", "heat", []),
        ("favour:Lund=2", "favours", [
            {"patron": "Lund", "result": "success with 1 raise", "lp": 6, "liquidity": 12}
        ]),
        ("favour:Lund=2 favours=", "favours", []),
        ("topic:Trains=4", "topics", {"Trains": 4}),
        ("Hacking= Research-=5 vigor=D12+1", "traits", {"Vigor": "d12+1", "Research": "d4"}),
        ("support=2", "support", 2),
        ("wounds-=1", "wounds", 0),
        ("stash_goal=boat", "stash_goal", "boat"),
        ("project:Deck=", "projects", []),
        ("project:Deck=5/8 limit:Deck=2 modifier:Deck=-1 world:Deck=yes skills:Deck=Taunt,3:Repair",
         "projects", [{
            "title": "Deck", "ticks": 5, "segments": 8, "status": "running", "world": True,
            "modifier": -1, "skills": ["Taunt", "3:Repair"], "downtimes_left": 2,
        }]),
    ],
)  # fmt: skip
def test_the_gm_can_set_whatever_the_sheet_shows(crew, values, field, shown):
    crew.play(f"sprawl project Deck --owner Rook --segments 4\ncharacter set Rook {values}")
    assert has(crew, "Rook", field) == shown


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ("wonds=2", "read as a trait"),
        ("Hacking=d7", "takes a die"),
        ("Piloting+=1", "has no Piloting"),
        ("rank=boss", "novice, seasoned"),
        ("scrimping=3", "down to Itinerant"),
        ("heat=d8", "heat:SOURCE=d8"),
        ("lp-=1", "below 0"),
    ],
)
def test_a_value_that_cannot_be_is_refused(crew, values, why):
    assert why in crew.refused(f"character set Rook {values}")


def test_a_copy_has_the_traits_and_none_of_the_trouble(off):
    off.play("character set Rook wounds=2 heat:Kessler=d8\ncharacter add Twin --like Rook")
    assert has(off, "Twin", "traits") == has(off, "Rook", "traits")
    assert has(off, "Twin", "rank", "wounds", "heat", "actions_left") == ["veteran", 0, [], 0]
