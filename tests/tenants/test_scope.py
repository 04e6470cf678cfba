import json

import pytest
from django.db import DatabaseError, IntegrityError, ProgrammingError, connection, transaction

from sources.models import Source
from tenants.isolation import as_owner
from tenants.scope import current_tenant_id, tenant_scope
from tests.tenants.test_schema import owned_tables, rows


@pytest.fixture
def pair(new_team):
    """Two tenants, each with one source."""
    teams = new_team(), new_team()
    for team, name in zip(teams, ("ours.md", "theirs.md"), strict=True):
        with team.scope():
            Source.objects.create(name=name)
    return teams


def names():
    return [name for (name,) in rows("SELECT name FROM sources_source ORDER BY name")]


def tenants_seen():
    return {table: seen for table in owned_tables() if (seen := rows(f"SELECT DISTINCT tenant_id FROM {table}"))}


def test_raw_sql_sees_only_the_tenant_in_scope_and_nothing_without_one(new_team):
    ours, theirs = new_team(), new_team()
    for team in (ours, theirs):
        team.upload("parking.md", "# Parking\n\nStaff parking costs $4 a day.")
    with ours.scope():
        seen = tenants_seen()
    assert {"sources_revision", "wiki_claim", "wiki_event", "curation_candidate"} <= seen.keys()
    assert seen == {table: [(ours.tenant.pk,)] for table in seen}
    assert tenants_seen() == {}


def test_a_new_connection_sees_nothing(pair):
    connection.close()
    assert names() == []


def test_a_row_cannot_be_inserted_for_another_tenant_or_outside_a_scope(pair):
    ours, theirs = pair
    insert = "INSERT INTO sources_source (tenant_id, name, authority, created_at) VALUES (%s, 'new.md', 0, now())"
    for scope in (ours.scope(), transaction.atomic()):
        with pytest.raises(ProgrammingError, match="row-level security"), scope, connection.cursor() as cursor:
            cursor.execute(insert, [theirs.tenant.pk])
    with theirs.scope():
        assert names() == ["theirs.md"]


def test_a_row_cannot_be_handed_to_another_tenant(pair):
    ours, theirs = pair
    with pytest.raises(ProgrammingError, match="row-level security"), ours.scope():
        Source.objects.update(tenant=theirs.tenant)


def test_an_unfiltered_update_leaves_other_tenants_alone(pair):
    ours, theirs = pair
    with ours.scope():
        assert Source.objects.update(name="renamed.md") == 1
    with theirs.scope():
        assert names() == ["theirs.md"]


def test_a_reference_to_another_tenants_row_is_refused(pair):
    ours, theirs = pair
    with theirs.scope():
        foreign = Source.objects.get().pk
    with pytest.raises(IntegrityError, match="foreign key"), ours.scope():
        Source.objects.create(name="amendment.md", amends_id=foreign)


def test_a_queryset_that_outlives_its_scope_is_empty(pair):
    with pair[0].scope():
        lazy = Source.objects.all()
        assert lazy.count() == 1
    assert list(lazy) == []


def test_an_on_commit_callback_sees_nothing(pair):
    seen = []
    with pair[0].scope():
        transaction.on_commit(lambda: seen.append(names()))
    assert seen == [[]]


def test_an_inner_scope_gives_way_to_the_outer_one(pair):
    ours, theirs = pair
    with ours.scope():
        with theirs.scope():
            assert (current_tenant_id(), names()) == (theirs.tenant.pk, ["theirs.md"])
        assert (current_tenant_id(), names()) == (ours.tenant.pk, ["ours.md"])
    assert current_tenant_id() is None


def test_an_inner_scope_that_fails_is_undone_and_gives_way_too(pair):
    ours, theirs = pair
    with ours.scope():
        with pytest.raises(DatabaseError), theirs.scope():
            Source.objects.create(name="lost.md")
            rows("SELECT 1 / 0")
        assert (current_tenant_id(), names()) == (ours.tenant.pk, ["ours.md"])
    with theirs.scope():
        assert names() == ["theirs.md"]


def test_a_scope_does_not_linger_in_the_transaction_around_it(pair):
    with transaction.atomic():
        with tenant_scope(pair[0].tenant.pk):
            assert names() == ["ours.md"]
        assert names() == []


def test_a_tenant_that_is_newer_than_the_statistics_is_not_planned_as_empty(new_team):
    with new_team().scope():
        Source.objects.bulk_create(Source(name=f"{n}.md") for n in range(300))
    with as_owner(), connection.cursor() as cursor:
        cursor.execute("ANALYZE sources_source")
    with new_team().scope():
        (plan,) = json.loads(Source.objects.explain(format="json"))
    assert plan["Plan"]["Plan Rows"] >= 100
