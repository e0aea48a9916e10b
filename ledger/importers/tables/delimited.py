"""The cells of a CSV or TSV file, as text."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from ledger.errors import Refused
from ledger.importers import limits
from ledger.importers.tables import headers
from ledger.importers.text_file import TextFile

_SEPARATORS = ",;\t|"
_END = "end"  # a row put after the last, which only an unclosed quote swallows


class Delimited:
    """Split by whichever separator makes the best header."""

    def __init__(self, file: TextFile, mapped: Mapping[str, str]) -> None:
        def top(separator: str) -> list[list[str]]:
            rows = islice(_reader(io.StringIO(file.start, newline=""), separator), 100)
            return [[cell.strip() for cell in row[: headers.WIDEST]] for row in rows]

        def fit(separator: str) -> tuple[int, int]:
            header = headers.find(rows := top(separator), mapped)
            return len(header.columns) if header else 0, sum(map(len, rows))

        csv.field_size_limit(limits.LINE_LIMIT)  # the only fault that the lenient reader finds
        self._file, self._separator = file, max(_SEPARATORS, key=fit)
        self._top: int | None = None  # the header's row, below which the shape is checked
        top_rows = list(islice(self, 2 * headers.SEARCHED))
        if header := headers.find(top_rows, mapped):
            self._top, above = header.row, sum(map(any, top_rows[: header.row + 1]))
            # By lines, since parsing the largest file to count its rows takes five seconds.
            limits.check_rows(file.filled_lines - above, file.path)

    def __len__(self) -> int:
        """About as many as there are filled rows."""
        return self._file.filled_lines

    def __iter__(self) -> Iterator[list[str]]:
        path, top = self._file.path, self._top
        width = number = length = 0
        regular = True  # whether every row before the latest is as long as the header
        for number, row in enumerate(self._rows(), 1):
            if len(row) == length == width <= headers.WIDEST:  # as nearly all are
                yield [*map(str.strip, row)]
                continue
            regular = regular and length in (0, width)
            length = len(row) if any(row) else 0
            if number - 1 == top:
                width, regular = length, True
            elif 0 < width < length and "".join(row[width:]).strip():
                raise Refused(
                    f"Row {number:,} of {path} has {length} cells under {width} headers. "
                    f"Put quotes around a cell that holds {self._separator!r}.",
                    code="bad-file",
                )
            kept = min(length, width or length, headers.WIDEST)
            yield list(map(str.strip, row[:kept]))
        if regular and 0 < length < width and not self._file.ends_its_line:
            raise Refused(
                f"{path} is cut short: row {number:,} stops after {length} of {width} "
                "cells. If that row is whole, end it with a line break.",
                code="bad-file",
            )

    def _rows(self) -> Iterator[list[str]]:
        rows, number = _reader(chain(self._file.lines(), [_END]), self._separator), 1
        try:
            last = next(rows)
            for row in rows:
                yield last
                number, last = number + 1, row
        except csv.Error:
            last = []
        if last != [_END] and self._top is not None:
            raise Refused(
                f"A quote in row {number + (not last):,} of {self._file.path} is never closed, "
                "or the file is cut short.",
                code="bad-file",
            )
        if last != [_END]:
            yield last


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)
