"""The everyday commands, on campaigns of unusual shapes."""

from tests.benchmarks.shapes import SHAPES
from tests.benchmarks.suite_everyday import compare

LARGEST = 100_000


def run(bench):
    size = min(bench.sizes[-1], LARGEST)
    compare(bench, {name: (bench.campaign(size, shape), size) for name, shape in SHAPES.items()})
