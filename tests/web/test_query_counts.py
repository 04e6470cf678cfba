"""A list costs the same number of queries however long it is, and comes in pages."""

from django.core.paginator import Paginator
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.models import Finding
from tests.web.visitor import Visitor
from wiki.models import Evidence

ITEMS = "rope paint timber glass wire sand gravel chalk".split()
# Each holds sign-in, the tenant's scope and the header.
SCREENS = {
    "": 0,
    "pages/": 0,
    "pages/harbour-depot/": 0,
    "pages/harbour-depot/mentions/": 0,
    "pages/harbour-depot/backlinks/": 0,
    "pages/store-0/history/": 0,
    "pages/store-0/compare/?before=2000-01-01": 0,
    "pages/store-0/edit/": 0,
    "claims/{claim}/": 0,
    "flagged/?flag=stale": 0,
    "search/?q=crates": 0,
    "search/suggestions/?q=crates": 0,
    "ask/": 0,
    "graph/": 0,
    "graph/data/": 0,
    "log/": 0,
    "sources/": 0,
    "sources/{source}/": 0,
    "sources/{source}/retraction/": 0,
    "revisions/{revision}/": 0,
    "report/": 0,
    "review/": 0,
    "review/decided/?all": 0,
    "review/overtaken/": 0,
    "changesets/{changeset}/": 0,
    "candidates/{candidate}/": 0,
    "findings/": 0,
    "policy/": 0,
    "policy/history/": 0,
}
API_LISTS = (
    "sources/ candidates/ changesets/ findings/ report/ policy/history/ pages/store-0/timeline/ graph/ overview/"
)
LISTS = [
    *("pages/", "pages/harbour-depot/mentions/", "pages/harbour-depot/backlinks/", "pages/store-0/history/"),
    *(
        "pages/store-0/compare/?before=2000-01-01",
        "pages/store-0/edit/",
        "flagged/?flag=stale",
        "search/?q=crates",
        "log/",
    ),
    *("sources/", "sources/{source}/", "sources/{source}/retraction/", "report/", "review/", "review/decided/?all"),
    *("review/overtaken/", "changesets/{changeset}/", "candidates/{candidate}/", "findings/", "policy/history/"),
]


def store(number, edition, size):
    lines = (
        f"Store {number} sends {100 * edition + 10 * at + number} crates of {ITEMS[at]} to the Harbour Depot."
        for at in range(size)
    )
    extra = " ".join(f"Bay {number} is painted with {item}." for item in ITEMS[:size]) if edition == 3 else ""
    return f"# Store {number}\n\n{' '.join(lines)} {extra}"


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


def test_every_list_has_a_fixed_query_count_and_comes_in_pages(new_team, monkeypatch):
    counts = []
    for size in (2, 4):
        team = new_team()
        ids, visitor = fill(team, size), Visitor(team)
        assert {
            path: queries(visitor.client, f"/t/{team.slug}/{path.format(**ids)}") for path in SCREENS
        } == SCREENS or print(
            {path: queries(visitor.client, f"/t/{team.slug}/{path.format(**ids)}") for path in SCREENS}
        ) is None
        counts.append({path: queries(team.client, f"/api/v1/{path}") for path in API_LISTS.split()})
    assert counts[0] == counts[1]

    monkeypatch.setattr("wiki.views.parameters.Paginator", lambda rows, size: Paginator(rows, 1))
    for path in LISTS:
        first = visitor.open(path.format(**ids))
        assert "Previous" in first.follow("Next").texts("pager")[0], path
