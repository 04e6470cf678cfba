"""A job's calls, a round at a time."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from django.conf import settings

from tenants.batches import batched
from tenants.llm import calling
from tenants.llm.faults import Fault
from tenants.llm.requests import Request
from tenants.llm.setup import Model

Item = TypeVar("Item")
Result = TypeVar("Result")

SHIFT_SECONDS = 10  # After this a job hands over to the next, so that other work gets a turn.


class Unfinished(Exception):
    """There is more to do, and another job must do it."""


def in_rounds(
    model: Model, packs: Sequence[Sequence[Item]], request_for: Callable[[Sequence[Item]], Request[Result]]
) -> Iterator[list[tuple[Sequence[Item], Result | Fault]]]:
    """Each round's outcomes, for the caller to store. What a pause keeps the model from doing is left out."""
    deadline = time.monotonic() + SHIFT_SECONDS
    for done, taken in enumerate(batched(packs, settings.MODEL_CONCURRENCY)):
        if done and time.monotonic() > deadline:
            raise Unfinished
        outcomes = calling.work_through(model, taken, request_for)
        ended = [(pack, result) for pack, result in outcomes if not (isinstance(result, Fault) and result.stops_work)]
        yield ended
        if len(ended) < len(outcomes):
            return
