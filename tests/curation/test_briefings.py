"""What a revision changes: in its briefing, and in the answer to a question."""

from datetime import date

import pytest

from tests.web.visitor import Visitor
from wiki.answers.computed.changes import _first_day

ACCESS = """# Access Policy

## Equipment

Laptops are {} in the blue cupboard. Staff {} a badge on their first day.

## Accounts

Passwords expire every {} days. Shared accounts are not allowed.
"""
FIRST = ACCESS.format("stored", "recieve", 90) + "\nThe desk has a fern."
SECOND = ACCESS.format("kept", "receive", 60) + "\nVisitors must sign the book."
TREES = ("Elm", "Oak")


def briefing(team, source):
    return team.get(f"revisions/{source['revision']}/briefing/")["markdown"]


def in_order(text, *parts):
    places = [text.find(part) for part in parts]
    return -1 not in places and places == sorted(places)


def test_a_briefing_tells_the_gravest_first_whether_or_not_it_still_waits(new_team):
    team = new_team("balanced")
    assert "first revision" in briefing(team, team.upload("access.md", FIRST))
    source = team.upload("access.md", SECOND)
    waiting = briefing(team, source)
    assert in_order(waiting, "2 changed, 1 withdrawn, 1 new, 1 reworded", "90", "60", "must sign", "fern", "kept")
    assert "badge" not in waiting and "Shared accounts" not in waiting
    team.decide(team.pending(kind="retract")[0], "reject")
    team.decide_all("approve")
    decided = briefing(team, source)
    assert in_order(decided, "rejected 1 change", "90 days", "60 days") and "fern" not in decided
    assert "waiting" in waiting and "waiting" not in decided


def test_a_change_to_a_lead_in_is_told_once_and_after_a_withdrawal(team):
    text = (
        "# Leave\n\nTo that {} we ask you to do these before booking:\n\n- Ask your team\n- Cover your duties\n- Log it"
    )
    team.upload("leave.md", text.format("affect") + "\n- Ask your clients", effective_on="2020-01-01")
    source = team.upload("leave.md", text.format("effect"), effective_on="2021-01-01")
    for told in (briefing(team, source), team.ask("What changed in leave?")["answer"]):
        assert in_order(told, "3 changed, 1 withdrawn", "Ask your clients", "in the lead-in of 3 claims")
        assert told.count("effect we") == 1 and "more change" not in told


@pytest.mark.parametrize(
    ("rest", "cards", "tally"),
    [
        ("Please tell your team early.", ["Changed value", "2 reworded claims"], "1 changed, 1 reworded"),
        ("Please tell your team late.", ["Changed value and wording", "1 new claim"], "2 changed, 1 new"),
    ],
)
def test_a_sentence_that_is_only_split_is_reviewed_as_a_rewording(new_team, rest, cards, tally):
    team, text = (
        new_team("balanced"),
        "# Leave\n\nGive {} weeks of notice.\n\nThe notice period in this guide is a minimum{}",
    )
    team.upload("leave.md", text.format(2, " - please tell your team early."))
    source = team.upload("leave.md", text.format(3, f". {rest}"))
    summaries = [card["summary"] for card in team.pending()]
    assert len(summaries) == 2 and all(map(str.startswith, summaries, cards))
    assert f"Claims: {tally}." in briefing(team, source)
    team.decide_all("approve")
    assert rest in [claim["text"] for claim in team.claims()]


@pytest.mark.parametrize("preset", ["balanced", "automatic"])
def test_a_briefing_names_the_documents_that_now_disagree(new_team, preset):
    team = new_team(preset)
    team.upload("faq*.md", "# Parking\n\nAlder Road Clinic has 14 parking spaces for staff.")
    assert "known to disagree" in briefing(team, team.upload("site.md", "# Arriving\n\nThe gate is green."))
    source = team.upload("site.md", "# Arriving\n\nAlder Road Clinic has 18 parking spaces for staff.")
    assert in_order(briefing(team, source), "disagree", "faq\\*.md", "14 parking", "Here: Alder")
    screen = Visitor(team).open(f"sources/{source['id']}/")
    assert "faq*.md says otherwise" in screen.follow("The whole briefing").text


def test_what_changed_is_answered_from_the_editions_with_citations(team):
    team.upload("access.md", FIRST, effective_on="2021-01-01")
    assert "no earlier edition" in team.ask("What changed in the access policy?")["answer"]
    team.upload("access.md", SECOND, effective_on="2023-06-01")
    team.upload("access.md", SECOND.replace("60", "45"), effective_on="2024-06-01")
    latest = team.ask("What changed in the access policy?", limit=1)
    assert in_order(latest["answer"], "60 days", "45 days.” [1]") and "90 days" not in latest["answer"]
    assert "45 days" in latest["evidence"][0]["text"]
    longer = team.ask("How has the access policy changed since March 2023?", limit=1)
    assert in_order(longer["answer"], "90 days", "45 days", "[2]", "fern", "[3]") and len(longer["evidence"]) == 3
    assert "45 days" not in team.ask("What changed in the access policy?", valid_on="2024-01-01")["answer"]
    assert "days" not in team.ask("What changed in the access policy since 2025?")["answer"]
    assert team.ask("What changed in the canteen policy?")["mode"] != "computed"
    screen = Visitor(team, "reader").open("ask/").press("Ask", question="What's new in the access policy?")
    assert in_order(screen.text, "60 days", "45 days")


def test_an_edition_that_keeps_its_date_has_changed_all_the_same_but_not_until_it_is_approved(new_team):
    team = new_team("balanced")
    for text in (FIRST, SECOND):
        team.upload("access.md", text, effective_on="2021-01-01")
    waiting = team.ask("What changed in the access policy since 2024?")["answer"]
    assert "60 days" not in waiting and "waiting for review" in waiting
    team.decide_all("approve")
    assert in_order(team.ask("What changed in the access policy since 2024?")["answer"], "90 days", "60 days")


def test_an_edition_that_is_partly_approved_is_told_as_far_as_it_is_published(new_team):
    team = new_team("balanced")
    team.upload("access.md", FIRST, effective_on="2021-01-01")
    team.upload("access.md", SECOND, effective_on="2023-01-01")
    team.decide(team.pending()[0], "approve")
    told = team.ask("What changed in the access policy?")["answer"]
    assert in_order(told, ": 1 changed.", "90 days", "60 days", "waiting for review")


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("March", date(2025, 3, 1)),
        ("last November", date(2024, 11, 1)),
        ("3 April", date(2025, 4, 3)),
        ("2023", date(2023, 1, 1)),
        ("last month", date(2025, 5, 1)),
        ("the merger", None),
    ],
)
def test_since_names_the_latest_such_day(written, day):
    assert _first_day(written, date(2025, 6, 15)) == day


def test_a_briefing_names_a_document_that_is_only_suspected(team):
    sources = [
        team.upload(f"{name}.md", f"# {name}\n\nVisitors must leave by {n} pm.") for n, name in enumerate(TREES, 8)
    ]
    team.post("lint/")
    for source, other in zip(sources, reversed(TREES), strict=True):
        told = briefing(team, source)
        assert f"**{other}.md** may say otherwise" in told and "known to disagree" not in told


def test_the_date_of_an_edition_is_the_least_of_its_changes(team):
    text = "# Stores\n\nEffective date: 1 May {}\n\nBoxes are {} in the blue cupboard."
    team.upload("stores.md", text.format(2021, "stored"))
    assert in_order(briefing(team, team.upload("stores.md", text.format(2023, "kept"))), "kept", "1 May 2023")


def test_what_changed_is_answered_for_the_whole_wiki(team):
    team.upload("access.md", FIRST, effective_on="2021-01-01")
    team.upload("access.md", SECOND, effective_on="2023-06-01")
    team.upload("site.md", "# Arriving\n\nThe gate is green.", effective_on="2021-01-01")
    told = team.ask("What has changed since 2022?")["answer"]
    assert in_order(told, "2022-01-01", "access.md", "2 changed, 1 withdrawn, 1 new") and "site.md" not in told
    assert "no revision on or after 2024-01-01" in team.ask("Which policies changed since 2024?")["answer"]
    assert "no change to Access Policy" in team.ask("What changed in the access policy since 2024?")["answer"]
