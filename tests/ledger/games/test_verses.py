import pytest

from tests.table import d6, events

JAYE = 'character add Jaye --game verses SOC=3 PRW=2 SMR=1 TUF=2 Swords=2:PRW "Gift of Gab=1" hp=10'


@pytest.fixture
def jaye(gm):
    gm(JAYE)
    return gm


def reserves(gm, name="Jaye"):
    return {held["for"]: held["dice"] for held in gm.sheet(name)["reserves"]}


def pool(gm, line):
    return int(gm.json(f"{line} --dry-run")["pools"][0]["formula"].removesuffix("d6"))


def figures(entry):
    """Pool, target and successes."""
    roll = entry["rolls"][0]
    return len(roll["dice"]), roll["target"], roll["total"]


class TestTheWorkedExamples:
    def test_jaye_mingles_mends_and_swings(self, installed):
        installed(JAYE)
        mingle = installed.json(
            'verses mingle Jaye --time 3h --with "Gift of Gab" --target 2 --faces 5,6,1,2,2,3,4'
        )
        assert (figures(mingle), mingle["rolls"][0]["outcome"]) == ((7, 2, 2), "margin 1")
        assert installed("verses mend Jaye sword --time 2h --with Swords --faces 5,6,1,2") == (
            "#4 Jaye mends the sword for 2h: 4d6 [5 6 1 2], 2 successes against 2. "
            "1 die in reserve until day 2, 05:00.\n"
        )
        swing = "verses test Jaye Swords --ad 2 --target 1 --reserve sword=1 --faces 1,2,3,4,4,2,6"
        assert figures(installed.json(swing)) == (7, 1, 1)
        assert reserves(installed) == {}

    def test_mince_observes(self, installed):
        installed("character add Mince --game verses SMR=2")
        entry = installed.json(
            f"verses observe Mince house --time 6h --target 2 --faces {d6(3, 8)}"
        )
        assert (figures(entry), reserves(installed, "Mince")) == ((8, 2, 3), {"house": 2})

    def test_finley_practises_and_shoots(self, installed):
        installed('character add Finley --game verses PRW=2 "Small Arms=2:PRW"')
        entry = installed.json(f'verses practice Finley "Small Arms" --time 3h --faces {d6(4, 7)}')
        assert (figures(entry), reserves(installed, "Finley")) == ((7, 2, 4), {"Small Arms": 3})
        shot = 'verses test Finley "Small Arms" --ad 5 --target 4 --dry-run'
        assert "9d6" in (told := installed(shot))
        assert "34.97%" in told
        assert "12d6" in (told := installed(f'{shot} --reserve "Small Arms=3"'))
        assert "60.69%" in told

    def test_winston_sleeps(self, installed):
        installed.play("character add Winston --game verses TUF=3 hp=10\nverses damage Winston 4")
        entry = installed.json(f"verses sleep Winston --time 10h --faces {d6(4, 13)}")
        assert (figures(entry), installed.sheet("Winston")["hp"]) == ((13, 4, 4), 7)

    def test_tano_hacks(self, installed):
        installed("character add Tano --game verses SMR=3 Jacking=2:SMR Focus=1 Fingers=1")
        use = "verses use Tano Jacking --time 30m --interval 10m --with Focus --with Fingers"
        assert figures(installed.json(f"{use} --target 4"))[0] == 10


class TestPools:
    def test_a_shared_default_counts_once(self, jaye):
        jaye("character set Jaye Fencing=1:Swords Knives=1:PRW")
        assert pool(jaye, "verses test Jaye Fencing --target 1") == 1 + 2 + 2
        assert pool(jaye, "verses test Jaye Fencing --with Knives --with Prowess --target 1") == 6

    @pytest.mark.parametrize(("difficulty", "size"), [(1, 1), (5, 0)])
    def test_an_unallocated_skill_loses_its_difficulty(self, jaye, difficulty, size):
        jaye("character set Jaye Lockpicking=0:PRW")
        test = f"verses test Jaye Lock --difficulty {difficulty} --target 1"
        assert (pool(jaye, test), pool(jaye, f"{test} --ad 2")) == (size, size + 2)

    @pytest.mark.parametrize(
        ("action", "size"),
        [
            ("mend Jaye sword --time 2h59m", 2),
            ("mend Jaye sword --time 2h --with Swords", 4),
            ("use Jaye Swords --time 61m --target 1", 4 + 2),
            ("action Jaye Forage --time 3h --target 1 --modifier -1", 2),
            ("mingle Jaye --time 1h --attribute Gift --target 1", 2),
            ("observe Jaye gate --time 2h --with SOC --target 1", 2 + 1 + 3),
        ],
    )
    def test_time_becomes_dice(self, jaye, action, size):
        assert pool(jaye, f"verses {action}") == size

    def test_a_target_beyond_the_pool_is_a_recorded_failure(self, jaye):
        entry = jaye.json("verses test Jaye SMR --target 2 --faces 6")
        assert entry["rolls"][0]["passed"] is False
        assert jaye.json("show 3")["chance"] == 0

    def test_a_challengers_successes_are_subtracted(self, jaye):
        jaye("character add Guard --game verses SMR=1")
        contest = "verses test Jaye SMR --against Guard:SMR --target 1"
        assert jaye.json(f"{contest} --dry-run")["chance"] == pytest.approx(1 / 3 * 2 / 3)
        for theirs, passed in ((6, False), (4, True)):
            entry = jaye.json(f"{contest} --faces pool=5 --faces against={theirs}")
            assert entry["rolls"][0]["passed"] is passed

    def test_the_margin_is_a_house_rule_from_then_on(self, jaye):
        jaye.play(f"""
            verses mend Jaye sword --time 3h --faces {d6(3, 3)}
            rule set verses.margin excess
            verses mend Jaye bow --time 3h --faces {d6(3, 3)}
            verses mend Jaye axe --time 3h --faces {d6(2, 3)}
        """)
        assert reserves(jaye) == {"sword": 2, "bow": 1}
        assert jaye.json("rule list")["verses.margin"] == "excess"


class TestReserves:
    @pytest.fixture
    def mended(self, jaye):
        jaye(f"verses mend Jaye sword --time 4h --faces {d6(4, 4)}")
        return jaye

    def test_one_lasts_exactly_a_day_from_the_end_of_its_action(self, mended):
        mended("time pass 27h59m")
        assert reserves(mended) == {"sword": 3}
        assert "ReserveExpired" in events(mended.json("time pass 1m"))
        assert reserves(mended) == {}

    def test_it_expires_by_its_owners_own_time(self, mended):
        mended("verses sleep Jaye --time 24h")
        assert (reserves(mended), mended.json("time show")["time"]) == ({}, "day 1, 00:00")

    def test_part_may_be_spent_and_is_gone_pass_or_fail(self, mended):
        mended(f"verses test Jaye SMR --target 3 --reserve SWORD=2 --faces {d6(0, 3)}")
        assert reserves(mended) == {"sword": 1}
        assert "holds 1 die" in mended.refused("verses test Jaye SMR --target 1 --reserve sword=2")

    def test_several_combine_but_none_matches_by_prefix(self, mended):
        mended(f"verses action Jaye Forage --time 1h --target 1 --hold herbs --faces {d6(1, 1)}")
        test = "verses test Jaye SMR --target 1 --reserve sword=3"
        assert pool(mended, f"{test} --reserve herbs=1") == 5
        assert "herb" in mended.refused(f"{test} --reserve herb=1")

    def test_repeating_replaces_it_even_with_nothing(self, mended):
        mended("time pass 1d")
        entry = mended.json(f"verses mend Jaye Sword --time 2h --faces {d6(1, 2)}")
        assert "ReserveReplaced" in events(entry)
        assert reserves(mended) == {}

    def test_there_is_one_observe_reserve_and_a_change_ends_everyones(self, jaye):
        jaye.play(f"""
            character add Mince --game verses
            verses observe Jaye camp --time 1h --target 1 --faces {d6(2, 2)}
            verses observe Jaye gate --time 1h --target 1 --faces {d6(1, 2)}
            verses observe Mince Gate --time 1h --target 1 --faces 6
        """)
        assert reserves(jaye) == {"gate": 1}
        assert "Nobody holds" in jaye.refused("verses changed gat")
        jaye("verses changed gate")
        assert reserves(jaye) == reserves(jaye, "Mince") == {}

    def test_practice_serves_only_its_skill_and_a_prefix_settles_a_clash(self, jaye):
        jaye(f"verses practice Jaye Swords --time 1h --faces {d6(3, 5)}")
        assert "its skill" in jaye.refused("verses test Jaye SOC --target 1 --reserve Swords=1")
        jaye("verses mend Jaye swords --time 2h --faces 5,5")
        test = "verses test Jaye Swords --target 1 --reserve"
        assert "item:swords or skill:swords" in jaye.refused(f"{test} swords=1")
        jaye(f"{test} item:swords=1")
        assert reserves(jaye) == {"Swords": 2}

    def test_mending_for_another_gives_them_the_reserve_and_uses_their_day(self, jaye):
        jaye("character add Mince --game verses")
        jaye("verses mend Jaye bow --for Mince --time 2h --faces 5,5")
        assert (reserves(jaye), reserves(jaye, "Mince")) == ({}, {"bow": 1})
        assert "once a day" in jaye.refused("verses mend Mince bow --time 1h")
        jaye("verses mend Jaye bow --time 1h")


class TestTimeAndLimits:
    def test_once_a_day_goes_by_the_day_it_starts_and_counts_a_failure(self, jaye):
        jaye.play("time until 22:00\nverses mend Jaye sword --time 1h --faces 1")
        assert "day 1" in jaye.refused("verses mend Jaye sword --time 5h")
        jaye.play("verses practice Jaye Swords --time 1h\nverses mend Jaye sword --time 1h")
        jaye("verses practice Jaye Swords --time 1h")
        assert "once a day" in jaye.refused("verses practice Jaye Swords --time 1h")

    def test_characters_act_side_by_side(self, jaye):
        jaye.play("""
            character add Mince --game verses
            verses sleep Jaye --time 8h
            verses sleep Mince --time 3h
            verses sleep Mince --time 2h
        """)
        told = jaye("time pass 6h")
        assert "Jaye is still busy until day 1, 08:00" in told
        assert "Mince" not in told
        assert "day 1, 08:00" in jaye("time sync")

    def test_a_broken_rule_can_be_overruled_on_the_record(self, jaye):
        assert "at least one hour" in jaye.refused("verses mend Jaye sword --time 30m")
        entry = jaye.json('verses mend Jaye sword --time 30m --overrule "A quick wipe"')
        assert (entry["overrule"], entry["overruled"]) == ("A quick wipe", ["verses.one-hour"])
        assert "Nobody" in jaye.refused("verses sleep Nobody --time 1h --overrule please")

    def test_unallocated_practice_needs_a_teacher_or_a_reference(self, jaye):
        jaye.play("""
            character set Jaye Lockpicking=0:PRW
            character add Mince --game verses Lockpicking=1:PRW
            character add Dolt --game verses
        """)
        practice = "verses practice Jaye Lockpicking --time 3h --difficulty 2"
        assert "--teacher" in jaye.refused(practice)
        assert "Dolt has not" in jaye.refused(f"{practice} --teacher Dolt")
        assert figures(jaye.json(f"{practice} --teacher Mince --faces {d6(3, 3)}")) == (3, 2, 3)
        assert reserves(jaye) == {"Lockpicking": 2}
        assert jaye.sheet("Jaye")["skills"]["Lockpicking"] == "0:PRW"

    def test_a_pass_makes_or_raises_a_contact(self, jaye):
        mingle = "verses mingle Jaye --time 1h --target 1"
        for name, successes in (("Oda", 1), ("oda", 0), ("ODA", 2)):
            jaye(f"{mingle} --contact {name} --faces {d6(successes, 4)}")
        assert jaye.sheet("Jaye")["contacts"] == {"Oda": 2}


class TestHealth:
    def test_it_stays_within_bounds(self, jaye):
        for line, hp in (("damage Jaye 99", 0), ("heal Jaye 3", 3), ("heal Jaye 99", 10)):
            jaye(f"verses {line}")
            assert jaye.sheet("Jaye")["hp"] == hp

    def test_sleep_heals_no_further_than_the_maximum(self, jaye):
        jaye.play(f"verses damage Jaye 1\nverses sleep Jaye --time 4h --faces {d6(6, 6)}")
        assert jaye.sheet("Jaye")["hp"] == 10

    def test_there_is_no_roll_at_full_health(self, jaye):
        entry = jaye.json("verses sleep Jaye --time 8h")
        assert (entry["rolls"], "Rested" in events(entry)) == ([], True)

    def test_bound_dice_are_unusable_until_any_sleep(self, jaye):
        jaye.play("verses bind Jaye 3\nverses damage Jaye 9")
        assert "2 unbound" in jaye.refused("verses test Jaye PRW --ad 3 --target 1")
        assert "2 unbound" in jaye.refused("verses bind Jaye 3")
        assert "beyond the pool" in jaye("verses sleep Jaye --time 1h")
        assert (jaye.sheet("Jaye")["bound"], jaye.sheet("Jaye")["hp"]) == (0, 1)


class TestTheSheet:
    def test_each_key_is_echoed_as_it_was_read(self, gm):
        told = gm("character add Jo --game verses SCO=3 smarts=2 Bow=1:Aim Aim=1:prw")
        assert "Ability SCO 3. SMR 2. Skill Bow 1, defaults to Aim." in told
        assert pool(gm, "verses test Jo Bow --target 1") == 2

    def test_the_gm_can_set_anything_it_shows(self, jaye):
        jaye('character set Jaye hp-=3 ad=6 bound+=1 Swords+=1 "Gift of Gab=" contacts+=Oda')
        jaye("character set Jaye reserve:axe=2")
        sheet = jaye.sheet("Jaye")
        assert (sheet["hp"], sheet["max_hp"], sheet["ad"], sheet["bound"]) == (7, 10, 6, 1)
        assert (sheet["skills"], sheet["abilities"]) == ({"Swords": "3:PRW"}, {})
        assert (sheet["contacts"], reserves(jaye)) == ({"Oda": 1}, {"axe": 2})

    @pytest.mark.parametrize(
        ("values", "cause"),
        [
            ("hp=11", "above max_hp"),
            ("PRW=two", "whole number"),
            ("PRW-=3", "below 0"),
            ("Bow=1:Aim", "Aim"),
            ("A=1:B B=1:A", "itself"),
            ("bound=6", "there are 5"),
            ("Swords", "KEY=VALUE"),
        ],
    )
    def test_nonsense_is_refused(self, jaye, values, cause):
        assert cause in jaye.refused(f"character set Jaye {values}")


def test_a_sheets_own_labels_work_as_keys(gm):
    gm.play(
        'character add Mira --game verses Health=10\ncharacter set Mira health-=4 "Action Dice=3"'
    )
    sheet = gm.sheet("Mira")
    assert (sheet["hp"], sheet["max_hp"], sheet["ad"], sheet["abilities"]) == (6, 10, 3, {})
