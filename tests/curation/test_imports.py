"""An import's sources are compiled and applied in batches, and must end as they would one at a time."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.planning import desk
from curation.planning.extracts import extract_of
from curation.planning.revisions import FIRST_READ_TOGETHER
from tenants.models import Job
from wiki.clocks import Moment
from wiki.history.chain import ERASURES
from wiki.models import Event, Page
from wiki.pages import showing

FILES = {
    "voyagent.md": "# Voyagent\n\nVoyagent is our travel system.",
    "flights.md": "# Flights\n\nFlights are booked in Voyagent. All receipts are kept for a year.",
    "hotels.md": "# Hotels\n\nHotels are listed in Voyagent. All receipts are kept for a year.",
    "beds.md": "# Beds\n\nHarbour Clinic has 42 beds.",
    "more-beds.md": "# Ward notes\n\nHarbour Clinic has 48 beds.",
    "blank.md": "",
    "more/hotels.md": "# Hotels\n\nBreakfast is paid for.",
}


def import_(team, files):
    for name, text in files.items():
        team.submit(name, text)
    team.work()


def wiki_of(team):
    shown = (team.get(f"pages/{page['slug']}/") for page in team.all("pages/"))
    return {page["title"]: re.sub(r"claim-\w+", "", page["markdown"]) for page in shown}


def check_the_log_is_current(team):
    with team.scope():
        logged = dict(Event.objects.exclude(page__slug=ERASURES).order_by("sequence").values_list("page", "markdown"))
        shown = showing.show_all(list(Page.objects.exclude(slug=ERASURES)), Moment.at())
        assert logged == {pk: page.markdown for pk, page in shown.items()}


def test_a_batch_gives_the_wiki_and_the_queue_of_single_uploads(new_team):
    together, singly = new_team("balanced"), new_team("balanced")
    import_(together, FILES)
    for name, text in FILES.items():
        singly.upload(name, text)
    assert wiki_of(together) == wiki_of(singly)
    assert [candidate["kind"] for candidate in together.pending()] == ["contradiction"]
    assert len(together.claim("All receipts")["citations"]) == 2
    assert [source["name"] for source in together.all("sources/") if source["status"] == "failed"] == ["blank.md"]
    check_the_log_is_current(together)


@pytest.mark.parametrize("preset", ["automatic", "balanced"])
def test_a_batch_meets_published_claims_as_single_uploads_do(new_team, preset):
    published = "---\neffective: 2020-01-01\n---\n# Sites\n\nHarbour Clinic has 42 beds. Mill Depot has 3 cranes."
    files = {
        "beds.md": "# Beds\n\nHarbour Clinic has 48 beds. Wards are quiet.",
        "cranes.md": "---\neffective: 2022-01-01\n---\n# Cranes\n\nMill Depot has 4 cranes. Cranes are yellow.",
        "flights.md": FILES["flights.md"],
    }
    together, singly = new_team(preset), new_team(preset)
    for team in (together, singly):
        team.upload("sites.md", published)
    import_(together, files)
    for name, text in files.items():
        singly.upload(name, text)
    queue, expected = (
        sorted((c["kind"], c["status"], c["summary"]) for c in team.all("candidates/")) for team in (together, singly)
    )
    assert queue == expected and {"contradiction", "supersede"} <= {kind for kind, *_ in queue}
    assert wiki_of(together) == wiki_of(singly)
    assert "disputed" in together.claim("42 beds")["flags"]
    check_the_log_is_current(together)


def test_each_source_of_a_batch_has_its_own_candidate_event_and_undo(team):
    import_(team, {name: FILES[name] for name in ("voyagent.md", "flights.md", "hotels.md")})
    (flights,), (hotels,) = (team.all(f"pages/{slug}/events/") for slug in ("flights", "hotels"))
    assert flights["candidate"] < hotels["candidate"]
    assert len(team.all("pages/voyagent/events/")) == 1
    team.post(f"events/{flights['id']}/undo/")
    assert team.titles() == ["Hotels", "Voyagent"]
    assert "Flights" not in team.page("Voyagent")["markdown"]


def test_a_further_source_in_a_batch_costs_few_queries(new_team):
    def queries_for(count):
        team = new_team()
        for n in range(count):
            team.submit(f"{n}.md", f"# Depot K{n}\n\nDepot K{n} opens at {n + 1} am.")
        with CaptureQueriesContext(connection) as queries:
            team.work()
        return len(queries)

    assert queries_for(12) - queries_for(5) == 7 * 7


def test_a_turn_that_plans_one_source_does_not_read_the_whole_batch(team, monkeypatch):
    read = []
    monkeypatch.setattr(desk, "TURN_SECONDS", 0)
    monkeypatch.setattr(desk, "extract_of", lambda revision: read.append(revision) or extract_of(revision))
    import_(team, {f"{n}.md": f"# Depot K{n}\n\nDepot K{n} is open." for n in range(16)})
    assert len(team.claims()) == 16 and 0 < len(read) <= 16 * FIRST_READ_TOGETHER


def test_a_file_that_breaks_its_batch_fails_alone(team, monkeypatch):
    from sources import tasks

    def title_of(document, name):
        return 1 / 0 if name == "flights.md" else name

    monkeypatch.setattr(tasks, "title_of", title_of)
    import_(team, {name: FILES[name] for name in ("voyagent.md", "flights.md", "hotels.md")})
    assert [source["status"] for source in team.all("sources/")] == ["compiled", "failed", "compiled"]
    assert team.tenant.jobs.filter(status=Job.Status.FAILED).count() == 1


def test_a_full_page_gets_an_event_only_when_what_it_shows_changes(team, monkeypatch):
    monkeypatch.setattr("wiki.pages.gathering.MAX_GATHERED", 3)
    team.upload("voyagent.md", FILES["voyagent.md"])
    import_(team, {f"{n}.md": f"# Memo M{n}\n\nTrip T{n} is booked in Voyagent by Quillon." for n in range(5)})
    events = len(team.all("pages/voyagent/events/"))
    team.upload("late.md", "# Memo M8\n\nTrip T8 is booked in Voyagent.")
    assert len(team.all("pages/voyagent/events/")) == events
    team.upload("about.md", "# Memo M9\n\nVoyagent needs a password.")
    assert "needs a password" in team.all("pages/voyagent/events/")[-1]["markdown"]
    team.upload("t0.md", "# Trip T0\n\nIt goes north.")
    assert "[[trip-t0|" in team.all("pages/voyagent/events/")[-1]["markdown"]
    check_the_log_is_current(team)


def test_a_name_is_linked_within_its_batch_however_it_is_indexed(team):
    import_(
        team, {"news.md": "# Company News\n\nIt appears on Fridays.", "a.md": "# Memo\n\nRead company news weekly."}
    )
    assert team.page("Memo")["links"] == ["company-news"]


def test_a_new_source_does_not_overtake_an_earlier_revision_that_it_contradicts(new_team):
    team = new_team("balanced")
    team.upload("beds.md", "# Beds\n\nWards are quiet.")
    import_(team, {"beds.md": f"{FILES['beds.md']} Wards are quiet.", "more-beds.md": FILES["more-beds.md"]})
    assert team.claim("beds")["text"] == "Harbour Clinic has 42 beds."


def test_undoing_a_source_of_a_batch_waits_if_its_page_is_protected(team):
    import_(team, {name: FILES[name] for name in ("hotels.md", "more/hotels.md")})
    team.call("put", "policy/", protected_pages=["hotels"])
    assert team.post(f"candidates/{team.all('candidates/')[0]['id']}/undo/")["status"] == "pending"
