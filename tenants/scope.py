"""A scope is a transaction in which one tenant's rows, and no others, exist."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, transaction

from tenants import days
from tenants.sql import put_back, rows
from tenants.viewers import EVERYTHING, READS_ALL, SETTING, current_viewer, viewing_as

OPEN = f"""
SELECT current_setting('trail.tenant', true), current_setting('{SETTING}', true),
    set_config('trail.tenant', %s, true), {days.SETTINGS}, set_config('{SETTING}', {{viewer}}, true)
"""
# Where there are no groups nothing is restricted, and the policies that hide it are best left out of every plan.
UNLESS_NO_GROUPS = f"CASE WHEN trail_has_groups(%s) THEN %s ELSE '{READS_ALL}' END"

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
            viewer = current_viewer()
            if viewer.reads_all:
                opened = rows(OPEN.format(viewer="%s"), [str(tenant_id), tenant_id, READS_ALL])
            else:
                opened = rows(
                    OPEN.format(viewer=UNLESS_NO_GROUPS), [str(tenant_id), tenant_id, tenant_id, viewer.setting]
                )
            ((outer_tenant, outer_viewer, _, calendar, reads),) = opened
            with days.of(calendar), viewing_as(EVERYTHING if reads == READS_ALL else viewer):
                yield
            if not is_outermost:  # otherwise the settings end with the transaction
                put_back("trail.tenant", outer_tenant)
                put_back(SETTING, outer_viewer)
    finally:
        _tenant.reset(token)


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
