"""How long a piece of work may wait for a model, and how many requests may wait at once."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.db import connection

from tenants import deadlines, turns
from tenants.llm.faults import Cause, Fault

_places: Counter[int] = Counter()  # by tenant
_guard = threading.Lock()


@dataclass
class Patience:
    """All the calls for one question, one test of the connection, or one step of a job."""

    tenant_id: int
    is_attended: bool = False  # somebody is waiting for the result
    has_place: bool = False

    @cached_property
    def _deadline(self) -> float:
        return time.monotonic() + settings.MODEL_TIMEOUT

    @property
    def seconds_left(self) -> float:
        """After these, no call begins. They count from the first time that this is read."""
        return self._deadline - time.monotonic()

    def seconds_for_a_call(self) -> float:
        """A job's call may run past the deadline, since cutting it short would waste what it has cost."""
        left = self.seconds_left
        return left if self.is_attended else settings.MODEL_TIMEOUT

    def take_place(self) -> None:
        """It is not taken before a call is needed, so that answers from the cache are never turned away."""
        if self.has_place or not self.is_attended:
            return
        with _guard:
            own = _places[self.tenant_id]
            if own >= turns.TENANT_ASIDE or _places.total() >= (turns.SHARED_ASIDE if own else turns.ALL_ASIDE):
                raise Fault(Cause.CROWDED)
            _places[self.tenant_id] += 1
            self.has_place = True

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Around each wait for a model, which must hold nothing that others need."""
        if self.is_attended:
            connection.close()  # This gives it back to the pool.
        with deadlines.stopped_clock(), turns.stepping_aside() if self.has_place else nullcontext():
            yield

    def sleep(self, seconds: float) -> None:
        if seconds:
            with self.waiting():
                time.sleep(seconds)


@contextmanager
def attended(tenant_id: int) -> Iterator[Patience]:
    patience = Patience(tenant_id, is_attended=True)
    try:
        yield patience
    finally:
        if patience.has_place:
            with _guard:
                _places[tenant_id] -= 1


def silence() -> float:
    """The seconds after which a short reply that has not come is a stall."""
    return settings.MODEL_TIMEOUT / 3
