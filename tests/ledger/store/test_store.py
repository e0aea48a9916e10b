"""What both back ends promise."""

import os
import socket
from pathlib import Path

import pytest

from ledger import Campaign, Refused
from ledger.amend import Void
from ledger.errors import HeadMoved
from ledger.table.free_rolls import Roll
from ledger.table.notes import Note
from tests.play import Player
from tests.table import GameMaster, faces


def rows(location):
    with Campaign.open(location) as campaign:
        return list(campaign.store.rows(0, campaign.head))


def test_only_init_creates_and_it_never_overwrites(location):
    gm = GameMaster(location)
    assert "There is no campaign" in gm.type("roll d6").err
    assert not list(Path().iterdir())
    gm("init First")
    assert "already exists" in gm.refused("init Second")
    assert gm.json("show 1")["command"] == {"title": "First"}


def test_a_campaign_moves_either_way_with_the_same_hashes(location):
    player = Player("played.rollbook", seed=7)
    player.play(300, undos=0.1)
    player.campaign.close()
    here, there = GameMaster("played.rollbook"), GameMaster(location)
    here("export out.jsonl")
    there("restore out.jsonl")
    there("export again.jsonl")
    GameMaster("back.rollbook")("restore again.jsonl")
    assert rows(location) == rows("played.rollbook") == rows("back.rollbook")
    for view in ("party", "party --at 200", "log --all", "log --search gold", "stats", "why Jaye"):
        assert there(view) == here(view)
    assert there.json("verify --repair")["ok"]


def test_campaigns_side_by_side_do_not_mix(location):
    one, other = GameMaster.starting(location), GameMaster.starting(f"{location}2")
    one.play("character add Jaye\nroll d6 --by Jaye\nundo")
    assert (one.head, other.head) == (4, 1)
    assert other.json("party") == []


def test_a_failed_restore_leaves_no_campaign(location, gm_elsewhere):
    gm_elsewhere.play("note one\nnote two")
    gm_elsewhere("export out.jsonl")
    Path("cut.jsonl").write_bytes(Path("out.jsonl").read_bytes()[:-30])
    assert "Entry 3" in GameMaster(location).type("restore cut.jsonl").err
    with pytest.raises(Refused, match="There is no campaign"):
        Campaign.open(location)


@pytest.fixture
def gm_elsewhere():
    return GameMaster.starting("elsewhere.rollbook")


def test_a_lost_race_is_retried_with_the_same_dice(location):
    rival, attempts = GameMaster.starting(location), []
    with Campaign.open(location) as campaign:

        def work():
            attempts.append(campaign.execute(Roll(expression="20d1000")))
            if len(attempts) == 1:
                rival("note first")

        campaign.atomically(work)
    assert [entry.number for entry in attempts] == [2, 3]
    assert faces(rival.json("show 3")) == attempts[0].throws[0].faces


def test_a_plan_is_not_written_once_the_head_has_moved(location):
    rival = GameMaster.starting(location)
    rival("note one")
    with Campaign.open(location) as campaign:
        plan = campaign.plan(Void(number=2, reason="slip"))
        rival("note two")
        with pytest.raises(HeadMoved):
            campaign.commit(plan)
        assert campaign.head == 3
        assert campaign.execute(Note(text="three")).number == 4


def test_a_key_finds_its_entry(location):
    with Campaign.create(location, "Keys") as campaign:
        campaign.execute(Note(text="once"), key="form'1%")
        assert (campaign.recorded("form'1%"), campaign.recorded("form'2%")) == ([2], [])


def test_the_environment_cannot_move_the_store(location, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    monkeypatch.setenv("SQLITE_DBNAME", ":memory:")
    GameMaster.starting(location)("note kept")
    assert len(rows(location)) == 2


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://gm:hunter2@127.0.0.1:{port}/db#x",
        "postgresql://gm@127.0.0.1:{port}/db?password=hunter2#x",
        "postgresql://gm:hunter2@127.0.0.1:{port}/db",
        "postgresql://gm:a@hunter2@127.0.0.1:{port}/db#x",
        "postgresql://gm:a/hunter2@127.0.0.1:{port}/db#x",
        "postgresql://gm:a#hunter2@127.0.0.1:{port}/db",
        "postgresql://gm:hunter2%zz@127.0.0.1:{port}/db#x",
        "postgresql:/gm:hunter2@127.0.0.1:{port}/db#x",
    ],
)
def test_a_server_that_is_down_or_mistyped_never_shows_the_password(url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        gm = GameMaster(url.format(port=closed.getsockname()[1]))
        for line in ("log --json", "init Title"):
            answer = gm.type(line)
            assert answer.code == 1
            assert "server" in answer.err
            assert "hunter2" not in answer.err + answer.out


@pytest.mark.skipif("ROLLBOOK_TEST_SERVER" not in os.environ, reason="needs a server")
def test_postgres_plays_the_demo_and_keeps_its_password_quiet():
    server = os.environ["ROLLBOOK_TEST_SERVER"]
    password = server.split(":")[2].partition("@")[0]
    gm = GameMaster(f"{server}#demo-{os.getpid()}")
    told = gm.type("demo")
    assert told.code == 0
    assert gm.json("verify")["ok"]
    wrong = GameMaster(gm.location.replace(password, f"not-{password}")).type("log")
    assert "authentication failed" in wrong.err
    assert password not in str(
        [told, wrong, gm.type("init Again"), GameMaster(f"{server}#no").type("log")]
    )
