"""A list costs the same number of queries however long it is, and comes in pages."""

from urllib.parse import urljoin

from django.core.paginator import Paginator
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.models import Finding
from tests.web.visitor import Visitor
from wiki.models import Evidence

ITEMS = "rope paint timber glass wire sand gravel chalk".split()
MOST_QUERIES = 40  # with those of signing in, the tenant's scope and the header
PAGED = """
    pages/ pages/harbour-depot/mentions/ pages/harbour-depot/backlinks/ pages/store-0/history/ pages/store-0/edit/
    pages/store-0/compare/?before=2000-01-01 flagged/?flag=stale search/?q=crates log/ report/ policy/history/
    sources/ sources/{source}/ sources/{source}/retraction/ revisions/{revision}/ findings/
    review/ review/decided/?all review/overtaken/ changesets/{changeset}/ candidates/{candidate}/
""".split()
CAPPED = """
    ./ health/ pages/harbour-depot/ claims/{claim}/ search/suggestions/?q=crates ask/ graph/ graph/data/ policy/
""".split()
API = "sources/ candidates/ changesets/ findings/ report/ policy/history/ pages/store-0/timeline/ graph/ overview/"


def store(number, edition, size):
    lines = (
        f"Store {number} sends {100 * edition + 10 * at + number} crates of {ITEMS[at]} to the Harbour Depot."
        for at in range(size)
    )
    extra = " ".join(f"Bay {number} is painted with {item}." for item in ITEMS[:size]) if edition == 3 else ""
    return f"# Store {number}\n\n{' '.join(lines)} {extra}" + "\n\n<!-- Not for the wiki. -->" * size


def fill(team, size):
    """A wiki in which every list has at least `size` rows. Returns what the addresses name."""
    team.upload("depot.md", "# Harbour Depot\n\nDeliveries arrive by boat.")
    for edition, preset in enumerate(("automatic", "automatic", "balanced"), 1):
        team.call("put", "policy/", preset=preset, protected_pages=["harbour-depot"] if edition == 2 else [])
        sources = [
            team.upload(f"{n}.md", store(n, edition, size), effective_on=f"202{edition}-01-01") for n in range(size)
        ]
        for item in ITEMS[:size] if edition == 1 else ():
            team.ask(f"Store 0 sends crates of {item}?")
    with team.scope():
        for source in sources:
            claim = Evidence.objects.filter(source=source["id"], closed_at=None).latest("valid_to").claim
            Finding.objects.create(kind=Finding.Kind.OLD_VALUE, key=source["name"], claim=claim, other=claim)
    addition = team.pending(kind="add")[0]
    ids = {"source": sources[0]["id"], "revision": sources[0]["revision"], "claim": claim.anchor}
    return ids | {"changeset": addition["changeset"], "candidate": addition["id"]}


def queries(client, address):
    with CaptureQueriesContext(connection) as made:
        assert client.get(address).status_code == 200, address
    return len(made)


def test_every_list_has_a_fixed_query_count_and_comes_in_pages(words_alone, new_team, monkeypatch):
    """By words alone, since only some searches go on to look by meaning, which takes five queries more."""
    counts = []
    for size in (2, 4):
        team = new_team()
        ids, visitor = fill(team, size), Visitor(team)
        team.tenant.keys.update(last_used_at="9000-01-01T00:00Z")  # or a request would note its use once a minute
        screens = {path: urljoin(f"/t/{team.slug}/", path.format(**ids)) for path in PAGED + CAPPED}
        counts.append(
            {path: queries(visitor.client, address) for path, address in screens.items()}
            | {f"API {path}": queries(team.client, f"/api/v1/{path}") for path in API.split()}
        )
    few, many = counts
    # A search that finds enough at once stops sooner.
    assert {path: count for path, count in many.items() if count > min(few[path], MOST_QUERIES)} == {}

    monkeypatch.setattr("wiki.views.parameters.Paginator", lambda rows, size: Paginator(rows, 1))
    for path in PAGED:
        first = visitor.open(path.format(**ids))
        assert "Previous" in first.follow("Next").texts("pager")[0], path
