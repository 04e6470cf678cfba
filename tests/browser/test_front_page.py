"""The front page, where a newcomer starts."""

from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible
from tests.curation.test_topics import about


def test_the_front_page_leads_to_the_topics(team, member):
    about(team, "Flights are booked in Voyagent.", "Receipts go to Voyagent.", "Voyagent is our travel system.")
    page = member("reader")
    page.goto("./")
    topics = page.locator("#topics")
    expect(topics).to_contain_text("Voyagent is our travel system.")
    expect(page.locator("#changes li", has_text="New topics").get_by_role("link")).to_have_text(["Voyagent"])
    assert_accessible(page)
    topics.get_by_role("link", name="Voyagent").click()
    expect(page.locator("main")).to_contain_text("Flights are booked")
