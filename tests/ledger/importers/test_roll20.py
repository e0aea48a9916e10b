from datetime import UTC, datetime

import pytest

from tests.ledger.importers.saves import (
    MINUTE,
    archive,
    counts,
    inline,
    result,
    rolled,
    rolls,
    said,
    save,
    stored,
    term,
    times,
)


def imported(gm, *messages, data=None):
    return gm.json(f"import {save('chat.html', archive(*messages, data=data))}")


def test_rendered_messages_carry_their_speaker_forward(gm):
    answer = imported(
        gm,
        said(0, "Hello", by="Ana"),
        rolled(MINUTE, "2d6+1", 6, [3, 4], 8),
        rolled(2 * MINUTE, "1d20", 20, [9], 9, by="Bo (GM)", kind="private"),
    )
    assert counts(answer) == (2, 0, 1)
    assert rolls(gm) == [("Ana", None, "2d6+1", [3, 4], 8), ("Bo (GM)", None, "1d20", [9], 9)]
    assert len(rolls(gm, "--players")) == 1
    assert times(gm)[0] == datetime(2024, 3, 9, 19, 1, tzinfo=UTC)


def test_inline_rolls_take_their_sizes_from_the_formula(gm):
    attack = inline("2d20kh1cs>19 + 1d4[Bless 2d8] + 0d6", 20, ["3", 17], [3])
    card = f"<table><caption>Dagger</caption><tr><td>{attack}{inline('2*6', 12)}</td></tr></table>"
    imported(gm, said(0, card, by="Ana"))
    assert rolls(gm) == [
        ("Ana", "Dagger", "2d20kh1cs>19 + 1d4[Bless 2d8] + 0d6", ["(3)", 17, 3], 20)
    ]
    dice = gm.json("stats")["dice"]
    assert {name: tally["sum"] for name, tally in dice.items()} == {"d4": 3, "d20": 20}


@pytest.mark.parametrize(
    ("formula", "size", "shown", "faces", "unrecorded"),
    [
        ("3dF", 6, ["+", "0", "-"], [1, 0, -1], 0),
        ("2d4!!", 4, [10, 1], [4, 4, 2, 1], 0),
        ("2d4!p", 4, [4, 3, 0, 2], [4, 4, 1, 2], 0),
        ("2d6!!>5", 6, [9, 2], [], 2),
        ("1t[Omens]", "", ['<img src="owl.png">'], [], 1),
    ],
)
def test_what_a_die_shows_is_not_always_its_face(gm, formula, size, shown, faces, unrecorded):
    imported(gm, rolled(0, formula, size, shown, ""))
    assert rolls(gm) == [("Someone", None, formula, faces, None)]
    assert gm.json("stats")["unrecorded"] == unrecorded


def test_whispers_and_emotes_go_to_who_rolled(gm):
    d6 = inline("1d6", 2, [2])
    imported(
        gm,
        said(0, "Hello", by="Old Tom", kind="general you"),
        said(1, d6, by="(From Ana)", kind="private whisper"),
        said(2, f"Old Tom swings for {d6}", kind="emote"),
        said(3, d6, by="(To Ana)", kind="private whisper you"),
    )
    assert [row[0] for row in rolls(gm)] == ["Ana", "Old Tom", "Old Tom"]
    assert len(rolls(gm, "--players")) == 1


def test_message_data(gm):
    wild = {
        "type": "G",
        "rolls": [[term(8, 11, mods={"compounding": ""})], [term(6, 2)]],
        "results": [{"v": 11}, {"v": 2, "d": True}],
    }
    card = {
        "type": "general",
        "who": "Bo",
        "content": "{{rname=^{stealth-u}}} {{mod=$[[0]]}} {{r1=$[[1]]}}",
        "inlinerolls": [
            {"expression": "5", "results": result(5, {"type": "M", "expr": 5})},
            {"expression": "1d20+5", "results": result(12, term(20, 7))},
        ],
    }
    data = {
        3: stored("2dF", result(0, term(3, 1, -1, fate=True)), kind="gmrollresult"),
        0: stored("{1d8!!,1d6}kh1", result(11, wild)),
        1: card,
        2: {"type": "general", "who": "Bo", "content": "Hello"},
        4: card | {"type": "whisper"},
    }
    assert counts(imported(gm, data=data)) == (4, 0, 1)
    assert rolls(gm, "--players") == [
        ("Ana", None, "{1d8!!,1d6}kh1", [8, 3, "(2)"], 11),
        ("Bo", "stealth", "1d20+5", [7], 12),
    ]
    assert rolls(gm)[2][3] == [1, -1]


def test_a_roll_in_both_forms_counts_once(gm):
    shown, data = rolled(0, "1d6", 6, [4], 4, by="Ana"), {0: stored("1d6", result(4, term(6, 4)))}
    assert counts(imported(gm, shown, data=data)) == (1, 0, 0)
    assert counts(imported(gm, shown, rolled(1, "1d6", 6, [4], 4))) == (1, 1, 0)


@pytest.mark.parametrize("data", [None, {0: stored("1d6", result(4, term(6, 4)))}])
def test_a_truncated_archive_is_refused(gm, data):
    page = archive(*(rolled(at, "1d6", 6, [4], 4) for at in range(3)), data=data)
    assert "cut short" in gm.refused(f"import {save('chat.html', page[:-60])}")


def test_another_page_is_refused(gm):
    save("page.html", "<html><body><p>Log in</p></body></html>")
    assert "is no Roll20 chat archive" in gm.refused("import page.html")
