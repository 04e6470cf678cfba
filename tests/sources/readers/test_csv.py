import csv
import io
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sources.document import Unreadable
from sources.readers import read
from tests.sources.readers.helpers import headings, origin, outline, parse, rows, texts

NAMES = ("Invoice", "Due", "Amount")
CLEAN = [(NAMES, ("A-1", "2025-03-04", "1250.50")), (NAMES, ("A-2", "2025-03-25", "-749.50"))]
BODY = "A-1,2025-03-04,1250.50\nA-2,2025-03-25,-749.50\n"


def column(name, *cells, locale="en-US"):
    table = f"Item;{name}\n" + "".join(f"x;{cell}\n" for cell in cells)
    document = read("a.csv", table.encode(), locale)
    return [cells[1] for _, cells in rows(document)], document.notes


@pytest.mark.parametrize(
    "saved",
    [
        "Invoice,Due,Amount\n" + BODY,
        "Invoice;Due;Amount\r\nA-1;04.03.2025;1.250,50\r\n;;\r\nA-2;25.03.2025;749,50-\r\n;;\r\n",
        'Invoice\tDue\tAmount\t\rA-1\t3/4/2025\t"1,250.50"\t\rA-2\t3/25/2025\t(749.50)\t',
        "sep=|\nInvoice|Due|Amount\nA-1|04/03/25|1\xa0250,50\nA-2|25/03/25|−749,50\n",
        '"Invoice", "Due", "Amount"\n"A-1", "4 Mar 2025", "1\'250.50"\n"A-2", "March 25, 2025", "-749.50"\n',
        "Invoices, first quarter\n\nInvoice,Due,Amount\n" + BODY + "\nAll amounts include tax.\n",
        "Exported by,Maria\nDate:,2025-04-01\n\nInvoice,Due,Amount\n" + BODY,
        "Order,,Money\nInvoice,Due,Amount\n" + BODY,
        "```csv\nInvoice,Due,Amount\n" + BODY + "```\n",
        "Invoice,Due,Amount\nA-1,2025/3/4 00:00:00,１２５０．５０\nInvoice,Due,Amount\nA-2,2025-03-25,-749.50",
    ],
)
def test_a_table_as_really_saved_gives_the_rows_of_the_clean_one(saved):
    document = parse("a.csv", saved)
    assert (rows(document), document.notes) == (CLEAN, ())


def test_a_title_is_a_heading_and_rows_keep_their_numbers():
    document = parse("a.csv", 'Stock;;\n;;\nItem;Note;Count\nBolt;"two\nlines";3\nNut;;4\n')
    assert headings(document) == [(1, "Stock")]
    assert texts(document)[2:] == ["Bolt | two lines | 3", "Nut |  | 4"]
    assert (document.unit, origin(document, "Nut")) == ("row", 5)


@pytest.mark.parametrize(
    ("name", "written", "plain"),
    [
        ("Cost", ["€1.250,00", "12,5 kg", "(3,5 %)", "$-4"], ["€1250.00", "12.5 kg", "-3.5 %", "-$4"]),
        ("Cost", ["1.234", "12,5", "n/a"], ["1234", "12.5", "n/a"]),
        ("Cost", ["1.234", "0.125", "1.5e+03"], ["1.234", "0.125", "1500"]),
        ("Cost", ["12,34,567.50"], ["1234567.50"]),
        ("Count", ["12.0", "3.0"], ["12", "3"]),
        ("Agent", ["007", "+49 301 234 567", "12E3", "192.168.100.200", "1.2.10", "030 123 456"], None),
        ("Phone", ["555 123 456"], None),
        ("Floors", ["1,2", "1,2,3", "4"], None),
        ("Version", ["1.0", "2.0"], None),
        ("Paid", ["TRUE", "False"], ["true", "false"]),
        ("Seen", ["03/04/2025 14:30", "13/04/2025 9:05"], ["2025-04-03 14:30", "2025-04-13 9:05"]),
    ],
)
def test_values_are_respelled_and_identifiers_are_not(name, written, plain):
    assert column(name, *written) == (plain or written, ())


@pytest.mark.parametrize(
    ("cell", "locale", "plain"),
    [
        ("03/04/2025", "en-US", "2025-03-04"),
        ("03/04/2025", "en-GB", "2025-04-03"),
        ("1.234", "en-US", "1.234"),
        ("1.234", "de-DE", "1234"),
        ("1,234", "fr", "1.234"),
    ],
)
def test_an_ambiguous_column_follows_the_locale_and_says_so(cell, locale, plain):
    cells, [note] = column("Value", cell, locale=locale)
    assert cells == [plain]
    assert all(part in note for part in ("Value", locale, f"{cell} is {plain}"))


def test_a_year_that_could_be_in_either_century_is_noted():
    cells, [note] = column("Born", "25.03.55")
    assert (cells, "1955-03-25" in note) == (["1955-03-25"], True)


def test_one_column_settles_another():
    assert rows(parse("a.csv", "Count;Price\n1.234;2,50\n"))[0][1] == ("1234", "2.50")


def test_serial_dates_are_dates_under_a_name_that_says_so():
    assert column("Start date", "45720")[0] == ["2025-03-04"]
    assert column("Salary", "45720") == (["45720"], ())


@pytest.mark.parametrize(
    ("saved", "names"),
    [
        ("Site,2024,2025\nNorth,5,6\n", ("Site", "2024", "2025")),
        (",Beds,Staff\nNorth,5,6\n", ("", "Beds", "Staff")),
        ("Site,Q1,,Q2,\n,In,Out,In,Out\nN,1,2,3,4\nS,1,2,3,4\n", ("Site", "Q1 In", "Q1 Out", "Q2 In", "Q2 Out")),
        ("Part,Mass,Cost\n,kg,[EUR]\nBolt,1,2\nNut,3,4\n", ("Part", "Mass (kg)", "Cost (EUR)")),
        ("Part,Cost,Count,Share\n,$,-,-\nBolt,1,2,3\nNut,3,4,5\n", ("Part", "Cost ($)", "Count", "Share")),
        ("Name,Role\nAda,Nurse\n\nBo,Porter\nCy,Cook\n", ("Name", "Role")),
        ("Name,Role\nAda,Nurse\nBo,Porter,part-time\nCy,Cook\n", ("Name", "Role", "")),
        ("Weight\n12,5\n3\n", ("Weight",)),
        ("North,5,6\nSouth,7,8\n", ()),
    ],
)
def test_the_header_is_found(saved, names):
    assert {columns for columns, _ in rows(parse("a.csv", saved))} == {names}


def test_tables_below_and_beside_each_other_keep_their_own_headers():
    below = parse("a.csv", "Site,Beds\nNorth,5\nSouth,6\n\nFleet\nVan,Seats\nBlue,3\n")
    assert outline(below)[3:] == [("heading", "Fleet"), ("header", "Van | Seats"), ("row", "Blue | 3")]
    beside = parse("a.csv", "Site,Beds,,Van,Seats\nN,5,,Blue,3\nS,6,,,\nE,7,,,\n")
    assert rows(beside)[2:] == [(("Site", "Beds"), ("E", "7")), (("Van", "Seats"), ("Blue", "3"))]


def test_a_quote_that_never_closes_is_refused():
    with pytest.raises(Unreadable, match="row 2"):
        parse("a.csv", 'Item,Size\nPipe,"3\nBolt,4\n')


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.dates(date(1970, 1, 1), date(2049, 1, 1)), st.integers(-(10**9), 10**9)), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([("en-US", "%m/%d/%Y", ",."), ("de-DE", "%d.%m.%Y", ".,"), ("fr-FR", "%d/%m/%y", " ,")]),
)
def test_any_table_saved_in_its_locale_reads_back(records, separator, custom):
    locale, pattern, marks = custom
    records = [(day, Decimal(cents).scaleb(-2)) for day, cents in records]
    saved = io.StringIO()
    spelled = [(f"{day:{pattern}}", f"{amount:,}".translate(str.maketrans(",.", marks))) for day, amount in records]
    csv.writer(saved, delimiter=separator).writerows([("Day", "Amount"), *spelled])
    found = rows(read("a.csv", saved.getvalue().encode(), locale))
    assert found == [(("Day", "Amount"), (day.isoformat(), str(amount))) for day, amount in records]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(["", "", "Name", "kg", "By:", "7", "2024", "w"]), max_size=6), max_size=12))
def test_no_grid_loses_a_cell(grid):
    grid = [[f"w{r}x{c}y" if cell == "w" else cell for c, cell in enumerate(row)] for r, row in enumerate(grid)]
    text = " ".join(texts(parse("a.csv", "\n".join(["Top", *map(",".join, grid)]))))
    assert [cell for row in grid for cell in row if cell.rstrip(":") not in text] == []
