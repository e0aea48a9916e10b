"""What players may know of an entry. Each view is built from a list of what may be shown."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from msgspec import structs

from ledger import catalog
from ledger.model.entry import HEADLINE, Entry, Redaction, without_silence
from ledger.model.events import CharacterEvent, Event
from ledger.model.rolls import DiceRolled, Throw, die_name
from ledger.model.words import masked
from ledger.secrecy.knowledge import SOMETHING
from ledger.secrecy.texts import holds_any
from ledger.table.events import SessionEnded, SessionStarted

_NOTHING_TO_HIDE = Redaction()
# The fields that `public` passes on as they are, while every other field is blank.
_OPEN = {
    *("number", "begun_at", "kind", "recorded", "played", "session", "between", "clock", "key"),
    *("actor", "names", "command", "ids", "headline", "events", "lines", "note", "salt"),
}
_the_rest = itemgetter(
    *(at for at, name in enumerate(Entry.__struct_fields__) if name not in _OPEN)
)
_BLANK = _the_rest(structs.astuple(Entry(number=0, kind="", recorded=datetime.min)))


def is_open(entry: Entry) -> bool:
    """A quick proof that `public` would give the entry itself, but for its key.

    No key is public: an import's is a digest, into which the GM's rolls may have gone.
    """
    for event in entry.events:
        if not event.public:
            return False
    return _the_rest(structs.astuple(entry)) == _BLANK and entry.is_play


def cover(entry: Entry, effects: str) -> Entry:
    """Of a secret entry: that there is one, when, and what it did to what they already saw."""
    if not entry.is_play:
        told = entry.headline * (entry.kind == "rewind")  # which has only numbers of entries
        return Entry(
            kind=entry.kind, headline=told, secret=True, **_place(entry), **_of_a_mark(entry)
        )
    sessions: list[Event] = [
        SessionStarted(date=event.date) if isinstance(event, SessionStarted) else event
        for event in entry.events
        if isinstance(event, SessionStarted | SessionEnded)
    ]
    return Entry(kind="secret", secret=True, headline=effects, events=sessions, **_place(entry))


def public(entry: Entry, masks: Mapping[str, str] | None = None) -> Entry:
    """Of an entry that is not secret, or no longer. `masks` are any that a later hide adds."""
    shared = {"kind": entry.kind, "secret": entry.secret, "author": entry.author, **_place(entry)}
    if not entry.is_play:
        reason = "" if entry.secrecy else entry.reason  # it would say what is hidden
        return Entry(headline=entry.headline, reason=reason, **shared, **_of_a_mark(entry))
    redaction = masking(entry, masks) if masks else entry.redaction
    if redaction or entry.hidden or not all(e.public for e in entry.events):
        shown = _redacted(entry, redaction or _NOTHING_TO_HIDE)
    else:
        shown = {"headline": entry.headline, "events": entry.events, "lines": entry.lines}
        shown |= {"names": entry.names, "actor": entry.actor, **_options(entry)}
    shown |= {"note": entry.note, "overrule": entry.overrule, "target": entry.target}
    shown["witness"] = entry.witness
    rules = entry.rules
    if rules and isinstance(rules, dict):  # a game that only touched an NPC's sheet goes unnamed
        involved = catalog.involved_in(entry.kind, shown["events"])
        rules = {game: version for game, version in rules.items() if game in involved}
    return Entry(rules=rules, effects=masked(entry.effects, masks or {}), **shared, **shown)


def _place(entry: Entry) -> dict[str, Any]:
    return {
        "number": entry.number,
        "begun_at": entry.begun_at,
        "replaces": entry.replaces,
        "recorded": entry.recorded,
        "played": entry.played,
        "session": entry.session,
        "between": entry.between,
        "clock": entry.clock,
    }


def _of_a_mark(entry: Entry) -> dict[str, Any]:
    return {
        "target": entry.target,
        "returns_to": entry.returns_to,
        "story_ends": entry.story_ends,
        "revisions": entry.revisions,
        "secrecy": entry.secrecy,
    }


def _options(entry: Entry) -> dict[str, Any]:
    return {
        "command": entry.command,
        "ids": entry.ids,
        "spare": entry.spare,
        "overruled": entry.overruled,
    }


def masking(entry: Entry, masks: Mapping[str, str]) -> Redaction:
    """The entry's redaction, with those names out of its words and rolls, and their events gone."""
    was = entry.redaction or _NOTHING_TO_HIDE
    words, rolls, private = dict(was.words), dict(was.rolls), list(was.private)
    headline = words.get(HEADLINE, entry.headline)
    if (told := masked(headline, masks)) != headline:
        words[HEADLINE] = told
    for at, event, line in _lines(entry, was):
        told = masked(line, masks)
        if isinstance(event, DiceRolled) and at not in private:
            seen = _roll(event, was, at, of_an_npc=at in entry.hidden)
            parts = [(masked(name, masks), count) for name, count in seen.parts]
            if (
                roll := structs.replace(seen, label=masked(seen.label, masks), parts=parts)
            ) != seen:
                rolls[at] = roll
            if told != line:
                words[at] = told
        elif told != line or holds_any(event, masks):
            private += [at] * (at not in private)
            words.pop(at, None)
            if told and (event.shows_unnamed or not _about_a_secret(line, masks)):
                words[at] = told
    return structs.replace(
        was, words=words, rolls=rolls, private=private, masks={**was.masks, **masks}
    )


def _lines(entry: Entry, redaction: Redaction) -> Iterator[tuple[int, Event, str]]:
    """Each event by its position, with the players' words for it."""
    unsaid = {*entry.hidden, *redaction.private}
    for at, (event, line) in enumerate(entry.told()):
        yield at, event, redaction.words.get(at, "" if at in unsaid else line)


def _redacted(entry: Entry, redaction: Redaction) -> dict[str, Any]:
    events: list[Event] = []
    words = [redaction.words.get(HEADLINE, entry.headline)]
    seen = {entry.actor}
    for at, event, line in _lines(entry, redaction):
        of_an_npc, private = at in entry.hidden, at in redaction.private
        if isinstance(event, DiceRolled) and not private:
            events.append(roll := _roll(event, redaction, at, of_an_npc=of_an_npc))
            words.append(line)
            seen.update([roll.who], (throw.of for throw in roll.throws))
        elif event.public and not (of_an_npc or private):
            events.append(event)
            words.append(line)
            seen.add(event.who if isinstance(event, CharacterEvent) else "")
        elif line:
            words[-1] = f"{words[-1]} {line}".lstrip()  # its words, without its figures

    masks = redaction.masks
    return {
        "headline": words[0],
        "events": events,
        "lines": without_silence(words[1:]),
        "actor": entry.actor,
        "names": {id: masks.get(name, name) for id, name in entry.names.items() if id in seen},
        **({} if redaction.guarded or masks else _options(entry)),
    }


def _about_a_secret(line: str, masks: Mapping[str, str]) -> bool:
    """Rather than about someone who merely goes by another name."""
    things = {name: "" for name, mask in masks.items() if mask == SOMETHING}
    return masked(line, things) != line


def _roll(roll: DiceRolled, redaction: Redaction, at: int, *, of_an_npc: bool) -> DiceRolled:
    """Faces, total and verdict. The rest may spell out an NPC's sheet."""
    given = redaction.rolls.get(at)
    seen = given or roll
    plain = of_an_npc and not given
    targets = redaction.open_targets or not (redaction.guarded or of_an_npc)
    throws = [_throw(throw, plain=plain) for throw in seen.throws]
    return DiceRolled(
        who=seen.who,
        label=seen.label,
        formula=_dice_and_modifier(throws, seen.formula) if plain else seen.formula,
        throws=throws,
        total=seen.total,
        passed=seen.passed,
        outcome=seen.outcome,
        parts=[] if of_an_npc else seen.parts,
        target=seen.target if targets else None,
        fixed_target=seen.fixed_target or not targets,
        odds=seen.odds if targets else [],
    )


def _dice_and_modifier(throws: list[Throw], formula: str) -> str:
    terms = re.findall(r"[+-][0-9]+(?=[+-]|$)", re.sub(r"\(.*\)|[*/].*", "x", formula))
    modifier = sum(map(int, terms))
    dice = ", ".join(filter(None, (throw.formula for throw in throws)))
    return dice + f"{modifier:+}" * bool(dice and modifier)


def _throw(throw: Throw, *, plain: bool) -> Throw:
    if not plain:
        return throw
    dice = (f"{len(list(alike))}{die_name(sides)}" for sides, alike in groupby(throw.sides))
    return structs.replace(throw, formula="+".join(dice))
