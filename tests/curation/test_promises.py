"""Random histories of uploads, retractions and decisions must keep the promises."""

import os
import re
from datetime import UTC, date, datetime

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from curation.models import Decision
from curation.planning.extracts import extract_of
from sources.models import Revision
from tests.team import Team
from wiki.clocks import Moment, live_pages
from wiki.models import Event, Evidence, Page
from wiki.pages import showing
from wiki.pages.listing import listed_among

TITLES = {
    "rule.md": "Parking Rule",
    "amendment.md": "Amendment 1 to the Parking Rule",
    "notes.md": "Site notes",
    "more/notes.md": "Site notes",
}
# For each fact, its variants: other values, other words, or absent.
FACTS = [
    ["Permits are renewed in Voyagent every 30 days.", "Permits are renewed in Voyagent every 90 days.", ""],
    ["Harbour Clinic has 42 beds.", "Harbour Clinic has 48 beds.", "Harbour Clinic now has 42 beds.", ""],
    ["Contractors may use the car park.", "Contractors may not use the car park.", ""],
    ["## Steps\n\n1. Sign in to Voyagent.\n2. Choose a bay.", "## Steps\n\n1. Choose a bay.", ""],
]
DAYS = [None, None, "2020-01-01", "2023-01-01", "2099-01-01"]
DAYS_READ = [date(2019, 1, 1), date(2021, 1, 1), date(2024, 1, 1), date(2100, 1, 1)]

texts = st.tuples(*map(st.sampled_from, FACTS)).filter(any)
positions = st.integers(0, 50)


def state(team, **clocks):
    claims = team.claims(**clocks)
    return {(c["source"], c["quote"], "disputed" in claim["flags"]) for claim in claims for c in claim["citations"]}


class Wiki(RuleBasedStateMachine):
    @initialize(preset=st.sampled_from(["manual", "balanced", "automatic"]))
    def start(self, preset):
        self.team = Team(preset)
        self.uploads = {}  # by revision
        self.snapshots = []

    @rule(name=st.sampled_from(sorted(TITLES)), facts=texts, day=st.sampled_from(DAYS))
    def upload(self, name, facts, day):
        text = "\n\n".join([f"# {TITLES[name]}", *filter(None, facts)])
        source = self.team.upload(name, text, **({"effective_on": day} if day else {}))
        assert source["status"] == "compiled"
        self.uploads[source["revisions"][-1]["id"]] = (name, text, day)

    @rule(
        files=st.dictionaries(
            st.sampled_from(sorted(TITLES)), st.tuples(texts, st.sampled_from(DAYS)), min_size=2, max_size=3
        )
    )
    def upload_together(self, files):
        for name, (facts, day) in files.items():
            text = "\n\n".join([f"# {TITLES[name]}", *filter(None, facts)])
            source = self.team.submit(name, text, **({"effective_on": day} if day else {})).json()
            self.uploads[source["revisions"][-1]["id"]] = (name, text, day)
        self.team.work()

    @rule(at=positions)
    def retract(self, at):
        if sources := [source for source in self.team.all("sources/") if source["status"] != "retracted"]:
            self.team.retract(sources[at % len(sources)])

    @rule(at=positions, verdict=st.sampled_from(["approve", "approve", "reject"]))
    def decide(self, at, verdict):
        if waiting := self.team.pending():
            self.team.decide(waiting[at % len(waiting)], verdict)

    @rule(at=positions, kind=st.sampled_from(["events", "changesets", "candidates"]))
    def undo(self, at, kind):
        if found := self.team.all(f"{kind}/")[-4:]:
            response = self.team.send("post", f"{kind}/{found[at % len(found)]['id']}/undo/")
            assert response.status_code in (202, 400, 409)
            self.team.work()

    @invariant()
    def the_log_holds_every_page_as_it_stands(self):
        with self.team.scope():
            now = {shown.page: shown for shown in showing.show_all(list(Page.objects.all()), Moment.at()).values()}
            logged = {event.page_id: event.markdown for event in Event.objects.order_by("sequence")}
            self.check_both_listings_agree(Moment.at())
        live = {page.slug for page, shown in now.items() if shown.markdown}
        for page, shown in now.items():
            assert logged.get(page.pk, "") == shown.markdown
            assert set(re.findall(r"\[\[([^|\\]+)", shown.markdown)) <= live
        assert {page["slug"] for page in self.team.all("pages/")} == live
        assert len({page.title for page in now}) == len(now)
        self.snapshots.append((datetime.now(UTC), {page.pk: shown.markdown for page, shown in now.items()}))

    def teardown(self):
        if not hasattr(self, "team"):
            return
        self.team.decide_all("approve")
        self.team.check_sound()
        assert self.team.get("status/") == {"active_jobs": 0, "failed_jobs": 0, "pending_candidates": 0}
        self.check_the_past_is_unchanged()
        self.check_against_a_clean_compile()

    def check_both_listings_agree(self, moment):
        some = listed_among(list(Page.objects.values_list("pk", flat=True)), moment)
        assert {row[0] for row in some} == set(live_pages(moment).values_list("pk", flat=True))

    def check_the_past_is_unchanged(self):
        with self.team.scope():
            for moment, expected in self.snapshots[::3]:
                self.check_both_listings_agree(Moment.at(moment))
                events = Event.objects.filter(created_at__lte=moment).order_by("sequence")
                replayed = {event.page_id: event.markdown for event in events}
                for page, as_it_stood in showing.show_all(list(Page.objects.all()), Moment.at(moment)).items():
                    assert as_it_stood.markdown == replayed.get(page, "") == expected.get(page, "")

    def check_against_a_clean_compile(self):
        """Compile only the revisions that count, newest source first, less what editors rejected."""
        with self.team.scope():
            decisions = list(Decision.objects.all())
            revisions = list(Revision.objects.filter(status="compiled").order_by("-source", "number"))
            rejected = {(d.source_id, d.key) for d in decisions if d.verdict == "rejected"}
            kept = {(d.source_id, d.claim_id) for d in decisions if d.verdict == "kept"}
            for source in self.team.all("sources/"):
                today = Evidence.objects.filter(Moment.at().holds, source=source["id"]).select_related("wording")
                applies = [r for r in revisions if r.pk == source["revision"] and str(r.effective_on)[:4] != "2099"]
                stated = {s.fingerprint for revision in applies for s in extract_of(revision).statements}
                published = {row.wording.fingerprint for row in today}
                assert published >= {key for key in stated if (source["id"], key) not in rejected}
                assert published - stated <= {
                    r.wording.fingerprint for r in today if (source["id"], r.claim_id) in kept
                }
        if rejected or kept:
            return
        clean = Team("automatic")
        for revision in revisions:
            name, text, day = self.uploads[revision.pk]
            clean.upload(name, text, **({"effective_on": day} if day else {}))
        for day in [*DAYS_READ, date.today()]:
            assert state(self.team, valid_on=day) == state(clean, valid_on=day)


def test_any_history_keeps_the_promises(database):
    """Set HISTORIES to try more of them."""
    histories = int(os.environ.get("HISTORIES", 6))
    run_state_machine_as_test(Wiki, settings=settings(max_examples=histories, stateful_step_count=10))
