"""Python's collector is set for small programs. Left so, it takes a good part of a request, at random moments."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

ALLOCATIONS = 200_000  # between collections, where Python's default is 700


def collect_seldom() -> None:
    gc.set_threshold(ALLOCATIONS)


@contextmanager
def loading() -> Iterator[None]:
    """Imports make no garbage, and what they load never needs looking at again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        collect_seldom()


def collect_between_requests() -> None:
    """So that no request is held up by the garbage of those before it."""
    if gc.get_count()[0] > ALLOCATIONS // 10:
        gc.collect(1)
