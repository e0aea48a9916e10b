"""An act that waits in a temporary file is stored and read as one that waits in memory."""

import signal
import subprocess
import sys

import pytest

from ledger import Campaign, Refused
from ledger.record.store import waiting
from ledger.request import Request
from ledger.table.imported import ImportedRoll


@pytest.fixture
def campaign(location, monkeypatch):
    monkeypatch.setattr(waiting, "IN_MEMORY", 3000)
    with Campaign.create(location, "Large") as campaign:
        yield campaign


def requests(count, start=0):
    for n in range(start, start + count):
        yield Request(ImportedRoll(by="Ana", total=str(n)), key=f"k{n}", secret=n % 7 == 0)


def test_it_is_read_as_if_stored_and_then_stored_whole(campaign):
    def work():
        campaign.execute_all([*requests(250), *requests(260)])  # each key counts once
        assert campaign.store._waiting.is_large
        assert campaign.entry(5).rolls[0].total == 3
        campaign.undo()
        assert campaign.keys_in_effect(["k3"]) == {}

    campaign.atomically(work)
    assert campaign.head == 262
    assert campaign.recorded("k259") == [261]
    assert campaign.verify().ok


def test_undos_and_keys_are_still_found_after_it(campaign):
    campaign.execute_all(requests(100))
    campaign.undo()
    assert (campaign.recorded("k3"), campaign.keys_in_effect(["k3", "k4"])) == ([5], {})
    assert campaign.verify().ok


def test_any_stretch_of_what_waits_can_be_read(monkeypatch):
    monkeypatch.setattr(waiting, "IN_MEMORY", 3000)
    rows, held = [(n, "entry", b"0123456789") for n in range(10, 2000, 2)], waiting.Waiting()
    for row in rows:
        held.add([row])
    assert (held.is_large, list(held)) == (True, rows)
    for number in range(2010):
        before = [row for row in rows if row[0] <= number]
        assert held.at_or_before(number) == (before[-1] if before else None)
        following = [row for row in rows[len(before) :] if row[0] <= number + 5]
        assert list(held.between(number, number + 5)) == following


def test_a_refused_part_leaves_nothing(campaign):
    def failing():
        yield from requests(250, 100)
        raise Refused("No.")

    def work():
        campaign.execute_all(requests(100))
        with pytest.raises(Refused):
            campaign.execute_all(failing())
        campaign.execute_all(requests(1, 100))

    campaign.atomically(work)
    assert campaign.head == 102
    assert campaign.verify().ok


def test_another_writer_is_not_kept_waiting_and_the_act_follows_theirs(campaign, location):
    def work():
        campaign.execute_all(requests(100))
        with Campaign.open(location) as other:
            other.execute(ImportedRoll(by="Bo"), key="meanwhile")

    campaign.atomically(work)
    assert (campaign.recorded("meanwhile"), campaign.head) == ([2], 102)
    assert campaign.verify().ok


KILLED = """
import os, signal, sys
from itertools import islice
from ledger import Campaign
from ledger.record.store import sqlite, waiting
from ledger.request import Request
from ledger.table.imported import ImportedRoll

def half(self):
    yield from islice(pages(self), 150)
    os.kill(os.getpid(), signal.SIGTERM)

pages = waiting.Waiting.pages
waiting.IN_MEMORY, sqlite._LARGE_CACHE, waiting.Waiting.pages = 3000, 50, half
Campaign.open(sys.argv[1]).execute_all([Request(ImportedRoll(total="1"))] * 1000)
"""


def test_a_kill_while_it_is_being_stored_leaves_none_of_it(campaign, location):
    done = subprocess.run([sys.executable, "-c", KILLED, str(location)], check=False)
    assert abs(done.returncode) == signal.SIGTERM
    with Campaign.open(location) as again:
        assert again.head == 1
        again.execute_all(requests(3))
        assert again.verify().ok
