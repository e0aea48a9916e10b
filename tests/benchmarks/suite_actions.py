"""Every action that random play reaches, each read and committed alone, in one process."""

from collections import defaultdict
from contextlib import suppress
from functools import partial
from random import Random

from ledger import Campaign, Refused
from tests.benchmarks.harness import clocked, median
from tests.play import games, record


def run(bench):
    size, floor, random = bench.sizes[-1], bench.floor().seconds, Random(bench.seed)
    costs, modules = defaultdict(list), list(games().values())
    with Campaign.open(bench.campaign(size)) as campaign:
        for _ in range(2000):
            line = random.choice(modules).turn(random, campaign.state())
            with suppress(Refused):
                cost = clocked(partial(record, campaign, line))
                costs[campaign.entry(campaign.head).kind].append(cost)
    medians = sorted(((median(found), kind) for kind, found in costs.items()), reverse=True)
    for rank, (cost, kind) in enumerate(medians[:3], 1):
        work = f"{kind}, slowest {rank} of {len(medians)} kinds, {size:,}"
        bench.report(work, cost, cost.seconds / floor, most=0.2)
