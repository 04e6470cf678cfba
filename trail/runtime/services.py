"""Run the web server and the workers as child processes, and stop them with their parent."""

import os
import select
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory

from trail.runtime import child, environment
from trail.runtime.folders import SetupError
from trail.runtime.signals import uninterrupted

GRACE_SECONDS = 5  # a job that is killed after this runs again once its lease ends
WORKERS = "worker cluster"
EVERY_ADDRESS = ("0.0.0.0", "::", "")


@dataclass
class Services:
    url: str
    processes: dict[str, subprocess.Popen[bytes]]

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise SetupError(f"The {name} stopped with exit code {process.returncode}.")

    def wait(self) -> None:
        while True:
            self.check()
            time.sleep(0.5)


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
    with TemporaryDirectory(prefix="trail-metrics-") as metrics:
        try:
            with uninterrupted():
                if listener:
                    services.url = _announce(host, listener.getsockname()[1])
                    services.processes["web server"] = _web_server(listener, metrics)
                if workers:
                    services.processes[WORKERS] = child.spawn(["django", "qcluster", "--skip-checks"])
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
    with listener:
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
        process.communicate()


def _signal_group(process: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def _wait_for_group(process: subprocess.Popen[bytes], seconds: float) -> None:
    """Every descendant inherits the standard input, so that pipe breaks when the last of them has gone."""
    assert process.stdin
    pipe = select.poll()
    pipe.register(process.stdin, select.POLLERR | select.POLLHUP)
    pipe.poll(seconds * 1000)
