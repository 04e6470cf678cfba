"""A computed answer is overtaken by a row that arrives as much as by one that leaves."""

from datetime import timedelta

import pytest

from tests.clock import EVENING
from tests.curation.test_imports import check_the_log_is_current
from tests.web.visitor import Visitor

CONTRACTS = "Contract,Region,Amount\nC-1,North,100\nC-2,South,250\nC-3,North,400\n"
NORTH, SOUTH = "C-4,North,50\n", "C-5,South,70\n"
COUNT = "How many contracts are in the North?"


@pytest.fixture
def team(clock, new_team):
    team = new_team()
    team.upload("contracts.csv", CONTRACTS, effective_on="2030-01-01")
    return team


def file(team, answer):
    assert answer["mode"] == "computed"
    team.post(f"answers/{answer['id']}/file/")


def state(team, question=COUNT, **clocks):
    """Whether the filed answer is stale, and whether the one on record is overtaken."""
    overtaken = [answer["question"] for answer in team.all("answers/overtaken/")]
    return "is stale" in team.page(question, **clocks)["markdown"], question in overtaken


@pytest.mark.parametrize(
    "question", [COUNT, "What is the total amount of contracts in the North?", "Which contracts are in the North?"]
)
def test_only_a_row_that_counts_overtakes_it(team, question):
    file(team, team.ask(question))
    team.upload("contracts.csv", CONTRACTS + SOUTH)
    assert state(team, question) == (False, False)
    before = team.all("feed/")[-1]["created_at"]
    team.upload("contracts.csv", CONTRACTS + SOUTH + NORTH)
    assert state(team, question) == (True, True)
    assert "is stale" not in team.page(question, as_of=before)["markdown"]
    check_the_log_is_current(team)


def test_a_row_in_another_file_overtakes_it_until_that_is_retracted(team):
    file(team, team.ask(COUNT))
    more = team.upload("more contracts.csv", f"Contract,Region,Amount\n{NORTH}C-6,West,10\n")
    assert state(team) == (True, True)
    team.retract(more)
    assert state(team) == (False, False)
    check_the_log_is_current(team)


def test_a_row_of_a_future_edition_overtakes_it_on_its_day(team, clock):
    team.upload("contracts.csv", CONTRACTS + NORTH, effective_on="2031-04-01")
    file(team, team.ask(COUNT))
    assert (state(team), state(team, valid_on="2031-04-01")[0]) == ((False, False), True)
    clock(EVENING + timedelta(days=35))
    team.begin_day()
    assert state(team) == (True, True)
    check_the_log_is_current(team)


def test_an_answer_that_is_filed_too_late_is_stale_until_it_is_asked_again(team):
    answer = team.ask(COUNT)
    team.upload("contracts.csv", CONTRACTS + NORTH)
    file(team, answer)
    assert state(team)[0]
    file(team, team.ask(COUNT))
    assert not state(team)[0]


def test_a_count_of_mentions_is_overtaken_by_a_new_document(team):
    question = "How many documents mention Marsh Depot?"
    team.upload("a.md", "# Floods\n\nStaff gather at Marsh Depot.")
    file(team, team.ask(question))
    team.upload("b.md", "# Post\n\nParcels go to Marsh Depot.")
    assert state(team, question) == (True, True)


def test_editors_are_told_what_has_arrived(team):
    answer = team.ask(COUNT)
    file(team, answer)
    team.upload("contracts.csv", CONTRACTS + NORTH)
    ((claim,),) = [each["arrived"] for each in team.all("answers/overtaken/")]
    assert "C-4" in claim["text"]
    listed = Visitor(team).open("review/overtaken/")
    assert "C-4" in listed.text and "has been overtaken" in listed.follow(COUNT).text
    team.post("lint/")
    assert "does not count 1 claim" in team.all("findings/", kind="stale")[0]["summary"]


def test_the_history_of_a_stale_answer_names_the_row_that_came(team):
    file(team, team.ask(COUNT))
    team.upload("contracts.csv", CONTRACTS + NORTH)
    entries = team.all(f"pages/{team.page(COUNT)['slug']}/timeline/")
    assert entries[-1]["candidate"]["summary"] == "1 new claim"
