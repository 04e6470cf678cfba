"""Where Trail keeps its data (the home) and its downloads (the cache)."""

import fcntl
import os
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO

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
        _make(path)
    except OSError as error:
        raise SetupError(f"Cannot use {path}: {error.strerror}. Set {variable} to a folder you can write.") from error
    if os.environ.get(variable):
        os.environ[variable] = str(path)  # a child process may work in another folder
    return path


def _make(path: Path) -> None:
    missing = [folder for folder in reversed(path.parents) if not folder.exists()]
    for folder in (*missing, path):
        folder.mkdir(mode=0o700, exist_ok=True)
        if is_root() and (folder in missing or not any(folder.iterdir())):
            # A new or empty folder is Trail's own: let PostgreSQL's account pass through, but not list it.
            folder.chmod(folder.stat().st_mode | stat.S_IXOTH)


def open_private(path: Path) -> TextIO:
    """Open or create a file that no other account can read or lock."""
    try:
        return os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+")
    except OSError as error:
        raise SetupError(
            f"Cannot write {path}: {error.strerror}. "
            "Run Trail as the account that owns that folder, or choose another with TRAIL_HOME or TRAIL_CACHE."
        ) from error


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other Trail commands out until the block ends, or this process does."""
    with open_private(path) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """A private file that appears under its name only once it is complete, and never in another's place."""
    if path.exists():
        raise SetupError(f"{path} exists already. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".trail-") as scratch:
            with (draft := Path(scratch, "draft")).open("wb") as file:
                draft.chmod(0o600)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        raise SetupError(f"Could not write {path}: {error.strerror}.") from error


def secret_key() -> str:
    """The key that signs sessions and tasks, made on first use."""
    with open_private(home() / "secret_key") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not (key := file.read()):
            file.write(key := secrets.token_urlsafe(50))
    return key
