"""PostgreSQL, which Trail fetches on first use."""

import shutil
import subprocess
import sys
from pathlib import Path

from trail.runtime import child
from trail.runtime.folders import SetupError, cache, locked

POSTGRES_VERSION = 18  # a data folder opens only with the major version that made it


def postgres_binaries() -> Path:
    prefix = cache() / f"postgresql-{POSTGRES_VERSION}"
    complete = prefix / ".complete"
    if complete.exists():  # a full cache may be read-only
        return prefix / "bin"
    with locked(cache() / "postgresql.lock"):
        if not complete.exists():
            print("Downloading PostgreSQL with pgvector (once)...", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            _install_postgres(prefix)
            complete.touch()
    return prefix / "bin"


def _install_postgres(prefix: Path) -> None:
    arguments = ["trail.runtime.conda", str(prefix), str(cache()), f"postgresql {POSTGRES_VERSION}.*", "pgvector"]
    # Under root, another account runs these files, whatever the umask.
    with child.spawn(arguments, stderr=subprocess.PIPE, umask=0o022) as installer:
        assert installer.stderr
        cause = installer.stderr.read().decode(errors="replace").strip()
        if installer.wait():
            raise SetupError(
                f"Could not download PostgreSQL from conda-forge: {cause}\n"
                "Check the network and HTTPS_PROXY, or set DATABASE_URL to a PostgreSQL server that has pgvector."
            )
