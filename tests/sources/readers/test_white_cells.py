"""White text in a workbook is hidden, unless something fills its cell."""

from io import BytesIO

import odfdo
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table, TableStyleInfo

from sources.readers import read
from tests.sources.readers.helpers import saved, skips, texts
from tests.sources.readers.test_xlsx import workbook

GRID = [["Name", "Pay"], ["Ana", 51000], ["Ben", 48000]]
SHOWN = ["Name | Pay", "Ana | 51000", "Ben | 48000"]
NAVY = PatternFill("solid", fgColor="000080")


def with_white(cell, colour="FFFFFF"):
    book = workbook(Sheet=GRID)
    book["Sheet"][cell].font = Font(color=colour)
    return book, book["Sheet"]


@pytest.mark.parametrize("colour", ["FFFFFF", "FEFEFE", Color(theme=0), Color(indexed=9)])
def test_white_text_is_hidden_until_it_is_asked_for(colour):
    data = saved(with_white("B2", colour)[0])
    document = read("a.xlsx", data)
    assert skips(document) == [("hidden", "51000")]
    assert document.notes == ("The sheet “Sheet” has white text on white (B2), which was not compiled.",)
    assert texts(read("a.xlsx", data, with_hidden=True)) == SHOWN


def test_white_words_within_a_cell_are_hidden():
    book = workbook(Sheet=GRID)
    book["Sheet"]["A2"] = CellRichText("Ana", TextBlock(InlineFont(color="FFFFFF"), " is leaving"))
    assert texts(read("a.xlsx", saved(book))) == SHOWN


def test_white_text_shows_on_a_fill_or_in_a_styled_tables_header():
    book, sheet = with_white("B1")
    sheet.add_table(Table(displayName="Pay", ref="A1:B3", tableStyleInfo=TableStyleInfo(name="TableStyleMedium2")))
    sheet["B2"].font, sheet["B2"].fill = Font(color="FFFFFF"), NAVY
    document = read("a.xlsx", saved(book))
    assert (texts(document), document.notes) == (SHOWN, ())


def test_white_text_that_a_rule_may_show_holds_the_source():
    book, sheet = with_white("B2")
    sheet.conditional_formatting.add("B2:B3", CellIsRule(operator="greaterThan", formula=["0"], fill=NAVY))
    document = read("a.xlsx", saved(book))
    assert texts(document) == SHOWN
    assert "white text (B2)" in document.holds[0]


def test_white_text_is_hidden_in_opendocument():
    document, table = odfdo.Document("spreadsheet"), odfdo.Table("Sheet")
    table.set_values(GRID)
    style = odfdo.Style("table-cell", name="white")
    style.set_properties({"fo:color": "#ffffff"}, area="text")
    document.insert_style(style, automatic=True)
    table.set_cell("B2", odfdo.Cell(51000, style="white"))
    document.body.clear()
    document.body.append(table)
    document.save(output := BytesIO())
    assert skips(read("a.ods", output.getvalue())) == [("hidden", "51000")]
