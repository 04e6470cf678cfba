from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from wiki.answers.computed.catalogue import describe_tables
from wiki.answers.computed.questions import compute
from wiki.clocks import Moment

SUM = {"operation": "sum", "column": "cost"}


def test_a_table_is_gathered_from_sources_and_subtotals_are_left_out(team):
    team.upload("may.csv", "Item,Cost\nTaxi,40\nBus,2\nTravel total,42\nTotal knee brace,9\nGrand total,51\n")
    team.upload("june.csv", "cost,item\n40,Taxi\n")
    assert team.post("query/", query=SUM)["value"] == 91
    assert team.post("query/", query=SUM | {"table": "june"})["value"] == 40
    taxis = team.post("query/", query=SUM | {"filters": [{"column": "Item", "test": "is", "values": [" TAXI"]}]})
    assert (taxis["value"], taxis["inputs"], [row["label"] for row in taxis["rows"]]) == (80, 2, ["Taxi", "Taxi"])
    with team.scope():
        (table,) = describe_tables("What did each taxi cost?", Moment.at())
    assert {column["name"].lower(): column["type"] for column in table["columns"]} == {"cost": "number", "item": "text"}


def test_a_copy_of_a_sheet_is_not_silently_counted_twice(team):
    for name in ("orders.csv", "orders copy.csv"):
        team.upload(name, "Order,Cost\nA-1,5\nA-2,6\n")
    assert team.post("query/", query=SUM)["value"] == 11


def test_a_row_that_another_table_repeats_gives_both_outcomes(team):
    team.upload("orders.csv", "Order,Cost\nA-1,5\nA-2,6\n")
    team.upload("late.csv", "Order,Cost\nA-2,6\nA-3,1\n")
    found = team.post("query/", query=SUM)
    assert (found["value"], found["outcomes"]) == (None, [12, 18])


def test_a_result_follows_both_clocks_and_warns_of_waiting_changes(team, new_team):
    team.upload("fees.csv", "Item,Cost\nTaxi,40\nBus,2\n", effective_on="2023-01-01")
    team.policy("manual")
    team.upload("fees.csv", "Item,Cost\nTaxi,50\nBus,2\n", effective_on="2024-01-01")
    waiting = team.post("query/", query=SUM)
    assert (waiting["value"], waiting["unreviewed"]) == (42, True)
    team.decide_all("approve")
    decided = team.post("query/", query=SUM)
    assert (decided["value"], decided["unreviewed"]) == (52, False)
    assert team.post("query/", query=SUM, valid_on="2023-06-01")["value"] == 42
    assert new_team().send("post", "query/", query=SUM).json()["detail"] == "The wiki has no tables."


def test_a_question_can_name_the_day_that_it_asks_about(team):
    team.upload("mileage.md", "# Mileage\n\nThe mileage rate is $0.40.\n", effective_on="2023-01-01")
    team.upload("mileage.md", "# Mileage\n\nThe mileage rate is $0.45.\n", effective_on="2024-01-01")
    with team.scope():
        then = compute("What was the mileage rate on 1 June 2023?", Moment.at())
        assert (then.value, then.valid_on) == (0.4, date(2023, 6, 1))
        assert compute("What is the current mileage rate?", Moment.at()).value == 0.45


def test_a_bad_query_is_refused_with_its_cause(team):
    team.upload("fees.csv", "Item,Cost\nTaxi,40\nBus,2\n")
    for query, cause in [
        ([], "JSON object"),
        ({"operation": "guess"}, "`operation` must be one of"),
        ({"operation": "sum"}, "needs `column`"),
        (SUM | {"colum": "x"}, "no field 'colum'"),
        (SUM | {"unit": "days"}, "takes no `unit`"),
        (SUM | {"column": "Item"}, "does not hold numbers"),
        (SUM | {"column": "Price"}, "Item, Cost"),
        (SUM | {"table": "a\0"}, "printable"),
        (SUM | {"filters": [{"column": "Cost", "test": "above", "values": ["lots"]}]}, "holds numbers"),
        (SUM | {"filters": [{"column": "Cost", "test": "between", "values": [1]}]}, "takes 2"),
        ({"operation": "add", "phrases": ["2024-01-01"], "amount": 99999, "unit": "years"}, "outside the calendar"),
    ]:
        response = team.send("post", "query/", query=query)
        assert response.status_code == 400 and cause in response.json()["detail"], query


@pytest.mark.parametrize("question", ["How do I book leave?", "Where is the depot?", "Can I claim a taxi?", "", "?"])
def test_an_ordinary_question_costs_no_query(database, question):
    with CaptureQueriesContext(connection) as queries:
        assert compute(question, Moment.at()) is None
    assert not queries
