"""Run the web server and the workers as child processes, and stop them with their parent."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from trail.runtime.folders import SetupError

GRACE_SECONDS = 5  # a job that is cut short runs again once its lease ends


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


@contextmanager
def running(host: str, port: int) -> Iterator[Services]:
    try:
        listener = socket.create_server((host, port), backlog=1024)
    except OSError as error:
        raise SetupError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another port.") from error
    services = Services(f"http://{host}:{listener.getsockname()[1]}", {})
    web = ["gunicorn", "trail.wsgi", f"--bind=fd://{listener.fileno()}", "--config=python:trail.runtime.gunicorn"]
    try:
        with listener:
            services.processes["web server"] = _spawn(web, listener.fileno())
        services.processes["worker cluster"] = _spawn(["django", "qcluster"])
        yield services
    finally:
        _stop(list(services.processes.values()))


def _spawn(module_and_arguments: list[str], *descriptors: int) -> subprocess.Popen[bytes]:
    # -P keeps the current folder off the import path, where a "wiki" or "sources" folder would shadow Trail's.
    command = [sys.executable, "-P", "-m", "trail.runtime.child", *module_and_arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=descriptors, start_new_session=True)


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
