"""What only a browser shows: keys, failures, dropping, drawing, and small dark screens."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible

OFFICE = (
    "# Office\n\nThe kitchen seats {} people.\n\n"
    "## Outside\n\nThe shed holds {} bicycles. Post goes to the Harbour Depot."
)
EXTRA = " Visitors sign the book. The gate is locked at night."
SEND = "Control+Enter"


@pytest.fixture
def team(new_team):
    """With two changes and an addition of two claims waiting in one changeset."""
    team = new_team("balanced")
    team.upload("depot.md", "# Harbour Depot\n\nDeliveries arrive by boat.")
    team.upload("office.md", OFFICE.format(12, 30))
    team.upload("office.md", OFFICE.format(16, 45) + EXTRA)
    return team


def changeset(team, page):
    page.goto(f"changesets/{team.pending()[0]['changeset']}/")
    return page


def test_a_changeset_is_cleared_by_keys_alone(team, member):
    page = member()

    def keys(*pressed, until):
        expect(page.locator("[data-row]:focus")).to_have_count(1)
        for key in pressed:
            page.keyboard.press(key)
        expect(page.locator("main")).to_contain_text(until)

    page.goto("review/")
    keys("Enter", until="Approve the changeset")
    keys("j", "e", "a", "r", "Escape", "r", SEND, until="Rejected: Changed value: The shed holds 45")
    assert team.all("candidates/", status="rejected")[0]["reason"] == "ar"
    keys("u", SEND, until="Undone. It is back in the queue")
    keys("j", "j", "n", "n", "x", "r", SEND, until="Rejected: 1 new claim")
    keys("Shift+A", SEND, until="Nothing is waiting")
    assert [len(team.claims(words)) for words in ("16 people", "45 bicycles", "Visitors", "gate")] == [1, 1, 1, 0]


def test_a_changeset_and_its_source_show_the_briefing(team, member):
    page = changeset(team, member())
    page.get_by_text("Briefing: what matters").click()
    expect(page.locator("#briefing ins")).to_have_text(["16", "45"])
    assert_accessible(page)
    page.get_by_role("link", name="Open the source").click()
    expect(page.get_by_role("heading", name="Briefing on revision 2")).to_be_visible()
    expect(page.locator("#briefing ins")).to_have_text(["16", "45"])


def test_a_failed_request_shows_its_cause_and_keeps_what_was_typed(team, member):
    page = member()
    page.goto("pages/office/edit/")
    page.get_by_label("Text, which is cited").fill("Half a thought")
    page.get_by_label("Into the page").fill("Attic")
    merge, alert = page.get_by_role("button", name="Propose the merge"), page.get_by_role("alert")
    merge.click()
    expect(alert).to_contain_text("There is no page called 'Attic'.")
    page.context.set_offline(True)
    merge.click()
    expect(alert).to_contain_text("Trail could not be reached")
    page.context.set_offline(False)
    page.context.clear_cookies(name="sessionid")
    merge.click()
    expect(alert).to_contain_text("You have been signed out")
    expect(page.get_by_label("Text, which is cited")).to_have_value("Half a thought")
    expect(page.get_by_label("Into the page")).to_have_value("Attic")
    page.errors = [error for error in page.errors if not re.search(r"422|DISCONNECTED|^htmx:", error)]


def test_whoever_decides_second_is_told_and_keeps_their_other_reasons(team, member):
    page = changeset(team, member())
    first, second = page.locator(".candidate").nth(0), page.locator(".candidate").nth(1)
    second.get_by_label("Reason").fill("Counted them myself.")
    team.decide(team.pending()[0], "reject")
    first.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text(f"already rejected by {team.owner.user.email}")
    expect(first.get_by_label("Reason")).to_have_value("Counted them myself.")


def test_dropped_files_go_in_parts_and_pasted_text_is_asked_about(team, member):
    page = member()
    page.goto("sources/")
    dropped = page.evaluate_handle("""() => {
        const dropped = new DataTransfer();
        for (let n = 0; n < 27; n++) dropped.items.add(new File(["MZ"], `tool-${n}.exe`));
        return dropped;
    }""")
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#chosen")).to_contain_text("27 files")
    page.get_by_role("button", name="Upload", exact=True).click()
    expect(page.locator("#receipt")).to_have_text("Uploaded 27 files.")
    page.get_by_text("Paste text instead").click()
    page.get_by_label("Text, plain or Markdown").fill("The second depot takes lorries.")
    page.get_by_label("Name", exact=True).fill("depot")
    page.get_by_role("button", name="Add the text").click()
    page.get_by_role("button", name="Separate source").click()
    expect(page.get_by_role("link", name="depot (2).md")).to_be_visible()
    expect(page.get_by_role("button", name="Retry")).to_have_count(27)
    team.work()


@contextmanager
def overtaken(page, address):
    """The reply to the first request for the address arrives only after the block. Yields a wait for that request."""
    held = []
    page.route(address, lambda route: held.append((route, route.fetch())), times=1)

    def wait_until_held():
        for _ in range(1000):
            if held:
                return
            page.wait_for_timeout(20)
        pytest.fail(f"Nothing asked for {address}")

    yield wait_until_held
    route, reply = held[0]
    route.fulfill(response=reply)


def test_an_upload_that_overtakes_a_refresh_is_listed(team, member):
    page = member()
    page.goto("sources/")
    page.get_by_text("Paste text instead").click()
    with overtaken(page, "**/sources/") as wait_until_held:
        page.evaluate("htmx.trigger('#sources', 'uploaded')")
        wait_until_held()
        page.get_by_label("Text, plain or Markdown").fill("The yard takes lorries.")
        page.get_by_label("Name", exact=True).fill("yard")
        page.get_by_role("button", name="Add the text").click()
        expect(page.locator("#receipt")).to_have_text("Uploaded 1 file.")
    expect(page.get_by_role("link", name="yard.md")).to_be_visible()
    team.work()


@pytest.mark.parametrize(("label", "results"), [("Search the wiki", "#suggestions"), ("Words to find", "#found")])
def test_typing_that_overtakes_a_search_ends_with_its_own_results(team, member, label, results):
    page = member()
    page.goto("search/")
    with overtaken(page, re.compile("q=kitchen")) as wait_until_held:
        page.get_by_label(label).fill("kitchen")
        wait_until_held()
        page.get_by_label(label).fill("harbour")
        page.wait_for_timeout(400)  # past the pause that typing is given
    expect(page.locator(results).get_by_role("link", name="Harbour Depot", exact=True).first).to_be_visible()


def test_the_graph_is_drawn_and_a_page_in_it_opens(member):
    page = member()
    page.goto("graph/")
    expect(page.locator("#graph[data-settled]")).to_be_visible()
    page.get_by_label("Find a page in the graph").fill("harbour")  # which moves it to the middle
    page.evaluate("new Promise(requestAnimationFrame)")
    page.locator("#graph").click()
    expect(page).to_have_url(re.compile("/pages/harbour-depot/$"))


def test_the_other_screens_fit_a_phone_and_are_accessible_in_the_dark(team, member):
    page = member(viewport={"width": 360, "height": 740}, color_scheme="dark")
    team.call("put", "policy/", rules=[{"publishes": False, "page": "office"}])
    source, waiting, claim = team.all("sources/")[1], team.pending()[0], team.claim("12 people")["anchor"]
    for path in (
        *("./", "pages/office/", "pages/office/edit/", f"claims/{claim}/", "search/?q=shed", "graph/", "log/1/"),
        *("review/", f"changesets/{waiting['changeset']}/", "policy/", "report/"),
        *(f"sources/{source['id']}/", f"sources/{source['id']}/retraction/"),
    ):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert_accessible(page)
