"""The wall between tenants, read from PostgreSQL's catalogue, so that a new table cannot be forgotten."""

import pytest
from django.apps import apps
from django.db import connection

from tenants.isolation import as_owner, restricted_role_is_ready
from trail.runtime.schema import bring_up_to_date

pytestmark = pytest.mark.usefixtures("database")

# Read without a scope. None of them may hold the text of a document.
CONTROL_TABLES = {
    *("tenants_tenant", "tenants_user", "tenants_membership", "tenants_apikey", "tenants_job"),
    *("tenants_historicalmembership", "tenants_historicalapikey", "tenants_historicaltenant", "tenants_cache"),
    "tenants_retiredslug",
    *("account_emailaddress", "account_emailconfirmation", "mfa_authenticator"),
    *("socialaccount_socialaccount", "socialaccount_socialapp", "socialaccount_socialtoken"),
    *("tenants_user_groups", "tenants_user_user_permissions", "auth_group", "auth_group_permissions"),
    *("auth_permission", "django_admin_log", "django_content_type", "django_migrations", "django_session"),
    *("django_q_ormq", "django_q_schedule", "django_q_task"),
}
THE_SAME_FOR_ALL_MEMBERS = {
    *("tenants_group", "tenants_historicalgroup", "tenants_invitation", "tenants_historicalinvitation"),
    *("tenants_requestcount", "llm_endpoint", "llm_historicalendpoint", "assisted_progress", "wiki_loggedday"),
    *("curation_policy", "curation_historicalpolicy", "wiki_rawpolicy", "wiki_historicalrawpolicy"),
    "inbox_preference",
    "sources_embedding",  # Vectors under digests. A search finds their texts through the tables that hide.
}
OWN_TENANT = (
    "(tenant_id = ( SELECT (NULLIF(current_setting('trail.tenant'::text, true), ''::text))::bigint AS \"nullif\"))"
)


def rows(sql, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchall()


def relations():
    """Whether each has row-level security. Views count, since one reads with its owner's rights."""
    return dict(
        rows(
            "SELECT relname, relrowsecurity FROM pg_class "
            "WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'p', 'v', 'm', 'f')"
        )
    )


def owned_tables():
    return sorted(relations().keys() - CONTROL_TABLES)


def foreign_keys():
    """(table, its columns, target) for each."""
    return rows(
        "SELECT conrelid::regclass::text, "
        "ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY(conkey)), "
        "confrelid::regclass::text FROM pg_constraint WHERE contype = 'f'"
    )


def test_only_the_listed_control_tables_lack_row_level_security():
    assert {table for table, secured in relations().items() if not secured} == CONTROL_TABLES


def test_every_other_table_has_one_policy_that_shows_rows_and_it_compares_the_tenant():
    columns = "tablename::text, cmd, roles::text[], qual, with_check"
    policies = rows(f"SELECT {columns} FROM pg_policies WHERE permissive = 'PERMISSIVE'")
    assert sorted(policies) == [(table, "ALL", ["public"], OWN_TENANT, None) for table in owned_tables()]


def test_every_table_that_tells_of_sources_hides_the_restricted_ones():
    hiding = rows("SELECT tablename::text FROM pg_policies WHERE policyname = 'may_read' AND cmd = 'ALL'")
    assert set(owned_tables()) - {table for (table,) in hiding} == THE_SAME_FOR_ALL_MEMBERS


def test_every_foreign_key_to_a_tenants_table_includes_the_tenant():
    owned = owned_tables()
    keys = [(table, columns) for table, columns, target in foreign_keys() if target in owned]
    assert any(table == "wiki_evidence" for table, _ in keys)
    assert [(table, columns) for table, columns in keys if len(columns) < 2 or "tenant_id" not in columns] == []


def test_every_reference_between_tenants_models_has_a_foreign_key():
    owned = owned_tables()
    references = {
        (model._meta.db_table, field.column)
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.concrete_fields
        if field.related_model and field.related_model._meta.db_table in owned
    }
    keyed = {(table, column) for table, columns, target in foreign_keys() if target in owned for column in columns}
    assert references == {(table, column) for table, column in keyed if column != "tenant_id"}


def test_the_apps_role_has_no_right_that_bypasses_the_policies():
    assert rows("SELECT rolsuper, rolbypassrls, rolcanlogin FROM pg_roles WHERE rolname = current_user") == [
        (False, False, False)
    ]
    unbound = "NOT row_security_active(name) OR has_table_privilege(name, 'TRUNCATE')"
    assert rows(f"SELECT name FROM unnest(%s::text[]) AS name WHERE {unbound}", owned_tables()) == []


def test_a_start_restores_grants_that_are_missing():
    with as_owner(), connection.cursor() as cursor:
        cursor.execute(f"REVOKE ALL ON wiki_page FROM {connection.settings_dict['NAME']}_app")
        assert not restricted_role_is_ready()
    bring_up_to_date()
    assert rows("SELECT count(*) FROM wiki_page") == [(0,)]
