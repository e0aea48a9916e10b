"""Which character each of a source's speakers is."""

from collections.abc import Sequence
from functools import lru_cache

from ledger.errors import Option, Refused
from ledger.model.names import fold, listed
from ledger.model.state import Character, State


class Speakers:
    """`ties` are `SPEAKER=NAME`. Any other speaker is the character of the same name, if any."""

    def __init__(self, state: State, ties: Sequence[str], secret: Sequence[str]) -> None:
        self._state = state
        self.tied: dict[str, Character | None] = {}  # by folded speaker
        self._secret = {fold(speaker) for speaker in secret}
        self._unheard = {fold(speaker): ("secret", speaker) for speaker in secret}
        for tie in ties:
            speaker, equals, name = tie.rpartition("=")
            if not (equals and speaker.strip()):
                raise Refused(
                    *("Write ", Option("as"), f' as SPEAKER=NAME, not "{tie[:80]}".'),
                    code="invalid",
                )
            try:
                self.tied[fold(speaker)] = state.find(name) if name.strip() else None
            except Refused as refusal:
                raise Refused(*refusal.parts, code=refusal.code, field="as") from None
            self._unheard[fold(speaker)] = "as", speaker
        self.character = lru_cache(maxsize=4096)(self._character)

    def _character(self, speaker: str) -> Character | None:
        self._unheard.pop(fold(speaker), None)
        if fold(speaker) in self.tied:
            return self.tied[fold(speaker)]
        return self._state.named(speaker) if speaker else None

    def is_secret(self, speaker: str) -> bool:
        return bool(self._secret) and fold(speaker) in self._secret

    def check_heard(self, speakers: Sequence[str]) -> None:
        """Once every roll's `character` has been asked for: a mistyped speaker must not pass."""
        for option, speaker in self._unheard.values():
            raise Refused(
                f'Nobody called "{speaker[:200]}" rolls in this file. '
                f"Its speakers are {listed(speakers, most=40) or 'none'}.",
                code="unknown-name",
                field=option,
            )
