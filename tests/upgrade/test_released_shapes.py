"""Rows as 0.1 wrote them, of kinds that its kept export lacks."""

import json
from importlib import import_module
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.utils.module_loading import import_string

from curation.articles.proposing import new_draft
from curation.models import Kind
from curation.operations import Operation, SetSection
from curation.planning.desk import Desk
from curation.review.actions import propose
from tenants.actors import TRAIL
from tenants.llm.models import Endpoint
from tenants.models import Job
from tests.trail.test_leaving import exported, imported
from trail.transfer.exporting import MANIFEST
from trail.transfer.older_exports import MENDING
from wiki.clocks import Moment
from wiki.models import Page
from wiki.pages.showing import show
from wiki.writing.lines import Line

MIGRATION = import_module("curation.migrations.0013_operations_and_actors")
LATER_MIGRATIONS = ("wiki.0015_logging_later", "curation.0013_operations_and_actors")
LATER_COLUMNS = {"uploader_id", "proposer_id", "decider_id", "by_trail"}
RELEASED_JOBS = """
    curation.assisted.tasks.catch_up curation.assisted.tasks.recompile_revision curation.bulk.continue_deciding
    curation.bulk.reconsider curation.erasure.actions.delete_files curation.lint.running.run
    curation.mirrors.fetching.fetch curation.tasks.compile_revision curation.tasks.continue_applying
    curation.tasks.gather_topics curation.tasks.log_pages curation.tasks.promote_source curation.tasks.retract_source
    sources.tasks.read_revision trail.leaving.deleting.finish
"""


def as_released(path, older):
    with ZipFile(path) as archive, ZipFile(older, "w") as written:
        for name in archive.namelist():
            content = archive.read(name)
            if name == MANIFEST:
                manifest = json.loads(content)
                manifest["migrations"] = [each for each in manifest["migrations"] if each not in LATER_MIGRATIONS]
                del manifest["rows"]["wiki.FormerTitle"]
                content = json.dumps(manifest)
            elif name.startswith("tables/"):
                rows = map(json.loads, content.splitlines())
                content = "\n".join(json.dumps({k: v for k, v in r.items() if k not in LATER_COLUMNS}) for r in rows)
            written.writestr(name, content)
    return older


def test_past_titles_and_proposers_are_found_again(team, tmp_path):
    team.upload("gym.md", "# Gym\n\nThe gym opens at 6.")
    then = team.all("events/")[-1]["created_at"]
    team.post("pages/gym/rename/", title="Fitness room")
    team.call("put", "policy/", preset="manual", second_editor=True)
    team.post("pages/gym/add/", text="Towels are free.")
    copy = imported(as_released(exported(team, tmp_path / "now.zip"), tmp_path / "older.zip"))
    assert (copy.titles(as_of=then), copy.titles()) == (["Gym"], ["Fitness room"])
    refused = copy.send("post", f"candidates/{copy.pending()[0]['id']}/approve/")
    assert "another editor" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("stored", "fields"),
    [
        ({"action": "erase", "keys": ["ab"]}, {"checksums": ["ab"]}),
        ({"action": "lead", "page": 3, "keys": ["k"]}, {"action": "section", "page": 3, "draft": "k"}),
        ({"action": "repeat", "keys": ["new", "old"]}, {"wording": "new", "original": "old"}),
        (
            {"action": "restore", "page": 3, "day": "2025-03-04T05:06:07+00:00", "candidate": 9},
            {"page": 3, "at": "2025-03-04T05:06:07Z"},
        ),
        ({"action": "configure", "authority": 0, "amends": 0}, {"authority": 0, "amends_none": True}),
        ({"action": "configure", "amends": 4}, {"amends": 4}),
        ({"action": "redate", "revision": 2, "day": "2025-03-04"}, {"revision": 2, "day": "2025-03-04"}),
    ],
)
def test_a_stored_operation_keeps_its_meaning(team, stored, fields):
    team.upload("gym.md", "The gym opens at 6.")
    with team.scope():
        candidates = apps.get_model("curation.Candidate").objects
        candidates.update(payload=[stored])
        for name in MENDING:
            if name.endswith(("_operations_and_actors", "_articles")):
                import_module(name.replace(".", ".migrations.")).mend(apps)
        (payload,) = candidates.get().payload
    assert Operation.from_json(payload).to_json() == {"action": stored["action"], **fields}


def test_every_job_that_was_queued_can_still_be_found(team):
    done = {"tenant": team.tenant, "target": 0, "status": Job.Status.DONE}
    jobs = Job.objects.bulk_create(Job(name=name, **done) for name in RELEASED_JOBS.split())
    MIGRATION.rename_jobs(apps, None)
    import_module("curation.migrations.0025_one_sync").join_the_syncs(apps, None)
    assert all(callable(import_string(job.name)) for job in Job.objects.filter(pk__in=[job.pk for job in jobs]))


def with_leads(path, older):
    """An export whose articles are all openings, as 0.1 would have written it."""
    with ZipFile(path) as archive, ZipFile(older, "w") as written:
        for name in archive.namelist():
            content = archive.read(name)
            if name == MANIFEST:
                manifest = json.loads(content)
                manifest["migrations"] = [each for each in manifest["migrations"] if not each.endswith("_articles")]
                manifest["rows"]["wiki.Lead"] = manifest["rows"].pop("wiki.ArticleSection")
                content = json.dumps(manifest)
            elif table := next((each for each in AS_OF_LEADS if name == f"tables/{each}.jsonl"), None):
                content = "\n".join(json.dumps(AS_OF_LEADS[table](json.loads(row))) for row in content.splitlines())
            written.writestr(name.replace("wiki.ArticleSection", "wiki.Lead"), content)
    return older


def without(row, *columns):
    return {name: value for name, value in row.items() if name not in columns}


def as_a_lead(draft):
    cited = [
        {"text": each["text"], "anchors": [draft["claims"][at][0] for at in each["cites"]]} for each in draft["lines"]
    ]
    return without(draft, "heading", "lines", "claims", "model") | {"sentences": cited}


def as_a_proposed_lead(candidate):
    if candidate["kind"] != "article":
        return candidate
    return candidate | {"kind": "lead", "payload": [each | {"action": "lead"} for each in candidate["payload"]]}


AS_OF_LEADS = {
    "wiki.Draft": as_a_lead,
    "wiki.ArticleSection": lambda row: without(row, "position", "is_pinned"),
    "curation.Candidate": as_a_proposed_lead,
    "curation.Policy": lambda row: row | {"rules": [rule | {"kinds": ["lead"]} for rule in row["rules"]]},
    "llm.Endpoint": lambda row: without(row, "writes_articles") | {"writes_leads": False},
}


def test_a_lead_opens_its_page_as_an_article(team, tmp_path):
    team.upload("gym.md", "# Gym\n\nMembers must bring:\n\n- a towel\n- a lock\n\nThe gym opens at 6.")
    team.call("put", "policy/", rules=[{"publishes": True, "kinds": ["article"]}])
    with team.scope():
        Endpoint.objects.create()
        page = Page.objects.get()
        lines = [Line("Bring a towel, from 6.", (0, 2))]
        lead = new_draft(page.pk, "", lines, show(page, Moment.at()).entries, "small")
        propose(Kind.ARTICLE, [SetSection(page=page.pk, draft=lead.key)], "A lead for Gym", Desk.take(), TRAIL)
    team.work()
    copy = imported(with_leads(exported(team, tmp_path / "now.zip"), tmp_path / "older.zip"))
    assert "Bring a towel, from 6." in copy.page("Gym")["markdown"] == team.page("Gym")["markdown"]
    assert copy.get("policy/")["rules"][0]["kinds"] == ["article"] and not copy.get("model/")["writes_articles"]
    copy.post(f"candidates/{copy.all('candidates/', kind='article')[0]['id']}/undo/")
    assert "Bring a towel, from 6." not in copy.page("Gym")["markdown"]
