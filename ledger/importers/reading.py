"""Telling a file's format from its content, and reading it."""

import re
from collections.abc import Sequence
from pathlib import Path

from ledger.dice.as_text import is_face
from ledger.errors import Option, Refused, Suggestion
from ledger.importers import dates, fantasy_grounds, savaged
from ledger.importers.dice import terms
from ledger.importers.foundry import text_log
from ledger.importers.limits import DOCUMENT_LIMIT, check_size, has_too_many_values
from ledger.importers.parsed import Parsed
from ledger.importers.tables import headers, spreadsheet
from ledger.importers.tables.delimited import Delimited
from ledger.importers.text_file import NotText, TextFile
from ledger.importers.values import json_or_none
from ledger.progress import Progress, silently
from ledger.record.store import is_campaign_file

_KNOWN = (
    "Rollbook imports Foundry VTT worlds and text logs, Roll20 chat archives and pasted logs, "
    "Fantasy Grounds chat logs, CSV, TSV, XLSX and ODS tables, and savaged.us characters."
)
_DOCUMENT = re.compile(  # JSON or HTML
    r"""\s*+(\[\s*+)?\{\s*+["}]|\s*+<([!?]|(html|head|meta|body|div|script|p)\b)""", re.IGNORECASE
)
_AS_HTML = 'If it is a Roll20 chat archive, save that as "Webpage, HTML only".'
_WORLD = "a Foundry world's description. Name its folder."
# What a file's first bytes give away, and what to import instead.
_INSTEAD = {
    rb"\xd0\xcf\x11\xe0": "an old or encrypted Office file. Save it as plain XLSX or CSV.",
    rb"%PDF-": f"a PDF, which has lost the dice. {_AS_HTML}",
    rb"From: <Saved by|MIME-Version:|bplist00": f"a page packed into one file. {_AS_HTML}",
    rb"\{\\rtf": "rich text. Save it as plain text.",
    rb"(?s).{0,100}<root version=": "Fantasy Grounds' data. Import the chatlog.html beside it.",
    rb'(?s)\s*\{(?!.*"_id").*"coreVersion"': _WORLD,
}


def read(
    path: Path,
    *,
    columns: Sequence[str] = (),
    die: str | None = None,
    order: dates.Order | None = None,
    encoding: str = "utf-8",
    progress: Progress = silently,
) -> Parsed:
    """Everything in a file or a Foundry folder, which is never changed.

    `columns` (each `FIELD=HEADER`), `die` and the `order` of day and month are for tables.
    """
    mapped, sides = headers.mapping(columns), None if die is None else _sides(die)
    if (path / fantasy_grounds.FILE).is_file():
        path /= fantasy_grounds.FILE
    if path.is_dir():
        from ledger.importers.foundry import world

        parsed = world.read_folder(path, progress)
    elif _start(path).startswith(b"PK\x03\x04"):
        from ledger.importers.tables import workbook

        return spreadsheet.read(workbook.sheets(path), path, mapped, sides, order, progress)
    elif log := _log(file := _text(path, encoding), progress):
        parsed = log
    else:
        return spreadsheet.read({"": Delimited(file, mapped)}, path, mapped, sides, order, progress)
    if mapped or die or order:
        raise Refused(
            Option("map"),
            ", ",
            Option("die"),
            " and ",
            Option("dates"),
            f" are for tables, and {path} is from {parsed.source}.",
            code="invalid",
        )
    return parsed


def _sides(die: str) -> int:
    text = die.strip().lower()
    named = terms(text if "d" in text else f"d{text}")
    if re.fullmatch(r"(1?d)?([0-9]+|f|%)", text) and named and is_face(named[0].sides, 1):
        return named[0].sides or 0
    raise Refused(Option("die"), f' takes one die, such as d20, not "{die[:80]}".', code="invalid")


def _start(path: Path) -> bytes:
    """The first bytes of what may be imported."""
    if not path.is_file():
        raise Refused(f"There is no file or folder at {path}.", code="bad-file")
    check_size(path.stat().st_size, path)
    if is_campaign_file(path):
        raise Refused(
            f"{path} is a campaign. Export its rolls as CSV, and import that.", code="bad-file"
        )
    if re.fullmatch(r"[0-9]+\.(ldb|log)|CURRENT|MANIFEST-[0-9]+", path.name):
        raise Refused(f"{path} is one part of a database. Name its folder.", code="bad-file")
    if path.name == "world.json":
        raise Refused(f"{path} is {_WORLD}", code="bad-file")
    with path.open("rb") as file:
        start = file.read(2000)
    for mark, advice in _INSTEAD.items():
        if re.match(mark, start):
            raise Refused(f"{path} is {advice}", code="bad-file")
    return start


def _text(path: Path, encoding: str) -> TextFile:
    try:
        return TextFile(path, encoding)
    except NotText:
        raise Refused(
            f"{path} is not text in UTF-8 (see ",
            Option("encoding"),
            f"), nor a workbook. {_KNOWN}",
            code="bad-file",
        ) from None


def _log(file: TextFile, progress: Progress) -> Parsed | None:
    """None if the file can only be a table."""
    if text_log.is_log(file.start):
        return text_log.read(file)
    if file.start.lstrip().startswith("<") and fantasy_grounds.is_log(file.start):
        return fantasy_grounds.read(file)
    if _DOCUMENT.match(file.start):
        return _document(file, progress)
    if "rolling" in file.start or ")" in file.start:
        from ledger.importers.roll20 import pasted_chat

        if pasted_chat.is_log(file.start):
            return pasted_chat.read(file)
    return None


def _document(file: TextFile, progress: Progress) -> Parsed:
    from ledger.importers.foundry import world
    from ledger.importers.roll20 import archive

    path = file.path
    if file.start.lstrip().startswith("<"):
        return archive.read(file)
    foreign = Refused(f"{path} is JSON, but no chat log or character. {_KNOWN}", code="bad-file")
    if file.start.lstrip().startswith("["):
        raise foreign
    first = json_or_none(next(filter(str.strip, file.lines(DOCUMENT_LIMIT))))
    if isinstance(first, dict) and not savaged.is_character(first):
        if any(key == "_id" or key.startswith("$$") for key in first):
            return world.read_lines(file, progress)
        if "rollbook" in first:
            raise Refused(
                f"{path} is a whole Rollbook history. Use `rollbook ",
                Suggestion("restore"),
                "` for it.",
                code="bad-file",
            )
    if path.stat().st_size > DOCUMENT_LIMIT or has_too_many_values(text := file.utf8().decode()):
        raise foreign
    if savaged.is_character(document := json_or_none(text)):
        return savaged.read(document, path)
    if document is None and first is None:
        raise Refused(
            f"{path} starts like JSON, but is cut short or damaged. Save it again.", code="bad-file"
        )
    raise foreign
