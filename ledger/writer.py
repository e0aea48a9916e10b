"""The only writer: it numbers, seals and stores entries, and takes snapshots as it goes."""

import random
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from msgspec import structs

from ledger.dice.fresh_faces import FreshFaces
from ledger.errors import HeadMoved
from ledger.history import replay
from ledger.history.secrecy import Secrecy
from ledger.history.timeline import Timeline
from ledger.model.entry import Entry, now
from ledger.model.state import State
from ledger.record import chain
from ledger.record.store import Row, Store

T = TypeVar("T")

PATIENCE = 30  # seconds of lost races before giving up
DRIFT = timedelta(minutes=5)  # between two clocks that are both right, and keep entries in order
SNAPSHOT_EVERY = 64_000  # bytes of entries, at the least


class Spacing:
    """Spaces snapshots so that together they stay smaller than the entries."""

    def __init__(self, weight: int = 0, last_size: int = 0) -> None:
        self.weight, self.last_size = weight, last_size

    def count(self, *rows: Row) -> None:
        self.weight += sum([len(row[2]) for row in rows])

    def due(self, state: State, row: Row, *, forced: bool = False) -> Row | None:
        if not forced and self.weight < max(SNAPSHOT_EVERY, 2 * self.last_size):
            return None
        snapshot = replay.snapshot(state, row)
        self.last_size = len(snapshot[2])
        if not forced and self.last_size > self.weight:
            return None
        self.weight = 0
        return snapshot


class Writer:
    def __init__(self, store: Store, generator: random.Random | None) -> None:
        self.store = store
        self.fresh = FreshFaces(generator)
        self._generator = generator
        self._state: State | None = None
        self._head: Row | None = None
        self._latest = datetime.fromtimestamp(0, UTC)
        self._spacing = Spacing()
        self._ends_a_session = False
        self.after_session: Callable[[], None] | None = None  # once its end is stored
        self.stored = range(0)  # what the latest transaction that wrote anything stored

    def atomically(self, work: Callable[[], T]) -> T:
        """Store all that `work` writes, or none. A lost race runs it again, on the same dice."""
        if self.store.in_transaction:
            return self._nested(work)
        self.fresh = FreshFaces(self._generator)
        deadline, pause = 0.0, 0.002
        while True:
            try:
                self._begin()
                first = self.store.last_number() + 1
                outcome = work()
            except BaseException:
                self._abandon()
                raise
            written, last = range(first, self.store.last_number() + 1), self.store.head()
            try:
                self.store.commit()
                self.stored = written or self.stored
            except BaseException as failure:
                if isinstance(failure, KeyboardInterrupt) and self.store.holds(
                    last[0], chain.hash_of(last)
                ):
                    self.stored = written or self.stored
                self._abandon()
                deadline = deadline or time.monotonic() + PATIENCE  # long work gets a second try
                if not isinstance(failure, HeadMoved) or time.monotonic() > deadline:
                    raise
                time.sleep(random.uniform(0, pause))
                pause = min(pause * 2, 0.05)
                self.fresh.again()
            else:
                if self._ends_a_session and self.after_session:
                    self.after_session()
                return outcome

    @property
    def state(self) -> State:
        """The working state at the head. Whoever changes it must `write` why, or `forget` it."""
        if self._state is None:
            self._state = self.state_at(self.store.head()[0])
        return self._state

    def state_at(self, number: int) -> State:
        """With what the players do not know today, so that it is fit for a snapshot."""
        secrecy = Secrecy(self.store, self.store.head()[0])
        return replay.state_of(Timeline(self.store, number), secrecy=secrecy)

    def forget(self) -> None:
        self._state = None

    def write(self, entry: Entry, act: int = 0) -> Entry:
        """Add the entry at the head, as part of the act that began at that number."""
        self._ends_a_session |= entry.kind == "session.end"
        return self.write_all([entry], act)[0]

    def write_all(self, entries: Sequence[Entry], act: int) -> list[Entry]:
        previous = self.store.head()
        if act in (0, previous[0] + 1) and not (clock := now()) < self._latest < clock + DRIFT:
            self._latest = clock  # the entries of one act share its time
        placed = [
            structs.replace(entry, number=n, begun_at=act * (act != n), recorded=self._latest)
            for n, entry in enumerate(entries, previous[0] + 1)
        ]
        rows = chain.seal_all(placed, chain.link(previous))
        self.store.add(*rows)
        self._head = self.store.head()
        self._spacing.count(*rows)
        return placed

    def settle(self, state: State | None = None, *, snapshot: bool = False) -> None:
        """Note that `state`, or the working state, is the one at the head."""
        self._state = state or self.state
        if due := self._spacing.due(self._state, self.store.head(), forced=snapshot):
            self.store.add_snapshot(due)

    def _nested(self, work: Callable[[], T]) -> T:
        """If it fails, the outer work may go on without any of it."""
        before = self.store.last_number()
        try:
            return work()
        except BaseException:
            if self.store.last_number() != before:
                self.store.rollback_to(before)
                self._head, self._state = self.store.head(), None
            raise

    def _begin(self) -> None:
        self.store.begin()
        self._ends_a_session = False
        head = self.store.head()
        if head != self._head:
            self._head, self._state = head, None
            self._latest = chain.read(head).recorded
            last = self.store.snapshot_before(head[0])
            if last and last[1] == replay.SHAPE:
                self._spacing = Spacing(self.store.weight(last[0], head[0]), len(last[2]))
            else:
                self._spacing = Spacing(self.store.weight(max(head[0] - 1000, 0), head[0]))

    def _abandon(self) -> None:
        self.store.rollback()
        self._head = self._state = None
