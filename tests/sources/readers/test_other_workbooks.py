"""The files in `workbooks/` are `clinic()`, saved by `soffice --convert-to xls` and `--convert-to ods`."""

from datetime import date, datetime, time
from pathlib import Path

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill

from sources.document import Unreadable
from sources.readers import read
from tests.sources.readers.helpers import saved, zipped
from tests.sources.readers.test_xlsx import cells, workbook

WORKBOOKS = Path(__file__).with_name("workbooks")
VALUES = {
    "Fee": (1250.5, "[$R$-416] #,##0.00", "R$1250.50"),
    "Refund": (-40, '"£"#,##0;[Red]("£"#,##0)', "-£40"),
    "Dose": (50, '0 "mg"', "50 mg"),
    "Postcode": (21340123, "00000-0000", "02134-0123"),
    "Uptake": (0.125, "0.0%", "12.5%"),
    "Opened": (date(2025, 3, 4), "dd/mm/yyyy", "2025-03-04"),
    "Month": (date(2025, 1, 1), "mmmm yyyy", "January 2025"),
    "Checked": (datetime(2025, 3, 4, 9, 30), "m/d/yy h:mm", "2025-03-04 09:30"),
    "Opens": (time(9, 30), "h:mm", "09:30"),
    "Shift": (1.5, "[h]:mm", "36:00"),
    "Licensed": (True, "General", "true"),
    "Double dose": ("=B4*2", "General", "100"),
    "Balance": ("=B4-50", "0", "0"),
    "Limit": (CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "3")), "General", "10³"),
    "Kept": (CellRichText(TextBlock(InlineFont(strike=True), "14"), "28 days"), "General", "28 days"),
}


def clinic():
    staff = [["Name", "Salary", "Leave"], ["Zoë", 48213, 25], ["Birch", 51977], ["Cedar", 1, 2], ["Elm", 3, 4]]
    facts = [["Fact", "Value"], *([name, value] for name, (value, *_) in VALUES.items())]
    book = workbook(Facts=facts, Staff=staff, Old=[["Draft"]])
    for cell, (_, number_format, _) in zip(book["Facts"]["B"][1:], VALUES.values(), strict=True):
        cell.number_format = number_format
    book["Staff"].column_dimensions["B"].hidden = True
    book["Staff"].row_dimensions[5].hidden = True
    book["Staff"].merge_cells("C2:C3")
    for cell in book["Staff"][4]:
        cell.font = Font(strike=True)
    book["Staff"]["C5"].fill = PatternFill("solid", fgColor="000000")
    book["Old"].sheet_state = "hidden"
    return saved(book)


@pytest.mark.parametrize("name", ["clinic.xls", "clinic.ods"])
def test_a_workbook_reads_the_same_in_every_format(name):
    document, original = read("misnamed.csv", (WORKBOOKS / name).read_bytes()), read("a.xlsx", clinic())
    facts = [(fact, text) for fact, (*_, text) in VALUES.items()]
    assert cells(document) == [*facts, ("Zoë", "25"), ("Birch", "25"), ("Elm", "███")]
    assert (document.blocks, document.holds) == (original.blocks, original.holds)


@pytest.mark.parametrize("name", ["clinic.xls", "clinic.ods"])
def test_a_workbook_that_was_cut_short_is_damaged(name):
    with pytest.raises(Unreadable, match="damaged"):
        read(name, (WORKBOOKS / name).read_bytes()[:3000])


def test_an_encrypted_spreadsheet_asks_for_a_copy_without_its_password():
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    with pytest.raises(Unreadable, match="password"):
        read("a.ods", zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest:encryption-data/>"}))
