"""The door lets nothing else write, and `verify` notices whatever gets round it."""

from contextlib import contextmanager

import pgtrigger
import pytest
from django.apps import apps
from django.db import IntegrityError, connection, transaction

from curation.models import Candidate
from sources.models import Revision
from tenants.isolation import as_owner
from tenants.sql import local_setting, rows
from wiki.models import Draft, Page
from wiki.verify import problems

UNGUARDED = {
    "Hold",
    "Answer",
    "Feedback",
    "TeamCheck",
    "RawPolicy",
    "HistoricalRawPolicy",
    "Excerpt",
    "ExcerptPosting",
    "Draft",
    "Link",
    "LoggedDay",
    "Unlogged",
}
UNGUARDED |= {"Posting", "FrameKey"}  # the search index
GUARDED = [model for model in apps.get_app_config("wiki").get_models() if model.__name__ not in UNGUARDED]


@pytest.fixture
def team(new_team):
    team = new_team()
    team.upload("a.md", "# Harbour Clinic\n\nHarbour Clinic has 42 beds.")
    team.upload("b.md", "# Harbour Clinic\n\nHarbour Clinic runs a pharmacy.")
    return team


@contextmanager
def past_the_triggers(team, table):
    team.tampered = True
    with as_owner(), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"ALTER TABLE {table} DISABLE TRIGGER USER")
        yield cursor
        cursor.execute(f"SET CONSTRAINTS ALL IMMEDIATE; ALTER TABLE {table} ENABLE TRIGGER USER")


def test_every_wiki_table_refuses_writes_outside_an_apply(team):
    for table in (model._meta.db_table for model in GUARDED):
        for statement in (f"DELETE FROM {table}", f"UPDATE {table} SET id = id", f"INSERT INTO {table} DEFAULT VALUES"):
            refused = pytest.raises(IntegrityError, match="Only an approved candidate")
            with refused, team.scope(), connection.cursor() as cursor:
                cursor.execute(statement)


def test_the_draft_behind_an_article_cannot_be_reworded_outside_an_apply(team):
    with pytest.raises(IntegrityError, match="Only an approved candidate"), team.scope():
        Draft.objects.update(lines=[])


def test_the_owner_of_the_tables_is_refused_too(team):
    with as_owner(), pytest.raises(IntegrityError, match="Only an approved candidate"):
        Page.objects.filter(tenant=team.tenant).update(title="Changed")


def test_neither_a_waiting_nor_a_spent_candidate_opens_the_door(team):
    team.policy("manual")
    team.upload("c.md", "# Depot\n\nThe depot is shut.")
    with team.scope():
        candidates = list(Candidate.objects.values_list("pk", "status"))
    assert {status for _, status in candidates} == {"approved", "pending"}
    for pk, _ in candidates:
        with pytest.raises(IntegrityError), team.scope(), local_setting("trail.candidate", str(pk)):
            Page.objects.update(title="Changed")


def test_a_revisions_text_cannot_change(team):
    with pytest.raises(IntegrityError, match="immutable"), team.scope():
        Revision.objects.update(text="Something else")


@pytest.mark.parametrize(
    ("table", "change", "complaint"),
    [
        ("wiki_wording", "UPDATE {} SET quote = replace(quote, '42', '48')", "its quote is not bytes 16 to 43 of a.md"),
        ("wiki_evidence", "UPDATE {} SET start = start + 1", "its quote is not bytes"),
        ("sources_revision", "UPDATE {} SET text = text || '!'", "the text is not the one that was read"),
        ("wiki_event", "UPDATE {} SET markdown = replace(markdown, '42', '48')", "event 1: its page is not the one"),
        ("wiki_event", "UPDATE {} SET actor = 'someone else'", "event 1: it does not follow"),
        ("wiki_event", "DELETE FROM {} WHERE sequence = 2", "the last event of page 'harbour-clinic' does not"),
        ("wiki_posting", "DELETE FROM {} WHERE term = 'bed'", "the word index does not match"),
    ],
)
def test_verify_reports_tampering(team, table, change, complaint):
    with past_the_triggers(team, table) as cursor:
        own_rows = f" {'AND' if 'WHERE' in change else 'WHERE'} tenant_id = {team.tenant.pk}"
        cursor.execute(change.format(table) + own_rows)
    with team.scope():
        assert any(complaint in problem for problem in problems())


def test_pgtriggers_way_of_ignoring_a_trigger_does_not_open_the_door(team):
    ((_, door),) = pgtrigger.registered("wiki.Page:one_door")
    ignoring = local_setting("pgtrigger.ignore", f"{{{door.get_pgid(Page)}}}")
    with pytest.raises(IntegrityError, match="Only an approved candidate"), team.scope(), ignoring:
        Page.objects.update(title="Changed")


def test_the_database_has_exactly_the_triggers_that_the_models_declare(database):
    declared = {(trigger.get_pgid(model), trigger.compile(model).hash) for model, trigger in pgtrigger.registered()}
    installed = rows("SELECT tgname, obj_description(oid) FROM pg_trigger WHERE NOT tgisinternal", [])
    assert set(installed) == declared
