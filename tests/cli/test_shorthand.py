import pytest

from cli.lines import split
from cli.shorthand import expand


@pytest.fixture
def in_full(gm):
    def spelt(line):
        with gm.open() as campaign:
            return " ".join(expand(split(line), campaign.state()))

    gm("character add Jaye --game verses")
    return spelt


@pytest.mark.parametrize(
    "line",
    ["2d6+1", "d20 + 5", "D%", "4dF", "s8", "-1d4", "(1d4)*2", "max(1d4,2)", "3d6", "3d6 + 1"],
)
def test_bare_dice_roll(in_full, line):
    assert in_full(line) == f"roll {line}"


@pytest.mark.parametrize("line", ["", "diff 1 2", "show 3", "verses heal Jaye 1", "5,6", "--help"])
def test_other_lines_stay_as_typed(in_full, line):
    assert in_full(line) == line


def test_the_character_says_which_game(in_full):
    assert in_full("mend Jaye sword") == "verses mend Jaye sword"
    assert in_full("test --target 2 ja SOC") == "verses test --target 2 ja SOC"
