import csv

from tenants.models import Role
from tests.notices.helpers import PARKING, costs, later, told
from tests.web.visitor import Visitor


def statuses(team, asking):
    return {each["member"]: each["status"] for each in team.get(f"acknowledgements/{asking['id']}/")["members"]}


def test_a_group_is_asked_the_rest_are_reminded_and_an_auditor_gets_the_record(clock, team, smtp):
    prompt, slow, leaver, newcomer = (team.member(Role.READER) for _ in range(4))
    nurses = team.group("=Nurses", prompt, slow, leaver)
    team.upload("parking.md", PARKING.format(4), effective_on="2020-01-01")
    revision = team.upload("parking.md", PARKING.format(6), effective_on="2021-01-01")["revisions"][-1]
    asking = team.post("acknowledgements/", revision=revision["id"], group=nurses)
    route = f"acknowledgements/{asking['id']}"
    assert sorted(mail.to[0] for mail in smtp.received) == sorted(each.email for each in (prompt, slow, leaver))
    assert not any("(key" in each["title"] for each in slow.all("notices/"))
    assert told(slow) == [("acknowledgement_asked", [(costs(4), costs(6))])]
    assert team.send("post", "acknowledgements/", revision=revision["id"], group=nurses).status_code == 409
    assert newcomer.send("post", f"{route}/acknowledge/").status_code == 404

    assert prompt.post(f"{route}/acknowledge/") == prompt.post(f"{route}/acknowledge/")
    team.call("put", f"groups/{nurses}/", name="=Nurses", members=[prompt.email, slow.email, newcomer.email])
    expected = {prompt.email: "acknowledged", slow.email: "waiting", leaver.email: "has left"}
    assert statuses(team, asking) == expected | {newcomer.email: "not asked yet"}
    assert team.post(f"{route}/remind/") == {"reminded": 2}
    kinds = [[kind for kind, _ in told(each)] for each in (prompt, slow, newcomer)]
    assert kinds == [[], ["acknowledgement_reminder"], ["acknowledgement_asked"]]
    assert team.send("post", f"{route}/remind/").status_code == 409
    later(team, clock, hours=2)
    assert team.post(f"{route}/remind/") == {"reminded": 2}

    team.send("delete", f"members/{prompt.membership.pk}/")
    rows = list(csv.DictReader(team.send("get", f"{route}/export/").text.lstrip("\ufeff").splitlines()))
    assert {row["member"]: row["status"] for row in rows} == expected | {newcomer.email: "waiting"}
    assert {(row["sha256"], row["group"]) for row in rows} == {(revision["sha256"], "'=Nurses")}
    assert [row["member"] for row in rows if row["acknowledged_at"]] == [prompt.email]
    assert "acknowledgements" in team.all("audit/", kind="export")[0]["subject"]


def test_those_who_may_not_read_it_are_not_asked(team):
    inside, outside = team.member(Role.READER), team.member()
    board, others = team.group("Board", inside), team.group("Others", outside)
    source = team.upload("pay.md", PARKING.format(4), groups=[board])
    refused = team.send("post", "acknowledgements/", revision=source["revision"], group=others)
    assert "nobody was asked" in refused.json()["detail"] and team.all("acknowledgements/") == []
    asking = team.post("acknowledgements/", revision=source["revision"], group=None)
    assert statuses(team, asking)[outside.email] == "may not read it"
    assert len(inside.all("notices/")) == 1 and outside.all("notices/") == outside.all("acknowledgements/") == []


def test_only_a_published_revision_and_only_ones_own_group_can_be_asked_about(team):
    published = team.upload("gym.md", "The gym opens at 6.")["revision"]
    assert team.member().send("post", "acknowledgements/", revision=published, group=team.group("A")).status_code == 400
    team.policy("manual")
    waiting = {"revision": team.upload("parking.md", PARKING.format(4))["revision"], "group": None}
    assert "still waits" in team.send("post", "acknowledgements/", **waiting).json()["detail"]
    team.decide_all("reject")
    assert "nothing to acknowledge" in team.send("post", "acknowledgements/", **waiting).json()["detail"]


def test_on_the_screens_a_reader_is_shown_an_edition_that_has_yet_to_begin(clock, team):
    reader, editor = Visitor(team, "reader"), Visitor(team, "editor")
    team.upload("parking.md", PARKING.format(4))
    revision = team.upload("parking.md", PARKING.format(6), effective_on="2031-06-01")["revisions"][-1]["id"]
    members = editor.open(f"revisions/{revision}/").press("Ask them")
    assert "0 of 3 acknowledged" in members.text
    asked = reader.open("notices/").follow("parking.md, revision 2")
    assert asked.texts("side") == [f"Before: {costs(4)}", f"After: {costs(6)}"] and "not apply yet" in asked.text
    assert "$6" in asked.follow("Parking").text
    done = asked.press("I have read this revision")
    assert "You acknowledged it" in done.text and done.texts("inbox") == ["Notices"]
    assert "Reminded 2 members" in members.press("Remind the rest").text
    assert "1 of 3" in editor.open("acknowledgements/").text


def test_the_home_screen_reminds_a_member_until_they_acknowledge_or_may_no_longer_read_it(team):
    prompt, slow = Visitor(team, "reader"), Visitor(team, "editor")
    source = team.upload("parking.md", PARKING.format(4))
    team.post("acknowledgements/", revision=source["revision"], group=None)
    for visitor in (prompt, slow):
        visitor.open("notices/").press("Mark all as read")
        assert "You have yet to acknowledge parking.md, revision 1" in visitor.open("./").text
    prompt.open("./").follow("parking.md, revision 1").press("I have read this revision")
    assert "yet to acknowledge" not in prompt.open("./").text
    team.call("put", f"sources/{source['id']}/access/", groups=[team.group("Board")])
    assert "parking" not in slow.open("./").text.lower()


def test_a_request_closes_when_its_revision_is_replaced_and_keeps_its_record(team):
    slow = Visitor(team, "reader")
    first = team.upload("parking.md", PARKING.format(4), effective_on="2020-01-01")["revision"]
    asking = team.post("acknowledgements/", revision=first, group=None)
    route = f"acknowledgements/{asking['id']}"
    team.post(f"{route}/acknowledge/")
    team.policy("manual")
    team.upload("parking.md", PARKING.format(6), effective_on="2021-01-01")
    assert "yet to acknowledge" in slow.open("./").text
    team.decide_all("approve")
    assert "yet to acknowledge" not in slow.open("./").text
    assert "need no longer" in slow.open(f"{route}/").text
    assert team.send("post", f"{route}/remind/").status_code == 409
    rows = csv.DictReader(team.send("get", f"{route}/export/").text.lstrip("\ufeff").splitlines())
    closed = "replaced by revision 2 from 2021-01-01"
    assert {(row["status"], row["closed"]) for row in rows} == {
        ("acknowledged", closed),
        ("never acknowledged", closed),
    }
    team.policy("automatic")
    team.post(f"candidates/{team.all('candidates/', kind='supersede')[0]['id']}/undo/")
    assert "yet to acknowledge" in slow.open("./").text
