from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from curation.lint.spelling import spelling_key
from curation.models import Changeset
from sources.models import Revision

LONG_AGO = timezone.now() - timedelta(days=400)


def summaries(findings):
    return [finding["summary"] for finding in findings]


def test_questions_on_one_subject_make_one_gap_which_closes_when_it_is_covered(team, lint):
    team.upload("parking.md", "# Parking\n\nThe garage opens at 7 am.")
    for question in ("What is the sick leave policy?", "What is the parental leave policy?", "Who won the cup?"):
        team.ask(question)
    team.ask("Who won the cup?", valid_on="2001-01-01")
    assert lint("gap") == []
    team.ask("parental leave?")
    (gap,) = lint("gap")
    assert "Asked 2 times" in gap["summary"] and "sick" not in gap["summary"]
    team.ask("How long is parental leave?")
    assert [(found["id"], found["summary"][:13]) for found in lint("gap")] == [(gap["id"], "Asked 3 times")]
    team.upload("leave.md", "# Parental leave policy\n\nParental leave lasts 20 weeks.")
    assert lint("gap") == []


@pytest.mark.parametrize(
    "a, b",
    [
        ("E-mail set-up", "Email setup"),
        ("Licences & Colours", "License and color"),
        ("U.S. travel", "US Travel"),
        ("Well MW-2", "Well MW2"),
        ("Copy of Organisation chart", "Organization chart (final)"),
    ],
)
def test_spellings_of_one_title_meet(a, b):
    assert spelling_key(a) == spelling_key(b)


@pytest.mark.parametrize(
    "a, b",
    [
        ("Well MW-2", "Well MW-3"),
        ("Form 1-23", "Form 12-3"),
        ("Blood group A+", "Blood group A-"),
        ("Plan E", "Plane"),
        ("Hypertension", "Hypotension"),
        ("Jon Smith", "John Smith"),
        ("C", "C++"),
        ("Norvik Ltd", "Norvik GmbH"),
    ],
)
def test_names_that_are_only_alike_do_not(a, b):
    assert spelling_key(a) != spelling_key(b)


def test_duplicates_by_legal_form_by_acronym_and_by_text_but_not_by_template(team, lint):
    rules = " ".join(f"Staff {rule}." for rule in "wash sweep knock whisper queue rest".split())
    pages = {
        "Norvik": "Invoices come monthly.",
        "Norvik Ltd": "The contract is kept in the safe.",
        "PTO": "Book it online.",
        "Paid time off": "Paid time off (PTO) builds up weekly.",
        "House rules": rules,
        "Conduct": rules,
        "Ward 3": rules.replace("Staff", "Nurses"),
        "Ward 4": rules.replace("Staff", "Nurses"),
    }
    for title, text in pages.items():
        team.upload(f"{title}.md", f"# {title}\n\n{text}")
    assert sorted(sorted([found["page"], found["other_page"]]) for found in lint("duplicate")) == [
        ["conduct", "house-rules"],
        ["norvik", "norvik-ltd"],
        ["paid-time-off", "pto"],
    ]


def test_a_source_that_contradicts_itself_but_not_one_that_lists_cases(team, lint):
    text = (
        "# Expenses\n\n## Summary\n\nReceipts must be submitted within 30 days.\n\n"
        "## Details\n\nReceipts must be submitted within {} days.\n\n"
        "## Day shift\n\nThe canteen serves hot meals until 2 pm.\n\n"
        "## Night shift\n\nThe canteen serves hot meals until 4 am."
    )
    team.upload("expenses.md", text.format(60))
    (found,) = lint("contradiction")
    assert found["summary"].startswith("expenses.md may contradict itself on a value")
    assert {found["claim"], found["other"]} == {team.claim(days)["anchor"] for days in ("30 days", "60 days")}
    team.upload("expenses.md", text.format(30))
    assert team.all("findings/", kind="contradiction") == lint("contradiction") == []


def test_a_conflict_in_other_words_is_found_and_a_published_dispute_is_not_raised_again(team, lint):
    team.upload(
        "a.md", "# Security\n\nVisitors must return temporary parking badges to the front reception desk within 2 days."
    )
    team.upload(
        "b.md", "# Guide\n\nVisitors must hand temporary parking badges to the front reception desk within 5 days."
    )
    team.upload("c.md", "# Memo\n\nStaff parking costs $4 a day.")
    team.upload("d.md", "# Notes\n\nStaff parking costs $9 a day.")
    assert team.claim("$9")["flags"] == ["disputed"] and team.claim("5 days")["flags"] == []
    (found,) = lint("contradiction")
    assert found["summary"].startswith("a.md may contradict b.md on a value")


def test_a_review_falls_due_again_after_one_was_dismissed(team, lint):
    source = team.upload("a.md", "---\nnext_review: 2999-01-01\n---\nThe gate shuts at dusk.")
    assert lint() == []
    team.post(f"sources/{source['id']}/assign/", owner="Estates", review_on="2020-01-01")
    (due,) = lint()
    assert (due["kind"], due["source"]) == ("review_due", source["id"]) and "Estates" in due["summary"]
    team.post(f"findings/{due['id']}/dismiss/")
    team.post(f"sources/{source['id']}/assign/", review_on="2021-01-01")
    assert "2021-01-01" in lint()[0]["summary"]


def test_pages_go_stale_for_a_reason_and_never_by_age_alone(team, lint):
    team.upload("gym.md", "# Gym\n\nThe gym costs $10 a month.")
    team.upload("pool.md", "# Pool\n\nThe pool opens at 7 am.")
    team.upload("shop.md", "# Shop\n\nThe shop sells stamps.")
    team.post(f"answers/{team.ask('What does the gym cost?')['id']}/file/")
    with team.scope():
        Revision.objects.update(uploaded_at=LONG_AGO)
    assert lint("stale") == []

    team.upload("gym.md", "# Gym\n\nThe gym costs $12 a month.")
    team.upload("gym.md", b"\x00\x01\x02" * 50)
    for _ in range(3):
        team.ask("What does the shop sell?")
    team.policy("balanced")
    team.upload("pool.md", "# Pool\n\nThe pool opens at 8 am.")
    with team.scope():
        Changeset.objects.update(created_at=LONG_AGO)
    waiting, answer, failed, old = summaries(lint("stale"))
    assert waiting.startswith("Pool shows 1 claim for which a change has awaited review")
    assert "What does the gym cost?" in answer and "revision 3 could not be read" in failed
    assert old.startswith("shop.md was last revised")


def test_links_that_lead_nowhere(team, lint):
    gone = team.upload("old.md", "# Old\n\nIt was once so.")
    team.upload("fees-v2.md", '# Fees\n\n## Late fees\n\n<a id="waiver"></a>Late fees are $5.')
    team.upload("raw.md", "# Raw\n\nIt is only searched.", compile="false")
    team.upload(
        "guide.md",
        "# Guide\n\nSee [the past](old.md), [prices](fees.md), [raw](raw.md) and [a map](map.png).\n\n"
        "Mind [lateness](fees-v2.md#late-fees), [waivers](fees-v2.md#waiver) and [refunds](fees-v2.md#refunds).\n\n"
        "Use [the form](forms/claim.pdf), [the rota](/rota/) and [the law](https://example.org/act.pdf).",
    )
    team.upload("memo.md", "# Memo\n\nCheck [the rota](rota.md) daily.")
    team.retract(gone)
    retracted, misspelled, section = lint("broken_link")
    assert retracted["summary"] == "old.md has been retracted, but is still linked from guide.md."
    assert section["summary"] == "guide.md links to a section not there: “refunds” (fees-v2.md#refunds)."
    assert summaries(lint("missing_source")) == [
        "/rota/ is linked from guide.md and memo.md, but was never added.",
        "forms/claim.pdf is linked from guide.md, but was never added.",
    ]
    team.post(f"candidates/{misspelled['candidate']}/approve/")
    assert "[[fees|prices]]" in team.page("Guide")["markdown"]
    team.upload("hr/rota.md", "# Rota\n\nShifts change weekly.")
    assert len(lint("missing_source")) == 1


def test_a_name_that_people_ask_about_is_offered_a_page(team, lint):
    team.upload("it.md", "# Tools\n\nWe bill in Ledgerline. Refunds go through Ledgerline. Backups cover Ledgerline.")
    assert lint("missing_topic") == []
    for question in ("Who runs Ledgerline?", "Is Ledgerline backed up?", "What is Ledgerline for?"):
        team.ask(question)
    (found,) = lint("missing_topic")
    assert lint("missing_topic") == [found] and "Ledgerline" not in team.titles()
    team.decide_all("approve")
    assert "Ledgerline" in team.titles() and lint("missing_topic") == []


def test_a_search_only_source_that_keeps_answering_deserves_compiling(team, lint):
    source = team.upload("notes.txt", "The safe is opened on Fridays.", compile="false")
    for expected in ([], [], [source["id"]]):
        team.ask("When is the safe opened?")
        assert [found["source"] for found in lint("promotion")] == expected
    team.post(f"sources/{source['id']}/promote/")
    assert lint("promotion") == []


def test_a_source_of_which_little_arrived(team, lint):
    team.upload("empty.md", "# Floor plan\n\n![The plan](plan.png)")
    team.upload("hidden.html", f"<h1>Fees</h1><p>Fees vary.</p><div hidden>{'<p>A visit costs money.</p>' * 40}</div>")
    team.upload("site.html", f"<nav>{'<p>Somewhere else to go</p>' * 40}</nav><h1>Hours</h1><p>We open at 9.</p>")
    empty, hidden = summaries(lint("coverage"))
    assert empty.startswith("empty.md") and "“hidden”" in hidden


def test_an_orphan_is_raised_only_where_pages_are_mostly_linked(team, lint):
    team.upload("lone.md", "# Lone\n\nNobody calls.")
    assert lint("orphan") == []
    for n in range(9):
        team.upload(f"p{n}.md", f"# Stop {n}\n\nGo to [the next](p{(n + 1) % 9}.md).")
    assert [found["page"] for found in lint("orphan")] == ["lone"]


def test_a_lost_file_is_found_and_so_is_its_return(team, lint):
    source = team.upload("a.md", "The gate shuts at dusk.")
    with team.scope():
        stored = Revision.objects.get().file.name
    default_storage.delete(stored)
    (found,) = lint()
    assert (found["kind"], found["source"]) == ("integrity", source["id"])
    default_storage.save(stored, ContentFile(b"The gate shuts at dusk."))
    assert lint() == []
