"""A table's rows, kept in a temporary file so that any number will do."""

import marshal
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ledger.record.store.spool import Spool

_PAGE_CHARACTERS = 200_000


class Rows:
    """Rows of text, which can be read again and again."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        self._spool, self._count = Spool(), 0
        page, weight = [], 0
        for row in rows:
            page.append(row)
            if (weight := weight + len("".join(row)) + 8 * len(row) + 8) > _PAGE_CHARACTERS:
                self._write(page)
                page, weight = [], 0
        self._write(page)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[list[str]]:
        return chain.from_iterable(map(marshal.loads, self._spool))

    def _write(self, page: list[Sequence[str]]) -> None:
        self._count += len(page)
        self._spool.append(marshal.dumps(page))
