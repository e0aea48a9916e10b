"""Timing whole processes against the floor, in the same run. It needs a POSIX system."""

import shutil
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from cli.language.lines import split
from tests.play import Player
from tests.table import COMMAND

FLOOR = [
    sys.executable,
    "-c",
    "import click, eventsourcing.application, eventsourcing.sqlite, pydantic\n"
    "class Model(pydantic.BaseModel):\n    field: int",
]
# A child's peak memory starts from its parent's, so a small process stands in between.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, used = os.wait4(child, 0)
print(time.perf_counter() - start, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 1024))
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0

    def __str__(self):
        time = f"{self.seconds:.1f} s" if self.seconds > 5 else f"{self.seconds * 1000:.1f} ms"
        return time + (f", {self.megabytes:.0f} MB" if self.megabytes else "")


def process(words, refusal=None):
    """It must succeed, or else say that."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, words)]
    done = subprocess.run(
        launch, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    assert done.returncode == bool(refusal), (words, done.stderr)
    assert (refusal or "") in done.stderr, done.stderr
    return Cost(*map(float, done.stdout.split()))


def rollbook(campaign, line):
    return [COMMAND, "-c", campaign, *split(line)]


def median(costs):
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


def clocked(work):
    """One call, in this process."""
    start = time.perf_counter()
    work()
    return Cost(time.perf_counter() - start)


def side_by_side(commands, times=9):
    """The median cost of each command, run in turns so that all meet the same machine."""
    rounds = [[process(words) for words in commands] for _ in range(times)]
    return [median(costs) for costs in zip(*rounds, strict=True)]


class Bench:
    def __init__(self, scratch, kept, sizes, seed):
        self.scratch, self.kept, self.sizes, self.seed = scratch, kept, sizes, seed
        self.missed, self.shape = 0, None

    def floor(self):
        return side_by_side([FLOOR])[0]

    def campaign(self, size, shape=None):
        """A scratch copy of mixed play. `shape(player, size)` may play it another way."""
        shape = shape or self.shape
        name = f"{shape.__name__ if shape else 'mixed'}-{size}-{self.seed}.rollbook"
        original = self.kept / f"original-{name}"
        if not original.exists():
            self.kept.mkdir(exist_ok=True)
            player = Player(self.scratch / "playing.rollbook", self.seed)
            with player.campaign:
                if shape:
                    shape(player, size)
                while (left := size - player.campaign.head) > 0:
                    player.play(min(left, 5000), undos=0.02)
                    player.script.clear()
            shutil.move(self.scratch / "playing.rollbook", original)
        return shutil.copy(original, self.scratch / name)

    def report(
        self, work, cost, ratio=None, against="floor", *, most=None, least=None, megabytes=None
    ):
        """One row: `ratio` times `against`, which must be at `most` or at `least` so much."""
        targets = [f"≤ {most}×"] * bool(most) + [f"≥ {least}×"] * bool(least)
        targets += [f"≤ {megabytes} MB"] * bool(megabytes)
        missed = bool(
            (most and ratio > most)
            or (least and ratio < least)
            or (megabytes and cost.megabytes > megabytes)
        )
        self.missed += missed
        shown = (
            ""
            if ratio is None
            else f"{ratio:.2f}× {against}"
            if ratio >= 0.1
            else f"{ratio:.3f}× {against}"
        )
        verdict = "MISSED" if missed else "met" if targets else ""
        print(f"| {work} | {cost} | {shown} | {', '.join(targets)} | {verdict} |", flush=True)

    def against_floor(self, campaign, work, *, times=7, **targets):
        """`work` maps each row's name to its command line."""
        floor, *costs = side_by_side(
            [FLOOR, *(rollbook(campaign, line) for line in work.values())], times
        )
        for name, cost in zip(work, costs, strict=True):
            self.report(name, cost, cost.seconds / floor.seconds, **targets)
        return costs
