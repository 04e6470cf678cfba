"""Requests take turns in a web process, so that one tenant's cannot fill it. One that waits holds no connection."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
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
# Requests that wait for a language model step aside meanwhile, and hold only a thread.
TENANT_ASIDE = 16
SHARED_ASIDE = 32  # the places beyond these are for tenants that have no request aside
ALL_ASIDE = 48
# Some are left for requests that belong to no tenant, such as probes and sign-ins.
THREADS = ALL_RUNNING + ALL_WAITING + ALL_ASIDE + 12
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
            self._stop(tenant)

    @contextmanager
    def aside(self, tenant: int) -> Iterator[None]:
        """Give a turn up for a while. It comes back without standing in line, and is never refused."""
        self._stop(tenant)
        try:
            yield
        finally:
            with self._changed:
                self._changed.wait_for(lambda: self._has_room(tenant), WAIT_SECONDS)
                self._running[tenant] += 1

    def _stop(self, tenant: int) -> None:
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


class Held(ExitStack):
    """What one request holds."""

    tenant: int | None = None


_turns = Turns()
_held: ContextVar[Held | None] = ContextVar("turn", default=None)


@contextmanager
def request() -> Iterator[None]:
    """A turn that is taken inside this block lasts until its end."""
    with Held() as held:
        token = _held.set(held)
        try:
            yield
        finally:
            _held.reset(token)


def take(tenant_id: int) -> None:
    """Wait for the tenant's turn. Call it once the request is known to be a member's, and outside a transaction."""
    if held := _held.get():
        held.enter_context(_turns.turn(tenant_id))
        held.tenant = tenant_id


def stepping_aside() -> AbstractContextManager[None]:
    """Let others have this request's turn, if it has one, while it waits with no connection."""
    held = _held.get()
    return _turns.aside(held.tenant) if held and held.tenant else nullcontext()
