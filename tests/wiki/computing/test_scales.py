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
    "clinics.csv": "All figures in thousands\nClinic,Takings ($),Visits\nElm,120,900\nOak,480,1500\n",
    "journal.csv": "Item,Posted,Dr/Cr\nGloves,500,Dr\nRefund,300,Cr\nMasks,100,DR\n",
    "bank.csv": "Payee,Type,Moved\nRent,Debit,70\nSale,Credit,100\n",
    "signed.csv": "Party,Type,Transferred\nRent,Debit,-70\nSale,Credit,100\n",
    "till.csv": "Buyer,Card type,Tendered\nAl,Debit,70\nBo,Credit,100\n",
    "lenders.csv": "Lender,Credit rating,Lent\nAl,C,70\nBo,D,100\n",
    "gaps.csv": "Line,Booked,D/C\nOne,5,D\nTwo,3,C\nThree,1,\n",
    "vat.csv": "Bill,Tax,Gross,Dr/Cr\nOne,2,12,Dr\nTwo,1,6,Cr\n",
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
        ("What is the total takings?", 600_000, "600,000 USD"),
        ("What is the total of visits?", 2400, ": 2,400."),
        ("What is the total posted?", 300, "300 Dr"),
        ("What is the highest posted?", 500, ": 500 (Gloves)"),
        ("What is the total moved?", -30, "30 Cr"),
        ("What is the total transferred?", 30, ": 30."),
        ("What is the total tendered?", 170, ": 170."),
        ("What is the total lent?", 170, ": 170."),
        ("What is the total booked?", None, "marks neither a debit nor a credit in 1 row"),
        ("What is the total gross?", 6, "6 Dr"),
        ("What is the total tax?", None, "may be about Gross alone"),
    ],
)
def test_a_result_is_in_full_and_net(computed, question, value, words):
    result = computed(question)
    assert result.value == value
    assert words in result.text
