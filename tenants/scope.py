"""A scope is a transaction in which one tenant's rows, and no others, exist."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, transaction

from tenants import days
from tenants.sql import rows

OPEN = f"SELECT current_setting('trail.tenant', true), set_config('trail.tenant', %s, true), {days.SETTINGS}"

_tenant: ContextVar[int | None] = ContextVar("tenant", default=None)


def current_tenant_id() -> int | None:
    return _tenant.get()


def tenant_in_scope() -> int:
    """For the control tables, which the database does not filter by tenant."""
    if not (tenant_id := _tenant.get()):
        raise RuntimeError("This can be done only inside a tenant's scope.")
    return tenant_id


@contextmanager
def tenant_scope(tenant_id: int, *, snapshot: bool = False) -> Iterator[None]:
    """With `snapshot`, every query sees the same state, whatever commits meanwhile."""
    token, is_outermost = _tenant.set(tenant_id), not connection.in_atomic_block
    try:
        with transaction.atomic():
            if snapshot:
                rows("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", [])
            ((outer, _, calendar),) = rows(OPEN, [str(tenant_id), tenant_id])
            with days.of(calendar):
                yield
            if not is_outermost:  # otherwise the setting ends with the transaction
                _put_back("trail.tenant", outer)
    finally:
        _tenant.reset(token)


@contextmanager
def local_setting(name: str, value: str) -> Iterator[None]:
    """Set a PostgreSQL setting for this block. Call it inside `atomic()`, whose rollback undoes it on an error."""
    ((outer, _),) = rows("SELECT current_setting(%s, true), set_config(%s, %s, true)", [name, name, value])
    yield
    _put_back(name, outer)


def _put_back(name: str, outer: str | None) -> None:
    """Left alone, a local value would outlive an inner atomic() block."""
    if not transaction.get_rollback():
        rows("SELECT set_config(%s, %s, true)", [name, outer or ""])


def on_another_connection(work: Callable[[], None]) -> None:
    """Run something outside the current transaction and scope, and wait for it."""

    def run() -> None:
        try:
            work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:  # each thread has a connection of its own
        thread.submit(run).result()


def lock(name: str) -> None:
    """Wait for a named lock of the current tenant, and hold it until the transaction ends."""
    rows("SELECT pg_advisory_xact_lock(hashtextextended(%s, %s))", [name, current_tenant_id() or 0])
