"""Find, measure and limit the processes of a `trail serve` that this benchmark started, through /proc."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def _by_parent() -> dict[int, list[int]]:
    found = defaultdict(list)
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
            found[int(parent)] += [int(folder.name)] * (state != "Z")
    return found


def family(parent: int) -> list[int]:
    """A process, first, and all that descend from it."""
    children, found = _by_parent(), [parent]
    for pid in found:
        found += sorted(children[pid])
    return found


def command(pid: int) -> str:
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
    return ""


def service(server: int, module: str) -> list[int]:
    """The web server ("gunicorn") or the workers ("workers"), the parent first. Empty while it is down."""
    return next((family(pid) for pid in _by_parent()[server] if module in command(pid)), [])


def postgres(home: Path) -> list[int]:
    with suppress(OSError, ValueError, IndexError):
        pid = int((home / "postgres/data/postmaster.pid").read_text().split()[0])
        return family(pid) if str(Path(f"/proc/{pid}/comm").read_text()).startswith("postgres") else []
    return []


def megabytes(pid: int) -> float:
    """Resident, with what it shares."""
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024
    return 0


def with_limited_files(pids: Iterable[int]) -> list[int]:
    found = []
    for pid in pids:
        with suppress(OSError, IndexError):
            limit = Path(f"/proc/{pid}/limits").read_text().split("Max file size")[1].split()[0]
            if limit.isdigit():
                found.append(pid)
    return found


def limit_files(pids: Iterable[int], size: str) -> None:
    """Set the bytes that their files may reach."""
    for pid in pids:
        with suppress(FileNotFoundError):
            owner = Path(f"/proc/{pid}").stat()
            as_owner = {"user": owner.st_uid, "group": owner.st_gid} if owner.st_uid != os.getuid() else {}
            subprocess.run(["prlimit", f"--pid={pid}", f"--fsize={size}:"], capture_output=True, **as_owner)
