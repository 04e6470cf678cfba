"""Keys work wherever the list of them says, and typing decides nothing."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible

SITE = "# Site\n\n{0} runs the gate.\n\nAsk {0} for a key.\n\nParcels go to {0} at noon."


@pytest.fixture
def team(new_team):
    """With a changeset of one candidate, which has three claims."""
    team = new_team("balanced")
    team.upload("site.md", SITE.format("Alder"))
    team.upload("site.md", SITE.format("Birch"))
    return team


@pytest.fixture
def page(team, member):
    page = member()
    page.goto(f"changesets/{team.pending()[0]['changeset']}/")
    expect(page.locator("[data-row]:focus")).to_have_count(1)
    return page


def test_the_changesets_keys_work_when_it_has_one_candidate(team, page):
    page.keyboard.type("REA rare error")
    page.keyboard.press("Control+Enter")
    expect(page.locator("main")).to_contain_text("Nothing is waiting")
    assert team.all("candidates/", status="rejected")[0]["reason"] == "A rare error"


def test_words_typed_outside_a_field_decide_nothing_however_slowly(team, page):
    page.clock.install()
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    for words in ("a\n", "r \n", "A flaw\n", "Ruin\n", "no: a\n", "e\tno good\n", "bad flora"):
        page.keyboard.press("Escape")
        for letter in words:
            page.keyboard.press({"\n": "Enter", "\t": "Tab"}.get(letter, letter))
            page.clock.run_for(5000)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#prompt")).to_contain_text("nothing is chosen")
    assert sent == [] and len(team.pending()) == 1
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    expect(page.locator("#prompt")).to_contain_text("Approve all 3? Ctrl+Enter confirms")
    page.keyboard.press("Control+Enter")
    expect(page.locator("main")).to_contain_text("Nothing is waiting")
    assert len(team.claims("Birch")) == 3


def test_the_log_of_an_undone_decision_is_accessible(team, page):
    team.decide(team.decide(team.decide(team.pending()[0], "approve"), "undo"), "approve")
    page.goto("log/")
    expect(page.locator("main")).to_contain_text("undone by")
    assert_accessible(page)


def test_the_keys_of_a_claim_reach_each_place_where_a_substitution_is_made(page):
    assert_accessible(page)
    page.keyboard.type("nno")
    expect(page.locator("[data-item]:focus mark")).to_be_visible()
    page.keyboard.press("c")
    expect(page.get_by_label("What the wiki should say")).to_have_value("Ask Birch for a key.")


def test_a_reason_can_be_given_for_the_whole_queue(team, page):
    team.upload("gate.md", "# Gate\n\nThe gate shuts at 6 pm.")
    team.upload("gate.md", "# Gate\n\nThe gate shuts at 7 pm.")
    page.keyboard.press("q")
    expect(page.locator(".queue [data-row]:focus")).to_have_count(1)
    page.keyboard.type("Eread aloud")
    expect(page.get_by_label("Reason")).to_have_value("read aloud")
