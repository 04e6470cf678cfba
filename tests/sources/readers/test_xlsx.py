from datetime import date, datetime, time
from io import BytesIO

import pytest
import xlsxwriter
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.utils.datetime import MAC_EPOCH

from sources.readers import read
from tests.sources.readers.helpers import cited, headings, rows, saved, skips, texts


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, grid in sheets.items():
        sheet = book.create_sheet(name)
        for row in grid:
            sheet.append(row)
    return book


def cells(document):
    return [found for _, found in rows(document)]


def uncalculated(*grid):
    """XlsxWriter cannot calculate, and saves 0 as the result of every formula."""
    with xlsxwriter.Workbook(output := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(grid):
            sheet.write_row(at, 0, row)
    return output.getvalue()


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
        (1250.5, '"R$" #,##0.00', "R$1250.50"),
        (1250.5, "[$R$-416]\\ #,##0.00", "R$1250.50"),
        (40, '"A$"#,##0', "A$40"),
        (40, "[$$-C09]#,##0", "A$40"),
        (40, "[$$-en-CA]#,##0", "C$40"),
        (40, "[$$-409]#,##0", "$40"),
        (40, "[$CHF-807] #,##0.00", "CHF 40.00"),
        (-40, '_ "CHF" * #,##0_ ;_ "CHF" * \\-#,##0_ ;_ "CHF" * "-"_ ;_ @_ ', "-CHF 40"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$0"),
        (50, '0"mg"', "50 mg"),
        (50, "0\\ \\m\\g", "50 mg"),
        (2.5, 'General" mmol/L"', "2.5 mmol/L"),
        (-20, '0"°C"', "-20°C"),
        (21340123, "00000-0000", "02134-0123"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (42, '"INV-"0000', "INV-0042"),
        (1_250_000, '0.0,,"m"', "1250000.0"),
        (1, '"Yes";;"No"', "Yes"),
        (45658, "mmmm yyyy", "January 2025"),
        (1.5, "[h]:mm", "36:00"),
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


def test_a_merged_cell_is_stated_of_each_row_and_marked_as_a_repeat():
    book = workbook(Sheet=[["Region", "Site", "Budget"], ["North", "A", 10], [None, "B"]])
    book["Sheet"].merge_cells("A2:A3")
    book["Sheet"].merge_cells("C2:C3")
    document = read("a.xlsx", saved(book))
    assert cells(document) == [("North", "A", "10"), ("North", "B", "10")]
    assert [block.merged for block in document.blocks[1:]] == [(), (0, 2)]


def test_a_bold_cell_alone_labels_the_rows_under_it():
    book = workbook(Sheet=[["Name", "Desk"], ["Alder", 1], ["Upstairs"], ["Birch", 2], ["Cedar"], ["Elm", 3]])
    book["Sheet"]["A3"].font = Font(bold=True)
    assert [row[::2] for row in cells(read("a.xlsx", saved(book)))] == [
        ("Alder", ""),
        *((name, "Upstairs") for name in ("Birch", "Cedar", "Elm")),
    ]


def test_raised_struck_and_symbol_text_is_read_as_it_shows():
    raised = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "3"), " CFU")
    changed = CellRichText(TextBlock(InlineFont(strike=True), "14"), "28 days")
    symbol = CellRichText("50 ", TextBlock(InlineFont(rFont="Symbol"), "m"), "g")
    book = workbook(Sheet=[["Area", "Limit"], ["Yard", raised], ["Shed", 9], ["Lab", changed], ["Ward", symbol]])
    for cell in book["Sheet"][3]:
        cell.font = Font(strike=True)
    document = read("a.xlsx", saved(book))
    assert cells(document) == [("Yard", "10³ CFU"), ("Lab", "28 days"), ("Ward", "50 µg")]
    assert skips(document) == [("struck out", "Shed | 9"), ("struck out", "14")]


def test_hidden_columns_cells_and_sheets_are_read_only_on_request():
    staff = [["Name", "Salary", "Bonus", "Desk"], ["Alder", 48213, 900, "A1"], ["Birch", 51977, 800, "B2"]]
    book = workbook(Staff=staff, Old=[["Name", "Left"], ["Cedar", "03/04/2025"]])
    book["Staff"].column_dimensions.group("B", "C", hidden=True)
    book["Staff"]["D3"].number_format = ";;;"
    book["Old"].sheet_state = "veryHidden"
    document = read("a.xlsx", saved(book))
    assert texts(document) == ["Staff", "Name | Desk", "Alder | A1", "Birch | "]
    assert {("hidden", "48213 | 900"), ("hidden", "Cedar | 03/04/2025")} <= set(skips(document))
    assert document.notes == (
        "The sheet “Staff” has hidden columns (B, C), which were not compiled.",
        "The sheet “Old” is hidden, and was not compiled.",
    )
    asked_for = cells(read("a.xlsx", saved(book), with_hidden=True))
    assert asked_for[1:] == [("Birch", "51977", "800", "B2"), ("Cedar", "03/04/2025")]


def test_hidden_rows_hold_the_source():
    book = workbook(Staff=[["Name", "Desk"], ["Alder", "A1"], ["Birch", "B2"]])
    book["Staff"].row_dimensions[3].hidden = True
    document = read("a.xlsx", saved(book))
    (hold,) = document.holds
    assert "hidden rows (3)" in hold and "Birch" not in hold and len(cells(document)) == 2


def test_a_note_says_that_comments_were_not_read():
    book = workbook(Staff=[["Name", "Desk"], ["Alder", "A1"]])
    book["Staff"]["B2"].comment = Comment("Until May.", "")
    assert read("a.xlsx", saved(book)).notes == ("The comments on cells were not read.",)


def test_arithmetic_that_was_saved_as_zero_is_worked_out():
    grid = [["Item", "Units", "Price", "Cost"], ["Bolt", 4, 30, "=B2*C2"], ["Nut", 8, 100, "=ROUND($B3*C3,2)"]]
    document = read("a.xlsx", uncalculated(*grid, ["Total", "", "", "=SUM(D2:D3)"]))
    assert [row[3] for row in cells(document)] == ["120", "800", "920"]
    assert "worked them out" in document.notes[0]


@pytest.mark.parametrize("formula", ["=VLOOKUP(A2,F:G,2)", "=Other!A1", "=B2+1", "=1/0", "=A2*2", "=2^3"])
def test_any_other_formula_that_was_saved_as_zero_has_no_value(formula):
    document = read("a.xlsx", uncalculated(["Item", "Cost"], ["Bolt", formula], ["Nut", "=B2*2"], ["Pin", 0]))
    assert [cost for _, cost in cells(document)] == ["not calculated", "not calculated", "0"]
    assert "no saved result" in document.notes[0]


def test_days_count_from_1904_where_the_workbook_says_so():
    book = workbook(Sheet=[["Order", "Due date"], ["Alder", date(2025, 3, 25)], ["Birch", 44279]])
    book.epoch = MAC_EPOCH
    assert cells(read("a.xlsx", saved(book))) == [("Alder", "2025-03-25"), ("Birch", "2025-03-25")]


def test_a_date_may_be_stored_as_text_as_strict_workbooks_do():
    book = workbook(Fees=[["Item", "Fee", "Since"], ["Visit", 20, date(2025, 3, 4)]])
    book.iso_dates = True
    assert cells(read("a.xlsx", saved(book))) == [("Visit", "20", "2025-03-04")]


def test_a_column_that_is_dragged_shut_is_hidden_and_an_indent_is_not():
    staff = [["Name", "Illness", "Desk", "Pay"], ["Alder", "Gout", "A1", 48213], ["Birch", "Flu", "B2", 51977]]
    book = workbook(Staff=staff, Notes=[["Desks are shared."], [None, "Ask first."]])
    for sheet, column in (("Staff", "B"), ("Staff", "D"), ("Notes", "A")):
        book[sheet].column_dimensions[column].width = 0.3
    document = read("a.xlsx", saved(book))
    assert cells(document)[:2] == [("Alder", "A1"), ("Birch", "B2")]
    assert "Desks are shared." in " ".join(texts(document))
    assert document.notes == ("The sheet “Staff” has hidden columns (B, D), which were not compiled.",)
