"""A private PostgreSQL under TRAIL_HOME. The first command in starts it, and the last one out stops it."""

import fcntl
import hashlib
import os
import pwd
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from trail.runtime import downloads
from trail.runtime.folders import SetupError, home, is_root, locked, open_private
from trail.runtime.signals import uninterrupted

NAME = "trail"  # of the database and of its owner
LONGEST_SOCKET_FOLDER = 85  # a socket's whole path must fit in about 100 bytes
START_TRIES = 5
ROOM_TO_START = 64 * 2**20  # bytes: a new cluster, or a few segments of the write-ahead log
SOCKET = ".s.PGSQL.5432"
SETTINGS = """
listen_addresses = ''
shared_buffers = 256MB
work_mem = 16MB
random_page_cost = 1.1
default_toast_compression = lz4
max_wal_size = 4GB
max_parallel_workers_per_gather = 0
autovacuum_naptime = 15s  # an import outgrows its statistics quickly
log_min_error_statement = panic  # statements hold document text
log_error_verbosity = terse  # and so do an error's details
"""


def socket_folder() -> Path:
    beside_data = home() / "socket"
    if len(bytes(beside_data)) <= LONGEST_SOCKET_FOLDER and re.fullmatch(r"[\w ./-]+", str(beside_data), re.ASCII):
        return beside_data
    return Path("/tmp") / f"trail-{hashlib.sha256(bytes(home())).hexdigest()[:16]}"


def private_url() -> str:
    return f"postgresql://{NAME}@{quote(str(socket_folder()), safe='')}/{NAME}"


@contextmanager
def database() -> Iterator[str]:
    """The URL of a running server: DATABASE_URL if it is set, otherwise the private one."""
    if outside := os.environ.get("DATABASE_URL"):
        yield outside
        return
    cluster, control = Cluster(), home() / "postgres.lock"
    with open_private(home() / "postgres.users") as users:
        try:
            with locked(control), uninterrupted():
                fcntl.flock(users, fcntl.LOCK_SH)
                cluster.start()
            yield private_url()
        finally:
            with uninterrupted(), locked(control), suppress(BlockingIOError):
                fcntl.flock(users, fcntl.LOCK_UN)
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                cluster.stop()
                fcntl.flock(users, fcntl.LOCK_UN)


def revive() -> bool:
    """Start the private server again if it has died. True when it had."""
    data = home() / "postgres" / "data"
    if os.environ.get("DATABASE_URL") or _is_reachable(data):
        return False
    with locked(home() / "postgres.lock"), uninterrupted():
        Cluster().start()
    return True


class Cluster:
    def __init__(self) -> None:
        self.binaries = downloads.postgres_binaries()
        self.folder = home() / "postgres"
        self.data = self.folder / "data"
        self.account = self._unprivileged_account() if is_root() else None

    def start(self) -> None:
        if _is_reachable(self.data):
            return
        self.stop()  # if it runs, something has cleaned its socket away
        try:
            self._start()
        except (OSError, SetupError) as error:
            if (free := shutil.disk_usage(home()).free) < ROOM_TO_START:
                raise SetupError(
                    f"The disk that holds {home()} is full ({free // 2**20} MB are free), so PostgreSQL cannot start. "
                    "Make room on it, and leave that folder as it is."
                ) from error
            raise

    def _start(self) -> None:
        self._own(self.folder)
        self._check_reachable()
        self._own(socket_folder())
        if not self.data.exists():
            self._create()
        self.data.chmod(0o700)  # PostgreSQL insists, and a copy may have lost it
        # After a kill, another program may have the process id that these files name.
        for stale in (self.data / "postmaster.pid", socket_folder() / f"{SOCKET}.lock"):
            if stale.exists() and not _serves(stale, self.data):
                stale.unlink()
        (self.data / "trail.conf").write_text(f"{SETTINGS}unix_socket_directories = '\"{socket_folder()}\"'\n")
        (self.data / "trail.conf").chmod(0o644)
        start = ("start", "--wait", "--timeout=300", "--log=server.log", "--pgdata=data")
        for _ in range(START_TRIES - 1):  # a killed server's processes hold its memory until they notice
            if not self._run([str(self.binaries / "pg_ctl"), *start], cwd=self.folder).returncode:
                return
            time.sleep(1)
        self._require("pg_ctl", *start)

    def stop(self) -> None:
        if self._is_running():
            self._require("pg_ctl", "stop", "--wait", "--mode=fast", "--pgdata=data")

    def _create(self) -> None:
        # Built aside and renamed, so that an interrupted first start leaves no half-made cluster.
        shutil.rmtree(draft := self.folder / "draft", ignore_errors=True)
        locale = ("--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8")
        self._require("initdb", "--pgdata=draft", f"--username={NAME}", "--auth=trust", *locale)
        self._require("postgres", "--single", "-D", "draft", "postgres", stdin=f"CREATE DATABASE {NAME}\n")
        with (draft / "postgresql.conf").open("a") as settings:
            settings.write("include 'trail.conf'\n")
        draft.rename(self.data)

    def _is_running(self) -> bool:
        return _serves(self.data / "postmaster.pid", self.data)

    def _unprivileged_account(self) -> pwd.struct_passwd:
        if self.data.exists():
            return pwd.getpwuid(self.data.stat().st_uid)
        for name in ("postgres", "nobody"):
            with suppress(KeyError):
                return pwd.getpwnam(name)
        raise SetupError("PostgreSQL cannot run as root, and there is no 'postgres' or 'nobody' account.")

    def _own(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        user = self.account.pw_uid if self.account else os.geteuid()
        if folder.is_symlink() or folder.stat().st_uid not in (user, os.geteuid()):
            raise SetupError(f"{folder} belongs to another account. Run Trail as that account, or set TRAIL_HOME.")
        folder.chmod(0o700)
        if self.account:
            os.chown(folder, user, self.account.pw_gid)

    def _check_reachable(self) -> None:
        for path, variable in ((self.folder, "TRAIL_HOME"), (self.binaries, "TRAIL_CACHE")):
            if self.account and self._run(["test", "-x", str(path)], cwd=Path("/")).returncode:
                raise SetupError(
                    f"PostgreSQL runs as '{self.account.pw_name}', who cannot reach {path}. "
                    f"Set {variable} to a folder whose parents that account can enter, or set DATABASE_URL."
                )

    def _require(self, program: str, *arguments: str, stdin: str = "") -> None:
        done = self._run([str(self.binaries / program), *arguments], cwd=self.folder, stdin=stdin)
        if done.returncode:
            raise SetupError(f"{program} failed: {done.stderr.strip()}{self._end_of_log()}")

    def _end_of_log(self) -> str:
        if not (log := self.folder / "server.log").exists():
            return ""
        return "\n".join(["", f"{log} ends:", *log.read_text(errors="replace").splitlines()[-3:]])

    def _run(self, command: list[str], *, cwd: Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=cwd,
            input=stdin,
            capture_output=True,
            text=True,
            env={"PATH": os.defpath, "LC_ALL": "C"},
            user=self.account.pw_uid if self.account else None,
            group=self.account.pw_gid if self.account else None,
            extra_groups=[] if self.account else None,
            start_new_session=True,  # Ctrl-C reaches Trail alone, which then stops things in order
        )


def _is_reachable(data: Path) -> bool:
    return _serves(data / "postmaster.pid", data) and (socket_folder() / SOCKET).exists()


def _serves(pid_file: Path, data: Path) -> bool:
    """Whether the process that a PostgreSQL lock file names is the live server of this data folder."""
    try:
        pid = int(pid_file.read_text(errors="replace").partition("\n")[0])
        if not Path("/proc/self").exists():
            os.kill(pid, 0)
            return True
        if b"postgres" not in Path(f"/proc/{pid}/cmdline").read_bytes().partition(b"\0")[0]:
            return False
        with suppress(PermissionError):  # in a container, even root may not look
            return data.samefile(f"/proc/{pid}/cwd")  # a copied home names the server of the original
    except (OSError, ValueError):
        return False
    return True
