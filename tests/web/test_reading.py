import lxml.html
import pytest
from django.template.loader import render_to_string
from django.test import RequestFactory
from django.utils import timezone

from tenants.models import Role
from tests.web.visitor import Visitor, text_of
from wiki.models import Answer

LEAVE = "# Leave\n\n## Allowance\n\nCafé staff wear aprons. Staff get {} days of leave a year."


@pytest.fixture
def two_editions(team):
    """Returns a time between their uploads."""
    team.upload("leave.md", LEAVE.format(25), effective_on="2023-01-01")
    between = timezone.now()
    team.upload("leave.md", LEAVE.format(28), effective_on="2024-01-01")
    return between


def test_an_upload_is_reviewed_then_read_and_asked_about(team, owner):
    team.policy("manual")
    owner.upload({"leave.md": LEAVE.format(25)})
    team.work()
    index = owner.open()
    assert "No pages yet" in index.text
    assert "Nothing is waiting" in index.follow("Review 1").follow("leave.md, revision 1").press("Approve all 2").text
    assert "Staff get 25 days of leave a year." in owner.open("pages/").follow("Leave").text
    reply = owner.open("ask/").press("Ask", question="How many days of leave do staff get?")
    assert reply.texts("answer")[0].endswith("Staff get 25 days of leave a year. 1")
    assert reply.follow("Leave").url == f"/t/{team.slug}/pages/leave/"


def test_a_mark_opens_the_quote_and_leads_to_it_in_the_source(team, owner, two_editions):
    page = owner.open("pages/leave/")
    assert page.find("mark")[1].get("id") == team.claim("28 days")["anchor"]
    popup = page.citation(2)
    assert popup.texts("citation") == [
        "Staff get 28 days of leave a year. leave.md Allowance line 5 effective 1 Jan 2024"
    ]
    assert (
        popup.follow("leave.md").root.get_element_by_id("cited").text_content() == "Staff get 28 days of leave a year."
    )


def test_a_readers_quote_links_to_its_claim_and_not_to_the_sources_text(team, two_editions):
    (citation,) = Visitor(team, Role.READER).open("pages/leave/").citation(2).find("citation")
    assert "leave.md" in text_of(citation)
    assert all("/claims/" in address for address in citation.xpath(".//a/@href"))


def test_an_old_claim_still_resolves_and_names_its_successor(owner, two_editions):
    old = owner.open("pages/leave/").citation(2).follow("The claim it replaced")
    assert "25 days" in old.text
    assert "not in force today" in old.text
    assert "28 days" in old.follow("The claim that replaced it").text


def test_a_claim_that_a_waiting_change_questions_is_marked_stale(team, owner):
    team.upload("leave.md", LEAVE.format(25))
    team.policy("balanced")
    team.upload("leave.md", LEAVE.format(28))
    page = owner.open("pages/leave/")
    assert page.texts("badge") == ["stale"]
    popup = owner.open(page.root.get_element_by_id(team.claim("25 days")["anchor"]).get("hx-get"))
    assert "A change to this claim is waiting for review" in popup.text
    assert "28 days" not in page.text + popup.text


def test_a_disputed_claim_is_marked_once_and_shows_the_other_side(team, owner):
    team.upload("a.md", "# Visiting\n\nAlder Road Clinic has 14 parking spaces for staff.")
    team.upload("b.md", "# Arriving\n\nAlder Road Clinic has 18 parking spaces for staff.")
    page = owner.open("pages/visiting/")
    assert page.texts("prose")[0].count("disputed") == 1
    assert "b.md says: Alder Road Clinic has 18 parking spaces" in page.citation(1).text


def test_valid_on_carries_from_the_index_to_pages_citations_and_answers(owner, two_editions):
    page = owner.open("pages/").press("Show", valid_on="2023-06-01").follow("Leave")
    assert page.texts("past") == ["As it applied on 1 Jun 2023. Change Back to now"]
    assert "25 days" in page.text
    assert "not in force" not in page.citation(2).text
    reply = page.follow("Ask").press("Ask", question="How many days of leave do staff get?")
    assert "25 days" in reply.texts("answer")[0]
    assert "28 days" in reply.follow("Back to now").press("Ask").texts("answer")[0]


def test_as_of_shows_what_the_wiki_said_then(owner, two_editions):
    page = owner.open("pages/", as_of=two_editions.isoformat()).follow("Leave")
    assert "As the wiki stood on" in page.texts("past")[0]
    assert "25 days" in page.text


def test_a_page_says_so_when_it_has_nothing_for_a_date(owner, two_editions):
    page = owner.open("pages/leave/", valid_on="2001-01-01")
    assert page.status == 404
    assert "no claims in force on that date" in page.text


@pytest.mark.parametrize("path", ["pages/", "pages/leave/", "ask/", "search/", "graph/"])
def test_a_bad_date_is_explained(owner, path):
    screen = owner.open(path, valid_on="2024-02-30")
    assert (screen.status, screen.texts("error")) == (400, ["valid_on: Enter a date such as 2025-03-31."])
    assert "as_of: Enter a date" in owner.open(path, as_of="yesterday").text


def test_the_log_leads_from_the_newest_event_back_to_the_first(owner, two_editions):
    event = owner.open("log/").follow("Leave")
    assert "28 days" in event.text
    while "Earlier" in event.texts("banner")[0]:
        event = event.follow("Earlier")
    assert "25 days" in event.text
    assert "effective 1 Jan 2023" in event.citation(2).text


def test_a_capped_page_lists_all_its_mentions_and_its_backlinks(team, owner):
    team.upload("depot.md", "# Harbour Depot\n\nDeliveries arrive by boat.")
    team.upload(
        "stock.md", "# Stock\n\n" + "\n\n".join(f"Crate K{n} is stored at the Harbour Depot." for n in range(90))
    )
    page = owner.open("pages/harbour-depot/")
    assert "Stock" in text_of(page.root.get_element_by_id("backlinks"))
    mentions = page.follow("See all mentions")
    assert "90 claims on other pages" in mentions.text
    assert [len(screen.find("citation")) for screen in (mentions, mentions.follow("Next"))] == [50, 40]


def test_a_question_that_nothing_covers_is_declined(owner, two_editions):
    assert "No sure answer." in owner.open().press("Ask", question="Who repairs zeppelins?").text


def test_reading_an_answer_again_stores_no_other(team, owner, two_editions):
    owner.open("ask/").press("Ask", question="How much leave do staff get?")
    owner.open("ask/", question="How much leave do staff get?")
    record = owner.open("ask/").follow("How much leave do staff get?")
    assert "28 days" in record.texts("answer")[0]
    assert Visitor(team, Role.READER).open(record.url).status == 403
    with team.scope():
        assert Answer.objects.count() == 1


def test_an_overtaken_answer_says_what_changed_and_who_was_told(team, owner, two_editions):
    team.ask("How many days of leave do staff get?")
    team.upload("leave.md", LEAVE.format(29), effective_on="2024-06-01")
    team.upload("leave.md", LEAVE.format(30), effective_on="2025-01-01")
    listed = owner.open("review/").follow("Overtaken answers")
    assert f"asked by {team.owner.user.email}" in listed.text
    record = listed.follow("How many days of leave do staff get?")
    assert "28 days" in record.texts("answer")[0]
    assert listed.changes() == record.changes() == (["28"], ["30"])


def test_search_finishes_the_last_word_and_keeps_to_the_date(owner, two_editions):
    assert "Café staff wear aprons." in owner.open("search/suggestions/", q="apro").text
    assert owner.open("search/", q="lea").follow("Leave").url.endswith("/pages/leave/")
    past = owner.open("search/", q="days of leave", valid_on="2023-06-01")
    assert ("25 days" in past.text, "28 days" in past.text) == (True, False)
    assert "28 days" in past.follow("Back to now").text
    assert owner.open("search/", q="%_\0zeppelin").status == 200


def test_a_search_by_words_alone_may_find_nothing(words_alone, owner, two_editions):
    assert "Nothing matches" in owner.open("search/", q="%_\0zeppelin").text


def test_a_day_for_as_of_includes_that_days_changes(owner, two_editions):
    page = owner.open("pages/", as_of=two_editions.date().isoformat()).follow("Leave")
    assert page.url.endswith(f"?as_of={two_editions.date()}")
    assert "28 days" in page.text


def test_a_claims_lineage_runs_both_ways(team, owner, two_editions):
    middle = team.claim("28 days")["anchor"]
    team.upload("leave.md", LEAVE.format(30), effective_on="2025-01-01")
    versions = team.get(f"claims/{middle}/lineage/")["versions"]
    assert [(v["text"][10:12], v["valid_from"], v["valid_to"], v["in_force"]) for v in versions] == [
        ("30", "2025-01-01", None, True),
        ("28", "2024-01-01", "2025-01-01", False),
        ("25", "2023-01-01", "2024-01-01", False),
    ]
    assert "stated from 1 Jan 2023 until 1 Jan 2024" in owner.open(f"claims/{middle}/").texts("timeline")[0]


def test_the_graph_and_the_front_page_count_hubs_orphans_and_flags(team, owner):
    team.upload("depot.md", "# Harbour Depot\n\nDeliveries arrive by boat.")
    team.upload("stock.md", "# Stock\n\nRope is stored at the Harbour Depot.")
    team.upload("leave.md", LEAVE.format(25))
    team.policy("balanced")
    team.upload("leave.md", LEAVE.format(28))
    graph = owner.open("graph/")
    assert [text_of(graph.root.get_element_by_id(name)) for name in ("hubs", "orphans")] == [
        "Harbour Depot 1 Stock 1",
        "Leave",
    ]
    assert team.get("graph/")["links"] == [[0, 1], [1, 0]]
    assert owner.open("pages/stock/").texts("local") == ["Harbour Depot"]
    home = owner.open()
    health = home.follow("Counting…")
    assert health.texts("tiles") == ["3 pages 4 claims 3 sources 1 stale 0 disputed 1 orphan"]
    assert "leave.md, revision 2 1 to review" in home.text
    assert "25 days" in health.follow("1 stale").text
    assert team.get("overview/")["growth"][-1]["quotes"] == 4
    assert "to review" not in Visitor(team, Role.READER).open().text


@pytest.mark.parametrize(
    ("values", "layout", "shown"),
    [
        (["2025-03-04", "2024-11"], "timeline", "Nov 2024Row 1 4 Mar 2025Row 0"),
        ([40, "2024-11-01"], "inputs", "InputValue Row 040 Row 12024-11-01"),
    ],
)
def test_computed_rows_are_a_timeline_only_if_all_are_dates(team, values, layout, shown):
    rows = [{"anchor": "claim-0", "label": f"Row {at}", "value": value} for at, value in enumerate(values)]
    request = RequestFactory().get("/")
    request.tenant = team.tenant
    html = render_to_string("wiki/_computation.html", {"computation": {"inputs": 2}, "inputs": {"rows": rows}}, request)
    assert text_of(lxml.html.fromstring(html).find_class(layout)[0]) == shown


def test_the_front_page_counts_only_the_pages_and_disputes_that_still_stand(team):
    team.upload("depot.md", "# Harbour Depot\n\nAlder Road Clinic has 14 parking spaces for staff.")
    stock = "# Stock\n\nRope is stored at the Harbour Depot. Alder Road Clinic has 18 parking spaces for staff."
    source = team.upload("stock.md", stock)
    assert team.get("overview/")["health"]["disputed"] == 2
    team.retract(source)
    health, nodes = team.get("overview/")["health"], team.get("graph/")["nodes"]
    orphans = [node for node in nodes if not node["backlinks"]]
    assert (health["pages"], health["orphans"], health["disputed"]) == (len(nodes), len(orphans), 0)
    assert team.get("overview/")["growth"][-1]["quotes"] == 1


def test_the_front_page_lists_the_latest_changes_and_not_what_stayed_the_same(team, owner, monkeypatch):
    monkeypatch.setattr("curation.reports.overview.RECENT", 2)
    for name, text in {"Attic": "It is dry.", "Boiler": "Gas comes by pipe.", "Cellar": "Wine lies there."}.items():
        team.upload(f"{name}.md", f"# {name}\n\n{text}")
    team.upload("Attic.md", "# Attic\n\nIt is\ndry.")
    links = owner.open().root.get_element_by_id("changes").iter("a")
    assert [text_of(link) for link in links] == ["Cellar", "Boiler"]


def test_every_topic_is_listed_when_the_map_has_no_room_for_all(team, owner, monkeypatch):
    for n in range(3):
        team.upload(f"{n}.md", f"# Memo M{n}\n\nTrip T{n} is booked in Voyagent. File R{n} is kept in Quillon.")
    assert "All topics" not in owner.open("pages/").text
    monkeypatch.setattr("wiki.pages.topic_map.MOST_MAPPED", 1)
    listed = owner.open("pages/").text.partition("All topics")[2].partition("Documents")[0]
    assert "Voyagent" in listed and "Quillon" in listed
