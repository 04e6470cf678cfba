"""A first row that looks like any other is a header if its words, or what stands under it, say so."""

import docx
import pytest

from sources.readers import read
from tests.sources.readers.helpers import parse, rows, saved
from tests.sources.readers.pdfs import GRID, typeset


def in_word(grid):
    document = docx.Document()
    for row, texts in zip(document.add_table(len(grid), len(grid[0])).rows, grid, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return read("a.docx", saved(document))


def in_html(grid):
    return parse("a.html", "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in grid) + "</table>")


def in_pdf(grid):
    return typeset(grid, [GRID], widths=[140] * len(grid[0]), head_rows=0)


def grid_of(text):
    return [line.split("|") for line in text.split("/")]


@pytest.mark.parametrize("write", [in_word, in_html, in_pdf])
@pytest.mark.parametrize(
    "text",
    [
        "Role|Responsibility/Nurse|Checks the fridge/Porter|Moves the stock",
        "Term|Meaning/Carer|Someone who looks after a patient",
        "Record|Retention period/Payroll|6 years/Deeds|Permanent",
        "Spill|What to do/Blood|Use the kit/Water|Mop it",
        "Room|Hire/Hall|£40/Studio|£25",
        "Region|2023|2024/North|120|130/South|300|310",
        "Item|2024 £'000|2023 £'000/Rent|120|130/Wages|300|310",
        "Region|Q1|Q2/North|120|130/South|300|310",
        "Name|Address line 1|Role/Ana|Elm Road|Nurse/Ben|Oak Lane|Porter",
    ],
)
def test_an_unstyled_header_names_the_columns(write, text):
    header, *body = grid = grid_of(text)
    assert rows(write(grid)) == [(tuple(header), tuple(row)) for row in body]


@pytest.mark.parametrize("write", [in_word, in_html, in_pdf])
@pytest.mark.parametrize(
    "text",
    [
        "Name|Ana Ruiz/Role|Nurse/Ward|Elm",
        "Subject|Notice period/Owner|Finance/Status|Approved",
        "Nurse|Checks the fridge/Porter|Moves the stock",
        "Hall|£40/Studio|£25/Office|£10",
    ],
)
def test_a_form_or_a_list_keeps_its_first_row(write, text):
    assert rows(write(grid_of(text))) == [((), tuple(row)) for row in grid_of(text)]
