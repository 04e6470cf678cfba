"""A question that names a day is answered for that day, unless the date is only its subject."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.web.visitor import Visitor

PEARS = "# Prices\n\nA crate of pears costs ${}.\n"


def in_days(days):
    return timezone.now().date() + timedelta(days=days)


def written(day):
    return f"{day.day} {day:%B %Y}"


@pytest.fixture
def pears(team):
    team.upload("price.md", PEARS.format(10), effective_on=in_days(-400))
    team.upload("price.md", PEARS.format(12), effective_on=in_days(1))


def test_a_later_day_gets_its_own_answer_however_it_is_named(team, pears):
    later = in_days(3)
    named = {
        "tomorrow": in_days(1),
        f"on {written(later)}": later,
        f"on {later}": later,
        f"on {later.day} {later:%B}": later,
        "in two weeks": in_days(14),
        f"in {later.year + 1}": later.replace(later.year + 1, 1, 1),
    }
    for when, day in named.items():
        answer = team.ask(f"What will a crate of pears cost {when}?")["answer"]
        assert answer.startswith(f"A crate of pears costs $12. [1]\nThis is what applies on {day}.\n"), when
    screen = Visitor(team).open("ask/").press("Ask", question="What does a crate of pears cost tomorrow?")
    assert "$12" in screen.text and f"This is what applies on {in_days(1)}." in screen.text


def test_a_day_with_the_same_answer_changes_nothing(team, pears):
    for when in ("today", "yesterday"):
        answer = team.ask(f"How much does a crate of pears cost {when}?")["answer"]
        assert "$10" in answer and "applies on" not in answer


def test_a_day_that_was_given_wins_and_one_with_no_answer_is_owned_up_to(team, pears):
    given = team.ask("How much does a crate of pears cost tomorrow?", valid_on=in_days(0))["answer"]
    assert "$10" in given and f"It is not known to apply on {in_days(1)}." in given
    year = in_days(-500).year
    early = team.ask(f"How much did a crate of pears cost in {year}?")["answer"]
    assert "$10" in early and f"It is not known to apply on {year}-01-01." in early


def test_a_claims_own_dates_count_and_are_not_called_an_edition(team):
    old, new = f"A keg costs $40 until {written(in_days(-2))}.", f"A keg costs $45 from {written(in_days(-1))}."
    team.upload("kegs.md", f"# Kegs\n\n{old}\n\n{new}\n")
    answer = team.ask(f"How much did a keg cost on {written(in_days(-3))}?")["answer"]
    assert "$40" in answer and "$45" not in answer
    assert team.ask("How much does a keg cost?")["answer"].endswith(f"[1] Kegs, from {in_days(-1)}")


def test_a_date_that_is_the_subject_is_answered_from_a_later_report(team):
    team.upload("depot.md", "# Depot\n\nThe depot is dry.\n", effective_on="2024-01-01")
    team.upload("depot.md", "# Depot\n\nThe depot flooded on 3 March 2024.\n", effective_on="2024-04-01")
    answer = team.ask("What happened at the depot on 3 March 2024?")["answer"]
    assert answer.startswith("The depot flooded") and "applies on" not in answer


def test_a_dispute_that_begins_on_the_named_day_is_shown(team):
    team.upload("crane.md", "# Crane\n\nThe crane lifts 5 tonnes.")
    team.upload("later.md", "# Crane\n\nThe crane lifts 8 tonnes.", effective_on=in_days(30))
    assert "disputed" not in team.ask("How much does the crane lift?")["answer"]
    answer = team.ask(f"How much does the crane lift on {in_days(35)}?")["answer"]
    assert "5 tonnes" in answer and "8 tonnes" in answer and "disputed" in answer
