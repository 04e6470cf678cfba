"""Check that a database can hold Trail, and migrate it."""

from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.backends.utils import CursorWrapper

from tenants.isolation import as_owner, restricted_role_is_ready
from trail.runtime.folders import SetupError

MIGRATION_LOCK = 0x747261696C  # "trail"
OLDEST_PGVECTOR = (0, 8)
ABILITIES = """
SELECT current_setting('server_encoding'), coalesce(installed_version, default_version)
FROM (SELECT) AS one_row LEFT JOIN pg_available_extensions ON name = 'vector'
"""


def connect() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise SetupError(f"Could not connect to the database. Check DATABASE_URL.\n{str(error).strip()}") from error


def bring_up_to_date() -> None:
    with as_owner():
        connect()
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])  # ends with the connection
                # The grants follow the migrations, so a start that was cut short may have left only them undone.
                if not (all_applied(cursor) and restricted_role_is_ready()):
                    _check_abilities(cursor)
                    call_command("migrate", verbosity=0, skip_checks=True)
        except DatabaseError as error:
            raise SetupError(
                f"Could not prepare the database: {str(error).strip()}\n"
                "The user in DATABASE_URL must own the database and have CREATEROLE, "
                "and a superuser must have run CREATE EXTENSION vector in it."
            ) from error


def all_applied(cursor: CursorWrapper) -> bool:
    """By the files' names, because Django's own plan imports every migration."""
    cursor.execute("SELECT to_regclass('django_migrations')")
    if not cursor.fetchall()[0][0]:
        return False
    cursor.execute("SELECT app, name FROM django_migrations")
    files = {(app.label, file.stem) for app in apps.get_app_configs() for file in _migration_files(app.path)}
    return files <= set(cursor.fetchall())


def _migration_files(app_folder: str) -> list[Path]:
    return list(Path(app_folder, "migrations").glob("[!_~.]*.py"))


def _check_abilities(cursor: CursorWrapper) -> None:
    cursor.execute(ABILITIES)
    encoding, pgvector = cursor.fetchall()[0]
    if encoding != "UTF8":
        raise SetupError(f"The database in DATABASE_URL has the encoding {encoding}. Create it with ENCODING 'UTF8'.")
    if not pgvector or tuple(map(int, pgvector.split(".")[:2])) < OLDEST_PGVECTOR:
        raise SetupError(
            f"The server in DATABASE_URL has {f'pgvector {pgvector}' if pgvector else 'no pgvector'}. "
            f"Install pgvector {'.'.join(map(str, OLDEST_PGVECTOR))} or later there, "
            "or unset DATABASE_URL to use Trail's private PostgreSQL."
        )
