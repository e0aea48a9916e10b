import pytest


@pytest.fixture
def crew(gm):
    """A GM with two runners, between downtimes."""
    gm.play("""
        character add Rook --game sprawl Vigor=d8 Hacking=d8 Research=d6 rank=veteran
        character add Vex --game sprawl Persuasion=d10 Healing=d6 rank=seasoned
    """)
    return gm


@pytest.fixture
def off(crew):
    """The same, with four downtime actions each."""
    crew("sprawl downtime --payout 4")
    return crew
