"""How a revision's changes are paired with what they change, and grouped for review. Most need no database."""

from random import Random

import pytest

from curation.operations import Replace
from curation.planning.candidates import column_counts
from curation.planning.edits import edits_of
from tests.curation.test_extraction import statements
from wiki.models import Wording


def edits(old_text, new_text):
    """Each edit, with the quotes before and after."""
    old, new = statements(old_text), statements(new_text)
    lasting = {(s.fingerprint, s.quote) for s in old} & {(s.fingerprint, s.quote) for s in new}
    dropped = [
        Wording(
            claim_id=at,
            title="Operations",
            stored_frame=s.frame.to_json(),
            layout={
                "cells": s.cells,
                "columns": s.columns,
                "links": s.links,
                "context": s.context,
                "own_from": s.own_from,
            },
            **{name: getattr(s, name) for name in ("text", "quote", "section", "shape")},
        )
        for at, s in enumerate(old)
        if (s.fingerprint, s.quote) not in lasting
    ]
    arriving = {at: s for at, s in enumerate(new) if (s.fingerprint, s.quote) not in lasting}
    found = edits_of(dropped, arriving, new, "Operations")
    return [(edit, old[edit.claim].quote, new[edit.statement].quote) for edit in found]


def changed(old_text, new_text):
    return [(old, new) for edit, old, new in edits(old_text, new_text) if isinstance(edit, Replace)]


def table(columns, rows):
    """A column is given by its key in each row, or by its heading and that key."""
    named = [(column, column) if isinstance(column, str) else column for column in columns]
    lines = [[name for name, _ in named], ["---"] * len(named), *([row[key] for _, key in named] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def contracts(count=60):
    random = Random(16)
    return [
        {
            "No.": str(n + 1),
            "Contract": f"C-{n + 100}",
            "Region": random.choice(["North", "South"]),
            "Amount": f"${random.randrange(1, 9)}00",
            "Owner": random.choice(["Sales", "Legal", ""]),
        }
        for n in range(count)
    ]


COLUMNS = ["Contract", "Region", "Amount"]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (["Contract", "Owner", "Region", "Amount"], ["1 column added"]),
        (["No.", *COLUMNS], ["1 column added"]),
        (["Amount", "Contract", "Region"], ["1 column moved"]),
        (["Contract", "Amount"], ["1 column removed"]),
        (["Contract", ("Area", "Region"), "Amount"], ["1 column renamed"]),
        (["Region", "Contract", "Owner", "No."], ["2 columns added", "1 column removed", "1 column moved"]),
    ],
)
def test_a_change_to_a_column_is_one_change_of_every_row(columns, expected):
    rows = contracts()
    found = edits(table(COLUMNS, rows), table(columns, rows[::-1]))
    assert len(found) == len(rows) and all(old.split(" | ")[0] in new.split(" | ") for _, old, new in found)
    (change,) = {edit.columns for edit, *_ in found}
    assert column_counts(change) == expected


def test_a_cell_that_changes_along_with_a_column_stands_apart():
    rows = contracts()
    revised = [row | {"Amount": "$950"} if row["Contract"] == "C-130" else row for row in rows]
    found = edits(table(COLUMNS, rows), table(["Amount", "Owner", "Contract", "Region"], revised))
    ((edit, old, new),) = [each for each in found if not each[0].columns]
    assert edit.changes == ("value",) and "C-130" in old and "C-130" in new and len(found) == len(rows)


@pytest.mark.parametrize("count", [5, 60])
def test_a_row_that_pushes_the_others_down_renumbers_them(count):
    first, *rows = contracts(count)
    old = table(["No.", *COLUMNS], [row | {"No.": str(n)} for n, row in enumerate(rows, 1)])
    found = edits(old, table(["No.", *COLUMNS], [first, *rows]))
    assert [column_counts(edit.columns) for edit, *_ in found] == [["1 column renumbered"]] * len(rows)
    assert not any(edit.changes for edit, *_ in found)


def test_a_long_table_may_be_numbered_from_anywhere():
    old, new = (
        table(["Ref", *COLUMNS], [row | {"Ref": str(first + 10 * n)} for n, row in enumerate(contracts())])
        for first in (1000, 1010)
    )
    assert [column_counts(edit.columns) for edit, *_ in edits(old, new)] == [["1 column renumbered"]] * 60


@pytest.mark.parametrize(
    ("columns", "old", "new", "expected"),
    [
        ("Tier Approver", ["1 Manager", "2 Director"], ["1 Director", "2 Board"], [(0, 0), (1, 1)]),
        ("City Meals Hotel", ["Denver 60 190", "Tulsa 51 110"], ["Tulsa 60 190", "Denver 51 110"], [(1, 0), (0, 1)]),
        ("Rate City", ["$60 Denver", "$51 Tulsa"], ["$60 Tulsa", "$51 Denver"], [(1, 0), (0, 1)]),
        ("City Meals Hotel", ["Denver 60 190", "Tulsa 51 110"], ["Boise 60 190", "Tulsa 51 110"], []),
        ("City Year Rate", ["Rome 2023 5", "Rome 2024 6"], ["Rome 2024 5", "Rome 2023 6"], [(1, 0), (0, 1)]),
        ("Role Signs", ["Manager yes", "Contractor no"], ["Manager yes", "Contractor yes"], [(1, 1)]),
        ("No. Name Fee", ["1 Alder 5", "2 Birch 6"], ["1 Alder 5", "2 Cedar 6"], [(1, 1)]),
        ("Task State", ["Audit open", "Drill open"], ["Audit closed", "Drill open"], [(0, 0)]),
    ],
)
def test_a_row_is_known_by_what_identifies_it(columns, old, new, expected):
    names = columns.split()
    before, after = (table(names, [dict(zip(names, row.split(), strict=True)) for row in rows]) for rows in (old, new))
    assert changed(before, after) == [(old[a].replace(" ", " | "), new[b].replace(" ", " | ")) for a, b in expected]


def test_headings_that_trade_places_over_their_cells_change_every_row():
    rows = [{"City": "Denver", "a": "60", "b": "190"}, {"City": "Tulsa", "a": "51", "b": "110"}]
    old, new = (table(["City", (first, "a"), (second, "b")], rows) for first, second in ("XY", "YX"))
    assert [(edit.changes, edit.columns) for edit, *_ in edits(old, new)] == [(("value",), ())] * 2


def test_tables_with_the_same_columns_are_not_mixed_when_their_headings_change():
    rows = contracts(20)
    text = "## {}\n\n" + table(COLUMNS, rows[:10]) + "\n\n## {}\n\n" + table(COLUMNS, rows[10:])
    found = edits(text.format("Open", "Closed"), text.format("Running", "Ended"))
    assert len(found) == 20 and all(old == new for _, old, new in found)


@pytest.mark.parametrize(
    ("template", "old", "new"),
    [
        ("Status: {}", "Draft", "Active"),
        ("- Type: Process\n- Status: {}", "Under review by the board", "Final"),
        ("## Status\n\n{}", "Proposed", "Accepted"),
        ("- Owner – {}", "the finance team", "procurement"),
        ("- 3.12.0 beta 1: {}", "Monday, 2023-05-08", "Tuesday, 2023-05-23 (No new features beyond this point.)"),
        ("The dose is the weight {} 2.", "*", "/"),
        ("Contractors are marked {} for signing.", "✗", "✓"),
        ("This meets {} of the rule.", "164.312(d)", "164.312(e)"),
        ("This meets {} of the rule.", "164.312a", "164.312(b)"),
        ("Pay invoices through [the portal](https://{}/pay).", "pay.example.org", "pay.example.net"),
        ("Pay invoices through [the portal](https://example.org/{}).", "form?id=1", "form?id=2"),
        ("```\nrm -rf {}\n```", "./build", "/build"),
    ],
)
def test_a_new_value_is_a_change_of_the_old(template, old, new):
    assert len(changed(template.format(old), template.format(new))) == 1


@pytest.mark.parametrize(
    ("template", "old", "new", "changes"),
    [
        ("Storage: the boxes should be {} in a dry and locked cupboard.", "stored", "kept", ("wording",)),
        ("Read [the rates]({}) first.", "/2023/rates", "/2024/rates", ("link",)),
        ("## {}\n\n- Blue candles", "Things to bring", "Things to leave", ("heading",)),
        ("| Drug | {} |\n|---|---|\n| Velorin | 5 mg |", "Starting dose", "Highest dose", ("heading",)),
        ("Bring {} of these:\n\n- a passport", "each", "any", ("context",)),
        ("Mitarbeiter dürfen {}im Hof parken.", "", "nicht ", ("wording",)),
    ],
)
def test_what_is_not_shown_to_be_a_rewording_is_a_change(template, old, new, changes):
    ((edit, *_),) = edits(template.format(old), template.format(new))
    assert (edit.action, edit.changes) == ("replace", changes)


def test_a_new_value_in_a_lead_in_changes_it_and_its_items():
    found = edits(*(f"Within {days} days, send:\n\n- the receipts" for days in (30, 60)))
    assert {new: (edit.action, edit.changes) for edit, _, new in found} == {
        "Within 60 days, send:": ("replace", ("value",)),
        "the receipts": ("replace", ("value",)),
    }


def test_a_section_is_one_decision_and_the_gravest_come_first(new_team):
    team = new_team("balanced")
    text = (
        "# Site\n\n## Stores\n\nBoxes are {0} in the shed.\n\n## Yard\n\nBins are {0} by the gate.\n\n"
        "## Alarms\n\nAlarms are tested {1}. The log is {0} in the office.\n\n## Fees\n\nParking costs ${2}."
    )
    team.upload("site.md", text.format("stored", "weekly", 5).replace("Bins are stored", "Bins are left"))
    team.upload("site.md", text.format("kept", "monthly", 6))
    assert [candidate["summary"].partition(":")[0] for candidate in team.pending()] == [
        "Changed value",
        "Changed frequency and wording in 2 claims",
        "Changed wording in 2 claims",
    ]


def test_each_label_keeps_its_own_value_when_all_of_them_move():
    schedule = "- 3.12.0 beta 1: {}\n- 3.12.0 beta 2: {}\n- 3.12.0 beta 3: {}"
    days = ["Monday, 2023-05-08", "Monday, 2023-05-29", "Monday, 2023-06-19", "Monday, 2023-07-10"]
    found = changed(schedule.format(*days), schedule.format(*days[1:]))
    assert len(found) == 3 and all(old.split(":")[0] == new.split(":")[0] for old, new in found)


@pytest.mark.parametrize(
    ("template", "old", "new"),
    [
        ("This meets {} of the rule.", "164.312d", "164.312(d)"),
        ("- {} - Access control", "164.312a", "164.312(a)"),
        ("- Standard: {}", "164.308a5ii", "164.308(a)(5)(ii)"),
        ("Read [the guide]({}) first.", "http://www.example.org/guide/", "https://example.org/guide"),
        ("{} Person or entity authentication", "164.312d", "164.312(d)"),
        ("Never bring these into the {}:\n\n- Candles", "biulding", "building"),
        ("## {}\n\n- Candles", "Banned equipement", "Banned Equipment"),
    ],
)
def test_the_same_value_in_another_form_is_a_rewording(template, old, new):
    ((edit, *_),) = edits(template.format(old), template.format(new))
    assert edit.action == "reword"


def test_brackets_in_ten_citations_are_one_card(new_team):
    team = new_team("balanced")
    for form in ("164.3{0}0{1}", "164.3{0}0({1})"):
        rules = (
            f"Control {letter.upper()}{n} meets {form.format(n, letter)}." for n, letter in enumerate("abcdefghij")
        )
        team.upload("rules.md", "\n\n".join(["# Rules", *rules]))
    assert [candidate["summary"] for candidate in team.pending()] == ["10 reworded claims"]


def test_one_substitution_throughout_is_one_card_and_hides_no_other_change(new_team):
    team = new_team("balanced")
    text = (
        "# Hosting\n\n{0} runs the servers.\n\nBackups are kept by {0} for {1} days.\n\nAsk {0}'s desk for a key.\n\n"
        "The auditor is {0}.\n\n## Suppliers\n\n- {0}\n\n## Costs\n\n| Supplier | Fee |\n|---|---|\n| {0} | $90 |"
    )
    team.upload("hosting.md", text.format("Alder", 30))
    team.upload("hosting.md", text.format("Birch", 60))
    summaries = sorted(
        candidate["summary"].partition(" in ")[2] or candidate["summary"] for candidate in team.pending()
    )
    apart = "Changed value and responsibility: Backups are kept by Birch for 60 days."
    assert summaries == ["5 claims: “Alder” → “Birch”", apart]
    assert team.all("changesets/")[-1]["summary"] == "6 changed"


def test_an_added_column_is_one_line_of_the_summary_and_keeps_the_anchors(new_team):
    team, rows = new_team("balanced"), contracts(8)

    def upload(columns):
        team.upload("contracts.csv", "\n".join(map(",".join, [columns, *([row[c] for c in columns] for row in rows)])))

    upload(COLUMNS)
    anchors = {claim["anchor"] for claim in team.claims()}
    rows[3]["Amount"] = "$950"
    upload(["Contract", "Owner", "Region", "Amount"])
    assert team.all("changesets/")[-1]["summary"] == "1 column added, 1 changed"
    assert team.pending()[1]["summary"] == "1 column added: Owner"
    team.decide_all("approve")
    assert len(team.claims()) == 8 and len(anchors & {claim["anchor"] for claim in team.claims()}) == 7


@pytest.mark.parametrize(
    ("old", "new", "title"),
    [
        ("£120 a night", "£150 a night", "“£120” → “£150”"),
        ("5 % of the fare", "7 % of the fare", "“5” → “7”"),
        ("40 mg with food", "40 g with food", "“mg” → “g”"),
        ("the porter’s rate", "the warden’s rate", "“porter” → “warden”"),
    ],
)
def test_a_substitution_is_titled_in_the_sources_own_words(new_team, old, new, title):
    team, text = new_team("balanced"), "# Rules\n\nNurses get {0}. Doctors get {0}. Drivers get {0}."
    for said in (old, new):
        team.upload("rules.md", text.format(said))
    (card,) = team.pending()
    assert card["summary"].endswith(f"in 3 claims: {title}")
