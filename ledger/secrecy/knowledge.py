"""What the players do not know of the table: the names that only secret entries have brought in.

It follows from the story and from which entries are secret now, so a hide holds at every point.
"""

import re
from collections.abc import Iterable, Iterator

from msgspec import structs

from ledger.model.entry import HEADLINE, Entry
from ledger.model.events import CharacterEvent
from ledger.model.names import fold
from ledger.model.rolls import DiceRolled
from ledger.model.state import State, Unknown
from ledger.model.touched import Touched
from ledger.model.words import mentions
from ledger.secrecy.texts import (
    ACTIONS,
    TABLE,
    character_without,
    holds_any,
    redefined,
    searchable,
    sought,
    texts_of,
    typed_texts,
    without,
)
from ledger.table.events import CharacterRenamed

SOMEONE, SOMETHING = "someone", "something secret"

_Texts = dict[str, dict[str, list[str]]]  # as in `Unknown`
_Masks = dict[str, str] | None


def players_state(state: State, unknown: Unknown | None = None) -> State:
    """The table as the players know it: no NPC's sheet, and no unknown name."""
    unknown = unknown or state.unknown
    names = {id: unknown.names.get(id, someone.name) for id, someone in state.characters.items()}

    def name_of(id: str) -> str:
        return names.get(id, "") or SOMEONE

    table = unknown.texts.get(TABLE, {})
    return State(
        campaign=state.campaign,
        title=state.title,
        clock=state.clock,
        session=state.session,
        in_session=state.in_session,
        session_title=state.session_title * (state.session_title not in table.get("session", ())),
        session_date=state.session_date,
        settings=state.settings,
        lost=state.lost,
        characters={
            id: character_without(someone, unknown.texts.get(id, {}), name_of)
            for id, someone in state.characters.items()
            if names[id] and not someone.npc
        },
        boards={name: without(name, board, table, name_of) for name, board in state.boards.items()},
    )


def met(state: State) -> dict[str, str]:
    """The NPCs whom the players have met, by id, with the names that they know."""
    npcs = (one for one in state.characters.values() if one.npc)
    return {one.id: name for one in npcs if (name := state.unknown.names.get(one.id, one.name))}


def may_disclose(unknown: Unknown, ids: dict[str, str]) -> bool:
    """Whether a public entry with those characters in it needs a closer look."""
    return TABLE in unknown.texts or any(id in unknown.names or id in unknown.texts for id in ids)


def after(
    state: State, entry: Entry, touched: Touched, masks: _Masks = None, *, secret: bool
) -> Unknown:
    """What is unknown once the entry's events have changed `state`. Later hides add `masks`."""
    if secret:
        return touched.unknown_if_secret or after_secret(state, touched)
    return after_public(state, entry, touched, masks)


def may_bear_on(unknown: Unknown, entry: Entry) -> bool:
    """False if an entry that changes no sheet or board can neither repeat nor tell any of it."""
    if not (unknown.names or unknown.texts):
        return False
    owners = (TABLE, *characters_in(entry))
    return not (unknown.names.keys().isdisjoint(owners) and unknown.texts.keys().isdisjoint(owners))


def after_secret(state: State, touched: Touched) -> Unknown:
    """Whatever name a secret entry puts on the table is unknown."""
    before = touched.before
    names, texts = dict(state.unknown.names), dict(state.unknown.texts)
    formerly = {state.characters[id].name: was.name for id, was in before.characters.items()}
    boards = {name: board for name, board in state.boards.items() if name in before.boards}
    changed = structs.replace(state, boards=boards)
    for owner in (TABLE, *touched.ids):
        was, now = before.characters.get(owner), state.characters.get(owner)
        if now and (not was or was.name != now.name):
            names.setdefault(owner, was.name if was else "")
        if now and was and was.npc and not now.npc:  # the GM has handed them to a player
            names.pop(owner, None)
        elif not (now and now.npc):
            old, held = texts_of(before, owner), dict(texts.pop(owner, {}))
            anew = redefined(before, changed, owner)
            for place, typed in texts_of(changed, owner).items():
                there = old.get(place, set()).difference(anew.get(place, ()))
                if place in held or not typed <= there:
                    known = there.difference(held.get(place, ()))
                    # What has just gone stays unknown, since this entry's lines may name it.
                    still = {t for t in typed | there if known.isdisjoint({t, formerly.get(t)})}
                    held[place] = sorted(still)
            held = {place: still for place, still in held.items() if still}
            texts |= {owner: held} if held else {}
    return Unknown(names, texts)


def after_public(state: State, entry: Entry, touched: Touched, masks: _Masks = None) -> Unknown:
    """A public entry makes known what the GM typed in it, and whom it names."""
    unknown = state.unknown
    if not (unknown.names or unknown.texts):
        return unknown
    owners = characters_in(entry)
    found = unknown_in(entry, unknown, owners)
    if not found and owners.keys().isdisjoint(unknown.names):
        return unknown
    typed = {text for text in found if typed_in(entry, text)}
    names, texts = dict(unknown.names), dict(unknown.texts)
    for id in owners.keys() & names.keys():
        renamed = any(isinstance(e, CharacterRenamed) and e.who == id for e in entry.events)
        if renamed:
            del names[id]
        elif not names[id] and introduces(entry, id, name := state.characters[id].name):
            del names[id]
            # They learn the name that they read, even if their first meeting is hidden or lost.
            read = (entry.masks | (masks or {})).get(name, SOMEONE)
            if read not in (SOMEONE, SOMETHING):
                names[id] = read
    for owner in texts.keys() & {TABLE, *owners}:
        left = {
            place: still
            for place, held in texts.pop(owner).items()
            if (still := [text for text in held if place == ACTIONS or text not in typed])
        }
        texts |= {owner: left} if left else {}
    copies = repeated(texts, entry) if found - typed else set()
    return Unknown(names, texts | _copied(state, touched, copies, texts))


def disclosed(state: State, known: Unknown, entry: Entry) -> dict[str, str]:
    """What the GM may not have meant to make known. To roll for an NPC is to show them."""
    found = {
        state.characters[id].name: SOMEONE
        for id, known_as in state.unknown.names.items()
        if id in entry.names and not known_as and id not in known.names
        if all(roll.who != id for roll in entry.rolls)
    }
    for owner, places in state.unknown.texts.items():
        left = known.texts.get(owner, {})
        gone = (t for at, held in places.items() for t in held if t not in left.get(at, ()))
        found |= dict.fromkeys(gone, SOMETHING)
    return found


def unknown_in(entry: Entry, unknown: Unknown, owners: Iterable[str]) -> set[str]:
    """A quick first sift: the unknown texts of those, or of the table, that it has anywhere."""
    texts = {
        text
        for owner in (TABLE, *owners)
        if owner in unknown.texts
        for held in unknown.texts[owner].values()
        for text in held
    }
    whole = searchable(entry) if texts else ""
    return {text for text in texts if sought(text) in whole}


def typed_in(entry: Entry, text: str) -> bool:
    """Whether the GM named that very thing, where the players can read it.

    "Ring mail" does not name a ring, and nor does the prose of a note.
    """
    changes = (event for event in entry.events if isinstance(event, CharacterEvent))
    if entry.author and not holds_any(list(changes), [text]):
        return False  # a player's guess
    typed = {
        fold(part) for one in typed_values(entry) for part in (one, *re.split("[-+]?=|[:,/]", one))
    }
    named = all(fold(part) in typed for part in text.split(" / ")) or fold(text) in typed
    for key, found in entry.ids.items():
        what, _, start = key.partition(":")
        by_id = found[:1].isdigit() and what not in ("character", "subject")
        begun = by_id and fold(text).startswith(start) and _says(entry, text)
        named |= bool(start) and (found == text or begun)
    if named and entry.redaction and entry.redaction.guarded:  # they do not get its options
        return _says(entry, text)
    return named


def introduces(entry: Entry, id: str, name: str) -> bool:
    """Whether the players meet that character in it."""
    private = entry.redaction.private if entry.redaction else ()
    rolls = (e for at, e in enumerate(entry.events) if at not in private)
    return id in characters_in(entry) and (
        any(isinstance(roll, DiceRolled) and roll.who == id for roll in rolls) or _says(entry, name)
    )


def repeated(texts: _Texts, entry: Entry) -> set[str]:
    """The unknown texts of its characters that the entry's events hold."""
    owners = texts.keys() & characters_in(entry).keys() if texts else ()
    unknown = {text for owner in owners for held in texts[owner].values() for text in held}
    return unknown and unknown & typed_texts(entry.events)


def _copied(state: State, touched: Touched, copies: set[str], texts: _Texts) -> _Texts:
    """What a public entry copies to another place is no better known there."""
    found: _Texts = {}
    for id in touched.ids if copies else ():
        old = texts_of(touched.before, id)
        for place, typed in texts_of(state, id).items():
            if not state.characters[id].npc and (new := copies & typed - old.get(place, set())):
                theirs = found.setdefault(id, dict(texts.get(id, {})))
                theirs[place] = sorted(new.union(theirs.get(place, ())))
    return found


def typed_values(entry: Entry) -> Iterator[str]:
    for held in entry.command.values():
        yield from map(str, held if isinstance(held, list) else [held])


def characters_in(entry: Entry) -> dict[str, str]:
    """Format 1 lists among its `names` only those to whom something happened."""
    return {id: "" for key, id in entry.ids.items() if key.startswith("character:")} | entry.names


def _says(entry: Entry, name: str) -> bool:
    """Whether its words for the players have that name."""
    words = entry.redaction.words if entry.redaction else {}
    unsaid = {*entry.hidden, *(entry.redaction.private if entry.redaction else ())}
    said = {at: line for at, line in enumerate(entry.lines) if at not in unsaid}
    return any(
        mentions(line, name) for line in (said | {HEADLINE: entry.headline} | words).values()
    )
