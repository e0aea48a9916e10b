"""What every game shares: sessions, characters, belongings, notes, time and free rolls."""

from ledger.dice import rolls
from ledger.game import Game, Topic
from ledger.table import events

GAME = Game(
    name="table",
    title="Any game",
    package=__name__,
    events=(events, rolls),
    topics={
        "session": Topic("Start, end and look back on sessions.", ("sessions",)),
        "character": Topic("Add and change characters.", ("characters",)),
        "give": Topic("", ("belongings",)),
        "take": Topic("", ("belongings",)),
        "roll": Topic("", ("free_rolls",)),
        "note": Topic("", ("notes",)),
        "time": Topic("Move and read the game clock.", ("game_time",)),
        "rule": Topic("List and set house rules.", ("house_rules",)),
    },
)
