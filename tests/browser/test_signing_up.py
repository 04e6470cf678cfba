"""From nothing to a colleague's first approval, with the links that the server prints when it has no mail server."""

import re
import secrets

from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible, open_api_docs, wait_until

PASSWORD = "correct horse battery"


def mailed_link(server, address):
    pattern = re.compile(rf"To: {re.escape(address)}\n.*?(http://\S+)", re.S)
    wait_until(lambda: pattern.search(server.log.read_text()))
    return pattern.search(server.log.read_text())[1]


def test_an_organisation_signs_up_and_its_invited_editor_approves_a_change(server, new_page):
    slug = f"acme-{secrets.token_hex(3)}"
    founder, colleague = f"founder@{slug}.example.org", f"colleague@{slug}.example.org"
    owner = new_page(timezone_id="Asia/Calcutta", locale="en-IN")
    owner.goto("/")
    assert_accessible(owner)
    owner.get_by_role("link", name="Sign up").click()
    expect(owner.get_by_label("Time zone")).to_have_value(re.compile("Asia/(Calcutta|Kolkata)"))
    expect(owner.get_by_label("Locale")).to_have_value("en-IN")
    assert_accessible(owner)
    owner.get_by_label("Organisation").fill(slug)
    owner.get_by_label("Email").fill(founder)
    owner.get_by_label("Password").fill(PASSWORD)
    owner.get_by_role("button", name="Sign up").click()
    owner.goto(mailed_link(server, founder))
    owner.get_by_role("button", name="Confirm").click()
    expect(owner).to_have_url(f"/t/{slug}/")

    owner.goto(f"/t/{slug}/members/")
    owner.get_by_label("Email address").fill(colleague)
    owner.get_by_role("button", name="Invite").click()
    expect(owner.get_by_text(colleague).first).to_be_visible()  # The button is dimmed until then.
    assert_accessible(owner)
    owner.goto(f"/t/{slug}/keys/")
    owner.get_by_label("What it is for").fill("Uploads")
    owner.get_by_label("Role").select_option("admin")
    owner.get_by_role("button", name="Create key").click()
    key = {"Authorization": f"Bearer {owner.locator('.secret').inner_text()}"}
    assert owner.request.put("/api/v1/policy/", headers=key, data={"preset": "manual"}).ok
    file = {"name": "leave.md", "mimeType": "text/markdown", "buffer": b"# Leave\n\nStaff get 25 days of leave a year."}
    assert owner.request.post("/api/v1/sources/", headers=key, multipart={"file": file}).ok

    editor = new_page()
    editor.goto(mailed_link(server, colleague))
    editor.get_by_role("button", name="Accept the invitation").click()
    editor.get_by_label("Password").fill(PASSWORD)
    editor.get_by_role("button", name="Sign up").click()
    expect(editor).to_have_url(f"/t/{slug}/")
    wait_until(lambda: owner.request.get("/api/v1/status/", headers=key).json()["pending_candidates"])
    editor.get_by_role("link", name="Review").first.click()
    editor.get_by_role("link", name="leave.md").first.click()
    editor.get_by_role("button", name="Approve").first.click()
    wait_until(lambda: owner.request.get("/api/v1/pages/leave/", headers=key).ok)

    owner.goto(f"/t/{slug}/audit/")
    expect(owner.get_by_role("row").filter(has_text="decision approved")).to_contain_text(colleague)
    assert_accessible(owner)


def test_the_api_docs_open_under_the_content_security_policy(page):
    open_api_docs(page)
    page.get_by_role("button", name="/api/v1/feed/").first.click()
    expect(page.get_by_text("Every change to a page after a cursor")).to_be_visible()
