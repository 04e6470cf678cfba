"""Pages that an import only gives mentions or links are logged after it, once each."""

import pytest
from django.db import IntegrityError

from curation import tasks
from curation.apply.catching_up import BACK, FRONT, LOGGING_JOB, queue_logging
from tenants import jobs
from tenants.models import Job
from tenants.scope import local_setting, on_another_connection
from tests.curation.test_newcomers import check_the_log_is_current, import_, wiki_of
from tests.trail.test_leaving import exported, imported
from wiki.models import Claim, Page, Unlogged

VOYAGENT = "# Voyagent\n\nVoyagent is our travel system."
TRIPS = {f"{n}.md": f"# Memo M{n}\n\nTrip T{n} is booked in Voyagent." for n in range(6)}
SIGHTINGS = {
    f"{n}.md": f"# Report R{n}\n\nOn day {n}, staff met Ostrava Mutual at {place}. Case C{n} went to Pellam Court."
    for n, place in enumerate(["home", "work", "noon", "dusk", "dawn", "last"])
}


@pytest.fixture(autouse=True)
def every_page_is_put_off(monkeypatch):
    monkeypatch.setattr("wiki.history.backlog.MOST_AT_ONCE", 0)
    monkeypatch.setattr("tenants.claiming.BATCH_BYTES", 100)  # two of these files


def import_unlogged(team, files):
    """Stops short of the job that writes the events."""
    for name, text in files.items():
        team.submit(name, text)
    while team.tenant.jobs.filter(status=Job.Status.QUEUED).exclude(name=LOGGING_JOB).exists():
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
    assert team.get("status/")["active_jobs"] == 1
    team.check_sound()


def test_an_editors_event_holds_only_what_the_editor_did(team):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    removal = team.send("post", f"claims/{team.claim('Trip T2')['anchor']}/remove/").json()
    _, imported_, edited = team.all("pages/voyagent/events/")
    assert [event["markdown"].count("is booked in") for event in (imported_, edited)] == [6, 5]
    assert imported_["candidate"] < edited["candidate"] == removal["id"]
    team.work()
    assert len(team.all("pages/voyagent/events/")) == 3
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
    monkeypatch.setattr("curation.apply.door.TOPICS_BATCH", 1)
    monkeypatch.setattr("wiki.history.events.BATCH", 3)
    import_(in_batches, SIGHTINGS)
    assert {"Ostrava Mutual", "Pellam Court"} <= wiki_of(in_batches).keys()
    assert wiki_of(in_batches) == wiki_of(whole)
    assert len(in_batches.all("pages/report-r0/events/")) == 2
    check_the_log_is_current(in_batches)


def overtake_the_rendering(monkeypatch, work):
    render = tasks.render_some

    def overtaken(end):
        monkeypatch.setattr(tasks, "render_some", render)
        rendered = render(end)
        assert rendered.pages
        on_another_connection(work)
        return rendered

    monkeypatch.setattr(tasks, "render_some", overtaken)


def test_a_page_is_rendered_again_if_it_gains_a_mention_before_the_lock_is_taken(team, monkeypatch):
    def import_another():
        team.submit("6.md", "# Memo M6\n\nTrip T6 is booked in Voyagent.")
        assert jobs.run_next(team.tenant.pk)
        assert jobs.run_next(team.tenant.pk)

    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    overtake_the_rendering(monkeypatch, import_another)
    team.work()
    assert [event["markdown"].count("is booked in") for event in team.all("pages/voyagent/events/")] == [0, 7]
    check_the_log_is_current(team)


def test_a_claim_that_is_removed_after_the_rendering_does_not_come_back_in_the_log(team, monkeypatch):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    anchor = team.claim("Trip T2")["anchor"]
    overtake_the_rendering(monkeypatch, lambda: team.send("post", f"claims/{anchor}/remove/"))
    team.work()
    assert [event["markdown"].count("is booked in") for event in team.all("pages/voyagent/events/")] == [0, 6, 5]
    check_the_log_is_current(team)


def test_two_workers_that_render_the_same_page_log_it_once(team, monkeypatch):
    def log_from_the_back():
        with team.scope():
            queue_logging(BACK)
        assert jobs.run_next(team.tenant.pk)

    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    overtake_the_rendering(monkeypatch, log_from_the_back)
    team.work()
    assert len(team.all("pages/voyagent/events/")) == 2
    check_the_log_is_current(team)


def test_a_long_backlog_is_worked_from_both_ends(team, monkeypatch):
    monkeypatch.setattr("wiki.history.events.BATCH", 1)
    import_(team, SIGHTINGS)
    assert set(team.tenant.jobs.filter(name=LOGGING_JOB).values_list("target", flat=True)) == {FRONT, BACK}
    check_the_log_is_current(team)


def test_topics_are_found_again_if_their_sources_leave_meanwhile(team, monkeypatch):
    find = tasks.new_topics

    def retract_all():
        for source in team.all("sources/"):
            assert team.send("delete", f"sources/{source['id']}/").status_code < 300

    def overtaken(*, since):
        monkeypatch.setattr(tasks, "new_topics", find)
        found = find(since=since)
        assert found
        on_another_connection(retract_all)
        return found

    monkeypatch.setattr(tasks, "new_topics", overtaken)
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


def test_an_edit_of_a_new_topic_does_not_log_the_pages_that_name_it(team):
    import_unlogged(team, SIGHTINGS)
    assert team.send("post", "pages/pellam-court/add/", text="It sits on Mondays.").status_code < 300
    assert [len(team.all(f"pages/{slug}/events/")) for slug in ("pellam-court", "report-r0")] == [2, 1]
    team.work()
    check_the_log_is_current(team)


def test_renaming_a_topic_that_has_no_event_yet_can_be_undone(team):
    import_unlogged(team, SIGHTINGS)
    renaming = team.post("pages/pellam-court/rename/", title="Pellam Crown Court")
    team.post(f"candidates/{renaming['id']}/undo/")
    assert team.get("pages/pellam-court/")["title"] == "Pellam Court"
    check_the_log_is_current(team)


def test_the_event_of_a_full_page_names_a_source_that_it_shows(team, monkeypatch):
    monkeypatch.setattr("wiki.pages.gathering.MAX_GATHERED", 3)
    team.upload("voyagent.md", VOYAGENT)
    import_(team, TRIPS)
    assert team.all("pages/voyagent/events/")[-1]["candidate"] == team.all("pages/memo-m2/events/")[0]["candidate"]


def test_topics_that_are_half_applied_are_neither_proposed_again_nor_undone(team, monkeypatch):
    monkeypatch.setattr("curation.apply.door.TOPICS_BATCH", 1)
    team.policy("manual")
    import_(team, SIGHTINGS)
    team.post("candidates/decide/", verdict="approve", kind="add")
    (topics,) = team.pending(kind="topic")
    team.send("post", f"candidates/{topics['id']}/approve/")
    with team.scope():
        assert tasks.new_topics(since=0) == []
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


def test_a_candidate_with_a_backlog_can_write_nothing_but_the_log(team):
    team.upload("voyagent.md", VOYAGENT)
    import_unlogged(team, TRIPS)
    with team.scope():
        candidate = str(Unlogged.objects.first().candidate)
    for write in (lambda: Page.objects.update(title="Changed"), lambda: Claim.objects.create(anchor="claim-1")):
        refused = pytest.raises(IntegrityError, match="Only an approved candidate")
        with refused, team.scope(), local_setting("trail.candidate", candidate):
            write()
