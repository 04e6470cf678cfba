import csv
import hashlib
import io

import pytest

from tenants.models import Role
from tests.web.visitor import Visitor
from wiki.history.differences import PageDiff, PageState
from wiki.history.word_diffs import Run, word_diff
from wiki.pages.parsing import parse_page

LEAVE = "# Leave\n\n## Allowance\n\nStaff get {} days of leave a year. {}"
EDITIONS = {
    "2022-01-01": LEAVE.format(25, "Unused leave is paid out. Bicycles go in the shed."),
    "2023-01-01": LEAVE.format(28, "Unused leave is paid out. Bicycles go in the shed."),
    "2024-01-01": LEAVE.format(30, "Bicycles go in the shed. Visitors sign the book."),
}


@pytest.fixture
def source(team):
    """Three editions, of which an editor approved the second."""
    first, second, third = EDITIONS.items()
    team.upload("leave.md", first[1], effective_on=first[0])
    team.policy("balanced")
    team.upload("leave.md", second[1], effective_on=second[0])
    team.decide_all("approve", reason="=Agreed with the union.")
    team.policy("automatic")
    return team.upload("leave.md", third[1], effective_on=third[0])


def test_a_readers_timeline_says_who_approved_what_and_why(team, source):
    timeline = Visitor(team, Role.READER).open("pages/leave/").follow("History").texts("timeline")[0]
    assert f"approved by {team.owner.user.email}" in timeline
    assert "=Agreed with the union." in timeline
    assert team.all("pages/leave/timeline/")[1]["candidate"]["reason"] == "=Agreed with the union."


def test_any_two_events_or_days_are_compared(team, owner, source):
    history = owner.open("pages/leave/history/")
    by_events, by_days = history.press("Compare", before=1), history.press("Compare the days", before="2022-06-01")
    assert (
        by_events.texts("side")
        == by_days.texts("side")
        == [
            "Before: Staff get 25 days of leave a year.",
            "After: Staff get 30 days of leave a year.",
            "Removed Unused leave is paid out.",
            "Added Visitors sign the book.",
        ]
    )
    assert history.follow("what changed").changes() == (["28"], ["30"])
    (difference,) = team.get("pages/leave/diff/", before="1", after="2023-06-01")["differences"]
    assert (difference["new"]["section"], difference["new"]["text"]) == (
        "Allowance",
        "Staff get 28 days of leave a year.",
    )
    assert [
        owner.open("pages/leave/compare/", before=bad).status for bad in ("99", "soon", "0001-01-01T00:00+14:00")
    ] == [400] * 3


def test_a_page_is_restored_over_several_editions_stays_so_and_can_be_brought_forward_again(team, owner, source):
    first, latest = team.quotes(valid_on="2022-06-01"), team.quotes()
    owner.open("log/1/").press("Restore this state")
    assert team.quotes() == team.quotes(valid_on="2023-06-01") == first
    assert team.claim("25 days")["citations"][0]["source"] == "leave.md"
    team.decide(team.all("candidates/", kind="revert")[0], "undo")
    assert team.quotes() == latest
    team.post(f"events/{team.all('events/')[0]['id']}/restore/")
    team.upload("leave.md", EDITIONS["2024-01-01"] + " Post arrives at noon.", effective_on="2025-01-01")
    assert team.quotes() == sorted([*first, "Post arrives at noon."])


def test_a_restore_that_waits_shows_its_effect_and_is_overtaken_by_a_later_change(team, owner, source):
    team.policy("balanced")
    assert owner.open("log/1/").press("Restore this state").follow("See what changes").changes() == (["30"], ["25"])
    team.upload("leave.md", EDITIONS["2024-01-01"] + " Post arrives at noon.", effective_on="2025-01-01")
    assert [candidate["status"] for candidate in team.all("candidates/", kind="revert")] == ["obsolete"]


def test_a_restore_never_brings_back_a_retracted_source(team, owner, source):
    team.retract(source)
    assert "nothing to restore" in owner.open("log/1/").press("Restore this state").texts("error")[0]


def test_the_report_has_old_and_new_quotes_hashes_and_who_approved(team, owner, source):
    team.upload("other.md", "# Other\n\nThe gate is locked at night.")
    team.post(f"claims/{team.claim('Bicycles')['anchor']}/remove/")
    screen = owner.open(f"sources/{source['id']}/").follow("Report for an auditor")
    first, second, *_, removal = screen.texts("entry")
    assert "The first edition: 3 quotes" in first
    assert "=Agreed with the union." in second
    assert all(hashlib.sha256(EDITIONS[day].encode()).hexdigest() in second for day in ("2022-01-01", "2023-01-01"))
    assert "Bicycles go in the shed.Old · revision 3 · Allowance" in removal
    assert (screen.changes(), "other.md, revision" in screen.text) == ((["25", "28"], ["28", "30"]), False)
    assert "Nothing was decided" in screen.press("Show", until="2020-01-01").text

    pairs = [
        tuple(quote and quote["text"][:12] for quote in (change["old"], change["new"]))
        for entry in team.all("report/", source=source["id"])[1:]
        for change in entry["changes"]
    ]
    assert pairs == [
        ("Staff get 25", "Staff get 28"),
        ("Staff get 28", "Staff get 30"),
        ("Unused leave", None),
        (None, "Visitors sig"),
        ("Bicycles go ", None),
    ]
    sheet = owner.client.get(f"/t/{team.slug}/report/csv/", {"source": source["id"]}).content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert (len(rows), rows[3]["reason"], rows[3]["new_section"]) == (8, "'=Agreed with the union.", "Allowance")


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("It costs $1,200.50 a year.", "It costs $1,300.50 a year.", (["1,200.50"], ["1,300.50"])),
        ("Staff may ask for leave.", "Staff must never ask for leave.", (["may"], ["must never"])),
        ("休暇は年25日です。", "休暇は年28日です。", (["25"], ["28"])),
        ("Bicycles go in the shed.", "Visitors sign a book at noon.", ([], [])),
    ],
)
def test_a_word_diff_marks_whole_words_and_loses_no_text(old, new, marked):
    diff = word_diff(old, new)
    assert tuple([run.text for run in runs if run.differs] for runs in diff) == marked
    assert ["".join(run.text for run in runs) for runs in diff] == [old, new]
    assert word_diff(old, "").old == [Run(old, False)]


def test_a_comparison_reads_through_links_tables_and_moves():
    page = "# A\n\n{}\n\n| Item | Fee |\n| --- | --- |\n| {} |\n"
    before = page.format("Ask the Depot. {#claim-1} Go. {#claim-2}", "Depot | 4 {#claim-3}")
    after = page.format("Go. {#claim-2} Ask [[d|the Depot]]. {#claim-1}", "[[d\\|Depot]] | 5 {#claim-4}")
    diff = PageDiff(PageState(parse_page(before)), PageState(parse_page(after)))
    assert [(old.text, new.text) for old, new in diff.differences] == [("Depot | 4", "Depot | 5")]
    assert (diff.removed, diff.added) == (["claim-3"], ["claim-4"])
