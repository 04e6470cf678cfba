from datetime import timedelta

from django.db.models import F

from tenants.actors import COMMAND_LINE
from tenants.models import RequestCount
from tenants.quotas import set_quotas
from trail.cli import tenancy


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


def test_the_operator_sets_and_lifts_quotas_one_by_one(team, capsys):
    tenancy.quota(team.slug, {"sources": 5, "storage": 2000})
    tenancy.quota(team.slug, {"sources": None})
    assert capsys.readouterr().out.splitlines()[4:6] == [
        "storage\t0.0 of 2,000 MB of files",
        "sources\t0 of unlimited sources",
    ]
