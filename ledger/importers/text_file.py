"""A user's text file, checked once and then read as a stream."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ledger.errors import Option, Refused
from ledger.importers.limits import LINE_LIMIT, ROW_LIMIT

_START = 200_000  # characters that tell the format
_BLOCK = 2**18  # characters; fewer than a line may have, so that a long one spans blocks
_BLANK_LINE = re.compile(r'\n[ \t\r,;|"]*+(?=\n)')  # or one of empty cells
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def with_plain_spaces(text: str) -> str:
    """A browser puts no-break spaces into what is copied from it, and into times."""
    return text.replace("\xa0", " ").replace("\u202f", " ")


class NotText(Exception):
    """The file is binary."""


class TextFile:
    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self.path, self._encoding = path, encoding
        self.start = ""
        self._line_count = 1
        self._blank_lines = 0
        self._longest = 0, 0  # a line's length and number
        self._last_line = "\n"  # with the break before it
        self._last_length = 0
        blank = True
        try:
            for block in self._blocks():
                if "\0" in block:
                    raise NotText
                self.start = self.start or block[:_START]
                blank = blank and not block.strip()
                self._measure(block if "\n" in block else block.replace("\r", "\n"))
        except LookupError:
            raise Refused(
                f'There is no encoding "{encoding[:80]}". Try cp1252 or utf-16.',
                code="invalid",
                field="encoding",
            ) from None
        except ValueError:
            raise self._undecodable() from None
        if blank:
            raise Refused(f"{path} is empty.", code="bad-file")

    @property
    def ends_its_line(self) -> bool:
        return not self._last_length

    @property
    def filled_lines(self) -> int:
        """Far past the limit of a table, blank ones count too."""
        last_is_blank = bool(_BLANK_LINE.match(f"{self._last_line}\n"))
        return self._line_count - self._blank_lines - last_is_blank

    def lines(self, limit: int = LINE_LIMIT) -> Iterator[str]:
        """Each with its line break, as the file spells it."""
        length, number = self._longest
        if length > limit:
            raise Refused(
                f"A line has at most {limit:,} characters, and line {number:,} of {self.path} "
                "has more.",
                code="limit",
            )
        with self.path.open(encoding=self._encoding, newline="") as file:
            yield file.readline().removeprefix("\ufeff")
            yield from file

    def log_lines(self) -> Iterator[str]:
        """Trimmed, and with plain spaces."""
        return (with_plain_spaces(line).strip() for line in self.lines())

    def utf8(self) -> bytearray:
        """The whole of it. As a string, one emoji would make it four times the size."""
        whole = bytearray()
        for block in self._blocks():
            whole += block.encode(errors="replace")
        return whole

    def _blocks(self) -> Iterator[str]:
        with self.path.open(encoding=self._encoding, newline="\n") as file:  # as it is, quickly
            yield file.read(_BLOCK).removeprefix("\ufeff")
            yield from iter(partial(file.read, _BLOCK), "")

    def _measure(self, block: str) -> None:
        first, last = block.find("\n"), block.rfind("\n")
        self._last_length += len(block) if first < 0 else first
        self._longest = max(self._longest, (self._last_length, self._line_count))
        if self._line_count - self._blank_lines < 2 * ROW_LIMIT:  # else it is no table in any case
            self._blank_lines += len(_BLANK_LINE.findall(self._last_line + block))
        if first < 0:
            self._last_line = (self._last_line + block)[:_BLOCK]
        else:
            self._last_line, self._last_length = block[last:], len(block) - last - 1
            self._line_count += block.count("\n")

    def _undecodable(self) -> Exception:
        with self.path.open("rb") as file:
            start = file.read(_START)
        marked, line = start.startswith(_UTF16_MARKS), 1
        if b"\0" in start and not marked:
            return NotText()
        if not (marked or self._encoding.lower().startswith("utf-16")):
            with self.path.open(encoding=self._encoding, errors="replace") as text:
                while (block := text.read(2**20)) and "\ufffd" not in block:
                    line += block.count("\n")
                line += block.partition("\ufffd")[0].count("\n")
        return Refused(
            f"Line {line:,} of {self.path} is not {self._encoding.upper()} text. Save it as UTF-8, "
            "or name its encoding, such as ",
            Option("encoding", "utf-16" if marked else "cp1252"),
            ".",
            code="bad-file",
        )
