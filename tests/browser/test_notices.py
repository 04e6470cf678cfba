from ipaddress import ip_network

from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible
from tests.notices.helpers import PARKING, Receiver


def test_a_member_follows_a_page_is_told_and_acknowledges_and_an_admin_tests_a_webhook(team, member, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]  # for the jobs that this process takes
    team.upload("parking.md", PARKING.format(4))
    page = member("owner")
    page.goto("pages/parking/")
    page.get_by_role("button", name="Follow this page").click()
    expect(page.get_by_role("button", name="Stop following")).to_be_visible()
    revision = team.upload("parking.md", PARKING.format(6) + "\nVisitors must sign in at the gate.")["revisions"][-1]
    page.goto(f"revisions/{revision['id']}/")
    page.get_by_role("button", name="Ask them").click()
    expect(page.get_by_text("0 of 2 acknowledged")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Notices 2").click()
    expect(page.get_by_role("link", name="Parking has changed")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="parking.md, revision 2", exact=True).click()
    page.get_by_role("button", name="I have read this revision").click()
    expect(page.get_by_text("You acknowledged it")).to_be_visible()

    with Receiver().listening() as receiver:
        page.goto("webhooks/")
        page.get_by_label("What it is for").fill("Intranet")
        page.get_by_label("Address").fill(receiver.url)
        assert_accessible(page)
        page.get_by_role("button", name="Add the webhook").click()
        expect(page.get_by_text("whsec_")).to_be_visible()
        page.get_by_role("link", name="Intranet").click()
        page.get_by_role("button", name="Send a test").click()
        expect(page.get_by_text("HTTP 204")).to_be_visible()
