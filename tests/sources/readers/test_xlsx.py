from datetime import date, datetime, time

import pytest
from openpyxl import Workbook

from sources.readers import read
from tests.sources.readers.helpers import cited, headings, rows, saved, skips


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, grid in sheets.items():
        sheet = book.create_sheet(name)
        for row in grid:
            sheet.append(row)
    return book


def test_each_sheet_is_a_section_and_citations_name_its_rows():
    book = workbook(Fees=[["Fees"], [], ["Item", "Fee"], ["Visit", 20]], Beds=[["Ward", "Beds"], ["North", 8]])
    document = read("misnamed.csv", saved(book))
    assert headings(document) == [(1, "Fees"), (1, "Beds")]
    assert rows(document) == [(("Item", "Fee"), ("Visit", "20")), (("Ward", "Beds"), ("North", "8"))]
    assert [cited(document, word) for word in ("Visit", "North")] == ["sheet Fees, row 4", "sheet Beds, row 2"]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1.234, "General", "1.234"),
        (0.1 + 0.2, "General", "0.3"),
        (1250.5, "#,##0.00", "1250.50"),
        (1.006, "0.00", "1.006"),
        (0.125, "0.0%", "12.5%"),
        (-4, '"$"#,##0.00_);("$"#,##0.00)', "-$4.00"),
        (4, "#,##0 [$€-407]", "€4"),
        (4, "[$-409]0", "4"),
        (4, '0 "kg"', "4 kg"),
        (501, "00000", "00501"),
        (date(2025, 3, 4), "dd/mm/yyyy", "2025-03-04"),
        (datetime(2025, 3, 4, 9, 30), "m/d/yy h:mm", "2025-03-04 09:30"),
        (time(9, 30), "h:mm", "09:30"),
        (True, "General", "true"),
        ("1.250,50", "@", "1250.50"),
    ],
)
def test_a_stored_value_needs_no_guess(value, number_format, text):
    book = workbook(Sheet=[["Item", "Value"], ["x", value]])
    book["Sheet"]["B2"].number_format = number_format
    document = read("a.xlsx", saved(book), "de-DE")
    assert (rows(document), document.notes) == ([(("Item", "Value"), ("x", text))], ())


def test_a_merged_label_belongs_to_each_row_and_a_merged_amount_to_one():
    book = workbook(Sheet=[["Region", "Site", "Budget"], ["North", "A", 10], [None, "B"]])
    book["Sheet"].merge_cells("A2:A3")
    book["Sheet"].merge_cells("C2:C3")
    assert [cells for _, cells in rows(read("a.xlsx", saved(book)))] == [("North", "A", "10"), ("North", "B", "")]


def test_what_is_not_compiled_is_reported():
    book = workbook(Sums=[["Item", "Cost"], ["Bolt", "=1+1"]], Old=[["Draft"]])
    book["Old"].sheet_state = "hidden"
    document = read("a.xlsx", saved(book))
    assert ("hidden", "Draft") in skips(document)
    formulas, hidden = document.notes
    assert "no saved result" in formulas and "“Old” is hidden" in hidden
