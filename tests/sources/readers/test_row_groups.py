import pytest

from tests.sources.readers.helpers import parse, rows
from tests.sources.readers.pdfs import GRID, typeset

HEADER = "Name,Role,Salary\n"
GROUPED = [("Alder", "Clerk", "100", "North"), ("Birch", "Clerk", "200", "North"), ("Cedar", "Porter", "400", "South")]


def cells(name, text):
    return [found for _, found in rows(parse(name, text))]


def html(grid):
    lines = [[cell for cell in line.split(",") if cell] for line in grid.splitlines()]
    body = "".join(f"<tr><td colspan={4 - len(line)}>{'<td>'.join(line)}" for line in lines[1:])
    return f"<table><tr><th>{'<th>'.join(lines[0])}{body}</table>"


def markdown(grid):
    header, *lines = (f"|{line.replace(',', '|')}|" for line in grid.splitlines())
    return "\n".join([header, "|-|-|-|", *lines])


@pytest.mark.parametrize(("name", "write"), [("a.csv", str), ("a.html", html), ("a.md", markdown)])
def test_a_label_among_rows_becomes_a_cell_of_those_under_it(name, write):
    grid = HEADER + "North,,\nAlder,Clerk,100\nBirch,Clerk,200\nSouth,,\nCedar,Porter,400\n"
    assert cells(name, write(grid)) == GROUPED


@pytest.mark.parametrize("spans", [[], [("SPAN", (0, row), (2, row)) for row in (1, 4)]])
def test_a_label_among_the_rows_of_a_pdf_does_too(spans):
    north, south = [row[:3] for row in GROUPED[:2]], GROUPED[2][:3]
    grid = [("Name", "Role", "Salary"), ("North", "", ""), *north, ("South", "", ""), south]
    assert [found for _, found in rows(typeset(grid, [GRID, *spans]))] == GROUPED


def test_a_total_belongs_to_no_group():
    grid = HEADER + "North,,\nAlder,Clerk,100\nBirch,Clerk,200\nSouth,,\nCedar,Porter,400\nTotal,,700\n"
    assert cells("a.csv", grid) == [*GROUPED, ("Total", "", "700", "")]


@pytest.mark.parametrize("label", ["PART TIME", "Coast office", "Visitors:"])
def test_one_label_is_known_by_being_unlike_the_names_of_rows(label):
    grid = HEADER + f"Alder,Clerk,100\n{label},,\nCedar,Porter,400\n"
    assert [row[3] for row in cells("a.csv", grid)] == ["", label.rstrip(":")]


@pytest.mark.parametrize(
    "grid",
    [
        HEADER + "Alder,Clerk,100\nBirch,,\nCedar,Porter,400\n",
        "Unit,Head,Budget\nSales,Alder,100\nIT,,\nLegal,Cedar,400\n",
        "Site,Rent\nLeeds,100\nHead office,\nYork,400\n",
    ],
)
def test_a_record_that_has_only_its_name_stays_a_row(grid):
    assert len(cells("a.csv", grid)) == 3
