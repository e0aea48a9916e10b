"""Refusing a workbook that is past a limit, before the library reads it.

The library holds a sheet as a full rectangle with a copy of each cell's text, so a small file can
ask for more memory than there is. A sheet's stated `dimension` may be wrong, so the XML itself is
measured. It is searched as bytes, because parsing a million rows takes half a minute.
"""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import chain
from operator import methodcaller
from pathlib import Path
from string import ascii_uppercase
from typing import IO, NamedTuple
from zipfile import ZipFile, ZipInfo

from ledger.errors import Refused
from ledger.importers.limits import check_rows, check_size

ODS_CONTENT = "content.xml"

_BLOCK = 2**18  # bytes of XML
_CELL_BYTES = 32  # what the library spends on a cell, even an empty one
_SHORT_STRING = 100  # bytes of XML, up to which a shared string's copies are not worth adding up
_ALLOWANCE = 64_000_000  # bytes that the library may hold, besides thrice the unpacked size

_NUMBER = rb"""\s*=\s*["']([0-9]+)"""  # after an attribute's name
_XLSX_ROW = re.compile(rb"\br" + _NUMBER)
_XLSX_SHARED = re.compile(rb"""t=["']s["'][^>]*>\s*<[\w:]*v>\s*([0-9]+)""")
_ODS_END = b"</table:table>"
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell")
_ODS_TEXT = re.compile(rb"</text:(?<!></text:)")  # the end of some, not of an empty element
_ODS_ROWS = re.compile(rb"rows-repeated" + _NUMBER)
_ODS_COLUMNS = re.compile(rb"columns-repeated" + _NUMBER)
_ODS_SPACES = re.compile(rb"text:c" + _NUMBER)


_Count = Callable[[int], None] | None  # given in the quick look only, and told of filled rows


class _Sheet(NamedTuple):
    height: int
    width: int
    copied_text: int  # bytes that the file holds once, and the library many times


def check(archive: ZipFile, path: Path) -> None:
    """A quick look comes first, at the places where spreadsheets put what is too much."""
    check_size(unpacked := sum(part.file_size for part in archive.infolist()), path)
    rows = -1  # the header is no roll

    def count(filled: int) -> None:
        nonlocal rows
        check_rows(rows := rows + filled, path)

    for quickly in (count, None):
        sheets = chain(_xlsx_sheets(archive, quickly), _ods_sheets(archive, quickly))
        _check_weight(sheets, _ALLOWANCE + 3 * unpacked, path)


def _check_weight(sheets: Iterable[_Sheet], allowance: int, path: Path) -> None:
    weight = 0
    for height, width, copied_text in sheets:
        rectangle = height * width * _CELL_BYTES
        weight += rectangle + copied_text
        if weight > allowance and rectangle > copied_text:
            raise Refused(
                f"A sheet of {path} reaches to row {height:,} and column {width:,}, but is nearly "
                "empty. Delete the stray cells beyond the table, or save it as CSV.",
                code="limit",
            )
        check_size(weight, path)
        if weight > allowance:
            raise Refused(
                f"The sheets of {path} repeat long texts, and would take {weight // 10**6} MB to "
                "read. Save the sheet of rolls as CSV.",
                code="limit",
            )


def _open(archive: ZipFile, part: ZipInfo) -> IO[bytes]:
    """Without the checksum, which is a third of the work and is left for later."""
    unchecked = copy(part)
    del unchecked.CRC
    return archive.open(unchecked)


def _elements(content: IO[bytes], end: bytes) -> Iterator[list[bytes]]:
    """What comes before each closing tag `end`, perhaps with its start; some hundreds at a time."""
    # A long tag is quick to find, and a short one only by its rare last letter.
    by_letter = re.compile(b"%b(?<=%b)" % (end[-2:], end)).split
    split = methodcaller("split", end) if len(end) > 12 else by_letter
    begun: list[bytes] = []
    for block in iter(partial(content.read, _BLOCK), b""):
        # The tag may straddle two blocks, so the end of the last is searched again.
        last = begun.pop() if begun else b""
        *ended, rest = split(last + block)
        if ended:
            ended[0], begun = b"".join((*begun, ended[0])), []
            yield ended
        begun += rest[: -len(end)], rest[-len(end) :]


def _xlsx_parts(archive: ZipFile, root: bytes, element: bytes) -> Iterator[Iterator[list[bytes]]]:
    """The elements of each part with that root. Some writers give every tag a prefix."""
    for part in archive.infolist():
        with _open(archive, part) as content:
            found = re.search(rb"<(\w+:|)%s\b" % root, content.read(2000))
        if found:
            with _open(archive, part) as content:
                yield _elements(content, b"</%s%s>" % (found[1], element))


def _with_values(rows: list[bytes]) -> list[bytes]:
    """Of an XLSX. A value ends in `</v>`, and a cell's own text in `</is>`."""
    return [row for row in rows if row.find(b"v>") > 0 or row.find(b"is>") > 0]


def _last_cells(rows: list[bytes]) -> bytes:
    return b"r=".join([b"", *[row.rpartition(b" r=")[2] for row in rows]])


def _xlsx_sheets(archive: ZipFile, count: _Count) -> Iterator[_Sheet]:
    """The quick look takes in only the last cell of each row."""
    lengths = () if count else _shared_lengths(archive)
    for sheet in _xlsx_parts(archive, b"worksheet", b"row"):
        height = width = copied_text = seen = 0
        for rows in sheet:
            seen += len(rows)
            if count:
                xml = _last_cells(rows)
                if xml.count(b"</v></c></ro") < len(rows):  # not every row ends with a value
                    xml = _last_cells(rows := _with_values(rows))
                count(len(rows))
            else:
                xml = b"".join(rows := _with_values(rows))
            for letters, number in _cells_beyond(height, width).findall(xml):
                height, width = max(height, int(number)), max(width, _column(letters))
            if count or not rows:
                continue
            height = max(height, *map(int, _XLSX_ROW.findall(rows[-1]) or [seen]))
            if b'c r="' not in rows[-1]:  # a cell that names no place follows the one before
                width = max(width, *(len(re.findall(rb"<(?:\w+:)?c\b", row)) for row in rows))
            if lengths:
                pointed_to = map(int, _XLSX_SHARED.findall(xml))
                copied_text += sum(lengths[at] for at in pointed_to if at < len(lengths))
        yield _Sheet(height, width, copied_text)


def _shared_lengths(archive: ZipFile) -> Sequence[int]:
    """Of each string that cells may point to. Empty if all are short."""
    lengths = array("I")
    for part in _xlsx_parts(archive, b"sst", b"si"):
        for strings in part:
            if not lengths:  # the first comes after the document's opening
                strings[0] = strings[0].rpartition(b"si>")[2]
            for string in strings:
                lengths.extend([0] * string.count(b"si/>"))  # empty ones have no closing tag
                lengths.append(len(string))
    return lengths if max(lengths, default=0) > _SHORT_STRING else ()


def _cells_beyond(height: int, width: int) -> re.Pattern[bytes]:
    """Finds each filled cell's place, but for those with a known letter and no longer a number."""
    known = f'(?![{ascii_uppercase[:width]}][0-9]{{1,{len(str(height))}}}")' if width else ""
    return re.compile(rf"""r=["']{known}([A-Za-z]{{1,8}})([0-9]+)[^>/]*>(?!</)""".encode())


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("@")
    return number


def _ods_rows(archive: ZipFile) -> Iterator[list[bytes]]:
    if ODS_CONTENT in archive.namelist():
        with _open(archive, archive.getinfo(ODS_CONTENT)) as content:
            yield from _elements(content, b"</table:table-row>")


def _ods_sheets(archive: ZipFile, count: _Count) -> Iterator[_Sheet]:
    """The quick look measures only the rows in which something is repeated before a value."""
    height = width = copied_text = seen = 0
    for rows in _ods_rows(archive):
        ends = (xml := b"".join(rows)).rfind(_ODS_END) >= 0
        if count:
            count(len([*filter(_ODS_TEXT.search, rows)]))
            if not ends and xml.rfind(b"s-repeated") < 0:
                seen += len(rows)
                continue
        for row in rows:
            if ends and row.find(_ODS_END) >= 0:
                yield _Sheet(height, width, copied_text)
                height = width = copied_text = seen = 0
            seen += 1
            if count and row.rfind(b"s-repeated", 0, row.rfind(b"value")) < 0:
                continue
            copies = 1 + _repeats(_ODS_ROWS, row)
            seen += copies - 1
            if count and _ODS_TEXT.search(row):
                count(copies - 1)
            # The first comes after the sheet's opening, in which columns are repeated too.
            row = row.rpartition(b"<table:table-row")[2]
            if (last_value := row.rfind(b"value")) < 0:
                continue
            used = row[: row.find(b">", last_value)]
            repeated = _repeats(_ODS_COLUMNS, used)
            height, width = seen, max(width, len(_ODS_CELL.findall(used)) + repeated)
            if repeated or copies > 1 or row.find(b"text:c") > 0:
                copied_text += _ods_copied_text(row, copies)
    yield _Sheet(height, width, copied_text)


def _ods_copied_text(row: bytes, copies: int) -> int:
    """At most: a cell's markup counts with its text."""
    total = 0
    for cell in _ODS_CELL.split(row)[1:]:
        if cell.find(b"value") > 0:
            length = len(cell) + _repeats(_ODS_SPACES, cell)
            total += copies * (1 + _repeats(_ODS_COLUMNS, cell)) * length - len(cell)
    return total


def _repeats(attribute: re.Pattern[bytes], xml: bytes) -> int:
    """How many more elements there are than the XML spells out."""
    counts = attribute.findall(xml)
    return sum(max(int(count) - 1, 0) for count in counts) if counts else 0
