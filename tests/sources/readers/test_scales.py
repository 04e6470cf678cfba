"""A table's scale reaches the names of the columns that it applies to."""

import pytest

from sources.language.scales import Scale, scale_in
from sources.readers import read
from tests.sources.readers.helpers import parse, rows, saved
from tests.sources.readers.test_xlsx import workbook

TABLE = "| Region | Revenue |\n|---|---|\n| North | 120 |\n| South | 330 |"
PLAIN, SCALED = ("Region", "Revenue"), ("Region", "Revenue (in thousands of GBP)")


def names(document):
    return list(dict.fromkeys(columns for columns, _ in rows(document)))


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("All figures in £000", (1000, "GBP")),
        ("£'000s", (1000, "GBP")),
        ("Sales, $’000", (1000, "USD")),
        ("(in millions)", (10**6, "")),
        ("(Dollars in thousands, except per share data)", (1000, "USD")),
        ("Amounts are in millions of euros.", (10**6, "EUR")),
        ("Budget (€m)", (10**6, "EUR")),
        ("Budget 2025 £000", (1000, "GBP")),
        ("USD bn", (10**9, "USD")),
        ("kEUR", (1000, "EUR")),
        ("Visitors (000s)", (1000, "")),
        ("Population ('000)", (1000, "")),
        ("₹ in lakhs", (10**5, "INR")),
        ("The cap is £5,000.", None),
        ("We raised £5m, or 6 million dollars.", None),
        ("It is used in thousands of homes.", None),
        ("It cost thousands of pounds.", None),
        ("Rounded to the nearest £000", None),
        ("Length (m)", None),
        ("1'000", None),
    ],
)
def test_a_scale_is_told_from_an_amount(text, scale):
    assert scale_in(text) == (scale and Scale(*scale))


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", f"All figures in £000\n\n{TABLE}"),
        ("a.md", f"{TABLE}\n\nFigures are in £'000."),
        ("a.md", f"# Results (£000)\n\n## Regions\n\n{TABLE}"),
        ("a.md", f"# Report\n\nAll amounts are in £000.\n\n## Staff\n\nNone left.\n\n## Regions\n\n{TABLE}"),
        ("a.md", TABLE.replace("| North", "| | £000 |\n| North")),
        ("a.csv", "Results\n£000\nRegion,Revenue\nNorth,120\nSouth,330\n"),
        ("a.csv", "Region,Revenue\nNorth,120\nSouth,330\n\nAll figures in £000\n"),
        ("a.csv", "Region,Revenue\nNorth,120\nSouth,330\n(£000)\n"),
        ("a.html", "<table><caption>Results, £000</caption><tr><th>Region<th>Revenue<tr><td>North<td>120</table>"),
    ],
)
def test_a_scale_is_found_wherever_people_put_it(name, source):
    assert names(parse(name, source)) == [SCALED]


def test_a_scale_stays_with_its_own_table_and_sheet():
    assert [c for c, _ in rows(parse("a.md", f"{TABLE}\n\nIn £000\n\n{TABLE}"))[::2]] == [PLAIN, SCALED]
    assert [c for c, _ in rows(parse("a.md", f"{TABLE}\n\nNote: in £000.\n\n{TABLE}"))[::2]] == [SCALED, PLAIN]
    assert names(parse("a.md", f"## A\n\nAll figures in £000.\n\n{TABLE}\n\n## B\n\n{TABLE}")) == [SCALED, PLAIN]
    grid = [list(PLAIN), ["North", 120], ["South", 330]]
    book = workbook(Sheet1=[["All figures in £000."], *grid], Sheet2=grid)
    assert names(read("a.xlsx", saved(book))) == [SCALED, PLAIN]


def test_a_table_with_no_header_gets_its_scale_too():
    document = parse("a.html", "<p>In £000</p><table><tr><td>Rent<td>120<tr><td>Pay<td>330</table>")
    assert names(document) == [("", "(in thousands of GBP)")]


def test_years_counts_shares_and_exceptions_are_not_scaled():
    document = parse("a.csv", "In £000\nYear,Revenue,Staff,Growth,Cost per head\n2023,120,4,5%,30\n2024,330,6,7%,55\n")
    assert names(document) == [("Year", SCALED[1], "Staff", "Growth", "Cost per head")]
    accounts = "| (in millions) | 2024 |\n|---|---|\n| Revenue | 900 |\n| Earnings per share | 1.25 |"
    assert [columns[1] for columns, _ in rows(parse("a.md", accounts))] == ["2024 (in millions)", "2024"]


@pytest.mark.parametrize(
    ("note", "column", "scaled"),
    [
        ("All figures in thousands", "Revenue ($)", "Revenue ($) (in thousands)"),
        ("(in millions)", "Revenue (EUR)", "Revenue (EUR) (in millions)"),
        ("All figures in thousands", "Price ($)", "Price ($)"),
        ("All figures in £000", "Revenue (£)", "Revenue (£)"),
    ],
)
def test_a_columns_currency_is_no_scale_of_its_own_unless_the_tables_names_one(note, column, scaled):
    assert names(parse("a.md", f"{note}\n\n{TABLE.replace('Revenue', column)}")) == [("Region", scaled)]
