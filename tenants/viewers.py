"""Who is reading. Each scope tells the database, which then hides restricted sources from them.

Trail's own work, in jobs and commands, reads everything. A request reads nothing restricted until it names its viewer.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from django.db import connection

from tenants.sql import local_setting

SETTING, READS_ALL = "trail.viewer", "all"


@dataclass(frozen=True)
class Viewer:
    groups: frozenset[int] | None  # None for one who reads every source

    @property
    def reads_all(self) -> bool:
        return self.groups is None

    @property
    def setting(self) -> str:
        return READS_ALL if self.groups is None else f"{{{','.join(map(str, sorted(self.groups)))}}}"

    def may_read(self, groups: list[int]) -> bool:
        """`groups` are a source's. With none, it is open."""
        return self.groups is None or not groups or not self.groups.isdisjoint(groups)


EVERYTHING, NO_GROUPS = Viewer(None), Viewer(frozenset())

_viewer: ContextVar[Viewer] = ContextVar("viewer", default=EVERYTHING)


def current_viewer() -> Viewer:
    """Inside the scope of a tenant that has no groups, everybody reads all."""
    return _viewer.get()


@contextmanager
def viewing_as(viewer: Viewer) -> Iterator[None]:
    """For the scopes that are opened in this block."""
    token = _viewer.set(viewer)
    try:
        yield
    finally:
        _viewer.reset(token)


@contextmanager
def reading_as(viewer: Viewer) -> Iterator[None]:
    """The same, and for the scope that is open already."""
    with ExitStack() as stack:
        if viewer != current_viewer() and connection.in_atomic_block:
            stack.enter_context(local_setting(SETTING, viewer.setting))
        stack.enter_context(viewing_as(viewer))
        yield


@contextmanager
def reading_everything() -> Iterator[None]:
    """For work that must meet every source whoever asked for it, as planning must. Show nothing that it reads."""
    with reading_as(EVERYTHING):
        yield
