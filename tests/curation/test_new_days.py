"""When an edition takes effect or lapses, its pages get events in the name of whoever approved it."""

from datetime import timedelta

import pytest
from django.db import IntegrityError

from tenants import days
from tests.clock import EVENING
from tests.curation.histories.history import check_backlinks, read_pages
from tests.curation.test_imports import check_the_log_is_current
from tests.trail.test_leaving import exported, imported
from tests.web.visitor import Visitor
from wiki.models import Event, Unlogged

PARKING = "# Parking\n\nStaff parking costs ${} a day.\n\nBadges are blue.\n"
DEPOT = "# Marsh Depot\n\nMarsh Depot holds 600 pallets.\n"
IN_APRIL = EVENING + timedelta(days=35)


@pytest.fixture
def team(clock, new_team):
    team = new_team()
    team.upload("parking.md", PARKING.format(4), effective_on="2030-01-01")
    team.policy("manual")
    return team


def approved_by(team, name, file, text, **fields):
    team.upload(file, text, **fields)
    with team.acting_as(name):
        for changeset in sorted({candidate["changeset"] for candidate in team.pending()}):
            team.post(f"changesets/{changeset}/approve/")


def story(team, slug, *words):
    """Each event's approver, with those of some words that the page then had."""
    events = team.all(f"pages/{slug}/events/")[1:]
    return [(each["actor"].split("@")[0], [word for word in words if word in each["markdown"]]) for each in events]


def test_an_edition_is_logged_on_its_day_in_its_approvers_name(team, clock):
    approved_by(team, "first", "parking.md", PARKING.format(5), effective_on="2031-04-01")
    cursor = team.get("feed/")["cursor"]
    assert story(team, "parking") == []
    clock(IN_APRIL)
    team.begin_day()
    (event,) = team.get("feed/", cursor=cursor)["results"]
    assert (event["created_at"], event["by_date"]) == ("2031-04-01T00:00:00Z", True)
    assert story(team, "parking", "$4", "$5") == [("first", ["$5"])]
    assert "took effect" in Visitor(team, "reader").open("pages/parking/history/").text
    team.begin_day()
    assert len(team.get("feed/", cursor=cursor)["results"]) == 1


def test_an_edition_returns_to_the_top_of_the_front_page_on_its_day(team, clock):
    approved_by(team, "first", "parking.md", PARKING.format(5), effective_on="2031-04-01")
    approved_by(team, "second", "depot.md", DEPOT)
    clock(IN_APRIL)
    team.begin_day()
    links = Visitor(team, "reader").open().root.get_element_by_id("changes").iter("a")
    assert [link.text for link in links][:2] == ["Parking", "Marsh Depot"]


def test_the_next_editor_is_not_credited_with_it_though_no_worker_ran_that_night(team, clock):
    approved_by(team, "first", "parking.md", PARKING.format(5), effective_on="2031-04-01")
    clock(IN_APRIL)
    with team.acting_as("second"):
        team.decide(team.post("pages/parking/add/", text="Bicycles go in the shed."), "approve")
    assert story(team, "parking", "$5", "shed") == [("first", ["$5"]), ("second", ["$5", "shed"])]


def test_each_edition_that_came_and_went_meanwhile_has_its_event(team, clock):
    approved_by(team, "first", "parking.md", PARKING.format(6), effective_on="2031-04-01")
    approved_by(team, "second", "parking.md", PARKING.format(5), effective_on="2031-03-15")
    clock(IN_APRIL)
    team.begin_day()
    assert story(team, "parking", "$4", "$5", "$6") == [("second", ["$5"]), ("first", ["$6"])]


def test_two_approvals_for_one_day_are_two_events(team, clock):
    approved_by(team, "first", "depot.md", DEPOT)
    approved_by(team, "first", "a.md", "# Floods\n\nStaff gather at Marsh Depot.", effective_on="2031-04-01")
    approved_by(team, "second", "b.md", "# Post\n\nParcels go to Marsh Depot.", effective_on="2031-04-01")
    clock(IN_APRIL)
    team.begin_day()
    expected = [("first", ["gather"]), ("second", ["gather", "Parcels"])]
    assert story(team, "marsh-depot", "gather", "Parcels") == expected
    check_the_log_is_current(team)


def test_a_rule_that_lapses_is_logged_in_its_approvers_name(team, clock):
    approved_by(team, "first", "lifts.md", "# Lifts\n\nUntil 31 March 2031, the north lift is closed.")
    with team.acting_as("second"):
        team.decide(team.post("pages/lifts/rename/", title="Elevators"), "approve")
    clock(IN_APRIL)
    team.begin_day()
    assert story(team, "lifts", "closed") == [("second", ["closed"]), ("first", [])]


def test_an_amendment_that_takes_effect_is_logged_on_the_page_that_it_amends(team, clock):
    text = "# Amendment 1 to Parking\n\nStaff parking costs $7 a day."
    approved_by(team, "first", "amendment.md", text, effective_on="2031-04-01")
    clock(IN_APRIL)
    team.begin_day()
    assert story(team, "parking", "$4")[-1] == ("first", [])
    check_the_log_is_current(team)


def test_an_edition_that_has_taken_effect_is_undone_as_a_whole(team, clock):
    before = team.quotes()
    text = PARKING.format(5) + "\nLockers need a deposit.\n"
    approved_by(team, "first", "parking.md", text, effective_on="2031-04-01")
    clock(IN_APRIL)
    team.begin_day()
    team.decide(team.post(f"events/{team.all('feed/')[-1]['id']}/undo/"), "approve")
    assert team.quotes() == before


def test_an_edition_that_waits_for_its_day_is_listed_in_the_history(team):
    approved_by(team, "first", "parking.md", PARKING.format(5), effective_on="2031-04-01")
    (coming,) = Visitor(team, "reader").open("pages/parking/history/").texts("coming")
    assert "1 Apr 2031" in coming and "approved by first@" in coming


def test_an_old_edition_that_comes_late_is_listed_and_changes_nothing_in_the_feed(team):
    approved_by(team, "first", "parking.md", PARKING.format(3), effective_on="2028-01-01")
    before, late = team.all("feed/")
    assert (late["actor"].split("@")[0], late["past_day"]) == ("first", "2029-12-31")
    assert (late["markdown"], before["past_day"]) == (before["markdown"], None)
    history = Visitor(team, "reader").open("pages/parking/history/")
    assert "$3" in history.follow("the page on 31 Dec 2029").text


def test_a_rejection_and_its_reason_are_in_the_history(team):
    team.upload("gym.md", "# Gym\n\nThe gym opens at 6.")
    team.decide_all("reject", reason="Not ours.")
    team.upload("parking.md", PARKING.format(50))
    team.decide_all("reject", reason="A typing error.")
    as_reader, as_editor = (Visitor(team, role).open("pages/parking/history/").text for role in ("reader", "editor"))
    assert "A typing error." in as_reader and "Not ours." not in as_reader
    assert ("$50" in as_reader, "$50" in as_editor) == (False, True)
    assert [each["reason"] for each in team.all("pages/parking/rejections/")] == ["A typing error."]


def test_a_change_of_zone_that_brings_another_day_is_logged(team):
    approved_by(team, "first", "lifts.md", "# Lifts\n\nThe lifts are serviced monthly.", effective_on="2031-03-01")
    team.call("patch", "tenant/", time_zone="Pacific/Honolulu")
    assert story(team, "lifts", "monthly") == [("first", [])]


def test_an_imported_tenant_logs_its_days_too(team, clock, tmp_path):
    approved_by(team, "first", "parking.md", PARKING.format(5), effective_on="2031-04-01")
    copy = imported(exported(team, tmp_path / "export.zip"))
    clock(IN_APRIL)
    copy.begin_day()
    assert story(copy, "parking", "$5") == [("first", ["$5"])]


def test_a_new_day_cannot_be_logged_in_another_name(team):
    with team.scope():
        event = Event.objects.get()
    owed = {"page_id": event.page_id, "candidate": event.candidate, "changed_at": event.created_at}
    with pytest.raises(IntegrityError, match="Only an approved candidate"), team.scope():
        Unlogged.objects.create(actor="somebody else", eve=days.today(), **owed)


def test_backlinks_and_the_graph_follow_both_clocks(team, clock):
    team.policy("automatic")
    team.upload("depot.md", DEPOT)
    for day, where in (("2020-01-01", "at Marsh Depot"), ("2024-01-01", "at home"), ("2031-04-01", "in Marsh Depot")):
        team.upload("plan.md", f"# Flood Plan\n\nStaff gather {where}.", effective_on=day)

    def is_linked(**clocks):
        check_backlinks(pages := read_pages(team, **clocks))
        graph = team.get("graph/", **clocks)
        drawn = {tuple(graph["nodes"][at]["slug"] for at in link) for link in graph["links"]}
        assert drawn == {(page["slug"], target) for page in pages for target in page["links"]}
        return ("flood-plan", "marsh-depot") in drawn

    assert [is_linked(valid_on=day) for day in ("2022-01-01", "2025-01-01", "2032-01-01")] == [True, False, True]
    clock(IN_APRIL)
    for _ in ("before the log has the day", "and after"):
        assert [is_linked(), is_linked(as_of="2031-03-20"), is_linked(as_of="2031-04-02")] == [True, False, True]
        team.begin_day()
