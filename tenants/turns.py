"""Requests take turns in a web process, so that one tenant's cannot fill it. One that waits holds no connection."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from django.db import connection

from tenants import deadlines
from tenants.errors import Busy

TENANT_RUNNING = 4
SHARED_RUNNING = 8  # the places beyond these are for tenants that have no request running
ALL_RUNNING = 12
TENANT_WAITING = 32
ALL_WAITING = 48
WAIT_SECONDS = 45
# Some are left for requests that belong to no tenant, such as probes and sign-ins.
THREADS = ALL_RUNNING + ALL_WAITING + 12
CONNECTIONS = ALL_RUNNING + 4


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running: Counter[int] = Counter()
        self._lines: defaultdict[int, deque[object]] = defaultdict(deque)

    @contextmanager
    def turn(self, tenant: int) -> Iterator[None]:
        with deadlines.stopped_clock():
            if not self._start_at_once(tenant):
                connection.close()
                self._start_after_waiting(tenant)
        try:
            yield
        finally:
            with self._changed:
                self._running -= Counter([tenant])
                self._changed.notify_all()

    def _start_at_once(self, tenant: int) -> bool:
        with self._changed:
            if self._lines.get(tenant) or not self._has_room(tenant):
                return False
            self._running[tenant] += 1
            return True

    def _start_after_waiting(self, tenant: int) -> None:
        with self._changed:
            if not self._may_wait(tenant):
                raise Busy
            line, ticket = self._lines[tenant], object()
            line.append(ticket)
            try:
                if not self._changed.wait_for(lambda: line[0] is ticket and self._has_room(tenant), WAIT_SECONDS):
                    raise Busy
                self._running[tenant] += 1
            finally:
                line.remove(ticket)
                if not line:
                    del self._lines[tenant]
                self._changed.notify_all()

    def _has_room(self, tenant: int) -> bool:
        own = self._running[tenant]
        return own < TENANT_RUNNING and self._running.total() < (SHARED_RUNNING if own else ALL_RUNNING)

    def _may_wait(self, tenant: int) -> bool:
        own = len(self._lines.get(tenant, ()))
        return not own or (own < TENANT_WAITING and sum(map(len, self._lines.values())) < ALL_WAITING)


_turns = Turns()
_held: ContextVar[ExitStack | None] = ContextVar("turn", default=None)


@contextmanager
def request() -> Iterator[None]:
    """A turn that is taken inside this block lasts until its end."""
    with ExitStack() as held:
        token = _held.set(held)
        try:
            yield
        finally:
            _held.reset(token)


def take(tenant_id: int) -> None:
    """Wait for the tenant's turn. Call it once the request is known to be a member's, and outside a transaction."""
    if held := _held.get():
        held.enter_context(_turns.turn(tenant_id))
