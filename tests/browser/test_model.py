"""From setting a model up to reading its answer as it is written."""

from ipaddress import ip_network

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import assert_accessible
from tests.llm import loopback
from tests.llm.clinic import GUIDE
from tests.llm.fake import Fails, FakeModel, Says, offered

MORE = "\nDogs may enter.\n\nTea is free.\n\nThe lift is slow.\n"


@pytest.fixture
def model(server, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1/32")]  # This process runs some of the jobs.
    fake = FakeModel()
    with loopback.serving(fake.respond) as fake.url:
        yield fake
        fake.release.set()


def test_an_admin_sets_up_a_model_and_a_reader_watches_it_answer(team, member, model):
    page = member()
    team.policy("balanced")
    team.upload("guide.md", GUIDE + MORE)
    page.goto("model/")
    expect(page.get_by_role("columnheader", name="With a model")).to_be_visible()
    page.get_by_role("combobox", name="Provider").select_option("Ollama")
    expect(page.locator("[name=base_url]")).to_have_value("http://localhost:11434/v1")
    expect(page.get_by_text("It needs no key")).to_be_visible()
    page.locator("[name=base_url]").fill(model.url)
    page.locator("[name=key]").fill("sk-secret")
    page.get_by_label("Model that compiles").fill("fake")
    model.script["test"] = model.stall
    page.get_by_role("button", name="Test the connection").click()
    expect(page.locator("#trials")).to_have_text("Testing the connection…")
    model.release.set()
    expect(page.locator("#trials")).to_contain_text("not saved yet")
    model.release.clear()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    model.script = {"trial": [Fails(401)]}
    page.goto("ask/")
    page.get_by_label("Question").fill("Is tea free?")
    page.get_by_role("button", name="Ask").click()
    expect(page.get_by_label("Answer", exact=True)).to_contain_text("refused the key")
    page.goto("model/")
    expect(page.get_by_text("The model is paused")).to_be_visible()
    page.get_by_role("button", name="Test the connection").click()
    expect(page.locator("#trials")).to_contain_text("It answered")
    expect(page.get_by_text("The model is paused")).to_have_count(0)
    assert "sk-secret" not in page.content()
    assert_accessible(page)
    page.get_by_role("button", name="Recompile 1 revision").click()
    expect(page.get_by_text("The model has started")).to_be_visible()
    team.work()
    for kind, shown in (("article", "Written by a model"),):
        page.goto(f"candidates/{team.pending(kind=kind)[0]['id']}/")
        expect(page.get_by_text(shown)).to_be_visible()
        team.decide(team.pending(kind=kind)[0], "approve")

    model.script["answer"] = lambda call: next(
        f"At 9am. [{each['n']}]\n\n| Ward | Opens |\n|---|---|\n| The ward | 9am [{each['n']}] |"
        for each in offered(call.data)
        if "9am" in each["text"]
    )
    model.script["check"] = lambda call: Says(then=model.stall) if "At 9am" in str(call.data) else None
    page.goto("ask/")
    page.get_by_label("Question").fill("When does the ward open?")
    page.get_by_role("button", name="Ask").click()
    expect(page.get_by_label("Written answer")).to_contain_text("Checking each sentence")
    assert "At 9am" not in page.content()
    model.release.set()
    expect(page.get_by_label("Answer", exact=True)).to_contain_text("Written by fake")
    expect(page.get_by_role("columnheader", name="Opens")).to_be_visible()
    assert_accessible(page)

    page.goto("model/usage/")
    expect(page.get_by_role("cell", name="guide.md")).to_be_visible()
    assert_accessible(page)
    page.goto("sources/")
    page.locator("[name=files]").set_input_files({"name": "a.md", "mimeType": "text/plain", "buffer": b"x" * 6000})
    expect(page.locator("#estimate")).to_contain_text("would take about")
