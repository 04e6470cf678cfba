"""The wall between tenants, as the database builds it: a restricted role, policies and composite keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, connections
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState

# The setting reads '' once a transaction that set it has ended. NULL then matches no row.
CURRENT_TENANT = "nullif(current_setting('trail.tenant', true), '')::bigint"
ASSUMED_TENANTS = 3

# Since PostgreSQL 16, creating a role makes one a member who may administer it but not become it.
CAN_ASSUME = """pg_has_role(
    current_database() || '_app',
    CASE WHEN current_setting('server_version_num')::int >= 160000 THEN 'SET' ELSE 'MEMBER' END
)"""

RESTRICTED_ROLE_IS_READY = f"""
SELECT bool_and({CAN_ASSUME} AND has_table_privilege(pg_roles.oid, pg_class.oid, 'INSERT'))
FROM pg_roles, pg_class, pg_extension
WHERE extname = 'vector' AND has_schema_privilege(pg_roles.oid, extnamespace, 'USAGE')
    AND rolname = current_database() || '_app' AND relname = ANY(%s) AND pg_table_is_visible(pg_class.oid)
"""

GRANT_RESTRICTED_ROLE = f"""
DO $$
DECLARE
    restricted text := current_database() || '_app';
    vector_schema text := (SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector');
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = restricted) THEN
        EXECUTE format('CREATE ROLE %I NOLOGIN', restricted);
    END IF;
    IF NOT {CAN_ASSUME} THEN
        EXECUTE format('GRANT %I TO %I', restricted, current_user);  -- the keyword crashes some hosts' extensions
    END IF;
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', current_schema(), restricted);
    EXECUTE format('GRANT USAGE ON SCHEMA %s TO %I', vector_schema, restricted);
    EXECUTE format(
        'GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %I TO %I', current_schema(), restricted
    );
    EXECUTE format('GRANT USAGE ON ALL SEQUENCES IN SCHEMA %I TO %I', current_schema(), restricted);
END $$
"""


def grant_restricted_role(**signal: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(GRANT_RESTRICTED_ROLE)


def restricted_role_is_ready() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(RESTRICTED_ROLE_IS_READY, [list(connection.introspection.django_table_names())])
        return bool(cursor.fetchall()[0][0])


@contextmanager
def as_owner() -> Iterator[None]:
    """Connect this thread as the tables' owner, whom row-level security does not bind. For migrations only."""
    database: Any = connections["default"]
    was_owner, database.is_owner = database.is_owner, True
    database.close()
    try:
        yield
    finally:
        database.close()
        database.is_owner = was_owner


class Isolate(Operation):
    """Put models under row-level security, and make their references unable to cross tenants."""

    reversible = False

    def __init__(self, *names: str) -> None:
        self.names = names

    def describe(self) -> str:
        return f"Isolate {', '.join(self.names)} by tenant"

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        """Django's picture of the models does not change."""

    def database_forwards(
        self, app_label: str, editor: BaseDatabaseSchemaEditor, from_state: ProjectState, to_state: ProjectState
    ) -> None:
        models = [to_state.apps.get_model(app_label, name)._meta for name in self.names]
        for model in models:
            editor.execute(
                f"ALTER TABLE {model.db_table} ENABLE ROW LEVEL SECURITY, ADD UNIQUE (tenant_id, {model.pk.column})"
            )
            # Statistics know nothing of a new tenant, so the planner would expect one row of each table and join
            # them all with all. The subquery hides which tenant it is, and it plans for a fixed share instead.
            editor.execute(
                f"CREATE POLICY own_tenant ON {model.db_table} USING (tenant_id = (SELECT {CURRENT_TENANT}))"
            )
            editor.execute(f"ALTER TABLE {model.db_table} ALTER tenant_id SET (n_distinct = {ASSUMED_TENANTS})")
        for model in models:
            for field in model.concrete_fields:
                target: Any = field.related_model
                if target and any(column.name == "tenant" for column in target._meta.concrete_fields):
                    editor.execute(
                        f"ALTER TABLE {model.db_table} ADD FOREIGN KEY (tenant_id, {field.column}) "
                        f"REFERENCES {target._meta.db_table} (tenant_id, id)"
                    )
