"""Run the installed `trail` command in a scratch folder, for the benchmarks that need real servers."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest import mock

import httpx2

TRAIL = str(Path(sys.executable).with_name("trail"))
PATIENCE = 3600
INHERITED = ("TRAIL_CACHE", "TRAIL_EMBEDDING_MODEL", "TRAIL_RERANKER")


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="trail-bench-") as folder:
        Path(folder).chmod(0o711)  # for PostgreSQL's account
        yield Path(folder)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition: Callable[[], Any], pause: float = 0.2, patience: float = PATIENCE) -> Any:
    """What the condition returns, once that is true."""
    deadline = time.monotonic() + patience
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {patience} s for {condition.__qualname__}.")
        time.sleep(pause)
    return found


@contextmanager
def background(command: list[str], log: Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Host:
    """A home of its own. No database, bucket, mail server or model of the caller's environment reaches it."""

    def __init__(self, home: Path, **variables: str) -> None:
        ours = ("TRAIL_", "OPENAI_", "AWS_", "DATABASE_URL", "PGOPTIONS")
        kept = {name: value for name, value in os.environ.items() if name in INHERITED or not name.startswith(ours)}
        self.home, self.log = home, home.with_suffix(".log")
        self.variables = kept | {"TRAIL_HOME": str(home), "no_proxy": "127.0.0.1"} | variables

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Make it this process's home too."""
        with mock.patch.dict(os.environ, self.variables, clear=True):
            yield

    def run(self, *arguments: str) -> str:
        done = subprocess.run([TRAIL, *arguments], env=self.variables, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"trail {' '.join(arguments)}: {done.stdout}{done.stderr}")
        return done.stdout.strip()

    def tenant(self, slug: str, policy: str = "automatic") -> str:
        """Its admin key."""
        made = self.run("tenant", "create", slug, "--owner", f"{slug}@example.org", "--policy", policy, "--json")
        return json.loads(made)["api_key"]

    @contextmanager
    def serving(self, command: str = "serve", port: int = 0) -> Iterator[str]:
        url = f"http://127.0.0.1:{(port := port or free_port())}"
        with background([TRAIL, command, "--port", str(port)], self.log, env=self.variables) as process:
            self.server = process

            def is_ready() -> bool:
                if process.poll() is not None:
                    sys.exit(self.log.read_text())
                with suppress(httpx2.HTTPError):
                    return httpx2.get(f"{url}/readyz", trust_env=False).is_success
                return False

            wait_until(is_ready)
            yield url

    @contextmanager
    def working(self) -> Iterator[None]:
        with background([TRAIL, "worker"], self.log, env=self.variables):
            self.wait_for('"Working"')
            yield

    def wait_for(self, text: str) -> None:
        wait_until(lambda: text in self.log.read_text() or "Error: " in self.log.read_text())
        if text not in self.log.read_text():
            sys.exit(self.log.read_text())


class Api:
    def __init__(self, url: str, key: str) -> None:
        headers = {"Authorization": f"Bearer {key}"}
        limits = httpx2.Limits(max_keepalive_connections=0)
        self.http = httpx2.Client(
            base_url=f"{url}/api/v1/", headers=headers, timeout=PATIENCE, trust_env=False, limits=limits
        )

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.http.request(method, path, **options)
        if response.is_error:
            sys.exit(f"{method} {path}: {response.status_code} {response.text}")
        return response.json()

    def all(self, path: str) -> list[Any]:
        rows = (page := self.call("GET", path))["results"]
        while page["next"]:
            rows += (page := self.call("GET", page["next"]))["results"]
        return rows

    def upload(self, name: str, content: bytes) -> Any:
        return self.call("POST", "sources/", data={"name": name}, files={"file": ("upload", content)})

    def active_jobs(self) -> int:
        return self.call("GET", "status/")["active_jobs"]

    def wait(self) -> None:
        wait_until(lambda: not self.active_jobs(), 0.5)

    def seconds_to_import(self, files: dict[str, bytes]) -> float:
        began = time.monotonic()
        for name, content in files.items():
            self.upload(name, content)
        self.wait()
        if self.call("GET", "status/")["failed_jobs"]:
            sys.exit("A job failed.")
        return time.monotonic() - began

    def warm_up(self) -> None:
        """Have every process load its code, its reader and the embedding model, which it does once."""
        self.seconds_to_import({f"{n}.md": f"# Room {n}\n\nRoom {n} opens at {n} am.".encode() for n in range(8)})
        for _ in range(8):
            self.call("POST", "ask/", json={"question": "When does a room open?"})
