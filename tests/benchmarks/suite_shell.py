"""The shell in a real pseudo-terminal: from Enter to the next prompt."""

import re
import statistics
import time
from contextlib import closing
from functools import partial

from tests.benchmarks.harness import Cost, clocked
from tests.benchmarks.interfaces import PAUSE
from tests.benchmarks.suite_everyday import everyday
from tests.keyboard import Keyboard

ROUNDS = 60


def answer(keys, line):
    printed = keys.enter()
    assert re.search(r"^#\d+ |Action Dice", printed, re.MULTILINE), f"{line}: {printed}"


def run(bench):
    size = bench.sizes[-1]
    work = {name: line for name, (line, _) in everyday(size).items()}
    work["a game action, in shorthand"] = "test Jaye Swords --target 2"
    seconds = {name: [] for name in work}
    with closing(Keyboard(bench.campaign(size))) as keys:
        for _ in range(ROUNDS):
            for name, line in work.items():
                keys.press(line)
                time.sleep(PAUSE)
                seconds[name].append(clocked(partial(answer, keys, line)).seconds)
    floor = bench.floor()
    bench.report("the floor", floor)
    for name, taken in seconds.items():
        slow = statistics.quantiles(taken, n=20)[-1]
        row = f"{name}, 95th percentile at {size:,}"
        bench.report(row, Cost(slow), slow / floor.seconds, most=0.2)
