import json
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from curation.inbox.queueing import TELLING_JOB
from curation.notices.telling import queue_due_runs
from tenants import jobs
from tenants.models import Role
from tests.notices.helpers import PARKING, QUESTION, costs, items, later, told
from tests.web.visitor import Visitor

SIGNS = "# Signs\n\nStaff parking costs $9 a day.\n"


@pytest.fixture
def parking(team):
    return team.upload("parking.md", PARKING.format(4))


def test_an_asker_is_told_of_each_change_once_and_nobody_else_is(team, parking):
    asker, bystander = team.member(Role.READER), team.member()
    asker.ask(QUESTION)
    asker.ask(QUESTION)
    team.upload("parking.md", PARKING.format(6))
    (item,) = items(asker)
    assert QUESTION in item["headline"] and asker.screens.get(item["path"]).status_code == 200
    assert told(asker) == [("answer_overtaken", [(costs(4), costs(6))])]
    team.upload("gym.md", "The gym opens at 6.")
    assert told(asker) == []
    team.upload("parking.md", PARKING.format(8))
    assert told(asker) == [("answer_overtaken", [(costs(4), costs(8))])]
    assert items(bystander) == items(team) == []


def test_an_asker_is_told_when_the_change_is_undone_or_the_rule_withdrawn(team, parking):
    (asker := team.member(Role.READER)).ask(QUESTION)
    team.upload("parking.md", PARKING.format(6))
    told(asker)
    team.post(f"candidates/{team.all('candidates/', kind='supersede')[0]['id']}/undo/")
    assert told(asker) == [("answer_restored", [("", costs(4))])]
    team.retract(parking)
    assert told(asker) == [("answer_overtaken", [(costs(4), "")])]


def test_a_notice_that_is_still_open_tells_only_the_latest_of_an_answer(clock, team, parking):
    asker, other = team.member(Role.READER), team.member(Role.READER)
    team.upload("gym.md", "# Gym\n\nThe gym opens at 6 am.")
    for member in (asker, other):
        member.ask(QUESTION)
    asker.ask("When does the gym open?")
    team.upload("gym.md", "# Gym\n\nThe gym opens at 7 am.")
    team.upload("parking.md", PARKING.format(6))
    team.upload("parking.md", PARKING.format(8))
    assert told(other) == [("answer_overtaken", [(costs(4), costs(8))])]
    team.upload("parking.md", PARKING.format(4))
    assert told(asker) == [
        ("answer_overtaken", [("The gym opens at 6 am.", "The gym opens at 7 am.")]),
        ("answer_restored", [("", costs(4))]),
    ]
    assert [item["kind"] for item in items(other)] == ["answer_overtaken", "answer_restored"]


def test_only_what_is_in_force_is_called_now(clock, team, parking, smtp):
    team.post("follows/", page="parking")
    team.upload("parking.md", PARKING.format(6))
    team.upload("parking.md", PARKING.format(8))
    assert [item["changes"][0]["caveat"] for item in items(team)] == ["", "This no longer applies."]
    assert team.all("notices/")[0]["title"] == "Parking has changed"
    later(team, clock, minutes=2)
    (mail,) = smtp.received
    assert f"After: {costs(6)}" in mail.body and f"Now: {costs(8)}" in mail.body and mail.body.count("Now:") == 1


def test_the_inbox_says_how_many_items_it_leaves_out(clock, team, parking, monkeypatch):
    monkeypatch.setattr("curation.views.notices.ITEMS_SHOWN", 1)
    visitor = Visitor(team, "reader")
    visitor.open("pages/parking/").press("Follow this page")
    visitor.open("notices/").press("Follow", name="parking.md")
    team.upload("parking.md", PARKING.format(6))
    inbox = visitor.open("notices/")
    assert "Parking has changed" not in inbox.text and "Parking has changed" in inbox.follow("And 1 more").text


def test_a_page_whose_events_are_all_hidden_has_no_bare_heading(team):
    reader = Visitor(team, "reader")
    team.upload("signs.md", SIGNS, groups=[team.group("Board")])
    team.upload("parking.md", PARKING.format(4))
    assert "None to show" in reader.open("pages/parking/").text
    assert "None to show" not in Visitor(team).open("pages/parking/").text


def test_a_count_is_overtaken_by_a_row_that_arrives(team):
    team.upload("vans.csv", "Van,Depot\nV-1,North\nV-2,South\n")
    assert team.ask("How many vans are in the North?")["mode"] == "computed"
    team.upload("vans.csv", "Van,Depot\nV-1,North\nV-2,South\nV-3,North\n")
    ((kind, [(old, new)]),) = told(team)
    assert (kind, old) == ("answer_overtaken", "") and "V-3" in new


def test_a_rewording_tells_nobody(team, parking):
    team.ask(QUESTION)
    team.post("follows/", page="parking")
    team.post("follows/", source=parking["id"])
    team.upload("parking.md", PARKING.format(4).replace("parking costs", "parking\ncosts"))
    assert items(team) == []


def test_followers_hear_of_a_change_when_it_is_approved_with_the_gravest_first(team, parking):
    of_page, of_source = team.member(Role.READER), team.member(Role.READER)
    of_page.post("follows/", page="parking")
    follow = of_source.post("follows/", source=parking["id"])
    team.policy("manual")
    team.upload("parking.md", "# Parking\n\nThe gate is green.\n\n" + costs(6))
    assert items(of_page) == items(of_source) == []
    team.decide_all("approve")
    team.policy("automatic")
    assert {change for _, changes in told(of_page) for change in changes} == {
        (costs(4), costs(6)),
        ("", "The gate is green."),
    }
    assert {kind for kind, _ in told(of_source)} == {"source_changed"}
    assert of_source.send("delete", f"follows/{follow['id']}/").status_code == 204
    team.upload("parking.md", "# Parking\n\nThe roof is flat.\n\nThe gate is green.\n\n" + costs(7))
    assert told(of_page) == [("page_changed", [(costs(6), costs(7)), ("", "The roof is flat.")])]
    assert told(of_source) == []


def test_a_future_edition_is_told_on_its_day(clock, team, parking):
    team.post("follows/", page="parking")
    team.post("follows/", source=parking["id"])
    team.ask(QUESTION)
    team.upload("parking.md", PARKING.format(6), effective_on=date(2031, 3, 10))
    assert items(team) == []
    clock(timezone.now() + timedelta(days=9))
    team.begin_day()
    change = [(costs(4), costs(6))]
    assert told(team) == [("answer_overtaken", change), ("source_changed", change), ("page_changed", change)]


def test_an_import_is_one_notice_and_a_later_change_is_another(clock, team):
    names = ["Alder", "Birch", "Cedar"]

    def edition(name, hour):
        return f"{name}.md", f"# {name} Hall\n\n{name} Hall opens at {hour} am."

    for name in names:
        team.post("follows/", source=team.upload(*edition(name, 8))["id"])
    team.ask("When does Alder Hall open?")
    team.upload(*edition("Alder", 9))  # The first file is done before the others come.
    for name in names[1:]:
        team.submit(*edition(name, 9))
    team.work()
    assert [notice["title"] for notice in team.all("notices/")] == ["1 answer overtaken, 3 sources changed"]
    later(team, clock, minutes=2)
    team.upload(*edition("Birch", 10))
    assert [notice["title"] for notice in team.all("notices/")][1:] == ["Birch.md has changed"]


def test_the_telling_waits_for_an_import_but_not_for_ever(clock, team, parking):
    team.post("follows/", page="parking")
    team.submit("stuck.md", "The gym opens at 6.")
    stuck = team.tenant.jobs.filter(status="queued")
    stuck.update(not_before=timezone.now() + timedelta(days=9999))
    team.upload("parking.md", PARKING.format(6))
    assert items(team) == []
    later(team, clock, minutes=6)
    assert len(items(team)) == 1


def test_with_nobody_to_tell_an_import_queues_no_job_for_it(team, parking):
    team.upload("parking.md", PARKING.format(6))
    assert not team.tenant.jobs.filter(name__regex="notices|webhooks").exists()


def test_an_owner_is_told_once_that_a_change_waits_without_its_unreviewed_words(team, parking):
    owner = team.member(Role.READER)
    team.post(f"sources/{parking['id']}/assign/", owner=owner.email.upper())
    team.policy("manual")
    team.upload("parking.md", PARKING.format(6) + "\nThe gate is green.")
    team.upload("gym.md", "The gym opens at 6.")
    (item,) = items(owner)
    assert (item["headline"], item["changes"], item["path"]) == ("A change to parking.md waits for review", [], "")


def test_a_group_that_owns_a_source_is_told_on_the_day_of_its_review(clock, team, parking):
    owners = [team.member(), team.member()]
    team.group("Estates", *owners)
    team.post(f"sources/{parking['id']}/assign/", owner="estates", review_on="2031-03-03")
    due = ["parking.md was due for review on 3 Mar 2031"]
    for expected in ([], due, due):
        later(team, clock, days=1)
        for runs in (1, 0):
            with team.scope():
                queue_due_runs()
                assert jobs.queued(TELLING_JOB).count() == runs
            team.work()
        for owner in owners:
            assert [item["headline"] for item in items(owner)] == expected


def test_an_owner_is_told_of_a_contradiction(team, parking):
    owner = team.member()
    team.post(f"sources/{parking['id']}/assign/", owner=owner.email)
    team.upload("signs.md", SIGNS)
    assert items(owner)[0]["headline"] == "signs.md contradicts parking.md"
    assert told(owner) == [("source_contradicted", [(costs(4), costs(9))])]


def test_a_contradiction_that_waits_is_told_once_and_a_reader_gets_none_of_its_words(team, parking):
    reader, editor = team.member(Role.READER), team.member()
    team.group("Estates", reader, editor)
    team.post(f"sources/{parking['id']}/assign/", owner="Estates")
    team.policy("manual")
    team.upload("signs.md", SIGNS)
    assert [item["headline"] for item in items(editor)] == ["signs.md contradicts parking.md"]
    assert "signs" not in json.dumps(items(reader)) and told(reader) == [("source_contradicted", [(costs(4), "")])]
    team.decide_all("approve")
    assert told(reader) == []


def test_a_hidden_claim_overtakes_changes_and_contradicts_nothing(team):
    inside, outside = team.member(), team.member()
    board = team.group("Board", inside)
    team.group("Estates", inside, outside)
    parking = team.upload("parking.md", PARKING.format(4), effective_on="2020-01-01")
    team.post(f"sources/{parking['id']}/assign/", owner="Estates")
    for member in (inside, outside):
        member.ask(QUESTION)
        member.post("follows/", page="parking")
    team.upload("secret.md", PARKING.format(9), effective_on="2021-01-01", groups=[board])
    assert {kind for kind, _ in told(inside)} == {"answer_overtaken", "page_changed", "source_contradicted"}
    assert outside.all("notices/") == []
    # The page's events are now hidden from them, and its open changes are still told.
    team.upload("parking.md", PARKING.format(4) + "\nThe gate is green.", effective_on="2020-01-01")
    assert told(outside) == [("page_changed", [("", "The gate is green.")])]


def test_a_notice_loses_what_its_reader_may_no_longer_read(team, parking):
    member = team.member(Role.READER)
    gym = team.upload("gym.md", "The gym opens at 6 am.")
    for source in (parking, gym):
        member.post("follows/", source=source["id"])
    member.ask(QUESTION)
    team.upload("parking.md", PARKING.format(6))
    team.upload("gym.md", "The gym opens at 7 am.")
    board = team.group("Board")
    team.restrict(parking, board)
    (notice,) = member.all("notices/")
    assert (notice["title"], notice["more_items"]) == ("gym.md has changed", 0)
    assert "parking" not in json.dumps(notice) + member.screens.get(f"/t/{team.slug}/notices/").text.lower()
    team.restrict(gym, board)
    assert member.all("notices/") == member.all("follows/") == []
    assert member.send("get", f"notices/{notice['id']}/").status_code == 404
    assert member.send("post", "follows/", source=gym["id"]).status_code == 404


def test_an_erased_sources_words_leave_the_notices(team, parking):
    team.ask(QUESTION)
    team.post("follows/", page="parking")
    team.upload("parking.md", PARKING.format(6))
    team.post(f"sources/{parking['id']}/erase/", confirm="parking.md")
    assert items(team) and "parking" not in json.dumps(team.all("notices/")).lower()


def test_nobody_reads_anothers_notice_and_a_reader_follows_no_unpublished_source(team, parking):
    team.ask(QUESTION)
    team.upload("parking.md", PARKING.format(6))
    reader, (notice,) = team.member(Role.READER), team.all("notices/")
    assert reader.send("get", f"notices/{notice['id']}/").status_code == 404
    assert reader.send("post", f"notices/{notice['id']}/read/").status_code == 404
    team.policy("manual")
    assert reader.send("post", "follows/", source=team.upload("new.md", "Desks are free.")["id"]).status_code == 404
    assert "either a page or a source" in reader.send("post", "follows/").json()["detail"]


def test_the_inbox_works_with_no_mail_server_and_says_so(team, parking):
    visitor = Visitor(team, "reader")
    assert "Stop following" in visitor.open("pages/parking/").press("Follow this page").text
    assert "No source has that name" in visitor.open("notices/").press("Follow", name="parking").text
    team.upload("parking.md", PARKING.format("6 <b>in coins</b> &lt;i&gt;"))
    inbox = visitor.open("notices/")
    assert "no mail server" in inbox.text and inbox.texts("inbox") == ["Notices 1"] and "<i>" in inbox.text
    assert "$6" in inbox.follow("The whole notice").text
    assert inbox.press("Mark all as read").texts("inbox") == ["Notices"]


def test_an_editor_follows_a_source_on_its_screen(team, parking):
    followed = Visitor(team, "editor").open(f"sources/{parking['id']}/").press("Follow this source")
    assert "Follow this source" in followed.press("Stop following").text


def test_marking_as_read_spares_a_notice_that_has_grown_since_it_was_shown(team, parking):
    visitor = Visitor(team, "reader")
    visitor.open("notices/").press("Follow", name="parking.md")
    team.upload("parking.md", PARKING.format(6))
    shown = visitor.open("notices/")
    team.upload("parking.md", PARKING.format(8))
    assert shown.press("Mark as read").texts("inbox") == ["Notices 1"]


def test_the_inbox_takes_the_same_queries_however_full_it_is(clock, team, parking):
    member, counts = team.member(), []
    member.post("follows/", page="parking")
    for amount in (5, 6, 7):
        member.ask(QUESTION)
        team.upload("parking.md", PARKING.format(amount))
        later(team, clock, minutes=2)
        member.screens.force_login(member.membership.user)
        with CaptureQueriesContext(connection) as made:
            assert member.screens.get(f"/t/{team.slug}/notices/").status_code == 200
        counts.append(len(made))
    assert len(member.all("notices/")) == 3 and len(set(counts)) == 1
