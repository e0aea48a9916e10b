"""A table's rows, kept in a temporary file so that any number will do."""

import marshal
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

from ledger.record.store.spool import Spool

_PAGE_CHARACTERS = 40_000

T = TypeVar("T", bound=Sequence[str])


def in_pages(rows: Iterable[T]) -> Iterator[list[T]]:
    page, weight = [], 0
    for row in rows:
        page.append(row)
        if (weight := weight + len("".join(row)) + 8 * len(row) + 8) > _PAGE_CHARACTERS:
            yield page
            page, weight = [], 0
    yield page


class Rows:
    """Rows of text, which can be read again and again."""

    def __init__(self, pages: Iterable[list[Any]]) -> None:
        self._spool = Spool()
        self.page_lengths: list[int] = []
        for page in pages:
            self._spool.append(marshal.dumps(page))
            self.page_lengths.append(len(page))

    def __len__(self) -> int:
        return sum(self.page_lengths)

    def __iter__(self) -> Iterator[list[str]]:
        return chain.from_iterable(map(marshal.loads, self._spool))
