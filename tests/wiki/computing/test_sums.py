"""A sum never takes one thing twice, and never takes a value that is not to be trusted."""

from datetime import date
from io import BytesIO

import docx
import pytest
from reportlab.platypus import SimpleDocTemplate, Table

from tests.sources.readers.helpers import saved, zipped
from tests.sources.readers.test_xlsx import uncalculated, workbook

TODAY = date(2025, 6, 1)
NOTION = "Contracts 1a2b3c4d5e6f47089a0b1c2d3e4f5a6b"


def word(grid, *merged_columns):
    """The first two rows share a cell in each of these columns."""
    document = docx.Document()
    table = document.add_table(len(grid), len(grid[0]))
    for row, texts in zip(table.rows, grid, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    for column in merged_columns:
        table.cell(1, column).merge(table.cell(2, column))
    return saved(document)


def sheet(grid, *merged):
    book = workbook(Sheet=grid)
    for area in merged:
        book["Sheet"].merge_cells(area)
    return saved(book)


def printed(grid, *style):
    table = Table(grid, rowHeights=100, repeatRows=1, style=[("GRID", (0, 0), (-1, -1), 1, "black"), *style])
    SimpleDocTemplate(output := BytesIO()).build([table])
    return output.getvalue()


def budget(support):
    return saved(workbook(Budget=[["Department", "Allocation"], ["Sales", 100], ["Support", support], ["Legal", 400]]))


def cups(*won):
    return [["Team", "Cups"], *map(list, zip(["Blues", "Flyers", "Leafs"], won, strict=True))]


FILES = {
    "Export.zip": zipped(
        {
            f"{NOTION}.csv": "Worth,Name\n100,Alder\n400,Cedar\n",
            f"{NOTION}_all.csv": "Name,Worth,Region\nAlder,100,North\nBirch,250,South\nCedar,400,North\n",
        }
    ),
    "budget_v1.xlsx": budget(250),
    "budget_v2_final.xlsx": budget(300),
    "hockey.xlsx": saved(workbook(Ever=cups(1, 2, 13), Lately=cups(1, 2, 0))),
    "vans.xlsx": saved(
        workbook(Sheet1=[["Van", "Load"], ["Red", 1], ["Blue", 2]], Sheet2=[["Van", "Load"], ["Red", 3], ["Blue", 4]])
    ),
    "kit.xlsx": saved(
        workbook(
            Original=[["Device", "Premium"], ["Pump", 400], ["Monitor", 300]],
            **{"Revised 3 March": [["Device", "Premium"], ["Infusion pump", 450], ["Bedside monitor", 300]]},
        )
    ),
    "kilns.csv": "Kiln,Firings\nTall,3\nWide,4\n",
    "Copy of kilns.csv": "Kiln,Firings\nTall,3\nWide,4\n",
    "travel January.csv": "Mode,Spend\nRail,10\nTaxi,20\n",
    "travel February.csv": "Mode,Spend\nRail,30\nTaxi,5\n",
    "east.csv": "Clinic,Beds\nElm,4\nOak,6\n",
    "west.csv": "Clinic,Beds\nAsh,1\nYew,2\n",
    "leases.docx": word(
        [["Lease", "Site", "Rent"], ["L-1", "Hull", "900"], ["", "York", ""], ["L-2", "Bath", "900"]], 0, 2
    ),
    "grants.html": "<table><tr><th>Project<th>Grant<tr><td>Roof<td rowspan=2>70<tr><td>Door<tr><td>Path<td>5</table>",
    "trips.xlsx": sheet([["Guest", "Fare"], ["Ann", 30], ["Bo"], ["Cy", 30]], "B2:B3"),
    "fees.docx": word(
        [
            ["Service", "Town", "Charge"],
            ["Audit", "Bonn", "1.250,50"],
            ["Advice", "Graz", "749,50"],
            ["Survey", "Bonn", "2.000"],
        ]
    ),
    "staff.xlsx": sheet(
        [["Name", "Salary"], ["Coast office"], ["Dee", 100], ["Eli", 200], ["Hill office"], ["Flo", 400]],
        "A2:B2",
        "A5:B5",
    ),
    "permits.pdf": printed([["Gate", "Levy"], ["Front", "70"], ["Back", ""], ["Side", "5"]], ("SPAN", (1, 1), (1, 2))),
    "meals.pdf": printed([["Meal", "Bill"], *[["Lunch", "10"], ["Dinner", "20"]] * 4]),
    "tents.xlsx": sheet([["Tent", "Deposit"], ["Dome", 30], ["Bell"], ["Ridge", 5], [None, 35]], "B2:B3"),
    "rooms.xlsx": saved(
        workbook(All=[["Room", "Seats"], ["Hall", 90], ["Den", 4]], Free=[["Room", "Seats"], ["Den", 4]])
    ),
    "hires 2024.csv": "Depot,Headcount\nRye,1\nHolt,2\n",
    "hires 2025.csv": "Depot,Headcount\nRye,3\nHolt,4\n",
    "tips.md": "| Shift | Tips |\n|-|-|\n| Early | 1 250,50 |\n| Late | 749,5 |\n| Night | 2 000 |\n",
    "invoices.csv": "Invoice,Area,Due\nA-1,Inland.,100\nA-2,Abroad,250\nA-3,Inland,400\n",
    "parts.xlsx": uncalculated(["Part", "Boxes", "Each", "Mass"], ["Bolt", 4, 30, "=B2*C2"], ["Nut", 8, 100, "=B3*C3"]),
    "tolls.xlsx": uncalculated(["Road", "Toll"], ["Ring", "=VLOOKUP(A2,F:G,2)"], ["Spur", 5]),
    "yields.csv": "Field,Yield\nLong,4\nLow,#N/A\nTop,#REF!\n",
}
SOURCES = {name: (content, {}) for name, content in FILES.items()}
ANSWERS = {
    "What is the total worth of contracts?": 750,
    "How many contracts are there?": 3,
    "What is the total allocation in budget v1?": 750,
    "What is the total allocation in budget_v2_final?": 800,
    "What is the highest allocation?": 400,
    "How many departments are there?": 3,
    "How many teams are there?": 3,
    "What is the total of firings?": 7,
    "What is the total spend?": 65,
    "How many beds are there in total?": 13,
    "What is the total rent?": 1800,
    "What is the total rent in York?": 900,
    "How many leases are there?": 2,
    "What is the total grant?": 75,
    "What is the total fare?": 60,
    "What is the total levy?": 75,
    "What is the total bill?": 120,
    "What is the total deposit?": 35,
    "How many seats are there in total?": 94,
    "What is the total headcount in 2025?": 7,
    "What is the total of tips?": 4000,
    "What is the total charge?": 4000,
    "How many staff are there?": 3,
    "What is the total salary in the Coast office?": 300,
    "What is the total due in the Inland area?": 500,
    "What is the total mass?": 920,
}


@pytest.mark.parametrize("question", ANSWERS)
def test_each_thing_counts_once(computed, question):
    assert computed(question).value == ANSWERS[question]


@pytest.mark.parametrize(
    ("question", "outcomes", "reason"),
    [
        ("What is the total allocation?", [750, 800], "versions of one table"),
        ("What is the total premium?", [700, 750], "versions of one table"),
        ("What is the total of cups?", [16, 3], "both have rows for Blues"),
        ("What is the total headcount?", [3, 7], "both have rows for Rye"),
        ("What is the total load?", [3, 7], "vans.xlsx, table 2"),
    ],
)
def test_tables_about_the_same_things_get_a_result_each(computed, question, outcomes, reason):
    found = computed(question)
    assert (found.value, found.outcomes) == (None, outcomes) and reason in found.text


@pytest.mark.parametrize(
    ("question", "cause"), [("What is the total toll?", "not calculated"), ("What is the total yield?", "#N/A")]
)
def test_a_value_that_is_not_to_be_trusted_gives_no_number(computed, question, cause):
    found = computed(question)
    assert found.value is None and cause in found.text


def test_a_revision_that_parts_a_merged_cell_changes_the_sum(team):
    team.upload("trips.xlsx", sheet([["Guest", "Fare"], ["Ann", 30], ["Bo"]], "B2:B3"))
    team.upload("trips.xlsx", sheet([["Guest", "Fare"], ["Ann", 30], ["Bo", 30]]))
    assert team.ask("What is the total fare?")["value"] == 60
