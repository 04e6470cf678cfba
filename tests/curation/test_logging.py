"""A job logs pages as each apply left them. What an import only mentions or links is logged once, after it."""

import pytest
from django.db import IntegrityError
from django.utils import timezone

from curation import tasks
from curation.apply import door
from curation.review import editing
from curation.review.verdicts import LOGGING_JOB, SUSPECTING_JOB
from tenants import jobs
from tenants.actors import COMMAND_LINE
from tenants.models import Job
from tenants.scope import on_another_connection
from tests.curation.test_imports import check_the_log_is_current, import_, wiki_of
from tests.trail.test_leaving import exported, imported
from tests.web.visitor import Visitor
from wiki.history import events
from wiki.models import Claim, Event, Unlogged

VOYAGENT = "# Voyagent\n\nVoyagent is our travel system."
TRIPS = {f"{n}.md": f"# Memo M{n}\n\nTrip T{n} is booked in Voyagent." for n in range(6)}
SIGHTINGS = {
    f"{n}.md": f"# Report R{n}\n\nOn day {n}, staff met Ostrava Mutual at {place}. Case C{n} went to Pellam Court."
    for n, place in enumerate(["home", "work", "noon", "dusk", "dawn", "last"])
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("tenants.claiming.BATCH_BYTES", 100)  # two of these files


def import_unlogged(team, files):
    """Stops short of the job that writes the events."""
    for name, text in files.items():
        team.submit(name, text)
    while team.tenant.jobs.filter(status=Job.Status.QUEUED).exclude(name__in=(LOGGING_JOB, SUSPECTING_JOB)).exists():
        jobs.run_next(team.tenant.pk)
    with team.scope():
        assert Unlogged.objects.exists()


def test_a_page_gets_one_event_for_a_whole_import_in_the_name_of_the_last_source_to_mention_it(team):
    team.upload("voyagent.md", VOYAGENT)
    import_(team, TRIPS | {"gym.md": "# Gym\n\nThe gym opens at 6."})
    _, event = team.all("pages/voyagent/events/")
    assert event["markdown"].count("is booked in Voyagent") == 6
    assert event["candidate"] == team.all("pages/memo-m5/events/")[0]["candidate"]
    assert "voyagent" in team.page("Memo M0")["backlinks"]
    assert team.page("Voyagent", as_of=event["created_at"])["markdown"] == event["markdown"]
    check_the_log_is_current(team)


def test_readers_do_not_wait_for_the_log(team):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    assert team.page("Voyagent")["markdown"].count("is booked in Voyagent") == 6
    assert team.get("status/")["active_jobs"]
    team.check_sound()
    reader, screens = Visitor(team, "reader"), ("log/", "pages/voyagent/history/")
    assert all("still being logged" in reader.open(path).text for path in screens)
    team.work()
    assert not any("still being logged" in reader.open(path).text for path in screens)


def test_an_editors_event_holds_only_what_the_editor_did(team):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    removal = team.send("post", f"claims/{team.claim('Trip T2')['anchor']}/remove/").json()
    team.work()
    _, imported_, edited = team.all("pages/voyagent/events/")
    assert [event["markdown"].count("is booked in") for event in (imported_, edited)] == [6, 5]
    assert imported_["candidate"] < edited["candidate"] == removal["id"]
    check_the_log_is_current(team)


def test_text_that_is_erased_meanwhile_reaches_no_event(team):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    (source,) = [source for source in team.all("sources/") if source["name"] == "2.md"]
    team.post(f"sources/{source['id']}/erase/", confirm="2.md")
    assert [event["id"] for event in team.all("feed/") if "T2" in event["markdown"]] == []
    check_the_log_is_current(team)


def test_topics_in_several_batches_give_the_wiki_of_one(new_team, monkeypatch):
    whole, in_batches = new_team(), new_team()
    import_(whole, SIGHTINGS)
    monkeypatch.setitem(door.WORK_OF, "topic", door.MOST_WORK)
    monkeypatch.setattr("wiki.history.events.BATCH", 3)
    import_(in_batches, SIGHTINGS)
    assert {"Ostrava Mutual", "Pellam Court"} <= wiki_of(in_batches).keys()
    assert wiki_of(in_batches) == wiki_of(whole)
    assert len(in_batches.all("pages/report-r0/events/")) == 2
    check_the_log_is_current(in_batches)


def test_each_state_is_logged_as_it_was_however_late(team):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    team.send("post", "pages/voyagent/rename/", title="Travel desk")
    for trip in ("Trip T2", "Trip T3"):
        team.send("post", f"claims/{team.claim(trip)['anchor']}/remove/")
    team.work()
    logged = team.all("pages/voyagent/events/")
    assert [event["markdown"].count("is booked in") for event in logged] == [0, 6, 6, 5, 4]
    assert [event["title"] for event in logged] == ["Voyagent"] * 2 + ["Travel desk"] * 3
    times = [event["created_at"] for event in team.all("feed/")]
    assert times == sorted(times)


def test_an_edit_does_not_wait_for_the_log_job_nor_the_job_for_an_edit(team, monkeypatch):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    anchor, show_all = team.claim("Trip T2")["anchor"], events.show_all

    def overtaken(pages, moment):
        monkeypatch.setattr(events, "show_all", show_all)
        on_another_connection(lambda: team.send("post", f"claims/{anchor}/remove/"))
        return show_all(pages, moment)

    monkeypatch.setattr(events, "show_all", overtaken)
    team.work()
    assert [event["markdown"].count("is booked in") for event in team.all("pages/voyagent/events/")] == [0, 6, 5]
    check_the_log_is_current(team)


def test_a_change_is_logged_though_the_job_that_was_waiting_ends_before_it_commits(team):
    team.upload("voyagent.md", VOYAGENT)
    team.send("post", "pages/voyagent/rename/", title="Travel desk")
    with team.scope():
        editing.remove_claim(Claim.objects.earliest("id"), actor=COMMAND_LINE)
        on_another_connection(lambda: jobs.run_next(team.tenant.pk))
    team.work()
    check_the_log_is_current(team)


def test_a_removal_is_logged_before_the_rest_of_an_import_is_compiled(team):
    team.upload("voyagent.md", VOYAGENT)
    for name, text in TRIPS.items():
        team.submit(name, text)
    team.send("post", f"claims/{team.claim('travel system')['anchor']}/remove/")
    jobs.run_next(team.tenant.pk)
    assert team.all("pages/voyagent/events/")[-1]["markdown"] == ""


def test_an_edition_is_one_event_which_is_undone_as_a_whole(team):
    first = "# Fees\n\nParking costs $4 a day.\n\nThe gym is free.\n\nBadges are blue."
    team.upload("fees.md", first)
    before = team.quotes()
    team.upload("fees.md", "# Fees\n\nParking costs $5 a day.\n\nBadges are blue.\n\nLockers need a deposit.")
    _, edition = team.all("pages/fees/events/")
    assert team.get(f"candidates/{edition['candidate']}/")["kind"] != "reaffirm"
    team.post(f"events/{edition['id']}/undo/")
    assert team.quotes() == before


@pytest.mark.parametrize("preset", ["automatic", "manual"])
def test_an_editions_event_is_named_for_its_gravest_change(team, preset):
    team.upload("fees.md", "# Fees\n\nParking costs $4 a day.\n\nThe gym is free.\n\nStaff wear badges at work.")
    team.policy(preset)
    team.upload("fees.md", "# Fees\n\nParking costs $5 a day.\n\nAt work, staff wear badges.\n\nLockers are red.")
    for changeset in {candidate["changeset"] for candidate in team.pending()}:
        team.post(f"changesets/{changeset}/approve/")
    edition = team.all("pages/fees/events/")[-1]
    assert team.get(f"candidates/{edition['candidate']}/")["summary"].startswith("Changed value")


def test_an_event_names_the_editor_though_the_policy_published_more_at_the_same_time(new_team):
    team = new_team("balanced")
    team.upload("fees.md", "# Fees\n\nParking costs $4 a day.")
    team.upload("fees.md", "# Fees\n\nParking costs $5 a day.\n\nThe gym is free.")
    team.decide(team.pending(kind="supersede")[0], "approve")
    _, edition = team.all("pages/fees/events/")
    assert "The gym is free" in edition["markdown"] and edition["actor"].startswith(team.owner.user.email)


def test_topics_are_found_again_if_their_sources_leave_meanwhile(team, monkeypatch):
    find = tasks.topic_changes

    def retract_all():
        for source in team.all("sources/"):
            assert team.send("delete", f"sources/{source['id']}/").status_code < 300

    def overtaken(**which):
        monkeypatch.setattr(tasks, "topic_changes", find)
        found = find(**which)
        assert found
        on_another_connection(retract_all)
        return found

    monkeypatch.setattr(tasks, "topic_changes", overtaken)
    import_(team, SIGHTINGS)
    assert (team.titles(), team.all("candidates/", kind="topic")) == ([], [])


def test_a_page_that_a_mention_brings_back_is_linked_by_its_address_too(team):
    source = team.upload("voyagent.md", VOYAGENT)
    team.upload("guide.md", "# Guide\n\nSee [the travel notes](voyagent.md) first.")
    team.retract(source)
    import_(team, TRIPS)
    assert "[[voyagent|" in team.all("pages/guide/events/")[-1]["markdown"]
    check_the_log_is_current(team)


def test_an_edit_that_meets_a_page_which_is_coming_back_leaves_no_link_behind(team):
    source = team.upload("voyagent.md", VOYAGENT)
    team.upload("guide.md", "# Guide\n\nSee [the travel notes](voyagent.md) first.")
    team.retract(source)
    import_unlogged(team, {name: f"{text[:-1]} by Voyagent." for name, text in SIGHTINGS.items()})
    team.post("pages/pellam-court/add/", text="It sits on Mondays, says Voyagent.")
    assert "[[voyagent|" in team.all("pages/guide/events/")[-1]["markdown"]
    check_the_log_is_current(team)


def test_renaming_a_topic_that_has_no_event_yet_can_be_undone(team):
    import_unlogged(team, SIGHTINGS)
    renaming = team.send("post", "pages/pellam-court/rename/", title="Pellam Crown Court").json()
    team.post(f"candidates/{renaming['id']}/undo/")
    assert team.get("pages/pellam-court/")["title"] == "Pellam Court"
    check_the_log_is_current(team)


def test_the_event_of_a_full_page_names_a_source_that_it_shows(team, monkeypatch):
    monkeypatch.setattr("wiki.pages.gathering.MAX_GATHERED", 3)
    team.upload("voyagent.md", VOYAGENT)
    import_(team, TRIPS)
    assert team.all("pages/voyagent/events/")[-1]["candidate"] == team.all("pages/memo-m2/events/")[0]["candidate"]


def test_topics_that_are_half_applied_are_neither_proposed_again_nor_undone(team, monkeypatch):
    monkeypatch.setitem(door.WORK_OF, "topic", door.MOST_WORK)
    team.policy("manual")
    import_(team, SIGHTINGS)
    team.post("candidates/decide/", verdict="approve", kind="add")
    (topics,) = team.pending(kind="topic")
    team.send("post", f"candidates/{topics['id']}/approve/")
    with team.scope():
        assert tasks.topic_changes(since=0) == []
    for what in (f"candidates/{topics['id']}", f"changesets/{topics['changeset']}"):
        assert "still being published" in team.send("post", f"{what}/undo/").json()["detail"]
    team.work()
    assert {"Ostrava Mutual", "Pellam Court"} <= set(team.titles())


def test_lint_takes_up_a_backlog_whose_job_has_failed(team):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    team.tenant.jobs.filter(name=LOGGING_JOB).update(status=Job.Status.FAILED)
    team.send("post", "lint/")
    while jobs.run_next(team.tenant.pk):
        pass
    assert team.all("pages/voyagent/events/")[-1]["markdown"].count("is booked in Voyagent") == 6


def test_an_export_carries_the_backlog_along(team, tmp_path):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    copy = imported(exported(team, tmp_path / "export.zip"))
    copy.work()
    assert copy.all("pages/voyagent/events/")[-1]["candidate"] == copy.all("pages/memo-m5/events/")[0]["candidate"]
    check_the_log_is_current(copy)


def test_an_event_can_be_written_only_for_a_page_and_a_candidate_that_are_owed_one(team):
    team.upload("gym.md", "# Gym\n\nThe gym opens at 6.")
    import_unlogged(team, TRIPS)
    with team.scope():
        owed, logged = Unlogged.objects.first(), Event.objects.get()
    for page, candidate in ((owed.page_id, logged.candidate), (logged.page_id, owed.candidate)):
        forged = Event(page_id=page, candidate=candidate, created_at=owed.changed_at, valid_on=owed.valid_on)
        forged.tenant = team.tenant
        with pytest.raises(IntegrityError, match="Only an approved candidate"), team.scope():
            events.append([forged])


def test_a_page_is_logged_as_it_reads_though_it_gathers_a_claim_that_a_rejection_kept(team):
    guide = "# Guide\n\n{}Trips are booked in Voyagent.\n\nFares in Voyagent are capped at ${}.\n"
    team.upload("voyagent.md", VOYAGENT)
    team.upload("guide.md", guide.format("", 300))
    team.policy("balanced")
    team.upload("guide.md", guide.format("All of this is binding on everyone who travels for work.\n\n", 900))
    team.decide(team.pending(kind="supersede")[0], "reject")
    team.decide_all("approve")
    assert team.all("pages/voyagent/events/")[-1]["markdown"] == team.page("Voyagent")["markdown"]


def test_a_change_of_authority_leaves_the_past_as_it_read(team):
    team.upload("a.md", "# Gym\n\nAll doors are locked at 6.")
    second = team.upload("b.md", "# Gym\n\nAll doors are locked at 6.")
    then, before = timezone.now().isoformat(), team.claims()
    team.call("patch", f"sources/{second['id']}/", authority=10)
    assert (team.claim("doors")["citations"][0]["source"], team.claims(as_of=then)) == ("b.md", before)
