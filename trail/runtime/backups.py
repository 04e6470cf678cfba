"""A whole installation in one tar file: a dump of the database, the stored files, and the home's secret key."""

import os
import shutil
import subprocess
import tarfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from psycopg.conninfo import make_conninfo

from tenants.isolation import as_owner
from trail.runtime import downloads, folders, schema
from trail.runtime.folders import SetupError
from trail.runtime.storage import stored_files

DUMP, KEY, FILES = "database.dump", "secret_key", "files/"


def back_up(path: Path) -> int:
    """Safe while Trail serves. Returns how many files it holds."""
    count = 0
    with folders.written_whole(path) as file, tarfile.open(fileobj=file, mode="w") as archive:
        with TemporaryDirectory(dir=path.parent) as scratch:
            run("pg_dump", "--format=custom", f"--file={scratch}/{DUMP}")
            archive.add(f"{scratch}/{DUMP}", DUMP)
        if not os.environ.get("TRAIL_SECRET_KEY"):
            _add(archive, KEY, folders.secret_key().encode())
        # After the dump: a file is stored before its row commits, so none that the dump names is yet to come.
        for name in stored_files():
            with suppress(FileNotFoundError), default_storage.open(name) as stored:  # erased meanwhile
                _add(archive, FILES + name, stored.read())
                count += 1
    return count


def restore(path: Path) -> None:
    """Into an installation that has no tenant and no user. The database comes last, and all at once."""
    _require_unused()
    with TemporaryDirectory(dir=folders.home()) as scratch:
        try:
            key = _unpack(path, Path(scratch, DUMP))
        except (tarfile.TarError, KeyError, EOFError) as error:
            raise SetupError(f"{path} is not a backup made by 'trail backup', or is cut short.") from error
        run("pg_restore", "--list", f"{scratch}/{DUMP}")
        _drop_empty_schema()
        run("pg_restore", "--no-owner", "--no-acl", "--no-comments", "--single-transaction", f"{scratch}/{DUMP}")
    if key:
        with folders.open_private(folders.home() / KEY) as file:
            file.truncate()
            file.write(key)
    schema.bring_up_to_date()
    with as_owner(), connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # a dump holds no statistics


def _unpack(path: Path, dump: Path) -> str:
    key = ""
    with tarfile.open(path) as archive:
        archive.getmember(DUMP)  # reads to the end, so a file that is cut short fails before anything is written
        for member in archive.getmembers():
            if not member.isfile() or not (content := archive.extractfile(member)):
                continue
            if member.name == DUMP:
                with dump.open("wb") as file:
                    shutil.copyfileobj(content, file)
            elif member.name == KEY:
                key = content.read().decode()
            elif member.name.startswith(FILES) and ".." not in PurePosixPath(member.name).parts:
                default_storage.delete(name := member.name.removeprefix(FILES).lstrip("/"))
                default_storage.save(name, ContentFile(content.read()))
    return key


def _require_unused() -> None:
    with as_owner():
        schema.connect()
        tables = set(connection.introspection.table_names())
        with connection.cursor() as cursor:
            if "tenants_user" in tables:
                cursor.execute("SELECT FROM tenants_tenant UNION ALL SELECT FROM tenants_user LIMIT 1")
            if tables and ("tenants_user" not in tables or cursor.rowcount):
                raise SetupError("This database is in use. Restore into a new TRAIL_HOME, or an empty DATABASE_URL.")


def _drop_empty_schema() -> None:
    """Any command run in a new home has made Trail's tables, which the dump is about to make again."""
    with as_owner(), connection.cursor() as cursor:
        if not (tables := connection.introspection.table_names()):
            return
        cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, tables))} CASCADE")
        cursor.execute(
            "SELECT oid::regprocedure::text FROM pg_proc WHERE pronamespace = current_schema()::regnamespace "
            "AND pg_get_userbyid(proowner) = current_user "
            "AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_proc.oid AND deptype = 'e')"
        )
        for (function,) in cursor.fetchall():
            cursor.execute(f"DROP FUNCTION {function}")


def _add(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode = len(content), 0o600
    archive.addfile(member, BytesIO(content))


def _matching(program: str) -> Path:
    """An installed one of the server's own version, or else Trail's. An older one refuses to work."""
    if os.environ.get("DATABASE_URL") and (installed := shutil.which(program)):
        with as_owner():
            schema.connect()
            major = connection.get_database_version()[0]
        if f"(PostgreSQL) {major}." in subprocess.run([installed, "--version"], capture_output=True, text=True).stdout:
            return Path(installed)
    return downloads.postgres_binaries() / program


def run(program: str, *arguments: str) -> None:
    """One of PostgreSQL's programs, as the tables' owner."""
    database = connection.settings_dict
    named: dict[str, Any] = {name.lower(): database[name] or None for name in ("HOST", "PORT", "USER")}
    target = make_conninfo(dbname=database["NAME"], **(named | database["OPTIONS"]))
    done = subprocess.run(
        [_matching(program), f"--dbname={target}", *arguments],
        env=os.environ | ({"PGPASSWORD": database["PASSWORD"]} if database["PASSWORD"] else {}),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise SetupError(f"{program} failed: {done.stderr.strip()}")
