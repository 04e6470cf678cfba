"""Checking a draft against the wiki, and saying how a source was checked."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from curation.models import Extraction
from curation.reports.drafts import MAX_CHARACTERS, MAX_STATEMENTS
from sources.models import Embedding, Revision
from tenants.models import Role

RULES = "# Access\n\nBadges expire every 2 years. Visitors must sign the book at reception."
DRAFT = "# FAQ\n\nLunch is at noon. Badges expire annually. Visitors sign the book at reception in <b>ink</b>."


def beside(reply):
    return [[[claim["text"] for claim in row[key]] for key in ("conflicts", "related")] for row in reply["results"]]


def stored(team):
    with team.scope():
        return [table.objects.count() for table in (Revision, Extraction, Embedding)]


def test_a_draft_is_set_beside_the_rules_and_nothing_is_kept(team):
    team.upload("access.md", RULES)
    before = stored(team)
    expected = [[[], []], [["Badges expire every 2 years."], []], [[], ["Visitors must sign the book at reception."]]]
    assert beside(team.post("check/", text=DRAFT)) == expected
    file = SimpleUploadedFile("faq.md", DRAFT.encode())
    assert beside(team.client_with(Role.EDITOR).post("/api/v1/check/", {"file": file}).json()) == expected
    assert stored(team) == before


def test_a_suspicion_shows_in_a_draft_and_is_a_finding_as_soon_as_it_is_published(team):
    rule, doubted = "Wardens have a £90 boot allowance.", "The boot allowance is £60."
    team.upload("kit.md", f"# Rules\n\n{rule}")
    (row,) = team.post("check/", text=doubted)["results"]
    assert [[claim["text"] for claim in row[key]] for key in ("conflicts", "suspected", "related")] == [
        [],
        [rule],
        [rule],
    ]
    shown = team.browser().post(f"/t/{team.tenant.slug}/sources/check/", {"text": doubted}).text
    assert "1 of 1 statement may conflict" in shown and "May contradict" in shown and "No conflict" not in shown
    team.upload("faq.md", f"# FAQ\n\n{doubted}")
    team.upload("faq.md", f"# FAQ\n\n{doubted}\n\nLunch is at noon.")
    (finding,) = team.get("findings/", kind="contradiction")["results"]
    assert rule in finding["summary"] and doubted in finding["summary"]


def test_only_the_rules_in_force_today_are_contradicted(team):
    team.upload("old.md", "# Passes\n\nBadges expire every 5 years.", effective_on="2020-01-01")
    team.upload("access.md", RULES, effective_on="2024-01-01")
    team.upload("next.md", "# Plans\n\nBadges expire every 3 years.", effective_on="2999-01-01")
    assert beside(team.post("check/", text="Badges expire annually.")) == [[["Badges expire every 2 years."], []]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  ", "either some text or a file"),
        ("# Only a title", "no statements"),
        ("a" * (MAX_CHARACTERS + 1), "50,000 characters"),
        ("\n\n".join(f"Door {n} is red." for n in range(MAX_STATEMENTS + 1)), "301 statements"),
    ],
    ids=["blank", "title", "long", "many"],
)
def test_a_draft_that_cannot_be_checked_is_refused(team, text, cause):
    response = team.send("post", "check/", text=text)
    assert response.status_code == 400 and cause in response.json()["detail"]


def test_a_file_needs_an_editor_and_must_be_readable(team):
    for role, status in ((Role.READER, 403), (Role.EDITOR, 400)):
        file = SimpleUploadedFile("draft.docx", b"PK\x03\x04 broken")
        assert team.client_with(role).post("/api/v1/check/", {"file": file}).status_code == status


def test_the_screen_shows_both_sides_and_keeps_refused_text(team):
    team.upload("access.md", RULES)
    browser, address = team.browser(), f"/t/{team.tenant.slug}/sources/check/"
    shown = browser.post(address, {"text": DRAFT}).text
    assert "1 of 3 statements conflicts" in shown and "Badges expire every 2 years." in shown and "<b>ink" not in shown
    refused = browser.post(address, {"text": "# Only a title"})
    assert refused.status_code == 400 and "no statements" in refused.text and "# Only a title" in refused.text


def test_a_sources_screen_says_how_it_was_checked(team):
    def screen(source):
        return team.browser().get(f"/t/{team.tenant.slug}/sources/{source['id']}/").text

    rules = team.upload("access.md", RULES)
    assert "None found, by wording only." in screen(rules)
    team.upload("faq.md", DRAFT)
    assert "1 claim is in dispute." in screen(rules)
    assert "Not checked." in screen(team.upload("rooms.csv", "Room,Rent\nElm,£5\nOak,£9\n"))
