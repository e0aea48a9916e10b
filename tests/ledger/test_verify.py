"""Tampering, and what gives it away."""

import json
import zlib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ledger import Campaign, Refused
from ledger.record import chain, codec
from ledger.table.free_rolls import Roll
from projections.search.index import path_for
from tests.table import GameMaster, sql

ROW = "WHERE originator_version ="


@pytest.fixture
def played(gm):
    gm.play("""
        character add Jaye --game verses hp=10
        roll d20 --by Jaye --label Climb --faces 3
        verses damage Jaye 4
        note hush --secret
        correct 4 --set amount=2 --reason slip
        roll d6 --faces 2
    """)
    return gm


def report(gm, arguments=""):
    answer = gm.type(f"verify {arguments} --json")
    document = json.loads(answer.out)
    assert answer.code == (not document["ok"])
    return document


def rechain(old, new):
    """What a GM who owns the file can do: edit it, and work every hash out again."""
    previous = chain.ORIGIN
    for row in sql("SELECT originator_version, topic, state FROM stored_events"):
        parts = chain.Parts(*(part.replace(old, new) for part in chain.parts(row)))
        previous = chain.hash_from(previous, row[0], *map(chain.digest, parts)), 2
        sql(
            f"UPDATE stored_events SET state = ? {ROW} ?", chain.join(previous[0], parts, 2), row[0]
        )
    sql("DELETE FROM stored_snapshots")


@pytest.mark.parametrize(
    ("statements", "bad"),
    [
        ([f"UPDATE stored_events SET state = replace(state, '[3]', '[9]') {ROW} 3"], 3),
        ([f"UPDATE stored_events SET state = replace(state, 'hush', 'husk') {ROW} 5"], 5),
        ([f"DELETE FROM stored_events {ROW} 4"], 4),
        ([f"DELETE FROM stored_events {ROW} 1"], 1),
        ([f"UPDATE stored_events SET topic = 'replacement' {ROW} 3"], 3),
        (
            [
                f"UPDATE stored_events SET originator_version = {new} {ROW} {old}"
                for old, new in [(3, 0), (4, 3), (0, 4)]
            ],
            3,
        ),
        (
            [
                f"UPDATE stored_events SET originator_version = 9 {ROW} 8",
                "INSERT INTO stored_events "
                f"SELECT originator_id, 8, topic, state FROM stored_events {ROW} 3",
            ],
            8,
        ),
        (["DELETE FROM stored_events WHERE originator_version > 6"], 6),
    ],
)
def test_the_first_bad_entry_is_named(played, statements, bad):
    assert report(played)["ok"]
    for statement in statements:
        sql(statement)
    found = report(played)
    assert (found["chain"]["ok"], found["first_bad"]) == (False, bad)


@pytest.mark.parametrize(
    ("change", "bad"),
    [
        (f"topic = 'entry' {ROW} 3", 3),
        (f"topic = 'key:d20' {ROW} 3", 3),
        (f"topic = 'key:d20' {ROW} 2", 2),
        (f"originator_version = 2.5 {ROW} 3", 3),
    ],
)
def test_reading_checks_the_label_and_number_of_each_row(gm, change, bad):
    with gm.open() as campaign:
        for key in ("", "d6", ""):
            campaign.execute(Roll(expression="d6"), key=key)
    sql(f"UPDATE stored_events SET {change}")
    assert report(gm, "--chain-only")["first_bad"] == bad


def test_a_doctored_snapshot_is_caught_and_repaired(played):
    ((stored,),) = sql("SELECT state FROM stored_snapshots")
    forged = zlib.compress(zlib.decompress(stored[64:]).replace(b'"hp":8', b'"hp":9'))
    sql("UPDATE stored_snapshots SET state = ?", stored[:64] + forged)
    found = report(played)
    assert (found["chain"]["ok"], found["snapshots"]["ok"], found["first_bad"]) == (True, False, 7)
    assert report(played, "--repair")["ok"]
    assert played.sheet("Jaye")["hp"] == 8


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE rolls SET faces = 't20:20'",
        "UPDATE entries SET words = ''",
        "UPDATE odds SET high = 1",
    ],
)
def test_a_doctored_index_is_caught_and_repaired(played, statement):
    before = played.json("stats")
    with played.open() as campaign:
        sql(statement, file=path_for(campaign.store))
    assert report(played)["index"]["ok"] is False
    assert report(played, "--repair")["ok"]
    assert played.json("stats") == before


def test_only_a_receipt_shows_truncation(played):
    receipt = played("receipt").strip()
    sql(f"DELETE FROM stored_events {ROW} 8")
    assert report(played)["ok"]
    assert "truncated" in report(played, f"--receipt {receipt}")["receipts"]["detail"]


def test_only_a_receipt_shows_a_careful_forgery(played):
    early, late = (played(f"receipt --at {number}").strip() for number in (2, 8))
    rechain(b"Climb", b"Swim")
    assert report(played, f"--receipt {early}")["ok"]
    assert (
        "rewritten" in report(played, f"--receipt {early} --receipt {late}")["receipts"]["detail"]
    )


def test_the_rules_catch_a_careless_forgery(played):
    rechain(b'"faces":[3]', b'"faces":[19]')
    found = report(played)
    assert (found["chain"]["ok"], found["rules"]["ok"], found["first_bad"]) == (True, False, 3)


def test_a_receipt_is_mangled_or_foreign_or_fine_however_it_was_pasted(played):
    receipt = played("receipt").strip()
    typo = receipt[:40] + ("0" if receipt[40] != "0" else "1") + receipt[41:]
    for mangled in (typo, receipt[:-9], "hello"):
        assert "mangled" in played.refused(["verify", "--receipt", mangled])
    foreign = GameMaster.starting("other")("receipt").strip()
    assert "another campaign" in played.refused(["verify", "--receipt", foreign])
    played(["verify", "--receipt", f"Tonight: `{receipt[:50]}\n{receipt[50:].upper()}`"])


@pytest.mark.parametrize("view", ["", "--players"])
@pytest.mark.parametrize(
    ("harm", "bad"),
    [
        (lambda lines: [line.replace("Climb", "Swim") for line in lines], 3),
        (lambda lines: lines[:3] + lines[4:], 4),
        (lambda lines: [*lines[:2], lines[3], lines[2], *lines[4:]], 3),
        (lambda lines: lines[:-1], 8),
        (
            lambda lines: [
                *lines[:2],
                json.dumps(json.loads(lines[2]) | {"public": ""}),
                *lines[3:],
            ],
            3,
        ),
    ],
)
def test_a_tampered_export_neither_verifies_nor_restores(played, view, harm, bad):
    lines = played(f"export - {view}").splitlines()
    Path("out.jsonl").write_text("\n".join(harm(lines)), encoding="utf-8")
    assert report(played, "out.jsonl")["first_bad"] == bad
    assert GameMaster("new.rollbook").type("restore out.jsonl").code == 1
    assert not Path("new.rollbook").exists()


def test_an_export_saved_by_notepad_restores_under_its_title(played):
    text, receipt = played("export -"), played("receipt")
    Path("out.jsonl").write_text(f"{text}\n", encoding="utf-8-sig", newline="\r\n")
    Path("test.rollbook").unlink()
    GameMaster("")("restore out.jsonl")
    assert played("receipt") == receipt


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_any_export_restores_or_is_refused(played, data):
    """Even one whose entries were scrambled and then given good hashes."""
    previous, lines = chain.ORIGIN, [json.loads(line) for line in played("export -").splitlines()]
    line = data.draw(st.sampled_from(lines))
    entry = json.loads(line["public"])
    part = data.draw(st.sampled_from([entry, *entry.get("events", [])]))
    key = data.draw(st.sampled_from([*part, "returns_to", "replaces", "target", "revisions"]))
    junk = st.integers(-2, 9) | st.sampled_from(["", "undo", "reveal", "hp", 10**30, None, {}])
    part[key] = data.draw(
        junk | st.lists(junk, max_size=2) | st.just([[2, [2], 0, "void", "voided"]])
    )
    line["public"] = json.dumps(entry)
    for line in lines:
        digests = (chain.digest(line.get(part, "").encode()) for part in chain.Parts._fields)
        previous = chain.hash_from(previous, line["number"], *digests), 2
        line["hash"] = previous[0].decode()
    text = "\n".join(map(json.dumps, lines)).encode()
    cut = data.draw(st.none() | st.integers(0, len(text)))
    Path("out.jsonl").write_bytes(text if cut is None else text[:cut] + data.draw(st.binary()))
    Path("new").unlink(missing_ok=True)
    try:
        Campaign.restore(Path("out.jsonl"), "new").close()
    except Refused:
        assert not Path("new").exists()
    else:
        for view in ("log", "party", "verify", "undo"):
            assert GameMaster("new").type(view).code in (0, 1)


def test_the_gms_part_holds_only_what_the_public_part_does_not(gm):
    gm.play("""
        character add Ghoul --game verses --npc hp=9 PRW=2
        verses test Ghoul PRW --target 2 --faces 5,1
    """)
    line = json.loads(gm("export -").splitlines()[2])
    public, more = json.loads(line["public"]), json.loads(line["gm"])
    assert not more.keys() & {"number", "kind", "recorded", "names"}
    assert ("target" in public["events"][0], more["events"][0]["target"]) == (False, 2)
    with gm.open() as campaign:
        assert json.loads(codec.encode(campaign.entry(3))) == public | more
