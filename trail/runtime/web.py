"""Start the web server."""

import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import quote

from trail.runtime import child, environment
from trail.runtime.folders import SetupError, home

EVERY_ADDRESS = ("0.0.0.0", "::", "")


@dataclass
class WebServer:
    url: str
    listener: socket.socket  # stays open here, so that requests wait while the server is started again
    metrics: str  # the folder where its processes add up their counts

    def start(self) -> subprocess.Popen[bytes]:
        options = [f"--bind=fd://{self.listener.fileno()}", "--config=python:trail.runtime.gunicorn"]
        variables = os.environ | {"PROMETHEUS_MULTIPROC_DIR": self.metrics}
        # Gunicorn puts the folder that it starts in on the import path, where "wiki" could be the user's own.
        return child.spawn(
            ["gunicorn", "trail.wsgi", *options], cwd="/", pass_fds=[self.listener.fileno()], env=variables
        )


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise SetupError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port (for make, PORT=8001)."
        ) from error


@contextmanager
def prepared(host: str, listener: socket.socket) -> Iterator[WebServer]:
    port = listener.getsockname()[1]
    # Not in /tmp, which may be cleaned while Trail runs. The name lets a restart clear what a killed server left.
    metrics = home() / "metrics" / f"{socket.gethostname()}-{quote(host, safe='')}-{port}"
    shutil.rmtree(metrics, ignore_errors=True)
    try:
        metrics.mkdir(mode=0o700, parents=True)
    except OSError as error:
        raise SetupError(f"Cannot write {metrics}: {error.strerror}.") from error
    try:
        yield WebServer(_announce(host, port), listener, str(metrics))
    finally:
        shutil.rmtree(metrics, ignore_errors=True)


def _announce(host: str, port: int) -> str:
    """The address to print. One that was asked for by name is answered, over plain HTTP if nothing else is set."""
    name = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    if not environment.public_hosts() and not os.environ.get("TRAIL_URL"):
        os.environ["TRAIL_URL"] = f"http://{name}:{port}"
    os.environ["TRAIL_ALLOWED_HOSTS"] = f"{os.environ.get('TRAIL_ALLOWED_HOSTS', '')} {name}"
    return f"http://{name}:{port}"
