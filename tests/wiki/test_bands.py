"""A table of bands answers with the row that holds the question's amount."""

import pytest

from sources.language.values import find_values
from wiki.search.bands import band_in

DOSES = """# Fever syrup

## Dose by weight

| Child's weight (kg) | Dose of syrup |
|---|---|
| 5-9 | 2.5 ml |
| 10-19 | 5 ml |
| 20-39 | 7.5 ml |
| 40-60 | 10 ml |
"""
ORDERS = """# Purchasing

| Value of the order | Approved by |
|---|---|
| Up to £500 | Team leader |
| £501 - £5,000 | Head of department |
| Over £5,000 | Finance director |
"""


@pytest.mark.parametrize(
    ("cell", "header", "inside", "outside"),
    [
        ("10-20 kg", "", "20 kg", "20.5 kg"),
        ("between 2 and 5 years", "", "30 months", "18 months"),
        ("20,000 – 50,000", "Salary (£)", "£45k", "£60k"),
        ("Up to £500", "", "£500", "£501"),
        ("under 12", "Age (years)", "11 years", "12 years"),
        ("65+", "Age", "65", "64"),
        ("5 years or more", "", "5 years", "4 years"),
        ("> 40 kg", "", "41 kg", "40 kg"),
    ],
)
def test_a_band_holds_what_lies_within_its_ends(cell, header, inside, outside):
    band, (within,), (without,) = band_in(cell, header), find_values(inside), find_values(outside)
    assert band.unit == within.unit
    assert band.holds(within) and not band.holds(without)


@pytest.mark.parametrize("cell", ["5 ml", "Take up to 4 a day", "Team leader", "£5 to 10 kg", ""])
def test_other_cells_are_no_bands(cell):
    assert band_in(cell) is None


@pytest.mark.parametrize(
    ("text", "question", "right", "wrong"),
    [
        (DOSES, "What dose of syrup for a child of 14 kg?", "10-19", ("5-9", "20-39", "40-60")),
        (DOSES, "What dose of syrup does a child who weighs 35 kg get?", "20-39", ("5-9", "10-19", "40-60")),
        (ORDERS, "Who approves an order with a value of £2,000?", "Head of", ("Team leader", "Finance")),
        (ORDERS, "Who approves an order with a value of £8k?", "Finance", ("Team leader", "Head of")),
    ],
)
def test_the_row_of_the_amount_answers_alone(team, reranker, text, question, right, wrong):
    team.upload("table.md", text)
    reply = team.ask(question)
    assert reply["mode"] == "compiled"
    assert right in reply["answer"]
    assert not any(other in reply["answer"] for other in wrong)


def test_an_amount_that_no_band_holds_has_no_sure_answer(team, reranker):
    team.upload("table.md", DOSES)
    assert team.ask("What dose of syrup for a child of 3 kg?")["mode"] == "none"
