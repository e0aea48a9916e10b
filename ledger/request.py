"""A request to record one command, and the one function that judges it.

Recording, recording many, previewing and judging again in an amendment all come through `judge`.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Self

from msgspec import Struct, structs

from ledger import catalog
from ledger.dice.fresh_faces import Ask, FreshFaces
from ledger.dice.source import Dice, Given, Thrown
from ledger.errors import Refused
from ledger.model.entry import YEARS, Entry
from ledger.model.names import NAME_LIMIT, checked_name, checked_text
from ledger.model.rolls import Throw, Witness
from ledger.model.state import State, Unknown
from ledger.model.touched import Touched
from ledger.rules.table import Table, Trace
from ledger.secrecy import coincidences, knowledge
from ledger.secrecy.effects import effects
from ledger.secrecy.masks import masks_for

if TYPE_CHECKING:
    from ledger.rules.command import Command


class Request(Struct, frozen=True):
    """A command, with all that comes with it. One that exists is valid."""

    command: "Command"
    faces: Given = ()  # physical dice; software throws the rest
    result: Given = ()  # results that the player called
    note: str = ""
    secret: bool = False
    overrule: str = ""  # the reason for setting rules aside
    key: str = ""  # a request whose key is on an entry in effect is not recorded again
    played: datetime | None = None  # when it happened, if not now
    author: str = ""  # the player who sent it; empty for the GM
    witness: Witness | None = None  # what a player's dice are to follow from

    def __post_init__(self) -> None:
        if self.note or self.overrule or self.author or not _is_plain(self.key):
            self._check_texts()
        if self.played and (self.played.utcoffset() is None or self.played.year not in YEARS):
            raise Refused(
                f"The time played needs a time zone, and a year from {YEARS[0]} to {YEARS[-1]}.",
                code="invalid",
                field="played",
            )

    def _check_texts(self) -> None:
        for field, check in _CHECKS.items():
            if text := getattr(self, field):
                try:
                    check(text)
                except Refused as refusal:
                    raise Refused(*refusal.parts, code="invalid", field=field) from None

    @classmethod
    def of(cls, entry: Entry, faces: Given = (), result: Given = ()) -> Self:
        """What was asked for when the entry was recorded, with any dice that are typed anew."""
        command = catalog.command(entry.kind).read(entry.command)
        remarks = entry.note, entry.secret, entry.overrule, entry.key, entry.time, entry.author
        return cls(command, faces, result, *remarks)


def _is_plain(key: str) -> bool:
    return len(key) <= NAME_LIMIT and key.isalnum()


_CHECKS: dict[str, Callable[[str], str]] = {
    "note": checked_text,
    "overrule": checked_text,
    "key": checked_name,
    "author": checked_name,
}


class Again(Struct, frozen=True):
    """What binds a request that is judged again: its entry's ids, dice and overruled rules."""

    entry: Entry
    added: Given = ()  # faces to follow the recorded ones
    inherited: Mapping[str, Throw] | None = None  # shared dice whose own entries are void
    overrules: float = 0  # how many more rules the GM sets aside
    today: State | None = None  # whose names the GM may use too
    secret: bool | None = None  # whether a hide or a reveal has made it so, or not
    thrown: Thrown | None = None  # dice that software threw for amending it


class Seated(Struct, frozen=True):
    """What binds a player's request: the table as they know it, and dice that refuse nothing."""

    view: State
    dice: Dice
    check: Callable[[Entry], None] | None = None  # may still refuse what the rules made of it


def judge(
    request: Request,
    state: State,
    number: int,
    trace: Trace,
    *,
    fresh: FreshFaces | None = None,
    ask: Ask | None = None,
    is_secret: Callable[[int], bool] | None = None,
    again: Again | None = None,
    seated: Seated | None = None,
) -> Entry:
    """The entry that the rules make of the request. It has yet to be given its place in the chain.

    Its events change `state` as they come, and `trace` collects them even if a refusal follows.
    Without `fresh` no die is thrown. `is_secret` tells of an earlier entry, or refuses its number.
    """
    command, about = request.command, request.command.about()
    if not again:
        command.check_as_typed()
    secret = request.secret or (about is not None and is_secret is not None and is_secret(about))
    if again:
        earlier = again.entry
        dice = Dice(
            faces=request.faces,
            result=request.result,
            added=again.added,
            recorded=earlier.throws,
            inherited=again.inherited,
            thrown=again.thrown,
        )
        secret = secret or bool(again.secret)
        table = Table(state, number, dice, trace, secret=secret, overrules=again.overrules)
        table.bind(earlier.ids, earlier.overruled, again.today)
        table.first_format = bool(earlier.events) and earlier.format == 1
    elif seated:
        table = Table(state, number, seated.dice, trace, secret=secret, overrules=0)
        table.view, table.rehearsing = seated.view, seated.view is state
    else:
        dice = Dice(faces=request.faces, result=request.result, fresh=fresh, ask=ask)
        overrules = float("inf") if request.overrule else 0
        table = Table(state, number, dice, trace, secret=secret, overrules=overrules)
    table.is_secret, table.author = is_secret, request.author
    was_in_session = state.in_session
    try:
        command.decide(table)
    except Refused as refusal:
        refusal.field = refusal.field or command.field_holding(refusal.value)
        raise
    in_session = was_in_session or state.in_session
    entry = table.entry(
        kind=command.kind,
        command=command.stored(),
        between=bool(state.session) and not in_session,
        target=about or table.builds_on,
        note=request.note,
        overrule=request.overrule,
        key=request.key,
        played=request.played or (backdated(state) if in_session else None),
        author=request.author,
    )
    if request.witness and (entry.throws or not seated):  # an attempt may have drawn dice too
        entry = structs.replace(entry, witness=request.witness)
    if seated and seated.check:
        seated.check(entry)
    assert trace.touched
    return with_what_players_know(entry, state, trace.touched)


def judge_again(entry: Entry, state: State) -> Entry | None:
    """A trial of the entry's command, ids and dice on that state; None if it is refused."""
    with suppress(Refused):
        request = Request(
            catalog.command(entry.kind).read(entry.command),
            secret=entry.secret,
            author=entry.author,
        )
        return judge(request, state, entry.slot, Trace(), again=Again(entry))
    return None


def with_what_players_know(entry: Entry, state: State, touched: Touched) -> Entry:
    """The entry with its masks, and with what it shows or discloses to the players."""
    if not (entry.secret or state.unknown.names or state.unknown.texts):
        return entry
    known = knowledge.after_public(state, entry, touched)
    if masks := masks_for(state, known, entry, touched):
        before = touched.whole_table_before()
        before.unknown = Unknown()  # so that the trial needs none of its own
        redaction = coincidences.redaction_of(entry, masks, before, known, judge_again)
        entry = structs.replace(entry, redaction=redaction)
    if entry.secret:
        unknown = touched.unknown_if_secret = knowledge.after_secret(state, touched)
        entry = structs.replace(entry, effects=effects(state, touched, unknown))
    elif known is not state.unknown and (told := knowledge.disclosed(state, known, entry)):
        entry = structs.replace(entry, discloses=told)
    return entry


def backdated(state: State) -> datetime | None:
    """Noon on the session's date, if the GM is writing it up days later."""
    if state.session_date and (date.today() - date.fromisoformat(state.session_date)).days > 1:
        return datetime.fromisoformat(f"{state.session_date}T12:00").astimezone(UTC)
    return None
