"""A bound on the time that a request or a job may take, whether it is spent in Python or in the database."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

import psycopg
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

WATCH_SECONDS = 0.25
CANCEL_SECONDS = 5


class TimeIsUp(BaseException):
    """Not an `Exception`, so that no handler on the way takes it for a failure that it can work around."""


@dataclass(eq=False)
class Deadline:
    at: float
    thread: int
    database: BaseDatabaseWrapper


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)
_watched: set[Deadline] = set()
_guard = threading.Lock()
_watchdog: threading.Thread | None = None


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Raise `TimeIsUp` inside the block once it has run this long. A block inside another stops the outer clock."""
    deadline = Deadline(time.monotonic() + seconds, threading.get_ident(), connections["default"])
    with stopped_clock():
        token = _current.set(deadline)
        try:
            _watch(deadline)
            yield
        except TimeIsUp:
            deadline.database.close()  # it may have been stopped in the middle of a query
            raise
        finally:
            with _guard:
                _watched.discard(deadline)
            _current.reset(token)


def allow(seconds: float) -> None:
    """Give the current request or job at least this long from now."""
    if deadline := _current.get():
        deadline.at = max(deadline.at, time.monotonic() + seconds)


@contextmanager
def stopped_clock() -> Iterator[None]:
    """The block does not count. It is for waiting on something that has a bound of its own, such as a model."""
    if not (deadline := _current.get()):
        yield
        return
    left, deadline.at = deadline.at - time.monotonic(), float("inf")
    try:
        yield
    finally:
        deadline.at = time.monotonic() + left


def _watch(deadline: Deadline) -> None:
    global _watchdog
    with _guard:
        _watched.add(deadline)
        if not (_watchdog and _watchdog.is_alive()):  # a fork leaves threads behind
            _watchdog = threading.Thread(target=_stop_the_overdue, daemon=True)
            _watchdog.start()


def _stop_the_overdue() -> None:
    while True:
        time.sleep(WATCH_SECONDS)
        with _guard:
            overdue = {deadline for deadline in _watched if deadline.at < time.monotonic()}
            _watched.difference_update(overdue)
            sessions = [deadline.database.connection for deadline in overdue]
            for deadline in overdue:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(deadline.thread), ctypes.py_object(TimeIsUp))
        for session in filter(None, sessions):  # a thread that waits for a query notices nothing until it ends
            with suppress(psycopg.Error):
                session.cancel_safe(timeout=CANCEL_SECONDS)
