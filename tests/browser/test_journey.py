import re

from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible

LEAVE = "# Leave\n\n## Allowance\n\nStaff get {} days of leave a year. Requests go to the Harbour Depot."
QUESTION = "How many days of leave do staff get?"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()


def upload(page, chooser, files, effective_on):
    go(page, "Sources")
    page.get_by_label(chooser).set_input_files(files)
    page.locator("#upload").get_by_label("Effective date").fill(effective_on)
    press(page, "Upload")


def test_upload_review_page_citation_revise_time_travel_and_ask(team, member, tmp_path):
    team.policy("manual")
    page = member()
    expect(page.get_by_text("Three steps make a wiki")).to_be_visible()

    leave = tmp_path / "policies/hr/leave.md"
    leave.parent.mkdir(parents=True)
    leave.write_text(LEAVE.format(25))
    leave.with_name(".DS_Store").write_text("litter")
    upload(page, "a folder", tmp_path / "policies", "2023-01-01")
    expect(page.locator("#sources tbody tr")).to_have_text(
        re.compile(r"policies/hr/leave\.md\s+compiled\s+1 to review")
    )
    expect(page.locator("#pending")).to_have_text("1")
    assert_accessible(page)

    page.get_by_role("link", name="1 to review").click()
    press(page, "Approve all 2")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    expect(page).to_have_url(re.compile("/review/$"))

    page.keyboard.press("/")
    page.keyboard.type("lea")
    page.locator("#suggestions").get_by_role("link", name="Leave", exact=True).click()
    page.get_by_label("Citation 1").click()
    expect(page.locator(".popup blockquote")).to_have_text("Staff get 25 days of leave a year.")
    assert_accessible(page)
    page.locator(".popup").get_by_role("link", name="policies/hr/leave.md").click()
    expect(page.locator("mark")).to_have_text("Staff get 25 days of leave a year.")
    expect(page.get_by_text("The highlight starts at line 5")).to_be_visible()
    assert_accessible(page)

    leave.write_text(LEAVE.format(28))
    upload(page, "choose files", leave, "2024-01-01")
    expect(page.locator("#question")).to_contain_text("leave.md, like policies/hr/leave.md")
    press(page, "New revision")
    page.get_by_role("link", name="1 to review").click()
    expect(page.locator("del, ins")).to_have_text(["25", "28"])
    assert_accessible(page)
    page.get_by_label("Reason").fill("Agreed in December.")
    press(page, "Approve")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()

    team.work()
    page.goto("pages/leave/history/")
    expect(page.get_by_text("Agreed in December.")).to_be_visible()
    assert_accessible(page)
    press(page, "Compare")
    expect(page.locator("del, ins")).to_have_text(["25", "28"])
    page.get_by_role("link", name="Read").click()
    expect(page.locator("article")).to_contain_text("28 days")
    press(page, "Dates")
    page.get_by_label("As it applied on").fill("2023-06-01")
    press(page, "Show")
    expect(page.locator(".banner")).to_contain_text("As it applied on 1 Jun 2023")
    expect(page.locator("article")).to_contain_text("25 days")

    go(page, "Ask")
    page.get_by_label("Question").fill(QUESTION)
    press(page, "Ask")
    expect(page.locator(".answer")).to_contain_text("25 days")
    assert_accessible(page)
    page.get_by_role("link", name="Back to now").click()
    press(page, "Ask")
    expect(page.locator(".answer")).to_contain_text("28 days")
    page.reload()
    expect(page.get_by_text("The answer as it was given")).to_be_visible()
    go(page, "Ask")
    expect(page.get_by_role("link", name=QUESTION)).to_have_count(2)
