from datetime import timedelta

from click.testing import CliRunner
from django.db.models import F

from tenants.actors import COMMAND_LINE
from tenants.models import RequestCount
from tenants.quotas import set_quotas
from trail.cli import main
from trail.runtime.storage import stored_files


def test_a_tenant_that_the_operator_made_has_no_quota(team):
    assert [row["limit"] for row in team.all("quotas/")] == [None] * 4


def test_too_many_requests_are_told_how_long_to_wait(new_team):
    team, other = new_team(), new_team()
    set_quotas(team.tenant, {"requests": 2}, actor=COMMAND_LINE)
    team.send("get", "me/")
    with team.scope():  # so that the minute cannot turn during the test
        RequestCount.objects.update(minute=F("minute") + timedelta(minutes=5))
    allowed, refused = team.send("get", "me/"), team.send("get", "me/")
    assert (allowed.status_code, refused.status_code, list(refused.json())) == (200, 429, ["detail"])
    assert 0 < int(refused["Retry-After"]) <= 6 * 60
    assert other.send("get", "me/").status_code == 200
    with team.scope():
        RequestCount.objects.update(minute=F("minute") - timedelta(minutes=6))
    assert team.send("get", "me/").status_code == 200


def test_the_operator_sets_and_lifts_quotas_one_by_one(team):
    CliRunner().invoke(main, ["tenant", "quota", team.slug, "--sources", "5", "--storage", "2000"])
    result = CliRunner().invoke(main, ["tenant", "quota", team.slug, "--sources", "none"])
    assert result.stdout.splitlines()[:2] == [
        "storage\t0.0 of 2,000 MB of files",
        "sources\t0 of unlimited sources",
    ]


def test_the_quota_of_sources_refuses_a_new_one_and_lets_a_revision_in(team):
    set_quotas(team.tenant, {"sources": 1}, actor=COMMAND_LINE)
    team.upload("parking.md", "Staff parking costs $4 a day.")
    refused = team.submit("gym.md", "The gym opens at 6.")
    assert (refused.status_code, refused.json()["detail"][:39]) == (403, "This would pass the quota of 1 sources.")
    assert len(team.upload("parking.md", "Staff parking costs $5 a day.")["revisions"]) == 2
    assert [source["name"] for source in team.all("sources/")] == ["parking.md"]


def test_a_file_past_the_quota_of_storage_is_not_stored(team):
    set_quotas(team.tenant, {"storage": 1}, actor=COMMAND_LINE)
    assert "quota of 1 MB of files" in team.submit("large.txt", " " * (2**20 + 1)).json()["detail"]
    assert list(stored_files(str(team.tenant.pk))) == []
