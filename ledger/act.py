"""An act of many entries, which one undo takes back."""

from collections.abc import Sequence

from msgspec import structs

from ledger.model.entry import Entry
from ledger.model.state import State
from ledger.model.touched import Touched
from ledger.recorder import Recorder
from ledger.request import Request, with_what_players_know
from ledger.secrecy import knowledge
from ledger.writer import Writer


class Act:
    """It lasts no longer than the writer's transaction, and looks up no keys."""

    def __init__(self, writer: Writer, recorder: Recorder) -> None:
        self._writer, self._recorder = writer, recorder
        self._first = writer.store.last_number() + 1

    @property
    def state(self) -> State:
        """Not to be changed."""
        return self._writer.state

    def record(self, request: Request) -> Entry:
        return self._recorder.request(request, self._first)

    def append(self, entries: Sequence[Entry]) -> None:
        """Entries that change no sheet or board, each just as its rule would make it.

        This is for rolls that come by the million. `verify` judges them the long way.
        """
        state, judged = structs.replace(self.state), []
        for number, entry in enumerate(entries, self._writer.store.last_number() + 1):
            if entry.secret or knowledge.may_bear_on(state.unknown, entry):
                touched, entry = Touched(state), structs.replace(entry, number=number)
                entry = with_what_players_know(entry, state, touched)
                state.unknown = knowledge.after(state, entry, touched, secret=entry.secret)
            judged.append(entry)
        self._writer.write_all(judged, self._first)
        self._writer.settle(state)
