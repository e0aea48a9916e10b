from contextlib import closing

import pytest

from tests.tab import Served


@pytest.fixture
def served(gm):
    with closing(Served(gm.location)) as served:
        yield served


@pytest.fixture
def tab(served):
    return served.gm


@pytest.fixture
def evening(gm):
    """Jaye mends a sword in #5, and spends its reserve die in #6."""
    gm.play("""
        session start The ferry
        character add Jaye --game verses --player Sam PRW=2 Swords=2:PRW hp=10
        character add Ferryman --game verses --npc SMR=3 hp=6
        verses mend Jaye sword --time 2h --with Swords --faces 5,6,1,2
        verses test Jaye Swords --target 2 --reserve sword=1 --faces 5,5,1,2,3
        verses damage Jaye 4
    """)
