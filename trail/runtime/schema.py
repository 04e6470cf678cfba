"""Check that a database can hold Trail, and migrate it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from tenants.isolation import as_owner, restricted_role_is_ready
from tenants.sql import rows
from trail.runtime.folders import SetupError

MIGRATION_LOCK = 0x747261696C  # "trail"
LOCK_PAUSE_SECONDS = 0.2
OWN_APPS = ("tenants", "llm", "sources", "wiki", "curation", "assisted")
OLDEST_POSTGRES = 15
OLDEST_PGVECTOR = (0, 8)
ABILITIES = """
SELECT current_setting('server_encoding'), coalesce(installed_version, default_version)
FROM (SELECT) AS one_row LEFT JOIN pg_available_extensions ON name = 'vector'
"""
IS_WALLED = "SELECT row_security_active('wiki_claim'), current_user"


def connect() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise SetupError(f"Could not connect to the database. Check DATABASE_URL.\n{str(error).strip()}") from error


def bring_up_to_date() -> None:
    try:
        with as_owner():
            connect()
            check_abilities()
            _refuse_later_schema()
            # The grants follow the migrations, so a start that was cut short may have left only them undone.
            if not (all_applied() and restricted_role_is_ready()):
                with _migrating_alone():
                    call_command("migrate", verbosity=0, skip_checks=True)
        _check_wall()
    except DatabaseError as error:
        raise unprepared(error) from error


def unprepared(error: DatabaseError) -> SetupError:
    return SetupError(
        f"Could not prepare the database: {str(error).strip()}\n"
        "The user in DATABASE_URL must own the database and have CREATEROLE, "
        "and a superuser must have run CREATE EXTENSION vector in it."
    )


@contextmanager
def _migrating_alone() -> Iterator[None]:
    """The lock belongs to a transaction of its own, since behind a pooler a session's would be left with others."""
    with psycopg.connect(**connection.get_connection_params()) as holder:
        # Whoever waits gives the session back, or a small pool could have none left for the migrations.
        while holder.execute("SELECT pg_try_advisory_xact_lock(%s)", [MIGRATION_LOCK]).fetchall() != [(True,)]:
            holder.rollback()
            time.sleep(LOCK_PAUSE_SECONDS)
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield


def _check_wall() -> None:
    with transaction.atomic():  # which a pooler in statement mode refuses
        ((is_walled, role),) = rows(IS_WALLED, [])
    if not is_walled:
        raise SetupError(
            f"Row-level security does not bind the role {role}, so tenants could read each other's data. "
            "It must not be a superuser, have BYPASSRLS, or own the tables."
        )


def _refuse_later_schema() -> None:
    later = sorted((app, name) for app, name in _applied() - _known() if app in OWN_APPS)
    if later:
        raise SetupError(
            f"A later version of Trail has migrated this database ({'.'.join(later[0])}). "
            "Run that version, or restore a backup from before the upgrade."
        )


def all_applied() -> bool:
    return _known() <= _applied()


def _applied() -> set[tuple[str, str]]:
    return set(MigrationRecorder(connection).applied_migrations())


def _known() -> set[tuple[str, str]]:
    """By the files' names, because Django's own plan imports every migration."""
    configs = apps.get_app_configs()
    return {(app.label, file.stem) for app in configs for file in Path(app.path).glob("migrations/[!_~.]*.py")}


def check_abilities() -> None:
    if (major := connection.get_database_version()[0]) < OLDEST_POSTGRES:
        raise SetupError(f"The server in DATABASE_URL is PostgreSQL {major}. Trail needs {OLDEST_POSTGRES} or later.")
    ((encoding, pgvector),) = rows(ABILITIES, [])
    if encoding != "UTF8":
        raise SetupError(f"The database in DATABASE_URL has the encoding {encoding}. Create it with ENCODING 'UTF8'.")
    if not pgvector or tuple(map(int, pgvector.split(".")[:2])) < OLDEST_PGVECTOR:
        raise SetupError(
            f"The server in DATABASE_URL has {f'pgvector {pgvector}' if pgvector else 'no pgvector'}. "
            f"Install pgvector {'.'.join(map(str, OLDEST_PGVECTOR))} or later there, "
            "or unset DATABASE_URL to use Trail's private PostgreSQL."
        )
