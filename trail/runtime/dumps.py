"""The database as a pg_dump archive, which loads on any PostgreSQL that Trail runs on."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psycopg
from django.db import connection
from psycopg.conninfo import make_conninfo

from tenants.sql import rows
from trail.runtime import downloads
from trail.runtime.folders import SetupError

POOL_PROBES = 10
VECTOR_SCHEMA = "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'"
VECTOR_NAMES = rb"(vector|halfvec|binary_quantize|bit_hamming_ops)\b"  # those that Trail's tables and indexes use


def require_own_session() -> None:
    """PostgreSQL's programs set up a session. A pooler would hand that to others, and give them another."""
    if not os.environ.get("DATABASE_URL"):
        return
    options: dict[str, Any] = connection.get_connection_params() | {"autocommit": True}
    with psycopg.connect(**options) as one, psycopg.connect(**options) as other:
        looks = [
            tuple(client.execute("SELECT pg_backend_pid()").fetchone() for client in (one, other))
            for _ in range(POOL_PROBES)
        ]
    if len(set(looks)) > 1 or looks[0][0] == looks[0][1]:
        raise SetupError(
            "DATABASE_URL names a pooler in transaction mode, through which pg_dump and pg_restore are not safe. "
            "For this command, set it to the database's direct address."
        )


def write(dump: Path, *, without_rows_of: Collection[str]) -> None:
    """What the current transaction sees. Call it as the tables' owner."""
    ((snapshot, schema),) = rows("SELECT pg_export_snapshot(), quote_ident(current_schema())", [])
    # A hosted database may have schemas of the host's beside Trail's.
    what = [f"--snapshot={snapshot}", f"--schema={schema}", "--extension=vector"]
    what += [f"--exclude-table-data={table}" for table in without_rows_of]
    command = [str(_programs() / "pg_dump"), _target(), "--format=custom", f"--file={dump}", *what]
    _require("pg_dump", subprocess.run(command, env=_variables(), capture_output=True, text=True))


def programs_to_load(dump: Path) -> Path:
    """The folder of a pg_restore that can read it. An older one cannot read what a newer pg_dump wrote."""

    def listing(folder: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([folder / "pg_restore", "--list", dump], capture_output=True, text=True)

    if (installed := _installed()) and not listing(installed).returncode:
        return installed
    _require("pg_restore", listing(downloads.postgres_binaries()))
    return downloads.postgres_binaries()


def load(dump: Path, programs: Path) -> None:
    """All of it or none: the script is one transaction. Call it as the tables' owner."""
    rows("CREATE EXTENSION IF NOT EXISTS vector", [])
    ((vector_schema,),) = rows(VECTOR_SCHEMA, [])
    known = {name for (name,) in rows("SELECT name FROM pg_settings", [])}
    plain = ["--no-owner", "--no-acl", "--no-comments", "--single-transaction", "--file=-"]
    psql = [str(programs / "psql"), _target(), "--no-psqlrc", "--set=ON_ERROR_STOP=1"]
    with (
        TemporaryFile() as errors,
        subprocess.Popen([programs / "pg_restore", *plain, dump], stdout=subprocess.PIPE, stderr=errors) as reader,
    ):
        loader = subprocess.Popen(
            psql, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors, env=_variables()
        )
        assert reader.stdout and loader.stdin
        with suppress(BrokenPipeError), loader.stdin:  # psql has stopped, and says why
            loader.stdin.writelines(fitted(reader.stdout, known_settings=known, vector_schema=vector_schema))
        if loader.wait() or reader.wait():
            errors.seek(0)
            raise SetupError(f"Could not restore the database: {errors.read().decode(errors='replace').strip()}")


def fitted(script: Iterable[bytes], *, known_settings: Collection[str], vector_schema: str) -> Iterator[bytes]:
    """pg_restore writes for a server of its own version, with pgvector where the first one had it."""
    is_in_rows, old_names = False, None
    for line in script:
        if is_in_rows:
            is_in_rows = line != b"\\.\n"
        elif line.startswith(b"COPY ") and line.endswith(b" FROM stdin;\n"):
            is_in_rows = True
        elif (setting := re.match(rb"SET (\w+) = ", line)) and setting[1].decode() not in known_settings:
            continue
        elif line.startswith(b"CREATE SCHEMA "):
            schema = line.removeprefix(b"CREATE SCHEMA ").removesuffix(b";\n")
            line = b"CREATE SCHEMA IF NOT EXISTS %s;\n" % schema
        elif extension := re.match(rb"CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA (.+);", line):
            old_names = re.compile(re.escape(extension[1] + b".") + VECTOR_NAMES)
            continue
        elif old_names:
            line = old_names.sub(lambda name: vector_schema.encode() + b"." + name[1], line)
        yield line


def _programs() -> Path:
    """pg_dump refuses a server that is newer than itself."""
    if installed := _installed():
        return installed
    if (major := connection.get_database_version()[0]) > downloads.POSTGRES_VERSION:
        raise SetupError(f"The server is PostgreSQL {major}. Install its pg_dump, and put that on PATH.")
    return downloads.postgres_binaries()


def _installed() -> Path | None:
    """The folder of the programs on PATH, if they are new enough for the server. That saves a download."""
    if not (os.environ.get("DATABASE_URL") and (program := shutil.which("pg_dump"))):
        return None
    printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    version = re.search(r"\(PostgreSQL\) (\d+)", printed)
    return Path(program).parent if version and int(version[1]) >= connection.get_database_version()[0] else None


def _target() -> str:
    database = connection.settings_dict
    named: dict[str, Any] = {name.lower(): database[name] or None for name in ("HOST", "PORT", "USER")}
    return f"--dbname={make_conninfo(dbname=database['NAME'], **(named | database['OPTIONS']))}"


def _variables() -> dict[str, str]:
    password = connection.settings_dict["PASSWORD"]
    return os.environ | ({"PGPASSWORD": password} if password else {})


def _require(program: str, done: subprocess.CompletedProcess[str]) -> None:
    if done.returncode:
        raise SetupError(f"{program} failed: {done.stderr.strip()}")
