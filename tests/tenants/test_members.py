"""Roles and settings."""

import pytest

from tenants import actions
from tenants.models import Role
from tests.web.visitor import Visitor


def member(team, role):
    return actions.add_member(team.tenant, f"second-{role}@{team.slug}.example.org", role)


def test_the_last_owner_can_neither_leave_nor_step_down(team):
    team.client = team.client_with(Role.OWNER)
    path = f"members/{team.owner.pk}/"
    for response in (team.send("delete", path), team.send("put", path, role="admin")):
        assert (response.status_code, response.json()["detail"][:27]) == (400, "The last owner cannot leave")
    member(team, Role.OWNER)
    assert team.send("delete", path).status_code == 204
    assert team.send("get", "me/").status_code == 401


def test_an_admin_neither_makes_nor_unmakes_an_owner(team):
    editor, owner = member(team, Role.EDITOR), member(team, Role.OWNER)
    refused = [
        team.send("put", f"members/{editor.pk}/", role="owner"),
        team.send("put", f"members/{owner.pk}/", role="reader"),
        team.send("delete", f"members/{owner.pk}/"),
        team.send("post", "invitations/", email="new@example.org", role="owner"),
        team.send("post", "keys/", role="owner"),
    ]
    assert [response.status_code for response in refused] == [403] * 5
    assert team.call("put", f"members/{editor.pk}/", role="admin")["role"] == "admin"
    assert [found["id"] for found in team.all("members/", role="admin")] == [editor.pk]


def test_a_reader_can_leave(team):
    reader = Visitor(team, Role.READER)
    assert "You have left" in reader.open("settings/").follow("Leave this organisation…").press("Leave").text
    assert reader.open().status == 404


def test_an_admin_sets_the_name_locale_and_time_zone(team):
    assert team.call("patch", "tenant/", name=" Acme\n Ltd ", locale="de_de") == {
        "slug": team.slug,
        "name": "Acme Ltd",
        "locale": "de-DE",
        "time_zone": "UTC",
    }
    assert "Saved." in Visitor(team, Role.ADMIN).open("settings/").press("Save", time_zone="Asia/Tokyo").text
    assert [team.get("tenant/")[name] for name in ("locale", "time_zone")] == ["de-DE", "Asia/Tokyo"]


@pytest.mark.parametrize("wrong", [{"locale": "xx-YY"}, {"locale": "../en"}, {"time_zone": "Mars/Olympus"}])
def test_an_unknown_locale_or_time_zone_is_refused(team, wrong):
    response = team.send("patch", "tenant/", name="Changed", **wrong)
    assert (response.status_code, team.get("tenant/")["name"]) == (400, team.slug)


def test_a_reader_is_given_no_unreviewed_text(team):
    team.upload("notes.txt", "The basement safe is opened on Fridays.", compile="false")
    question = "When is the basement safe opened?"
    assert "Fridays" in team.ask(question)["answer"]
    assert "Fridays" in Visitor(team, Role.EDITOR).open("ask/").press("Ask", question=question).text
    assert "Fridays" not in Visitor(team, Role.READER).open("ask/").press("Ask", question=question).text
    team.client = team.client_with(Role.READER)
    assert "Fridays" not in str(team.ask(question))
