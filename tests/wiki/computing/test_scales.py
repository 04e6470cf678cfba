"""A sum heeds its table's scale, and the sides of an account."""

from datetime import date

import pytest

from tests.sources.readers.helpers import saved
from tests.sources.readers.test_xlsx import workbook

TODAY = date(2025, 6, 1)


def ledger():
    book = workbook(Sheet=[["Entry", "Movement"], ["Rent", -300], ["Sale", 500]])
    for cell in ("B2", "B3"):
        book["Sheet"][cell].number_format = '#,##0 "Cr";#,##0 "Dr"'
    return saved(book)


FILES = {
    "regions.csv": "All figures in £000\nRegion,Revenue,Staff\nNorth,120,4\nSouth,330,6\n",
    "grants.md": "# Grants\n\n| Fund | Award |\n|---|---|\n| Arts | $1.5 |\n| Sport | $2 |\n\n(in millions)",
    "plants.csv": "Plant,Outlay (€m)\nLeeds,4\nYork,5\n",
    "card.csv": "Shop,Charged\nBooks,500\nRefund,300 CR\n",
    "books.csv": "Account,Balance\nCash,100 Dr\nLoan,£400 Cr\n",
    "ledger.xlsx": ledger(),
}
SOURCES = {name: (content, {}) for name, content in FILES.items()}


@pytest.mark.parametrize(
    ("question", "value", "words"),
    [
        ("What is the total revenue?", 450_000, "Sum of Revenue: 450,000 GBP"),
        ("What is the total staff?", 10, ": 10."),
        ("How many regions have revenue over £200,000?", 1, ": 1."),
        ("What is the total award?", 3_500_000, "3,500,000 USD"),
        ("What is the total outlay?", 9_000_000, "9,000,000 EUR"),
        ("What is the total charged?", 200, "Amounts marked Cr count as negative"),
        ("What is the total balance?", -300, "300 GBP Cr"),
        ("What is the total movement?", 200, "200 Cr"),
    ],
)
def test_a_result_is_in_full_and_net(computed, question, value, words):
    result = computed(question)
    assert result.value == value
    assert words in result.text
