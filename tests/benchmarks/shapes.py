"""Unusual campaigns. Each begins to play one of that size; mixed play fills up the rest."""

from contextlib import suppress
from pathlib import Path

from ledger import Refused
from ledger.amend import Void
from tests.benchmarks.harness import process, rollbook


def many_npcs(player, size):
    """2,000 NPCs, copies of those of every game; nineteen in twenty retire."""
    campaign = player.campaign
    models = [someone.name for someone in campaign.state().cast() if someone.npc]

    def meet(number):
        player.attempt(
            f'character add "Extra {number}" --like "{models[number % len(models)]}"', must=True
        )
        if number % 20:
            player.attempt(f'character retire "Extra {number}"', must=True)

    campaign.atomically(lambda: [meet(number) for number in range(min(2000, size // 4))])


def many_amendments(player, size):
    """One void in every hundred entries, up to 200 back."""
    campaign = player.campaign
    player.play(300)
    while campaign.head < size - 300:
        player.play(100, undos=0.02)
        with suppress(Refused):  # it was already void, or has conflicts
            number = campaign.head - player.random.randrange(200)
            campaign.commit(campaign.plan(Void(number=number, reason="r")))


def long_notes(player, size):
    """One note of 20,000 characters in every fifty entries."""
    while player.campaign.head < size - 50:
        player.play(49)
        words = (f"w{player.random.randrange(10**7):08}" for _ in range(2000))
        player.attempt(f"note {'-'.join(words)}", must=True)


def mostly_imports(player, size):
    path = player.campaign.store.name
    rows = (
        f"{n // 200},P{n % 7},Check {n % 31},1d20+2,{face},{face + 2}\n"
        for n in range(size * 9 // 10)
        for face in [player.random.randint(1, 20)]
    )
    sheet = Path(f"{path}.csv")
    sheet.write_text("Session,Character,Label,Formula,Faces,Total\n" + "".join(rows), "utf-8")
    process(rollbook(path, f'import "{sheet}"'))


SHAPES = {s.__name__: s for s in (many_npcs, many_amendments, long_notes, mostly_imports)}
