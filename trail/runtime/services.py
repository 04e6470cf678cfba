"""Run the web server and the workers as child processes, and stop them with their parent."""

import logging
import os
import select
import signal
import socket
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial

from django.db import DatabaseError, InterfaceError, close_old_connections

from trail.runtime import child, postgres
from trail.runtime.folders import SetupError
from trail.runtime.signals import uninterrupted
from trail.runtime.web import EVERY_ADDRESS as EVERY_ADDRESS  # programs may import these two from here
from trail.runtime.web import WebServer, prepared
from trail.runtime.web import listen as listen
from trail.runtime.workers import LOST_A_MEMBER

GRACE_SECONDS = 5  # a job that is killed after this runs again once its lease ends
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

    def wait(self, tend: Callable[[bool], None] = lambda restarted: None) -> None:
        """Start again whatever stops, for ever. `tend` is called at each look, and told whether any had."""
        failures: deque[float] = deque(maxlen=MAX_FAILURES)
        while True:
            time.sleep(0.5)
            stopped = {name for name, process in self.processes.items() if process.poll() is not None}
            if postgres.revive():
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
            with suppress(DatabaseError, InterfaceError):  # the next look tries again
                close_old_connections()
                tend(bool(stopped))


@contextmanager
def running(
    host: str, listener: socket.socket | None, *, workers: bool = True, server: WebServer | None = None
) -> Iterator[Services]:
    """With no listener, the workers alone. `server` is one that is loading already."""
    services = Services("", {})
    with prepared(host, listener) if listener and not server else nullcontext(server) as web:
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
