"""A scope is a transaction in which one tenant's rows, and no others, exist."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar

from django.db import connection, transaction

from tenants.sql import rows

_tenant: ContextVar[int | None] = ContextVar("tenant", default=None)


def current_tenant_id() -> int | None:
    return _tenant.get()


@contextmanager
def tenant_scope(tenant_id: int, *, snapshot: bool = False) -> Iterator[None]:
    """With `snapshot`, every query sees the same state, whatever commits meanwhile."""
    token, is_outermost = _tenant.set(tenant_id), not connection.in_atomic_block
    try:
        with transaction.atomic():
            if snapshot:
                rows("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", [])
            if is_outermost:  # so the setting ends with the transaction
                rows("SELECT set_config('trail.tenant', %s, true)", [str(tenant_id)])
            with nullcontext() if is_outermost else local_setting("trail.tenant", str(tenant_id)):
                yield
    finally:
        _tenant.reset(token)


@contextmanager
def local_setting(name: str, value: str) -> Iterator[None]:
    """Set a PostgreSQL setting for this block. Call it inside `atomic()`, whose rollback undoes it on an error."""
    ((outer, _),) = rows("SELECT current_setting(%s, true), set_config(%s, %s, true)", [name, name, value])
    yield
    if not transaction.get_rollback():
        # Left alone, the value would outlive an inner atomic() block.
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
