"""Statistics of the rolls: by die size, character, session and source."""

import heapq
import sys
from collections import Counter, defaultdict
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import Struct, field, structs

from ledger import points
from ledger.dice.rolls import die_name, faces_of
from ledger.progress import Progress, silently
from projections import fairness
from projections.fairness import Tally
from projections.index import Index, consult
from projections.log import who
from projections.luck import Likelihood, likelihoods
from projections.records import Reader
from projections.standing import Standing

SOURCES = {"t": "typed", "s": "software", "i": "imported"}
MISSING_SHARE = 0.02  # of imported faces unrecorded, past which the rest may be a biased sample
_NOTABLE = 3
_CHUNK = 20_000


class Luck(Struct):
    """One roller's or one session's rolls. Only those with known odds are `tests`."""

    rolls: int = 0
    tests: int = 0
    passed: int = 0
    expected: float = 0.0


class Roller(Struct):
    name: str
    luck: Luck = field(default_factory=Luck)
    dice: dict[int, Tally] = {}
    unrecorded: int = 0
    best_streak: int = 0  # passes in a row
    worst_streak: int = 0


class Notable(NamedTuple):
    chance: float  # of a result so good, or so bad
    number: int
    summary: str


class Statistics(Struct, kw_only=True):
    rolls: int = 0
    voided: int = 0
    corrected: int = 0
    dice: dict[int, Tally] = {}
    rollers: list[Roller] = []
    sessions: dict[int, Luck] = {}  # 0 holds the rolls outside any session
    sources: dict[str, int] = {}  # dice
    luckiest: list[Notable] = []
    unluckiest: list[Notable] = []

    @property
    def unrecorded(self) -> int:
        return sum(roller.unrecorded for roller in self.rollers)

    def suspects(self) -> list[tuple[str | None, Tally]]:
        """With the roller's name, or None for everyone's dice together."""
        groups = [(None, self.dice), *((roller.name, roller.dice) for roller in self.rollers)]
        return [(name, tally) for name, dice in groups for tally in dice.values() if tally.suspect]

    def suspects_told(self) -> list[str]:
        return [
            f"Suspect: {name or 'everyone'}'s {die_name(tally.sides)} (p = {tally.p_value:.2g})."
            for name, tally in self.suspects()
        ]

    def acquittal(self) -> str:
        """What to say if there is no suspect."""
        tested = any(tally.p_value is not None for tally in self.dice.values())
        return "No die is suspect." if tested else "It is too soon to judge a die."

    def dice_told(self) -> str:
        sources = [f"{count:,} {source}" for source, count in self.sources.items()]
        return f"Dice: {', '.join([*sources, f'{self.unrecorded:,} with no face recorded'])}."

    def json(self) -> dict[str, Any]:
        return {
            "rolls": self.rolls,
            "voided": self.voided,
            "corrected": self.corrected,
            "unrecorded": self.unrecorded,
            "dice": _dice_json(self.dice),
            "suspect": [
                {"character": name, "die": die_name(tally.sides), "p_value": tally.p_value}
                for name, tally in self.suspects()
            ],
            "characters": [
                {
                    "name": roller.name,
                    **structs.asdict(roller.luck),
                    "best_streak": roller.best_streak,
                    "worst_streak": roller.worst_streak,
                    "unrecorded": roller.unrecorded,
                    "dice": _dice_json(roller.dice),
                }
                for roller in self.rollers
            ],
            "sessions": [
                {"session": n or None, **structs.asdict(luck)} for n, luck in self.sessions.items()
            ],
            "sources": self.sources,
            "luckiest": [notable._asdict() for notable in self.luckiest],
            "unluckiest": [notable._asdict() for notable in self.unluckiest],
        }


def statistics(
    reader: Reader,
    *,
    actor: str | None = None,
    session: int | None = None,
    source: str | None = None,
    voided: bool = False,
    progress: Progress = silently,
) -> Statistics:
    """Each thrown die counts once, in its entry's present version. `voided` adds voided rolls."""
    if session is not None:
        points.resolve(reader.timeline, f"session:{max(session, 0)}")

    def gather(index: Index) -> Statistics:
        clauses: dict[str, list[Any]] = {"number <= ?": [reader.timeline.head]}
        if actor is not None:
            ids = who(reader, index, actor)
            clauses[f"who IN ({','.join('?' * len(ids))})"] = list(ids)
        if session is not None:
            clauses["session = ?"] = [session]
        if source:
            clauses["instr(sources, ?)"] = [source[0]]
        counting = _Counting(reader, voided=voided)
        rows = index.query(
            "SELECT slot, number, position, who, session, secret, odds, passed, faces "
            f"FROM rolls WHERE {' AND '.join(clauses)}",
            [value for values in clauses.values() for value in values],
        )
        while chunk := rows.fetchmany(_CHUNK):
            counting.add(chunk)
        names = dict(index.names(players=reader.players, revealed=reader.timeline.revealed))
        keys = {key for key, _ in counting.first_with if key}
        return counting.result(names, likelihoods(index, keys, progress), source)

    return consult(reader.campaign, gather, progress)


class _Counting:
    """One pass over the rolls, grouping them so that the rest is done once a group."""

    def __init__(self, reader: Reader, *, voided: bool) -> None:
        self.reader, self.with_voided = reader, voided
        self.standing = Standing(reader.timeline)
        self.total = Statistics()
        self.words: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.by_roller: Counter[tuple[str, str, int | None]] = Counter()
        self.by_session: Counter[tuple[int, str, int | None]] = Counter()
        self.first_with: dict[tuple[str, int | None], int] = {}  # (odds, passed) -> its first slot
        self.verdicts: defaultdict[str, list[int]] = defaultdict(list)  # 2 * slot + passed

    def add(self, rows: list[Any]) -> None:
        versions, revealed = self.standing.versions, self.reader.timeline.revealed
        if self.reader.players:
            rows = [row for row in rows if not row[5] or row[0] in revealed]
        rows = [
            row for row in rows if (self._counts(row) if row[0] in versions else row[0] == row[1])
        ]
        faces = defaultdict(list)
        for row in rows:
            faces[row[3]].append(row[8])
        for id, words in faces.items():
            self.words[id].update(" ".join(words).split())
        rows = [row for row in rows if row[2] >= 0]
        self.by_roller.update((row[3], row[6], row[7]) for row in rows)
        self.by_session.update((row[4], sys.intern(row[6]), row[7]) for row in rows)
        self.first_with = {(row[6], row[7]): row[0] for row in reversed(rows)} | self.first_with
        for row in rows:
            if row[7] is not None:
                self.verdicts[row[3]].append(2 * row[0] + row[7])

    def _counts(self, row: Any) -> bool:
        """Of a row whose entry was amended or taken back."""
        slot, number, is_roll = row[0], row[1], row[2] >= 0
        if version := self.standing.versions[slot]:
            self.total.corrected += (
                number == version and is_roll and slot in self.standing.corrected
            )
            return bool(number == version)
        last = number == self.standing.last_versions.get(slot, slot)
        self.total.voided += last and is_roll
        return bool(last and self.with_voided)

    def result(
        self, names: dict[str, str], odds: dict[str, Likelihood], source: str | None
    ) -> Statistics:
        total = self.total
        rollers = {id: Roller(names.get(id, "The GM")) for id in self.words}
        for (id, key, passed), count in self.by_roller.items():
            _add_luck(rollers[id].luck, odds.get(key), passed, count)
        for (session, key, passed), count in self.by_session.items():
            _add_luck(total.sessions.setdefault(session, Luck()), odds.get(key), passed, count)
        for id, roller in rollers.items():
            self._add_dice(roller, self.words[id], source)
            self._add_streaks(roller, self.verdicts[id])
        total.rolls = self.by_roller.total()
        total.rollers = sorted(rollers.values(), key=lambda roller: -roller.luck.rolls)
        total.sessions = dict(sorted(total.sessions.items()))
        total.dice = dict(sorted(total.dice.items()))
        fairness.judge(
            [t for dice in (total.dice, *(r.dice for r in total.rollers)) for t in dice.values()]
        )
        total.luckiest, total.unluckiest = self._notable(odds, True), self._notable(odds, False)
        return total

    def _add_dice(self, roller: Roller, words: Counter[str], source: str | None) -> None:
        lost = 0
        for word, count in words.items():
            if source and word[0] != source[0]:
                continue
            if word[1] == "?":
                roller.unrecorded += count * int(word[2:])
                lost += count * int(word[2:]) * (word[0] == "i")
                continue
            sides, face = map(int, word[1:].split(":"))
            if face not in faces_of(sides):  # an import's compounded or penetrating die
                roller.unrecorded += count
                continue
            self.total.sources[SOURCES[word[0]]] = (
                self.total.sources.get(SOURCES[word[0]], 0) + count
            )
            for dice in (roller.dice, self.total.dice):
                dice.setdefault(sides, Tally(sides, Counter())).faces[face] += count
        roller.dice = dict(sorted(roller.dice.items()))
        if lost > MISSING_SHARE * sum(tally.count for tally in roller.dice.values()):
            for sides, tally in roller.dice.items():
                tally.incomplete = self.total.dice[sides].incomplete = True

    def _add_streaks(self, roller: Roller, verdicts: list[int]) -> None:
        if anchors := self.standing.anchors:
            verdicts.sort(key=lambda verdict: anchors.get(verdict >> 1, verdict >> 1))
        longest = [0, 0]
        for passed, run in groupby([verdict & 1 for verdict in verdicts]):
            longest[passed] = max(longest[passed], len(list(run)))
        roller.worst_streak, roller.best_streak = longest

    def _notable(self, odds: dict[str, Likelihood], lucky: bool) -> list[Notable]:
        chances = []
        for (key, passed), slot in self.first_with.items():
            chance, high, low = odds.get(key) or (None, None, None)
            if chance is not None and passed is not None:
                high, low = (chance, None) if passed else (None, 1 - chance)
            if (rare := high if lucky else low) and rare < 0.5:
                chances.append((rare, slot))
        return [
            Notable(chance, slot, self.reader.record(slot).summary)
            for chance, slot in heapq.nsmallest(_NOTABLE, chances)
        ]


def _add_luck(luck: Luck, odds: Likelihood | None, passed: int | None, count: int) -> None:
    luck.rolls += count
    if odds and odds.chance is not None and passed is not None:
        luck.tests += count
        luck.passed += count * passed
        luck.expected += count * odds.chance


def _dice_json(dice: dict[int, Tally]) -> dict[str, Any]:
    return {
        die_name(sides): {
            "count": tally.count,
            "sum": tally.sum,
            "p_value": tally.p_value,
            "verdict": tally.verdict,
            "faces": {str(face): count for face, count in sorted(tally.faces.items())},
        }
        for sides, tally in dice.items()
    }
