"""From a parsed roll to its request; or, for a plain one, straight to its entry."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from msgspec import structs

from ledger import catalog
from ledger.act import Act
from ledger.importers.rolls import ParsedRoll
from ledger.importers.speakers import Speakers
from ledger.model.entry import YEARS, Entry
from ledger.model.names import checked_name, checked_text
from ledger.model.rolls import DiceRolled
from ledger.request import Request, backdated
from ledger.rules.table import UNDATED
from ledger.table.imported import ImportedRoll, headline, is_npc, phrases, thrown, tie_of

_BATCH = 200  # entries


class RollEntries:
    """The rule takes far longer, and is needed only where a part of a roll is the GM's."""

    def __init__(self, act: Act, speakers: Speakers, key: Callable[[ParsedRoll], str]) -> None:
        self._act, self._speakers, self._key = act, speakers, key
        self._of_speaker = lru_cache(maxsize=4096)(self._shared_by_speaker)

    def record(self, rolls: Iterable[ParsedRoll]) -> ParsedRoll:
        """Those of one session, or between two. Returns the last."""
        batch: list[Entry] = []
        blank = lru_cache(maxsize=4096)(self._blank)
        for roll in rolls:
            if entry := self._entry(roll, blank(roll.speaker)):
                batch.append(entry)
            if batch and (not entry or len(batch) == _BATCH):
                self._act.append(batch)
                batch = []
            if not entry:
                self._act.record(self._request(roll))
        if batch:
            self._act.append(batch)
        return roll

    def _request(self, roll: ParsedRoll) -> Request:
        command = ImportedRoll(
            **self._of_speaker(roll.speaker)[0],
            label=roll.label or None,
            gm_label=roll.gm_label or None,
            formula=roll.formula or None,
            dice=roll.dice,
            total=roll.total or None,
            aside=roll.aside or None,
        )
        key, secret = self._key(roll), roll.secret or self._speakers.is_secret(roll.speaker)
        return Request(command, key=key, played=roll.time, note=roll.note, secret=secret)

    def _entry(self, roll: ParsedRoll, blank: Entry | None) -> Entry | None:
        """What the rule makes of its request. None if only the rule can tell."""
        if not blank or roll.gm_label or (roll.time and roll.time.year not in YEARS):
            return None
        command = blank.command.copy()
        if label := roll.label:
            command["label"] = label = checked_name(label)
        if formula := roll.formula:
            command["formula"] = checked_text(formula)
        if roll.dice:
            command["dice"] = roll.dice
        if said := roll.total or None:
            command["total"] = said = checked_name(said)
        if aside := roll.aside:
            command["aside"] = aside = checked_name(aside)
        total, throws, shown = thrown(formula, roll.dice, said)
        what, why = phrases(formula, label)
        return structs.replace(
            blank,
            key=self._key(roll),
            played=roll.time or blank.played,
            secret=roll.secret or blank.secret,
            command=command,
            headline=headline(command.get("by"), what, why, shown, aside),
            events=[
                DiceRolled(
                    who=blank.actor, label=label, formula=formula, throws=throws, total=total
                )
            ],
            note=roll.note and checked_text(roll.note),
        )

    def _blank(self, speaker: str) -> Entry | None:
        """All that the speaker's entries share in this session. None for an NPC."""
        state, (_, blank) = self._act.state, self._of_speaker(speaker)
        return blank and structs.replace(
            blank,
            played=backdated(state) if state.in_session else None,
            session=state.session,
            between=bool(state.session) and not state.in_session,
        )

    def _shared_by_speaker(self, speaker: str) -> tuple[dict[str, Any], Entry | None]:
        state, someone = self._act.state, self._speakers.character(speaker)
        command = ImportedRoll(by=someone.name if someone else speaker or None, tied=bool(someone))
        by, who, stored = command.by, command.who(state), command.stored()
        if is_npc(state, who):
            return stored, None
        named = state.characters.get(who)
        return stored, Entry(
            number=0,
            kind=command.kind,
            recorded=UNDATED,
            clock=state.clock,
            rules=catalog.rules_of(command.kind, [DiceRolled(formula="", throws=[], total=None)]),
            secret=self._speakers.is_secret(speaker),
            actor=who,
            names={who: named.name if named else by} if by else {},
            command=stored,
            ids={tie_of(by): who} if by and someone else {},
        )
