"""A whole installation in one tar file: a dump of the database, and the file of every revision in it."""

import os
import shutil
import tarfile
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction

from tenants.isolation import as_owner
from tenants.sql import rows
from trail.runtime import dumps, folders, schema
from trail.runtime.folders import SetupError

DUMP, KEY, FILES = "database.dump", "secret_key", "files/"
# Rows that let someone in, or that mean nothing without the secret key.
SIGNED_TABLES = ("django_session", "django_q_ormq", "tenants_cache")
# In SQL, since the schema may be that of the version before an upgrade.
NEEDED_FILES = """
SELECT DISTINCT file, state = 'deleting' FROM sources_revision JOIN tenants_tenant ON tenants_tenant.id = tenant_id
ORDER BY file
"""


@dataclass
class Contents:
    files: int = 0
    missing: list[str] = field(default_factory=list)


def back_up(path: Path, *, with_secrets: bool = False, allow_missing: bool = False) -> Contents:
    """Safe while Trail serves."""
    contents = Contents()
    with folders.written_whole(path) as file, tarfile.open(fileobj=file, mode="w") as archive:
        with TemporaryDirectory(dir=path.parent) as scratch:
            needed = _dump(Path(scratch, DUMP), with_secrets)
            archive.add(f"{scratch}/{DUMP}", DUMP)
        if with_secrets:
            _add(archive, KEY, settings.SECRET_KEY.encode())
        for name, is_being_deleted in needed:
            try:
                with default_storage.open(name) as stored:
                    _add(archive, FILES + name, stored.read())
                contents.files += 1
            except FileNotFoundError:
                contents.missing += [] if is_being_deleted else [name]
        if contents.missing and not allow_missing:
            raise SetupError(
                f"Wrote nothing, because {len(contents.missing)} of the {len(needed)} files that the database names "
                f"are not in {os.environ.get('TRAIL_S3_URL') or settings.MEDIA_ROOT}, such as {contents.missing[0]}. "
                "Check TRAIL_HOME and TRAIL_S3_URL. If a source was being erased, run this again. "
                "If the files are lost, --allow-missing saves the rest."
            )
    return contents


def _dump(dump: Path, with_secrets: bool) -> list[tuple[str, bool]]:
    """Returns the files that its rows name."""
    with as_owner():
        schema.connect()
        dumps.require_own_session()
        if not _is_in_use():
            raise SetupError(
                f"There is nothing to back up: the database has no tenant. Check DATABASE_URL, and TRAIL_HOME, "
                f"which is {folders.home()}."
            )
        with transaction.atomic():
            rows("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", [])
            rows("SET LOCAL idle_in_transaction_session_timeout = 0", [])
            dumps.write(dump, without_rows_of=() if with_secrets else SIGNED_TABLES)
            return rows(NEEDED_FILES, [])


def restore(path: Path) -> None:
    """Into an installation that has no tenant and no user. The database comes last, and all at once."""
    with as_owner(), TemporaryDirectory(dir=folders.home()) as scratch:
        schema.connect()
        schema.check_abilities()
        dumps.require_own_session()
        _require_unused()
        try:
            key = _unpack(path, dump := Path(scratch, DUMP))
        except (tarfile.TarError, KeyError, EOFError) as error:
            raise SetupError(f"{path} is not a backup made by 'trail backup', or is cut short.") from error
        programs = dumps.programs_to_load(dump)
        try:
            _drop_empty_schema()
            dumps.load(dump, programs)
        except DatabaseError as error:
            raise schema.unprepared(error) from error
    if key:
        _adopt(key)
    schema.bring_up_to_date()
    with as_owner():
        rows("ANALYZE", [])  # a dump holds no statistics


def _adopt(key: str) -> None:
    with folders.open_private(folders.home() / KEY) as file:
        file.truncate()
        file.write(key)
    if not os.environ.get("TRAIL_SECRET_KEY"):
        settings.SECRET_KEY = key  # before the migrations, which may encrypt under it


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


def _is_in_use() -> bool:
    if "tenants_user" not in connection.introspection.table_names():
        return False
    return bool(rows("SELECT 1 FROM tenants_tenant UNION ALL SELECT 1 FROM tenants_user LIMIT 1", []))


def _require_unused() -> None:
    tables = connection.introspection.table_names()
    if _is_in_use() or (tables and "tenants_user" not in tables):
        raise SetupError("This database is in use. Restore into a new TRAIL_HOME, or an empty DATABASE_URL.")


def _drop_empty_schema() -> None:
    """Any command run in a new home has made Trail's tables, which the dump is about to make again."""
    if not (tables := connection.introspection.table_names()):
        return
    with connection.cursor() as cursor:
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
