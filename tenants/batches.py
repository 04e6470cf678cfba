from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Python has this from 3.12 on."""
    waiting = iter(items)
    while batch := list(islice(waiting, size)):
        yield batch
