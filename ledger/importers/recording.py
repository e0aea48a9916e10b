"""Putting what was parsed on the record, as one act: what is new, in order and in sessions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice

from msgspec import Struct

from ledger.act import Act
from ledger.campaign import Campaign
from ledger.errors import Option, Refused, Suggestion
from ledger.importers.keys import key_of
from ledger.importers.known import Known, Overlap
from ledger.importers.mending import Mending
from ledger.importers.parsed import Parsed, ParsedCharacter
from ledger.importers.roll_entries import RollEntries
from ledger.importers.rolls import ParsedRoll
from ledger.importers.speakers import Speakers
from ledger.importers.values import one_line
from ledger.model.names import fold
from ledger.progress import Progress, silently
from ledger.request import Request
from ledger.table.characters import AddCharacter
from ledger.table.imported import ImportedEnd, ImportedStart

MOST_SPEAKERS = 1000  # that an outcome lists
GAP = 6 * 60 * 60  # seconds without a roll, after which the next one starts a session


class Speaker(Struct):
    name: str
    rolls: int
    character: str | None


class Outcome(Struct, kw_only=True):
    """What an import did, or would do."""

    imported: int
    duplicates: int
    secret: int = 0
    sessions: int = 0
    joined: int | None = None  # the open session that took the rolls
    entries: tuple[int, int] | None = None  # the first and last, if any were written
    summary: str = ""  # of a character
    speakers: list[Speaker] = []  # those who roll most come first
    screened: int = 0  # rolls on record whose GM-only text is taken from the players
    tied: int = 0  # rolls on record that become a character's


class _Sitting(Struct, gc=False):
    title: str  # empty for rolls outside any session
    new: int = 0
    known: int = 0
    public: bool = False


def record(
    campaign: Campaign,
    parsed: Parsed,
    *,
    dry_run: bool = False,
    into_session: bool = False,
    ties: Sequence[str] = (),
    secret: Sequence[str] = (),
    overlap: Overlap | None = None,
    progress: Progress = silently,
) -> Outcome:
    """`into_session` puts the rolls in the open session, and makes no sessions of their own.

    `ties` are `SPEAKER=NAME`, and `secret` are the speakers whose new rolls are all secret.
    """

    def work() -> Outcome:
        if parsed.sheet:
            return _add_character(campaign, parsed.sheet, dry_run)
        state = campaign.state()
        if into_session and not state.in_session:
            raise Refused(
                *("No session is open for ", Option("into-session")),
                ". Start one, or leave it out.",
            )
        plan = _Plan(campaign, parsed, Speakers(state, ties, secret), overlap, progress)
        outcome = plan.outcome
        if into_session:
            plan.sittings = [_Sitting("", outcome.imported)]
        outcome.sessions = sum(bool(sitting.title and sitting.new) for sitting in plan.sittings)
        outcome.joined = state.session if state.in_session and outcome.imported else None
        if outcome.sessions and state.in_session:
            raise Refused(
                f"Session {state.session} is still open, and these rolls bring sessions of their "
                "own. End it first with `",
                *(Suggestion("session end"), "`, or add ", Option("into-session")),
                " if they belong to it.",
            )
        if not dry_run:
            plan.mending.write()
            if outcome.imported:
                first = campaign.head + 1
                plan.write(campaign.begin_act(), progress)
                outcome.entries = first, campaign.head
        return outcome

    return campaign.atomically(work)


class _Plan:
    """Which rolls are new, and how they fall into sessions."""

    def __init__(
        self,
        campaign: Campaign,
        parsed: Parsed,
        speakers: Speakers,
        overlap: Overlap | None,
        progress: Progress,
    ) -> None:
        self.parsed, self.speakers = parsed, speakers
        self.known, self.mending = Known(campaign, parsed.rolls, overlap), Mending(campaign)
        self.sittings: list[_Sitting] = []
        self.is_new = bytearray()
        self.outcome = outcome = Outcome(imported=0, duplicates=0)
        heard: Counter[str] = Counter()
        for sitting, roll, number in self._in_sittings(progress):
            someone = speakers.character(roll.speaker)
            if roll.speaker in heard or len(heard) < MOST_SPEAKERS:
                heard[roll.speaker] += 1
            secret = roll.secret or speakers.is_secret(roll.speaker)
            self.is_new.append(not number)
            sitting.public |= not secret
            if roll.gm_label:
                self.mending.screen(roll)
            if not number:
                sitting.new += 1
                outcome.imported += 1
                outcome.secret += secret
                continue
            sitting.known += 1
            outcome.duplicates += 1
            if someone and fold(roll.speaker) in speakers.tied:
                self.mending.tie(roll, number, someone)
        for name, rolls in heard.most_common():
            if name:
                someone = speakers.character(name)
                outcome.speakers.append(Speaker(name, rolls, someone.name if someone else None))
        speakers.check_heard([speaker.name for speaker in outcome.speakers])
        outcome.screened, outcome.tied = len(self.mending.screened), len(self.mending.tied)

    def write(self, act: Act, progress: Progress) -> None:
        new = compress(self.parsed.rolls, self.is_new)
        rolls = iter(progress(new, self.outcome.imported, "Importing"))
        entries = RollEntries(act, self.speakers, self.known.key)
        for sitting in filter(lambda sitting: sitting.new, self.sittings):
            # Players see every session's title, so one with only secrets in it keeps its own back.
            title = sitting.title if sitting.public else sitting.title and self._unnamed
            if title and sitting.known:  # an ended session cannot be opened, so the rest follows it
                title = one_line(f"{title} (continued)")
            first = next(rolls)
            if title:
                act.record(Request(ImportedStart(title=title), played=first.time))
            last = entries.record(chain([first], islice(rolls, sitting.new - 1)))
            if title:
                act.record(Request(ImportedEnd(), played=last.time))
        next(rolls, None)  # which ends the progress bar

    @property
    def _unnamed(self) -> str:
        return f"Imported from {self.parsed.source}"

    def _in_sittings(self, progress: Progress) -> Iterator[tuple[_Sitting, ParsedRoll, int]]:
        """By the source's own sessions, or by long gaps if it names none."""
        rolls, last = self.parsed.rolls, None
        by_gaps = rolls.timed and not rolls.named
        for roll, number in progress(self.known, len(rolls), "Comparing"):
            if not last or roll.part != last.part or (by_gaps and roll.at - last.at > GAP):
                self.sittings.append(_Sitting(self._unnamed if by_gaps else _title(roll)))
            last = roll
            yield self.sittings[-1], roll, number


def _title(roll: ParsedRoll) -> str:
    if roll.session.isdigit():
        return roll.title or one_line(f"Imported session {roll.session}")
    return roll.session and (roll.title or roll.session)


def _add_character(campaign: Campaign, sheet: ParsedCharacter, dry_run: bool) -> Outcome:
    key = key_of(sheet.name, *sheet.values)
    if campaign.keys_in_effect([key]):
        return Outcome(imported=0, duplicates=1)
    holder = campaign.state().named(sheet.name)
    if holder and not holder.retired:
        raise Refused(
            f"There is already a character called {holder.name}, and an import never overwrites a "
            "sheet. Rename or retire them first, or change the sheet with `character set`."
        )
    command = AddCharacter(
        name=sheet.name,
        game=sheet.game,
        values=sheet.values,
        player=sheet.player or None,
    )
    outcome = Outcome(imported=1, duplicates=0)
    if dry_run:
        outcome.summary = campaign.preview(command).summary
    else:
        entry = campaign.execute(command, key=key)
        outcome.summary, outcome.entries = entry.summary, (entry.number, entry.number)
    return outcome
