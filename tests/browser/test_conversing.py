"""A conversation on the Ask screen, and what its reader tells the editors."""

from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible
from tests.wiki.test_conversations import LEAVE


def test_a_reader_follows_up_and_marks_the_answer_wrong_and_an_editor_reads_why(team, member):
    team.upload("leave.md", LEAVE)
    page = member("reader", viewport={"width": 360, "height": 740})
    answer = page.get_by_role("region", name="Answer")
    page.goto("ask/")
    page.get_by_label("Question", exact=True).fill("How much military leave do reservists get?")
    page.keyboard.press("Enter")
    expect(answer).to_contain_text("15 days")
    page.get_by_label("Follow-up").fill("How much of it can I carry over?")
    page.keyboard.press("Enter")
    expect(answer).to_contain_text("12 days")
    expect(answer).not_to_contain_text("up to 5 days")
    expect(page.get_by_label("Earlier in this conversation")).to_contain_text("Taken as: How much of military leave")

    page.get_by_text("This is wrong").click()
    page.get_by_label("What is wrong").fill("It has been 10 since May.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert_accessible(page)
    page.get_by_role("button", name="Tell the editors").click()
    expect(page.locator("#feedback")).to_contain_text("You marked this answer wrong")
    page.reload()
    expect(page.locator("#feedback")).to_contain_text("You marked this answer wrong")
    expect(answer).to_contain_text("12 days")

    editor = member("editor")
    editor.goto("review/feedback/")
    expect(editor.locator(".card")).to_contain_text("It has been 10 since May.")
    editor.get_by_role("button", name="Done with it").click()
    expect(editor.locator("main")).to_contain_text("Nothing waits")
