"""One tenant's history, with what its readers saw along the way."""

import re

from django.utils import timezone

from tests.curation.histories.corrections import check_corrections
from tests.curation.histories.documents import DAYS_BETWEEN
from tests.curation.histories.homes import check_homes
from tests.curation.histories.reaffirmations import check_reaffirmations
from tests.curation.histories.record import check_approvers


def citations(team, **clocks):
    """What a reader is told: each quote in force, with its source and whether it is disputed."""
    return {
        (citation["source"], citation["quote"], "disputed" in claim["flags"])
        for claim in team.claims(**clocks)
        for citation in claim["citations"]
    }


def read_pages(team, **clocks):
    return [team.get(f"pages/{page['slug']}/", **clocks) for page in team.all("pages/", **clocks)]


def texts_of(pages):
    """The title and the text of each page, by slug."""
    return {page["slug"]: (page["title"], page["markdown"]) for page in pages}


def texts_in(events):
    """The wiki as a program that follows the feed has it."""
    latest = {event["page"]: (event["title"], event["markdown"]) for event in events if event["page"] != "~erasures"}
    return {slug: (title, markdown) for slug, (title, markdown) in latest.items() if markdown}


class History:
    def __init__(self, team):
        self.team = team
        self.events = []
        self.logged = 0  # the last event whose approver has been checked
        self.seen = []  # each time at which the wiki was read, with its pages and claims
        self.rejected = set()  # each source's id, with a quote that an editor has refused it

    def request(self, method, path, **fields):
        """Sends a request and runs no job. Returns the reply, or None if it is refused."""
        response = self.team.send(method, path, **fields)
        print(f"  {method.upper()} {path} {fields} -> {response.status_code} {response.content[:250].decode()}")
        assert response.status_code in (200, 202, 400, 409)
        return response.json() if response.status_code < 300 else None

    def forget_what_was_seen(self):
        """An erasure is the one thing that may change the past."""
        self.events, self.seen = [], []
        self.logged = len(self.team.all("feed/"))

    def settle(self):
        """Runs the jobs, and checks all that must hold whenever they have run."""
        self.team.begin_day()
        status = self.team.get("status/")
        assert (status["active_jobs"], status["failed_jobs"]) == (0, 0)
        pages = read_pages(self.team)
        check_backlinks(pages)
        now = texts_of(pages)
        check_approvers(self.team, after=self.logged)
        self.check_the_log_only_grows()
        self.logged = len(self.events)
        check_same_pages(texts_in(self.events), now)
        claims = self.team.claims()
        check_pages_fit_together(now, claims)
        self.check_nothing_rejected_is_proposed_again()
        check_corrections(self.team)
        check_homes(self.team)
        check_reaffirmations(self.team)
        self.seen.append((timezone.now(), now, claims))

    def check_the_log_only_grows(self):
        events = self.team.all("feed/", page_size=200)
        marks = {"undone_by": None, "partly_undone_by": None}  # A later undo sets these, outside the chain.
        assert [event | marks for event in events[: len(self.events)]] == [event | marks for event in self.events]
        assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
        self.events = events

    def check_nothing_rejected_is_proposed_again(self):
        for candidate in self.team.pending() if self.rejected else ():
            assert not self.rejected & self.quotes_proposed(candidate)

    def quotes_proposed(self, candidate, only=None):
        source = self.team.get(f"changesets/{candidate['changeset']}/")["source"]
        items = self.team.get(f"candidates/{candidate['id']}/")["items"]
        chosen = [item for item in items if only is None or item["position"] in only]
        return {(source, item["new"]["quote"]) for item in chosen if item["new"]}

    def check_the_past_is_unchanged(self, random):
        for time, pages_then, claims_then in random.sample(self.seen, min(3, len(self.seen))):
            check_same_pages(pages_then, texts_of(read_pages(self.team, as_of=time.isoformat())))
            assert _without_flags(self.team.claims(as_of=time.isoformat())) == _without_flags(claims_then)

    def check_events_hold_pages_as_they_stood(self, random):
        """This reaches the moments between two changes that no job ran between."""
        last_at_each_time = {(event["page"], event["created_at"]): event for event in self.events}
        events = list(last_at_each_time.values())
        for event in random.sample(events, min(10, len(events))):
            reply = self.team.send("get", f"pages/{event['page']}/", as_of=event["created_at"])
            read = texts_of([reply.json()]) if reply.status_code == 200 else {}
            check_same_pages(texts_in([event]), read)

    def check_another_day_fits_together(self, random):
        day = random.choice(DAYS_BETWEEN)
        check_pages_fit_together(texts_of(read_pages(self.team, valid_on=day)), self.team.claims(valid_on=day))

    def check_backlinks_at_any_moment(self, random):
        """Also between two changes that no job ran between."""
        times = [event["created_at"] for event in self.events]
        moments = [{"valid_on": day} for day in random.sample(DAYS_BETWEEN, 2)]
        for time in random.sample(times, min(2, len(times))):
            moments += [{"as_of": time}, {"as_of": time, "valid_on": random.choice(DAYS_BETWEEN)}]
        for clocks in moments:
            check_backlinks(read_pages(self.team, **clocks))


def check_backlinks(pages):
    links = {(page["slug"], target) for page in pages for target in page["links"]}
    assert {(origin, page["slug"]) for page in pages for origin in page["backlinks"]} == links


def check_same_pages(recorded, read):
    for slug in sorted(recorded.keys() | read.keys()):
        assert recorded.get(slug) == read.get(slug), f"{slug} was\n{recorded.get(slug)}\nand reads\n{read.get(slug)}"


def check_pages_fit_together(texts, claims):
    """Links lead to pages, no two pages share a title, and the pages show just the claims that are in force."""
    text = "\n".join(markdown for _, markdown in texts.values())
    assert set(re.findall(r"\[\[([^|\\]+)", text)) <= texts.keys()
    assert len({title for title, _ in texts.values()}) == len(texts)
    assert set(re.findall(r"claim-[0-9a-f]{12}", text)) == {claim["anchor"] for claim in claims}
    for claim in claims:
        _, home = texts[claim["page"]]
        assert claim["anchor"] in home


def _without_flags(claims):
    """`stale` says what waits in the queue now, so it is no part of the past."""
    return [claim | {"flags": "disputed" in claim["flags"]} for claim in claims]
