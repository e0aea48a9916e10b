"""How long work lets its caller show progress."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, items: Iterable[T], count: int, label: str, /) -> Iterable[T]:
        """Pass the items on, while showing how many of `count` have gone by."""


def silently(items: Iterable[T], count: int, label: str, /) -> Iterable[T]:
    return items
