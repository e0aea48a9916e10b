"""The public API: open a campaign, record in it, read any point, amend it and verify it."""

import os
import random
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, Self, TypeVar

from msgspec import structs

from ledger.dice.fresh_faces import Ask, StandIns
from ledger.errors import Damaged, Refused
from ledger.history import going_back, hiding, points, replay
from ledger.history.secrecy import Secrecy
from ledger.history.timeline import Timeline
from ledger.model.entry import Entry
from ledger.model.names import checked_name, checked_text, listed
from ledger.model.rolls import DiceRolled
from ledger.model.state import State
from ledger.progress import Progress, silently
from ledger.record import chain
from ledger.record.receipts import Receipt
from ledger.record.store import Location, Store, creating, open_store, storing
from ledger.recorder import MarkFields, Recorder
from ledger.table.events import CampaignStarted
from ledger.view import GM, TABLE, View, Viewer
from ledger.writer import Writer

if TYPE_CHECKING:  # these load on use, to keep start-up short
    from ledger.act import Act
    from ledger.amend import Amendment
    from ledger.amend.plan import Plan
    from ledger.dice.source import Given
    from ledger.request import Request
    from ledger.rules.command import Command
    from ledger.verification.parallel import Sharing
    from ledger.verification.report import Report
    from ledger.verification.witnessed import AskedRoll

T = TypeVar("T")
At = str | int | None  # a point as the GM types it; None is the present


class Preview(NamedTuple):
    """What a command would do. The faces in its rolls are stand-ins, never to be shown."""

    rolls: list[DiceRolled]
    names: dict[str, str]
    summary: str  # empty if it throws dice


class Campaign:
    """One campaign's record. Any number of processes may hold it open; use one object a thread.

    Every method either does all of its work or raises `Refused` and writes nothing.
    """

    def __init__(self, store: Store, generator: random.Random | None = None) -> None:
        self.store = store
        self._writer = Writer(store, generator)
        self._recorder = Recorder(self._writer)

    @classmethod
    def open(cls, location: Location, *, generator: random.Random | None = None) -> Self:
        """Software dice come from the operating system, unless a simulation passes a generator."""
        return cls(open_store(location), generator)

    @classmethod
    def create(
        cls, location: Location, title: str, *, generator: random.Random | None = None
    ) -> Self:
        """Start a campaign. It never overwrites anything."""
        title = checked_name(title)
        started = CampaignStarted(os.urandom(6).hex(), title)
        fields = {"command": {"title": title}, "events": [started]}
        entry = going_back.mark("init", State(), 1, headline=f'"{title}" begins.', **fields)
        with creating(location) as store:
            store.add(chain.seal(entry, chain.ORIGIN))
            store.commit()
        return cls.open(location, generator=generator)

    @classmethod
    def restore(cls, export: Path | str, location: Location, progress: Progress = silently) -> Self:
        """Rebuild the identical chain from the GM's JSON Lines export."""
        from ledger.record.json_lines import Export
        from ledger.verification.full_replay import rebuild_snapshots

        with Path(export).open("rb") as source:
            reading = Export(source, str(export))
            if reading.for_players:
                raise Refused(f"{export} is a players' export: it lacks the GM's parts.")
            with creating(location) as store:
                deque(storing(store, progress(reading.rows(), reading.count, "Restoring")), 0)
                rebuild_snapshots(store, progress)
        return cls.open(location)

    def attend(self, tell: Callable[[str], None], *, backups: bool = True) -> Self:
        """Hear of a replaced file or a failed backup, and `back_up` whenever a session ends."""
        self.store.tell = tell
        self._writer.after_session = self._try_to_back_up if backups else None
        return self

    def back_up(self) -> Path:
        """Bring the backup in the user's data folder up to date."""
        from ledger.record.backups import back_up

        return back_up(self.store)

    def _try_to_back_up(self) -> None:
        try:
            self.back_up()
        except (Refused, OSError) as failure:
            self.store.tell(f"The session has ended, but its backup failed: {failure}")

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Reading

    @property
    def head(self) -> int:
        """The number of the latest entry."""
        return self.store.last_number()

    @property
    def stamp(self) -> bytes:
        """The latest entry's hash. Unlike its number, it tells one history from another."""
        return chain.hash_of(self.store.head())

    @property
    def last_stored(self) -> range:
        """The entries of the latest act, or script, that this object stored."""
        return self._writer.stored

    def entry(self, number: int) -> Entry:
        """That entry as it was stored, whatever became of it."""
        return chain.read(self.store.row(points.existing(self.head, number)))

    def timeline(self, at: At = None) -> Timeline:
        """What was in effect, as seen at that point."""
        try:
            now = Timeline(self.store, self.head)
        except Damaged:  # its end is lost, but an entry before the damage can still be read
            if not str(at).isdecimal():
                raise
            now = Timeline(self.store, int(str(at)))
        return now if at is None else Timeline(self.store, points.resolve(now, at).number)

    def state(self, at: At = None, *, corrected: bool = False) -> State:
        """The table as it was seen at that point, or as later amendments have `corrected` it."""
        if at is None or not corrected:
            return replay.state_of(self.timeline(at))
        now = self.timeline()
        return replay.corrected(now, points.resolve(now, at).place)

    def view(self, viewer: Viewer) -> View:
        """What that viewer may know of any entry or state."""
        damaged_end = viewer.is_gm and self.store.damage  # what precedes it can still be read
        return View(self.store, 0 if damaged_end else self.head, viewer)

    # Recording

    def execute(
        self,
        command: "Command",
        *,
        faces: "Given" = (),
        result: "Given" = (),
        ask: Ask | None = None,
        overrule: str = "",
        note: str = "",
        secret: bool = False,
        key: str = "",
        played: datetime | None = None,
    ) -> Entry:
        """Judge a command and record it. The options are those of a `Request`."""
        from ledger.request import Request

        request = Request(command, faces, result, note, secret, overrule, key, played)
        return self.record(request, ask=ask)

    def record(self, request: "Request", *, ask: Ask | None = None) -> Entry:
        """Software throws whatever dice are not given, unless it is to `ask` for them."""

        def work() -> Entry:
            if request.key and (known := self.keys_in_effect([request.key])):
                return self.entry(known[request.key])
            return self._recorder.request(request, ask=ask)

        return self.atomically(work)

    def execute_all(self, requests: Iterable["Request"]) -> None:
        """Record many requests as one act, which one undo takes back."""
        if not self.store.in_transaction:
            requests = list(requests)  # a lost race reads them again

        def work() -> None:
            act, unread = self.begin_act(), iter(requests)
            while batch := list(islice(unread, 200)):
                known = set(self.keys_in_effect([each.key for each in batch if each.key]))
                for request in batch:
                    if not (request.key and request.key in known):
                        known.add(act.record(request).key)

        self.atomically(work)

    def begin_act(self) -> "Act":
        """Within `atomically`, for the importers."""
        from ledger.act import Act

        assert self.store.in_transaction
        return Act(self._writer, self._recorder)

    def preview(self, asked: "Command | Request", *, overrule: bool = False) -> Preview:
        """The pools that it would throw now. It is refused as `execute` would refuse it."""
        from ledger.request import Request, judge
        from ledger.rules.table import Trace

        request = asked if isinstance(asked, Request) else Request(asked, overrule="?" * overrule)
        trace, stand_ins = Trace(), StandIns()
        unthrown = structs.replace(self._recorder.pinned(request), faces=(), result=())
        if request.author:
            from ledger.seats.rehearsal import rehearse, seen_from_a_seat

            view = seen_from_a_seat(self._writer.state_at(self.head))
            rolls, names, *_ = rehearse(unthrown, view, self.head + 1, self._recorder.is_secret)
            return Preview(rolls, names, "")
        judged = judge(
            unthrown,
            self.state(),
            self.head + 1,
            trace,
            fresh=stand_ins,
            is_secret=self._recorder.is_secret,
        )
        return Preview(trace.foreseen, judged.names, "" if judged.rolls else judged.summary)

    def recorded(self, key: str) -> list[int]:
        """The entries with that key, even if taken back."""
        return sorted(number for number, _ in self.store.keyed([key]))

    def keys_in_effect(self, keys: Sequence[str]) -> dict[str, int]:
        """The entry of each key, unless an undo or rewind has taken it back. Voided ones count."""
        now = self.timeline()
        return {key: n for n, key in self.store.keyed(keys) if not now.taken_back_by(n)}

    def atomically(self, work: Callable[[], T]) -> T:
        """Store everything that `work` records, or nothing.

        If another writer gets in first, `work` runs again with the same software dice. So it must
        show nothing: print what it returns. A call within another is all or nothing in itself.
        """
        return self._writer.atomically(work)

    # Going back

    def undo(self, *, theirs: bool = False) -> Entry:
        """Take back the latest act that is still in effect; a player's only if `theirs`."""
        return self._mark("undo", partial(going_back.undo, theirs=theirs))

    def rewind(
        self, to: str | int, reason: str, *, secret: bool = False, as_known: bool = False
    ) -> Entry:
        """Return to exactly `state(to, corrected=True)`; or if `as_known`, to `state(to)`."""
        way = going_back.rewind_as_known if as_known else going_back.rewind

        def fields(now: Timeline, secrecy: Secrecy) -> dict[str, Any]:
            found = way(now, secrecy, points.resolve(now, to))
            return found | {"reason": checked_text(reason), "secret": secret or found["secret"]}

        return self._mark("rewind", fields)

    # Secrets

    def hide(self, number: int | str, reason: str) -> Entry:
        """Take an entry out of the players' sight, at every point and in every export."""
        why = {"reason": checked_text(reason)}
        return self._mark(
            "hide",
            lambda now, secrecy: hiding.hide(now, secrecy, points.numbered(now, number)) | why,
        )

    def withhold(self, versions: Sequence[int], headline: str) -> Entry:
        """Take stored versions out of the players' sight for good. Their corrections stay."""
        hide = partial(hiding.hiding, slots=[], outdated=versions)
        return self._mark("hide", lambda now, secrecy: hide(now, secrecy) | {"headline": headline})

    def reveal(self, number: int | str) -> Entry:
        """Show the players a secret entry's command, dice and note."""
        return self._mark(
            "reveal", lambda now, secrecy: hiding.reveal(now, secrecy, points.numbered(now, number))
        )

    # Changing the past

    def plan(self, amendment: "Amendment") -> "Plan":
        """What the amendment would change, and its conflicts. Nothing is written."""
        from ledger.amend import planning

        return planning.plan(self.timeline(), Secrecy(self.store, self.head), amendment)

    def throw_for(self, amendment: "Amendment") -> list[Entry]:
        """Have software throw the dice that the amendment lacks, and put them on the record.

        Any later plan for the same entries takes those dice, even if these entries are undone.
        """
        from ledger.amend import planning

        def work() -> list[Entry]:
            secrecy = Secrecy(self.store, self.head)
            thrown = planning.missing_dice(self.timeline(), secrecy, amendment, self._writer.fresh)
            return [self._recorder.request(request) for request in thrown]

        return self.atomically(work)

    def commit(self, plan: "Plan") -> Entry:
        """Write a plan that has no conflicts, provided that nothing was recorded since."""
        if plan.conflicts:
            numbers = listed(f"#{conflict.number}" for conflict in plan.conflicts)
            raise Refused(f"Nothing was written: first settle the conflict with {numbers}.")
        return self.atomically(lambda: self._recorder.amendment(plan))

    # Proof

    def receipt(self, number: int | None = None) -> Receipt:
        """For the history up to that entry, or all of it."""
        started = chain.started(self.entry(1))
        row = self.store.row(points.existing(self.head, number or self.head))
        return Receipt(started.campaign, row[0], chain.hash_of(row).decode(errors="replace"))

    def verify(
        self,
        receipts: Sequence[str] = (),
        *,
        chain_only: bool = False,
        asked: Sequence["AskedRoll"] = (),
        progress: Progress = silently,
        sharing: "Sharing | None" = None,
    ) -> "Report":
        from ledger.verification.checks import verify

        return verify(
            self.store,
            receipts,
            chain_only=chain_only,
            asked=asked,
            progress=progress,
            sharing=sharing,
        )

    def export(
        self, out: BinaryIO, *, at: At = None, players: bool = False, progress: Progress = silently
    ) -> bool:
        """Write the chain as JSON Lines. Returns whether it holds secrets."""
        from ledger.export import export

        view = self.view(TABLE if players else GM)
        return export(self.store, view, self.timeline(at).head, out, progress)

    def _mark(self, kind: str, fields: MarkFields) -> Entry:
        return self.atomically(lambda: self._recorder.mark(kind, fields))
