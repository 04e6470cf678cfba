import json
from datetime import UTC, datetime, timedelta

import pytest
from django_q.models import Schedule

from curation.lint import running
from curation.models import Candidate
from tenants.models import Job, Tenant
from tests.web.visitor import Visitor
from trail.cli.lint import print_findings, run_lint
from trail.runtime import schedules
from wiki.models import Event


@pytest.fixture
def twins(team):
    team.upload("a.md", "# Colour Printing\n\nToner is kept in the store. Posters need approval.")
    return team.upload("b.md", "# Color printing\n\nThe plotter is on floor 2.")


def counts(team):
    with team.scope():
        return Event.objects.count(), Candidate.objects.count()


def test_a_fix_waits_under_any_policy_and_a_second_run_adds_nothing(team, twins, lint):
    events, candidates = counts(team)
    (finding,) = lint()
    team.policy("balanced")
    team.policy("automatic")
    assert lint() == [finding]
    assert [(c["id"], c["kind"]) for c in team.pending()] == [(finding["candidate"], "merge")]
    assert counts(team) == (events, candidates + 1)
    team.decide_all("approve")
    assert team.titles() == ["Colour Printing"]
    assert team.all("findings/") == lint() == []


def test_dismissing_one_missing_link_hides_no_other_and_can_be_undone(team, lint):
    guide = "# Guide\n\nUse [the form](form.pdf)."
    team.upload("guide.md", guide)
    (form,) = lint("missing_source")
    team.post(f"findings/{form['id']}/dismiss/")
    team.upload("guide.md", f"{guide} Read [the rota](rota.md).")
    (rota,) = lint("missing_source")
    assert "rota.md" in rota["summary"] and "form.pdf" not in rota["summary"]
    dismissed = Visitor(team).open("findings/").follow("Dismissed")
    assert "form.pdf" in dismissed.text and "rota.md" not in dismissed.text
    assert "No dismissed findings" in dismissed.press("Reopen").text
    assert lint("missing_source") == [form, rota]


either_dismissal = pytest.mark.parametrize("route", ["findings/{id}/dismiss/", "candidates/{candidate}/reject/"])


@either_dismissal
def test_a_reopened_finding_has_its_fix_in_the_queue_again(team, twins, lint, route):
    (finding,) = lint()
    assert team.send("post", f"findings/{finding['id']}/reopen/").status_code == 409
    team.post(route.format(**finding))
    assert [each["id"] for each in team.all("findings/", dismissed="true")] == [finding["id"]]
    team.post(f"findings/{finding['id']}/reopen/")
    (again,), (fix,) = lint(), team.pending()
    assert (again["id"], again["candidate"], team.all("findings/", dismissed="true")) == (finding["id"], fix["id"], [])


@either_dismissal
def test_dismissing_a_finding_or_rejecting_its_fix_settles_both_for_good(team, twins, lint, route):
    team.post(route.format(**lint()[0]))
    assert team.all("findings/") == team.pending() == []
    team.retract(twins)
    assert lint() == []
    team.upload("b.md", "# Color printing\n\nThe plotter is on floor 3.")
    assert lint() == team.pending() == []


def test_what_is_mended_another_way_takes_its_fix_out_of_the_queue(team, twins, lint):
    (finding,) = lint()
    team.retract(twins)
    assert lint() == []
    assert team.get(f"candidates/{finding['candidate']}/")["status"] == "obsolete"


def test_past_the_cap_findings_are_raised_as_others_are_dealt_with(team, lint, monkeypatch):
    monkeypatch.setattr(running, "MAX_OPEN", 1)
    for name, day in (("b", "2021-01-01"), ("a", "2020-01-01")):
        team.upload(f"{name}.md", f"---\nreview by: {day}\n---\nThe {name} gate shuts at dusk.")
    (first,) = lint()
    assert "a.md" in first["summary"] and lint() == [first]
    team.post(f"findings/{first['id']}/dismiss/")
    assert ["b.md" in finding["summary"] for finding in lint()] == [True]


def test_requests_that_come_together_make_one_run(team):
    assert [team.send("post", "lint/").status_code for _ in range(2)] == [202, 202]
    assert team.get("status/")["active_jobs"] == 1
    team.work()


def test_each_tenant_is_linted_once_in_its_own_small_hours(team):
    Tenant.objects.filter(pk=team.tenant.pk).update(time_zone="Asia/Tokyo")
    own = Job.objects.filter(tenant=team.tenant, lane="lint")
    for hour in range(48):
        now = datetime(2031, 3, 1, tzinfo=UTC) + timedelta(hours=hour)
        if hour % 24 in (2, 16, 17, 18, 19, 20):
            running.start_nightly_runs(now)
            Job.objects.filter(lane="lint", status="queued").update(status="done", created_at=now)
    assert [(at.day, at.hour) for at in own.order_by("id").values_list("created_at", flat=True)] == [(1, 17), (2, 17)]


def test_the_schedules_are_installed_once(database):
    schedules.install()
    schedules.install()
    installed = Schedule.objects.filter(name__in=schedules.TASKS)
    found = installed.values_list("name", "func", "minutes")
    assert sorted((name, (task, minutes)) for name, task, minutes in found) == sorted(schedules.TASKS.items())
    installed.delete()


def test_the_button_and_the_command_run_it(team, twins, capsys):
    visitor = Visitor(team)
    assert "Lint is queued" in visitor.open("findings/").press("Run lint").text
    run_lint(team.tenant)
    print_findings(team.tenant, as_json=True)
    assert [finding["kind"] for finding in json.loads(capsys.readouterr().out)] == ["duplicate"]
    assert "Merge Color printing into Colour Printing" in visitor.open("findings/").follow("Review the fix").text
