"""The cells of an XLSX or ODS workbook, as text."""

import zipfile
import zlib
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ledger.errors import Refused
from ledger.importers.tables import workbook_size
from ledger.importers.tables.headers import WIDEST
from ledger.importers.tables.spooled_rows import Rows, in_pages
from ledger.importers.values import as_text

_BROKEN = (
    *(zipfile.BadZipFile, zlib.error, expat.ExpatError, CalamineError),
    *(EOFError, OSError, ValueError, OverflowError, LookupError, RuntimeError),
)


def sheets(path: Path) -> dict[str, Rows]:
    """The visible sheets, by name."""
    try:
        _check(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return {
                about.name: Rows(in_pages(_rows(book, about.name)))
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
                and about.visible == SheetVisibleEnum.Visible
            }
    except BaseException as fault:
        # The library is Rust, whose panics cannot be imported and are no `Exception`.
        panic = type(fault).__name__ == "PanicException"
        if panic or isinstance(fault, _BROKEN):
            raise Refused(
                f"{path} is cut short or damaged ({fault}). Save it again.", code="bad-file"
            ) from None
        raise


def _rows(book: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    for row in sheet.iter_rows() if sheet.start else ():
        yield [_text(cell) for cell in row[:WIDEST]] if row.count("") < len(row) else []


def _text(cell: object) -> str:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return as_text(cell).strip()


def _check(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if not any(name.endswith(("workbook.xml", workbook_size.ODS_CONTENT)) for name in names):
            raise Refused(
                f"{path} is a zip file, but no XLSX or ODS workbook. "
                "If it is a Foundry world, unpack it and name the folder.",
                code="bad-file",
            )
        workbook_size.check(archive, path)
        for part in archive.infolist():
            _check_whole(archive, part)


def _check_whole(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    """The library would read past a part's stated size, which is all that was measured."""
    stated, part.file_size = part.file_size, part.file_size + 1  # `zipfile` stops there
    with archive.open(part) as content:
        if part.filename.lower().endswith(".xml") and stated:
            expat.ParserCreate().ParseFile(content)
        while content.read(2**20):
            pass
        if content.tell() != stated:
            raise zipfile.BadZipFile(f"{part.filename} is not the size that it states")
