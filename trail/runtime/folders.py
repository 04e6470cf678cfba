"""Where Trail keeps its data (the home) and its downloads (the cache)."""

import fcntl
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


class SetupError(Exception):
    """Trail cannot start. The message says what to change."""


def is_root() -> bool:
    return os.geteuid() == 0


def home() -> Path:
    # PostgreSQL never runs as root, and its account cannot enter root's own home.
    default = "/var/lib/trail" if is_root() else platformdirs.user_data_dir("trail")
    return _folder("TRAIL_HOME", default)


def cache() -> Path:
    default = "/var/cache/trail" if is_root() else platformdirs.user_cache_dir("trail")
    return _folder("TRAIL_CACHE", default)


def _folder(variable: str, default: str) -> Path:
    path = Path(os.environ.get(variable) or default).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if is_root() and not any(path.iterdir()):
            # An empty folder is Trail's own: let PostgreSQL's account pass through, but not list it.
            path.chmod(path.stat().st_mode | stat.S_IXOTH)
    except OSError as error:
        raise SetupError(f"Cannot use {path}: {error.strerror}. Set {variable} to a folder you can write.") from error
    return path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other Trail commands out until the block ends, or this process does."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def secret_key() -> str:
    """The key that signs sessions and tasks, made on first use."""
    path = home() / "secret_key"
    with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not (key := file.read()):
            file.write(key := secrets.token_urlsafe(50))
    return key
