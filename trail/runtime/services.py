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
from tempfile import TemporaryDirectory

from django.db import DatabaseError, InterfaceError, close_old_connections

from trail.runtime import child, environment, postgres
from trail.runtime.folders import SetupError
from trail.runtime.signals import uninterrupted
from trail.runtime.workers import LOST_A_MEMBER

GRACE_SECONDS = 5  # a job that is killed after this runs again once its lease ends
WORKERS = "worker cluster"
EVERY_ADDRESS = ("0.0.0.0", "::", "")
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


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise SetupError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port (for make, PORT=8001)."
        ) from error


@contextmanager
def running(host: str, listener: socket.socket | None, *, workers: bool = True) -> Iterator[Services]:
    """With no listener, the workers alone."""
    services = Services("", {})
    # The listener stays open here, so that requests wait while the web server is started again.
    with TemporaryDirectory(prefix="trail-metrics-") as metrics, listener or nullcontext():
        if listener:
            services.url = _announce(host, listener.getsockname()[1])
            services.starters["web server"] = partial(_web_server, listener, metrics)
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


def _announce(host: str, port: int) -> str:
    """The address to print. One that was asked for by name is answered, over plain HTTP if nothing else is set."""
    name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    if not environment.public_hosts() and not os.environ.get("TRAIL_URL"):
        os.environ["TRAIL_URL"] = f"http://{name}:{port}"
    os.environ["TRAIL_ALLOWED_HOSTS"] = f"{os.environ.get('TRAIL_ALLOWED_HOSTS', '')} {name}"
    return f"http://{name}:{port}"


def _web_server(listener: socket.socket, metrics: str) -> subprocess.Popen[bytes]:
    web = ["gunicorn", "trail.wsgi", f"--bind=fd://{listener.fileno()}", "--config=python:trail.runtime.gunicorn"]
    variables = os.environ | {"PROMETHEUS_MULTIPROC_DIR": metrics}  # where its processes add up their counts
    # Gunicorn puts the folder that it starts in on the import path, where "wiki" could be the user's own.
    return child.spawn(web, cwd="/", pass_fds=[listener.fileno()], env=variables)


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
