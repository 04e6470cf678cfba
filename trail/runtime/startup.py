"""What every command does first: find a database, set Django up, and bring the schema up to date."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from tenants.isolation import as_owner
from trail.runtime import downloads, postgres
from trail.runtime.folders import SetupError

MIGRATION_LOCK = 0x747261696C  # "trail"


@contextmanager
def started(*, embeddings: bool = False) -> Iterator[None]:
    with postgres.database():
        if embeddings:
            # Through the environment, so that the web server and the workers use the same model.
            os.environ["TRAIL_EMBEDDING_MODEL"] = str(downloads.embedding_model() or "off")
        os.environ["DJANGO_SETTINGS_MODULE"] = "trail.settings"
        django.setup()
        try:
            migrate()
            yield
        finally:
            connections.close_all()


def migrate() -> None:
    try:
        with as_owner(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])  # ends with the connection
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except DatabaseError as error:
        raise SetupError(
            f"Could not prepare the database: {str(error).strip()}\n"
            "DATABASE_URL must name a PostgreSQL database that has the pgvector extension, "
            "and a user who owns it and may create roles."
        ) from error
