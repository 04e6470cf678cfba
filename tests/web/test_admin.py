import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.test import Client

from tenants.models import User
from wiki.admin import ScopedAdmin

QUEUE = "/admin/curation/candidate/"


def operator(team, **flags):
    client = Client()
    client.user = User.objects.create(email=f"operator@{team.slug}.example.org", is_staff=True, **flags)
    client.force_login(client.user)
    return client


@pytest.fixture
def team(new_team):
    team = new_team("manual")
    team.upload("leave.md", "# Leave\n\nStaff get 25 days of leave a year.")
    team.upload("shed.md", "# Shed\n\nBicycles go in the shed.")
    return team


def test_an_operator_sees_one_tenants_queue_and_decides_it_through_the_door(team, new_team):
    client, (leave, shed) = operator(team, is_superuser=True), team.pending()
    assert "leave.md" not in client.get(QUEUE).text + client.get(QUEUE, {"of": new_team().slug}).text
    assert "leave.md" in client.get(QUEUE, {"of": team.slug}).text
    client.post(QUEUE, {"action": "reject", "_selected_action": [shed["id"]]})
    screen = client.post(QUEUE, {"action": "approve", "_selected_action": [leave["id"], shed["id"]]}, follow=True)
    assert "Approved 1 of 2." in screen.text
    assert "already rejected" in screen.text
    team.work()
    assert (team.titles(), team.all("events/")[0]["actor"]) == (["Leave"], f"{client.user.email} (operator)")


def test_staff_who_may_only_view_cannot_decide(team):
    client = operator(team)
    client.user.user_permissions.add(Permission.objects.get(codename="view_candidate"))
    assert client.get(QUEUE, {"of": team.slug}).status_code == 200
    client.post(QUEUE, {"action": "approve", "_selected_action": [team.pending()[0]["id"]]})
    assert len(team.pending()) == 2


def test_every_tenants_table_is_read_only(team):
    team.upload("leave.md", "# Leave\n\nStaff get 25 days of leave a year.")
    team.policy("automatic")
    team.upload("leave.md", "# Leave\n\nStaff get 28 days of leave a year.")
    client = operator(team, is_superuser=True)
    for model in (model for model, screen in admin.site._registry.items() if isinstance(screen, ScopedAdmin)):
        table = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        row = f"{table}{client.get(table, {'of': team.slug}).context['cl'].result_list[0].pk}/"
        assert client.get(f"{row}change/").status_code == 200
        assert {client.post(path).status_code for path in (f"{row}change/", f"{row}delete/", f"{table}add/")} == {403}
