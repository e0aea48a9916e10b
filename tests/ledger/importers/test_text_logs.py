"""Logs that were written for people to read: Fantasy Grounds', Foundry's and a pasted Roll20's."""

from datetime import datetime
from pathlib import Path

import pytest

from tests.ledger.importers import saves
from tests.ledger.importers.saves import counts, rolls, save, times

GROUNDS = """\
<br />
<a name="2024-05-04" /><b>Session started at 2024-05-04 / 18:30</b>
<font color="#880000">A ruleset for Fantasy Grounds&#10;All rights reserved</font><br />
<font color="#660066">Ana: [SKILL] Rope &#38; knots [ADV] [DROPPED 4]</font> [g20+2 = 19]<br />
<font color="#660066">Bo: [DAMAGE] Maul [TYPE: blunt (2d6+1=8)]</font> [2d6+1 = 8]<br />
<font color="#660066">Bo: [TOWER] [SKILL] Insight</font> [d20-1 = 0]<br />
<font color="#660066">GM: </font> [d100 = 42]<br />
<b>Chat log started at 11.5.2024 / 19:00:05</b><br/>
<font color="#660066">Ana: [CHECK] Wits</font> [18]<br />
"""
FOUNDRY = """\
[5/4/2024, 6:31:00 PM] Ana
14
1d20 + 1d4[bless] - 1 = 12 + 3 - 1 = 14
---------------------------
[5/4/2024, 6:32:10\u202fPM] Bo
2d20kh + 2 = 17 + 2 = 19
---------------------------
[5/4/2024, 6:33:00 PM] Bo
Maul
2d6 + 1
9
---------------------------
[5/4/2024, 6:34:00 PM] Ana
Ouch
"""
PASTED = """\
Ana (GM):rolling 4d6k3
(
2
+
6
+
1
+
5
)
=13
(To GM)rolling d20 + 1d4+2
(
7
)+(
4
)+2
=13
Bo:
17
Range:60 ft
Sling (+4)
rolling d8
(
8
)
=8
Cy:rolling my eyes
Cy:see https://example.org
"""


def test_fantasy_grounds(gm):
    Path("campaign").mkdir()
    save("campaign/chatlog.html", GROUNDS)
    answer = gm.json("import campaign")
    assert (counts(answer), answer["sessions"], answer["secret"]) == ((5, 0, 1), 2, 2)
    assert [(row[0], *row[2:]) for row in rolls(gm)] == [
        ("Ana", "g20+2", [17, "(4)"], 19),
        ("Bo", "2d6+1", [], 8),
        ("Bo", "d20-1", [1], 0),
        ("GM", "d100", [42], 42),
        ("Ana", "", [], 18),
    ]
    assert rolls(gm)[0][1].startswith("[SKILL] Rope & knots")
    assert gm.json("stats")["unrecorded"] == 2
    assert times(gm)[-1] == datetime(2024, 5, 11, 19, 0, 5).astimezone()


def test_a_sessions_start_is_read_or_named(gm):
    assert (
        gm.json(f"import {save('log', GROUNDS.replace(' / 19', chr(160) + '/ 19'))}")["sessions"]
        == 2
    )
    assert "cannot be read): line 8" in gm(
        f"import {save('log', GROUNDS.replace('11.5.', '41.5.'))}"
    )


def test_foundrys_text_log(gm):
    answer = gm.json(f"import {save('log.txt', FOUNDRY)}")
    assert (counts(answer), answer["unread"]) == ((2, 0, 2), 1)
    assert rolls(gm) == [
        ("Ana", None, "1d20 + 1d4[bless] - 1", [12, 3], 14),
        ("Bo", None, "2d20kh + 2", [], 19),  # the higher of two alone would look loaded
    ]
    assert times(gm)[1] == datetime(2024, 5, 4, 18, 32, 10).astimezone()


def test_a_pasted_roll20_log(gm):
    answer = gm.json(f"import {save('log.txt', PASTED)}")
    assert (counts(answer), answer["unread"], answer["secret"]) == ((4, 0, 2), 0, 1)
    assert rolls(gm) == [
        ("Ana", None, "4d6k3", [2, 6, "(1)", 5], 13),
        ("Ana", None, "d20 + 1d4+2", [7, 4], 13),
        ("Bo", "Sling (+4)", "", [], 17),
        ("Bo", None, "d8", [8], 8),
    ]


SHEET = """\
Ana:
15  24
ARCANA (5)
19 + 2
80/320
Longbow (+7)
6
Piercing
11.14
INITIATIVE (1.14)Bo:
9
5
Club (+3)
64
HISTORY (2)
(To GM):
21
STEALTH (4)
(From Cy (GM)):
3
INSIGHT (-1)
Cy (GM):Your turn
Ogre
Attack: 14 | 13
12
WISDOM SAVE (0)
"""


def test_pasted_sheet_rolls_give_their_totals_but_no_faces(gm):
    answer = gm.json(f"import {save('log.txt', SHEET)}")
    assert [(who, label, total) for who, label, _, _, total in rolls(gm)] == [
        ("Ana", "ARCANA (5)", 15),
        ("Ana", "ARCANA (5)", 24),
        ("Ana", "Longbow (+7)", None),
        ("Ana", "INITIATIVE (1.14)", None),
        ("Someone", "STEALTH (4)", 21),
        ("Cy", "INSIGHT (-1)", 3),
        ("Cy", "WISDOM SAVE (0)", 12),
    ]
    assert '"Longbow (+7)": [1 die unrecorded] = 19 + 2' in gm("log")
    assert gm.json("stats")["unrecorded"] == 7
    assert "Show on One Page" in answer["remarks"][0]
    # Damage, a total or a range, a number that no d20 makes, and an NPC's card.
    unread = answer["skipped_records"]["looks like dice, but was not read"]
    assert unread == ["line 7", "line 11", "line 12", "line 14", "line 24"]


def test_a_whispered_sheet_roll_is_secret(gm):
    assert gm.json(f"import {save('log.txt', SHEET)}")["secret"] == 2
    assert [row[4] for row in rolls(gm, "--players")] == [15, 24, None, None, 12]


def test_a_pasted_archive_has_times(gm):
    text = "May 04, 2024 6:31PM\n" + PASTED.replace("Bo:", "6:45PMBo:")
    gm(f"import {save('log.txt', text)}")
    assert times(gm)[-1] == datetime(2024, 5, 4, 18, 45).astimezone()
    assert rolls(gm)[-1][0] == "Bo"


@pytest.mark.parametrize("text", [GROUNDS, FOUNDRY, PASTED, SHEET])
def test_a_longer_log_adds_only_its_new_rolls(gm, text):
    first = gm.json(f"import {save('log', text)}")["imported"]
    longer = gm.json(f"import {save('log', (text + text).replace(chr(10), chr(13) + chr(10)))}")
    assert counts(longer)[:2] == (first, first)


@pytest.mark.parametrize("text", [FOUNDRY, PASTED, SHEET])
def test_no_break_spaces_are_spaces(gm, text):
    plain = gm.json(f"import {save('log', text)}")
    unbroken = gm.json("import " + save("log", text.replace(" ", "\xa0")))
    assert counts(unbroken) == (0, plain["imported"], counts(plain)[2])


def card_2024(*, tooltips):
    def thrown(formula, *faces):
        shown = saves.inline(formula, 0, faces).replace(
            "inlinerollresult", "rt-formula__evaluated-string"
        )
        return shown * tooltips

    return (
        '<rolltemplate class="dnd-2024--roll"><div class="meta__character-name">Wren</div>'
        '<div class="header__title">Arcana</div><div class="die__total" data-result="9">9</div>'
        '<div class="die__total die__total--preferred" data-result="21">21</div>'
        f"{thrown('2d20kh1', '3', 15)}{thrown('1d4', 2)}</rolltemplate>"
    )


@pytest.mark.parametrize("secrecy", ["public", "private"])
def test_roll20s_2024_sheet_in_either_form(gm, secrecy):
    base = {"type": "R", "sides": 20, "results": [{"v": 3, "d": True}, {"v": 15}]}
    named = {
        "Base": {"expression": "2d20kh1", "results": saves.result(15, base)},
        "Guidance": {"expression": "1d4", "results": saves.result(2, saves.term(4, 2))},
    }
    stored = {"type": "advancedroll", "who": "Sam", "secrecy": secrecy, "rolls": named}
    data = saves.archive(data={0: stored | {"content": card_2024(tooltips=False)}})
    page = saves.archive(saves.said(0, card_2024(tooltips=True), "Sam", f"general {secrecy}"))
    for first, second in ((data, page), (page, data)):
        assert gm.json(f"import {save('chat.html', first)}")["secret"] == (secrecy == "private")
        assert rolls(gm) == [("Wren", "Arcana", "2d20kh1 + 1d4", ["(3)", 15, 2], 21)]
        assert counts(gm.json(f"import {save('chat.html', second)}")) == (0, 1, 0)
        gm("undo")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('<?xml version="1.0"?>\n<root version="4.4">', "chatlog.html"),
        ("%PDF-1.7", "HTML only"),
        ("From: <Saved by Blink>", "HTML only"),
        ('{"id": "salt", "coreVersion": "12"}', "Name its folder"),
    ],
)
def test_a_known_kind_that_cannot_be_read_says_what_to_import_instead(gm, text, advice):
    assert advice in gm.refused(f"import {save('file', text)}")
