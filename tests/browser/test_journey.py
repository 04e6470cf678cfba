from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible


def test_a_citation_opens_in_place(team, member):
    page = member()
    team.upload("leave.md", "# Leave\n\nStaff get 25 days of leave a year.")
    page.goto("pages/leave/")
    page.get_by_label("Citation 1").click()
    expect(page.locator(".popup blockquote")).to_have_text("Staff get 25 days of leave a year.")
    assert_accessible(page)
