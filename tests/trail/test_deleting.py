from datetime import timedelta

import pytest
from django.db import DatabaseError
from django.test import Client
from django.utils import timezone
from django_q.models import Schedule

from tenants import actions
from tenants.isolation import as_owner
from tenants.llm import pausing
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Endpoint
from tenants.models import Role, Tenant, User
from tests.trail.lived_in import live_in, row_counts
from tests.web.visitor import Visitor
from trail.runtime import schedules
from trail.runtime.storage import stored_files
from trail.transfer import deleting
from wiki.models import Event

GYM = "The gym opens at 6."


def delete(team):
    team.client = team.client_with(Role.OWNER)
    assert team.send("post", "tenant/delete/", confirm=team.slug).status_code == 202


def let_days_pass(team, days):
    tenant = Tenant.objects.get(pk=team.tenant.pk)
    Tenant.objects.filter(pk=tenant.pk).update(deletes_at=tenant.deletes_at - timedelta(days=days))
    deleting.finish_due()


def test_an_owner_can_take_a_deletion_back_for_seven_days(team):
    team.upload("gym.md", GYM)
    team.submit("pool.md", "The pool opens at 7.")
    owner, editor = Visitor(team), Visitor(team, Role.EDITOR)
    assert "Nothing was deleted" in owner.open("settings/").press("Delete", confirm="yes").text
    closed = owner.open("settings/").press("Delete", confirm=team.slug)
    assert (closed.status, team.send("get", "pages/").status_code) == (410, 401)
    assert "Restore it" not in editor.open().text and "has been deleted" in editor.open().text
    assert team.send("post", "tenant/restore/").status_code == 403  # the key is an admin's

    let_days_pass(team, 6.9)
    team.work()
    assert "is back" in closed.press("Restore it").text
    team.work()
    assert team.quotes() == [GYM, "The pool opens at 7."]
    assert [entry["action"] for entry in team.all("audit/", kind="tenant")][:2] == ["restored", "deleted"]


def test_a_key_can_take_back_what_a_key_deleted(team):
    delete(team)
    assert "can restore it until" in team.send("get", "pages/").json()["detail"]
    team.post("tenant/restore/")
    assert team.all("pages/") == []


def test_after_seven_days_no_row_no_file_and_no_account_of_its_own_is_left(new_team):
    team, other = new_team(), new_team()
    live_in(team)
    other.upload("gym.md", GYM)
    shared = actions.add_member(other.tenant, f"editor@{team.slug}.example.org", Role.READER).user
    timers = Schedule.objects.count()
    with team.scope():
        pausing.pause(Endpoint.objects.get(), Fault(Cause.STALLED))
    assert Schedule.objects.count() > timers
    delete(team)
    let_days_pass(team, 7)
    team.work()

    with as_owner():
        assert set(row_counts(team.tenant.pk).values()) == {0}
    assert not Tenant.objects.filter(pk=team.tenant.pk).exists()
    assert list(stored_files(str(team.tenant.pk))) == []
    assert list(User.objects.filter(email__contains=team.slug)) == [shared]
    assert Schedule.objects.count() == timers
    assert other.quotes() == [GYM]
    assert Client().get("/readyz").status_code == 200
    assert actions.found_tenant(shared, team.slug).slug == f"{team.slug}-2"


def test_deletions_that_are_due_are_looked_for_on_a_schedule(database):
    schedules.install()
    due = Schedule.objects.get(func=f"{deleting.__name__}.{deleting.finish_due.__name__}")
    assert due.next_run <= timezone.now() + timedelta(minutes=due.minutes)


def test_the_guards_that_open_for_one_tenants_deletion_stay_shut_for_another(new_team):
    team, other = new_team(), new_team()
    other.upload("gym.md", GYM)
    delete(team)
    let_days_pass(team, 7)
    with pytest.raises(DatabaseError, match="Only an approved candidate"), other.scope():
        Event.objects.all().delete()
    team.work()
