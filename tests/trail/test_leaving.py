"""Export, import and deletion, checked against the schema, so that a new table cannot be forgotten."""

import json
import secrets
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants.errors import Refusal
from tenants.llm.models import Endpoint
from tenants.models import Role, Tenant
from tests.team import Team
from tests.tenants.test_schema import owned_tables, rows
from tests.trail.lived_in import HANDBOOK, live_in, row_counts
from trail.runtime.storage import stored_files
from trail.transfer import tables
from trail.transfer.importing import import_tenant

# Columns of a type that could hold another row's id, and do not. One that does belongs in tables.EMBEDDED_IDS.
HOLD_NO_IDS = {
    "tenants.Tenant": "quotas",
    "llm.Endpoint": "monthly_budget",
    "llm.Reply": "sources",
    "sources.Revision": "doubts front_matter holds marks notes parts",
    "sources.Chunk": "headings blocks",
    "wiki.Wording": "section layout stored_frame",
    "wiki.FrameKey": "key",
    "wiki.Hold": "keys",
    "wiki.Event": "sequence",
    "wiki.Answer": "value query lines conflicts",
    "curation.Summary": "lines changes",
    "wiki.Draft": "lines claims wordings",
    "wiki.Excerpt": "section",
    "curation.Policy": "rules protected_pages",
    "curation.Extraction": "extract",
    "curation.Compilation": "extractions",
    "curation.Watch": "key subject",
    "curation.Connection": "left_out",
    "curation.SyncedFile": "memo",
    "assisted.Reading": "outcome",
    "assisted.AnnotatedRevision": "stored_outcomes",
    "assisted.Progress": "written_through",
}
# The tables that `live_in` leaves empty. Any other new table must be given rows there.
NOT_LIVED_IN = {"curation.BulkDecision", "curation.Replan", "wiki.Unlogged"}


def exported(team, path):
    path.write_bytes(b"".join(team.send("get", "tenant/export/").streaming_content))
    return path


def imported(path):
    team = Team.__new__(Team)
    team.tenant = import_tenant(path, slug=f"copy-{secrets.token_hex(4)}")
    team.slug, team.owner, team.tampered = team.tenant.slug, team.tenant.memberships.earliest("id"), False
    team.client = team.client_with(Role.ADMIN)
    return team


def seen(team):
    """What the API shows, less the ids."""
    ids = {"id", "revision", "source", "changeset", "candidate", "previous", "amends"}
    ids |= {"undone_by", "partly_undone_by", "undoes"}

    def plain(value):
        if isinstance(value, dict):
            return {key: bool(part) if key in ids else plain(part) for key, part in value.items()}
        return list(map(plain, value)) if isinstance(value, list) else value

    shown = {kind: team.all(f"{kind}/") for kind in ("sources", "claims", "feed", "findings", "answers/overtaken")}
    shown["notices"] = [(item["headline"], item["changes"]) for each in team.all("notices/") for item in each["items"]]
    shown["pages"] = [team.get(f"pages/{page['slug']}/") for page in team.all("pages/")]
    shown["candidates"] = [team.get(f"candidates/{found['id']}/") for found in team.all("candidates/")]
    shown["past"] = team.all("claims/", as_of=shown["feed"][3]["created_at"])
    return plain(shown | {"policy": team.get("policy/"), "members": team.all("members/")})


def test_every_table_with_a_tenant_is_known(database):
    with_a_tenant = rows("SELECT table_name::text FROM information_schema.columns WHERE column_name = 'tenant_id'")
    known = {table._meta.db_table for table in tables.tenant_tables()}
    assert known == {*owned_tables(), *(name for (name,) in with_a_tenant), "tenants_historicaltenant"}


def test_every_column_that_could_hold_an_id_is_accounted_for():
    unsure = {
        f"{tables.tracked(table)._meta.label}.{field.name}"
        for table in tables.exported_tables()
        for field in table._meta.concrete_fields
        if isinstance(field, models.BigIntegerField | models.JSONField | ArrayField)
        and field.name != "id"
        and field.attname not in tables.references(table)
    }
    assert unsure == {f"{label}.{name}" for label, names in HOLD_NO_IDS.items() for name in names.split()}


def test_an_import_shows_the_same_wiki_and_goes_on_as_the_original_does(team, tmp_path, settings):
    live_in(team)
    with team.scope():
        before = row_counts(team.tenant.pk)
    no_vectors = set() if settings.EMBEDDING_MODEL else {"sources.Embedding"}
    assert {label for label, count in before.items() if not count} == NOT_LIVED_IN | no_vectors
    first = imported(exported(team, tmp_path / "first.zip"))
    copy = imported(exported(first, tmp_path / "second.zip"))  # so that the ids move twice
    assert seen(copy) == seen(team)
    assert not {source["id"] for source in copy.all("sources/")} & {source["id"] for source in team.all("sources/")}
    with copy.scope():
        after = row_counts(copy.tenant.pk)
    assert {label for label in before if after[label] < before[label]} <= tables.NOT_EXPORTED
    assert len(copy.all("audit/", kind="decision")) == len(team.all("audit/", kind="decision")) > 0

    for each in (team, copy):
        each.post(f"candidates/{each.all('candidates/', kind='answer')[1]['id']}/undo/")
        each.upload("handbook.md", HANDBOOK.format(hour=10))
        each.decide_all("approve")
    assert (copy.quotes(), len(copy.all("findings/"))) == (team.quotes(), len(team.all("findings/")))
    copy.check_sound()


def test_an_upload_that_was_waiting_is_compiled_after_the_import(team, tmp_path):
    team.submit("gym.md", "The gym opens at 6.")
    copy = imported(exported(team, tmp_path / "export.zip"))
    for each in (team, copy):
        each.work()
    assert copy.quotes() == ["The gym opens at 6."]


def test_an_export_holds_no_key(team, tmp_path):
    with team.scope():
        Endpoint.objects.create(enabled=False, secret="the endpoint's key")
    with ZipFile(exported(team, tmp_path / "export.zip")) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert team.tenant.keys.get().digest.encode() not in everything
    assert b"the endpoint's key" not in everything


@pytest.mark.parametrize(
    ("member", "old", "new", "cause"),
    [
        ("tables/wiki.Event.jsonl", b"opens at 6", b"opens at 7", "its page is not the one that was recorded"),
        ("tables/wiki.Wording.jsonl", b"opens at 6", b"opens at 7", "its quote is not bytes"),
        ("files/", b"opens at 6", b"opens at 7", "is not the file that was uploaded"),
        ("tables/sources.Revision.jsonl", b'"files/', b'"files/../', "not a whole export"),
        ("tables/wiki.Claim.jsonl", b'"id": ', b'"id": 99', "not a whole export"),
        ("tables/wiki.Page.jsonl", b"{", b"[", "not a whole export"),
        ("manifest.json", b'"format": 1', b'"format": 2', "from a newer Trail"),
    ],
)
def test_an_export_that_was_changed_imports_nothing(team, tmp_path, member, old, new, cause):
    team.upload("gym.md", "The gym opens at 6.")
    path, files, tenants = exported(team, tmp_path / "export.zip"), set(stored_files()), Tenant.objects.count()
    with ZipFile(BytesIO(path.read_bytes())) as original, ZipFile(path, "w") as changed:
        for name in original.namelist():
            content = original.read(name)
            changed.writestr(name, content.replace(old, new) if name.startswith(member) else content)
    with pytest.raises(Refusal, match=cause):
        imported(path)
    assert (set(stored_files()), Tenant.objects.count()) == (files, tenants)


def test_a_slug_that_is_taken_and_a_file_that_is_no_export_are_explained(team, tmp_path):
    with pytest.raises(Refusal, match="Choose another slug with --as"):
        import_tenant(exported(team, tmp_path / "export.zip"))
    (tmp_path / "export.zip").write_text(json.dumps("not a zip"))
    with pytest.raises(Refusal, match="not a whole export"):
        import_tenant(tmp_path / "export.zip")
