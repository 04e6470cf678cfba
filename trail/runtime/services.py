"""Run the web server and the workers as child processes, and stop them with their parent."""

import logging
import os
import select
import signal
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from django.db import DatabaseError, InterfaceError, connection

from trail.runtime import child, postgres
from trail.runtime.folders import SetupError
from trail.runtime.signals import uninterrupted
from trail.runtime.web import WebServer
from trail.runtime.workers import LOST_A_MEMBER

GRACE_SECONDS = 5  # a job that is killed after this runs again once its lease ends
LOOK_SECONDS, LOOKS_TO_TEND = 0.5, 4
REVIVING_SECONDS = 10
WORKERS = "worker cluster"
# A service that ends by itself this often will not be mended by starting it again.
MAX_FAILURES, FAILURES_SECONDS = 3, 60

log = logging.getLogger(__name__)


@dataclass
class Services:
    url: str
    processes: dict[str, subprocess.Popen[bytes]]
    starters: dict[str, Callable[[], subprocess.Popen[bytes]]] = field(default_factory=dict)

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise SetupError(f"The {name} stopped with exit code {process.returncode}.")

    def wait(self, tend: Callable[[], None] = lambda: None) -> None:
        """Start again whatever stops, for ever, and call `tend` now and then."""
        failures: deque[float] = deque(maxlen=MAX_FAILURES)
        for look in count():
            time.sleep(LOOK_SECONDS)
            stopped = {name for name, process in self.processes.items() if process.poll() is not None}
            try:
                was_revived = postgres.revive()
            except SetupError as error:  # such as a full disk, which someone may mend while requests get a 503
                log.error("PostgreSQL has stopped, and cannot be started: %s", error)
                time.sleep(REVIVING_SECONDS)
                continue
            if was_revived:
                log.warning("PostgreSQL had stopped, and was started again")
                stopped |= {WORKERS} & self.processes.keys()  # or django-q2 would sleep on its lost connection
            elif any(self.processes[name].returncode not in (-signal.SIGKILL, LOST_A_MEMBER) for name in stopped):
                failures.append(time.monotonic())
                if len(failures) == MAX_FAILURES and failures[-1] - failures[0] < FAILURES_SECONDS:
                    self.check()
            for name in stopped:
                log.warning("Starting the %s again", name)
                with uninterrupted():
                    _stop({name: self.processes[name]})
                    self.processes[name] = self.starters[name]()
            if stopped or look % LOOKS_TO_TEND == 0:
                try:
                    tend()
                except (DatabaseError, InterfaceError):
                    connection.close()  # the next time connects again


@contextmanager
def running(web: WebServer | None, *, workers: bool = True) -> Iterator[Services]:
    """Start the web server, the workers, or both."""
    services = Services("", {})
    if web:
        services.url, services.starters["web server"] = web.url, web.start
    if workers:
        services.starters[WORKERS] = partial(child.spawn, ["trail.runtime.workers"])
    try:
        with uninterrupted():
            for name, start in services.starters.items():
                services.processes[name] = start()
        yield services
    finally:
        with uninterrupted():
            _stop(services.processes)


def _stop(processes: dict[str, subprocess.Popen[bytes]]) -> None:
    # django-q2's own stop waits for the queue of jobs to run dry. Each worker is told instead, and puts its job back.
    for name, process in processes.items():
        if name == WORKERS:
            process.kill()  # it would wait for ever to hear from them
        _signal_group(process, signal.SIGTERM)
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes.values():
        _wait_for_group(process, max(0, deadline - time.monotonic()))
        _signal_group(process, signal.SIGKILL)
        process.wait()
        if process.stdin:
            process.stdin.close()


def _signal_group(process: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def _wait_for_group(process: subprocess.Popen[bytes], seconds: float) -> None:
    """Every descendant inherits the standard input, so that pipe breaks when the last of them has gone."""
    if not process.stdin or process.stdin.closed:
        return
    pipe = select.poll()
    pipe.register(process.stdin, select.POLLERR | select.POLLHUP)
    pipe.poll(seconds * 1000)
