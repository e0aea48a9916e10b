"""Checking a campaign or an export from entry 1, and reporting on each matter apart."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ledger.errors import Damaged, Refused
from ledger.progress import Progress, silently
from ledger.record import chain
from ledger.record.json_lines import Export, opened
from ledger.record.receipts import Receipt
from ledger.record.store import Row, Store, creating, open_store, storing
from ledger.verification.gaps import Gaps
from ledger.verification.parallel import Sharing, in_parallel
from ledger.verification.report import Finding, Report
from ledger.verification.stretches import check_stretch
from ledger.verification.witnessed import WITNESS, AskedRoll, WitnessedDice


def verify(
    store: Store,
    receipts: Sequence[str] = (),
    *,
    chain_only: bool = False,
    asked: Sequence[AskedRoll] = (),
    progress: Progress = silently,
    sharing: Sharing | None = None,
) -> Report:
    report = Report()
    try:
        count = store.last_number()
        rows = progress(store.rows(0, count), count, "Checking the chain")
    except Damaged:  # its end is lost, so read until the damage
        rows = store.rows(0, sys.maxsize)
    _check_chain(report, rows, receipts)
    if report.chain.ok and not chain_only:
        if fault := store.fault():
            report.index = Finding(False, f"{fault} `verify --repair` rebuilds its indexes.")
        else:
            _check_replay(report, store, asked, progress, sharing)
    if report.chain.entry:
        report.intact = _last_whole(store, report.chain.entry - 1)
    return report


def verify_export(
    path: Path,
    receipts: Sequence[str] = (),
    *,
    chain_only: bool = False,
    asked: Sequence[AskedRoll] = (),
    progress: Progress = silently,
    sharing: Sharing | None = None,
) -> Report:
    report = Report()
    report.snapshots = report.index = Finding(None, "an export has none")
    with path.open("rb") as source, TemporaryDirectory() as folder:
        export = Export(source, str(path))
        if export.for_players:
            _check_for_players(report, export, receipts, asked, progress)
            return report
        rows = progress(export.rows(), export.count, "Checking the chain")
        if chain_only:
            _check_chain(report, rows, receipts)
        else:
            copy = Path(folder, "copy")
            with creating(copy) as store:
                _check_chain(report, storing(store, rows), receipts)
            if report.chain.ok:
                with closing(open_store(copy)) as store:
                    _check_replay(report, store, asked, progress, sharing)
    report.snapshots = report.index = Finding(None, "an export has none")
    return report


def _check_for_players(
    report: Report,
    export: Export,
    receipts: Sequence[str],
    asked: Sequence[AskedRoll],
    progress: Progress,
) -> None:
    gaps, dice, closed = Gaps(), WitnessedDice(asked), set()

    def rows() -> Iterator[Row]:
        for line in progress(export.lines(), export.count, "Checking the chain"):
            gaps.note(line)
            if not line.public:
                closed.add(line.number)
            elif WITNESS in line.public:
                dice.note(opened(line))
            yield line.number, "", f"{line.hash}\n{line.public}".encode()
        gaps.settle(export.count)

    _check_chain(report, rows(), receipts)
    report.withheld = gaps.withheld
    if report.chain.ok:
        report.witnessed = Finding(*dice.finding(closed))
    report.rules = Finding(None, "not checked: a players' export lacks the GM's parts")
    if report.chain.ok and (told := str(gaps)):
        report.chain = Finding(True, f"{report.chain.detail}. {told}")
    if report.receipts.ok and gaps.unproved_upto:
        unproved = f"but it cannot prove entries 1 to {gaps.unproved_upto:,}"
        latest = max(Receipt.read(text).number for text in _each(receipts))
        if latest >= gaps.unproved_upto:
            report.receipts = Finding(True, f"it matches entry {latest:,}, {unproved}")


def _last_whole(store: Store, number: int) -> int:
    """That entry; or, if the damage cuts its amendment short, the one before the amendment."""
    try:
        first = chain.read(store.row(chain.read(store.row(number)).act)) if number else None
    except Damaged:
        return 0
    return first.number - 1 if first and first.ends_at > number else number


def _check_chain(report: Report, rows: Iterable[Row], texts: Sequence[str]) -> None:
    receipts, mangled = [], None
    for text in _each(texts):
        try:
            receipts.append(Receipt.read(text))
        except Refused as refusal:
            mangled = Finding(False, str(refusal))
    pinned: dict[int, Row | None] = dict.fromkeys([1, *(receipt.number for receipt in receipts)])
    unread, last = iter(rows), deque([(0, "", b"")], 1)
    try:
        for number in sorted(pinned):
            last.extend(islice(unread, max(number - last[0][0], 0)))
            pinned[number] = last[0] if last[0][0] == number > 0 else None
        last.extend(unread)
        report.chain = Finding(True, f"entries 1 to {last[0][0]:,} match their hashes")
    except Damaged as damage:
        report.chain = Finding(False, str(damage), damage.number or last[0][0] + 1)
    report.entries = last[0][0]
    if texts:
        findings = [_check_receipt(receipt, pinned, report) for receipt in sorted(receipts)]
        faults = (finding for finding in findings if not finding.ok)
        report.receipts = mangled or next(faults, None) or findings[-1]


def _each(texts: Sequence[str]) -> list[str]:
    return [one for text in texts for one in Receipt.split(text) or [text]]


def _check_receipt(receipt: Receipt, pinned: dict[int, Row | None], report: Report) -> Finding:
    first, row = pinned[1], pinned[receipt.number]
    if first and receipt.campaign != chain.started(chain.read(first)).campaign:
        return Finding(False, "That receipt belongs to another campaign.")
    if row is None:
        fault = "it was truncated" if report.chain.ok else "it is broken before then"
        detail = f"The receipt is for entry {receipt.number}, and the record lacks it: {fault}."
        return Finding(False, detail, report.entries + 1)
    if chain.hash_of(row).decode() != receipt.hash:
        detail = f"Entries 1 to {receipt.number} were rewritten after that receipt was given."
        return Finding(False, detail)
    return Finding(True, f"entries 1 to {receipt.number:,} are as they were when it was given")


def _check_replay(
    report: Report,
    store: Store,
    asked: Sequence[AskedRoll],
    progress: Progress,
    sharing: Sharing | None,
) -> None:
    dice = WitnessedDice(asked)
    try:
        found = sharing and in_parallel(store, report.entries, progress, sharing)
        found = found or check_stretch(store, 0, report.entries, progress)
        for row in store.some(found.witnessed):
            dice.note(chain.read(row))
    except Damaged as damage:
        report.chain = Finding(False, str(damage), damage.number)
    else:
        report.rules, report.snapshots = found.rules, found.snapshots
        report.witnessed = Finding(*dice.finding(set()))
