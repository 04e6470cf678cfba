"""Django's PostgreSQL backend, with the restricted role taken anew in every transaction.

A pooler may give each transaction another session of the server, so nothing that was set on a session can be trusted.
"""

from functools import partial
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg import sql

from tenants.database.cursors import OpeningCursor

# A pooler may know the database by another name than the server does.
SURROUNDINGS = """
SELECT current_database(), current_schemas(false)::text[], (
    SELECT nspname FROM pg_extension JOIN pg_namespace ON pg_namespace.oid = extnamespace WHERE extname = 'vector'
)
"""


class DatabaseWrapper(base.DatabaseWrapper):
    is_owner = False  # see tenants.isolation.as_owner

    def _configure_role(self, connection: psycopg.Connection[Any]) -> bool:
        ((database, schemas, vector_schema),) = connection.execute(SURROUNDINGS).fetchall()
        is_vector_hidden = vector_schema and vector_schema not in schemas
        path = [*schemas, vector_schema] if is_vector_hidden else schemas
        opening = [f"SET LOCAL search_path = {', '.join(map(sql.quote, path or ['']))}"]
        if not self.is_owner:
            role = sql.quote(f"{database}_app")
            cleared = (f"SET LOCAL trail.{name} = ''" for name in ("tenant", "viewer", "candidate"))
            # Policies make plans so large that compiling one takes far longer than running it.
            opening += [f"SET LOCAL ROLE {role}", "SET LOCAL jit = off", *cleared]
        if is_vector_hidden or not self.is_owner:  # an owner may want what runs in no transaction, such as VACUUM
            connection.cursor_factory = partial(OpeningCursor, opening=opening)  # type: ignore[assignment]
        return True

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        session = super().get_new_connection(conn_params)
        if not self.pool:
            return session
        try:
            self.pool.check_connection(session)
        except psycopg.OperationalError:
            # After a restart all are dead. The pool's own check would find them one by one, with longer waits between.
            self.pool.drain()
            self.pool.putconn(session)
            return super().get_new_connection(conn_params)
        return session

    def chunked_cursor(self) -> Any:
        """A cursor on the server lives in one session, which only a transaction can hold on to."""
        if not self.in_atomic_block:
            return self.cursor()
        with self.cursor() as cursor, self.wrap_database_errors:
            if isinstance(cursor.cursor, OpeningCursor):
                cursor.cursor.open_transaction()
        return super().chunked_cursor()
