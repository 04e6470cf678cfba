"""03/04/2025 and 1.234 give a computed answer only where the file or a locale settles them."""

import json
from email.message import EmailMessage
from io import BytesIO

import docx
import pytest
from openpyxl import Workbook
from reportlab.platypus import SimpleDocTemplate, Table

from tests.sources.readers.helpers import saved, zipped

ORDERS = [["Order", "Shipped", "Weight"], ["Alder", "03/04/2025", "1.234"], ["Birch", "05/04/2025", "2.345"]]
IN_APRIL, WEIGHT = "How many orders shipped in April 2025?", "What is the total weight?"


def csv(rows):
    return "".join(";".join(row) + "\n" for row in rows)


def markdown(rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))


def xlsx(*sheets):
    book = Workbook()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet() if at else book.active
        for row in rows:
            sheet.append(row)
    return saved(book)


def word(rows):
    document = docx.Document()
    table = document.add_table(len(rows), len(rows[0]))
    for row, cells in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    return saved(document)


def html(rows):
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows[1:])
    return f"<table><tr><th>{'</th><th>'.join(rows[0])}</th></tr>{body}</table>"


def pdf(rows):
    SimpleDocTemplate(output := BytesIO()).build([Table(rows, style=[("GRID", (0, 0), (-1, -1), 1, "black")])])
    return output.getvalue()


def attached(rows):
    message = EmailMessage()
    message["Subject"] = "Orders"
    message.set_content("The list is attached.")
    message.add_attachment(csv(rows), subtype="csv", filename="orders.csv")
    return message.as_bytes()


FORMATS = {
    "csv": csv,
    "xlsx": xlsx,
    "json": lambda rows: json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]),
    "md": markdown,
    "html": html,
    "docx": word,
    "pdf": pdf,
    "eml": attached,
}


def choose(team, locale):
    team.call("patch", "tenant/", locale=locale)


def values(team, *questions):
    return [team.ask(question)["value"] for question in questions]


def assert_unresolved(reply, written):
    assert (reply["mode"], reply["value"]) == ("computed", None)
    assert all(part in reply["answer"] for part in ("unresolved", written, "locale"))


@pytest.mark.parametrize("extension", FORMATS)
def test_a_table_is_unresolved_until_a_locale_is_chosen(team, extension):
    team.upload(f"orders.{extension}", FORMATS[extension](ORDERS))
    assert_unresolved(team.ask(IN_APRIL), "03/04/2025")
    assert_unresolved(team.ask(WEIGHT), "1.234")
    assert values(team, "How many orders shipped in 2025?") == [2]
    choose(team, "de-DE")
    assert values(team, IN_APRIL, WEIGHT) == [2, 3579]
    choose(team, "en-US")
    assert values(team, IN_APRIL, WEIGHT) == [0, 3.579]


@pytest.mark.parametrize("extension", ["csv", "eml"])
def test_a_number_that_was_respelled_is_not_read_a_second_time(team, extension):
    choose(team, "de-DE")
    team.upload(
        f"orders.{extension}", FORMATS[extension]([["Order", "Weight"], ["Alder", "1,234"], ["Birch", "2,345"]])
    )
    assert values(team, WEIGHT) == [3.579]


def test_a_number_that_excel_stores_is_never_in_doubt(team):
    team.upload("orders.xlsx", xlsx([["Order", "Weight"], ["Alder", 1.234], ["Birch", "2.345"]]))
    choose(team, "de-DE")
    assert values(team, WEIGHT) == [2346.234]


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        (["1.234", "2,5"], 1236.5),
        (["1,234", "2.5"], 1236.5),
        (["$1,234", "$2,345"], 3579),
        (["1.234 €", "2.345 €"], 3579),
        (["1,234 €", "2,5 €"], 3.734),
        (["1,200", "950"], 2150),
        (["1,000", "2,000"], 3000),
        (["0.125", "1.234"], 1.359),
        (["1,234", "2,345"], None),
        (["1.000", "2.000"], None),
    ],
)
@pytest.mark.parametrize("extension", ["csv", "md"])
def test_a_column_settles_its_numbers_where_it_can(team, extension, cells, total):
    rows = [["Order", "Amount"], *zip(("Alder", "Birch"), cells, strict=True)]
    team.upload(f"orders.{extension}", FORMATS[extension](rows))
    assert values(team, "What is the total amount?") == [total]


def test_the_rest_of_a_file_settles_a_table_whatever_the_locale(team):
    choose(team, "en-US")
    team.upload("orders.md", f"Checked on 25/04/2025, for 12,50 €.\n\n{markdown(ORDERS)}")
    more = [ORDERS[0], ["Cedar", *ORDERS[1][1:]], ["Elm", *ORDERS[2][1:]]]
    team.upload("more.xlsx", xlsx(more, [["Checker", "Day", "Fee"], ["Ann", "25/04/2025", "12,50"]]))
    assert values(team, IN_APRIL, WEIGHT) == [4, 7158]


def test_one_file_does_not_settle_another(team):
    team.upload("a.md", "# Orders\n\n" + markdown(ORDERS))
    team.upload("b.md", "# Orders\n\n" + markdown([ORDERS[0], ["Cedar", "25/04/2025", "2,5"]]))
    reply = team.ask(IN_APRIL)
    assert_unresolved(reply, "a.md")
    assert "Alder" in reply["evidence"][0]["text"]


def test_prose_is_unresolved_until_a_locale_is_chosen(team):
    team.upload("notes.md", "# Notes\n\nThe boiler was inspected on 03/04/2025.\n\nThe page limit is 1.234.")
    questions = ("What date is 10 days after the boiler was inspected?", "What is the current page limit?")
    for question, written in zip(questions, ("03/04/2025", "1.234"), strict=True):
        assert_unresolved(team.ask(question), written)
    choose(team, "de-DE")
    assert values(team, *questions) == ["2025-04-13", 1234]


def test_a_date_in_a_question_follows_the_locale(team):
    team.upload("orders.csv", "Order,Shipped\nAlder,2025-03-20\nBirch,2025-05-20\n")
    question = "How many orders shipped before 03/04/2025?"
    assert_unresolved(team.ask(question), "the question")
    choose(team, "en-GB")
    assert values(team, question, "What date is 2 days after 03/04/2025?") == [1, "2025-04-05"]


@pytest.mark.parametrize("name", ["orders.csv", "orders.zip"])
def test_uploading_a_file_again_corrects_a_reading_under_the_wrong_locale(team, name):
    content = csv(ORDERS) if name.endswith("csv") else zipped({"orders.csv": csv(ORDERS)})
    choose(team, "en-US")
    first = team.upload(name, content)
    assert team.upload(name, content)["revision"] == first["revision"]
    choose(team, "en-GB")
    assert values(team, IN_APRIL) == [0]
    second = team.upload(name, content)
    assert [team.ask(IN_APRIL, **clock)["value"] for clock in ({}, {"valid_on": "2020-01-01"})] == [2, 2]
    assert team.upload(name, content)["revision"] == second["revision"]


def test_a_rule_from_a_date_with_two_readings_is_not_the_current_one_before_either(team):
    team.upload("fees.md", "# Fees\n\nFrom 03/04/2999, the booking fee is $9.")
    assert values(team, "What is the current booking fee?") == [None]


def test_a_row_that_dates_an_event_follows_its_column(team):
    rows = [["Project", "Launched"], ["Alder", "03-04-25"], ["Birch", "25-04-25"]]
    team.upload("projects.md", markdown(rows))
    assert values(team, "What date is 2 days after Alder launched?") == ["2025-04-05"]
