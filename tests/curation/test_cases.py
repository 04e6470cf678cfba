"""Which documents are cases of their own, and which rules meet whatever their documents are called."""

from itertools import product

import pytest

from curation.compiler.conflicts import LIKELY, conflict, suspicion
from curation.compiler.echoes import lost_values, still_states
from sources.language.frames import Frame
from tests.curation.test_extraction import statements

FEE = "The Supplier must reply within {} days."
BETWEEN = "This Agreement is made between Larch Hospital (the Buyer) and {}, a company in Leeds.\n\n"


def found(first, second, **setting):
    """What two documents disagree about. Each is a title and a text."""
    verdicts = set()
    for a, b in product(*(statements(text, title) for title, text in (first, second))):
        verdict = conflict(a.frame, b.frame, same_topic=first[0] == second[0], **setting)
        assert bool(verdict) == bool(conflict(b.frame, a.frame, same_topic=first[0] == second[0], **setting))
        assert not verdict or a.frame.keys & b.frame.keys, "the index would not have brought these two together"
        verdicts.add(verdict)
    return verdicts - {""}


@pytest.mark.parametrize(
    ("title", "opening", "one", "other"),
    [
        ("Services Agreement", BETWEEN, "Alder Ltd", "Birch Ltd"),
        ("MSA", BETWEEN, "Alder Ltd", "Birch Ltd"),
        ("Supply Contract", "Supplier: {}\n\n", "Alder Ltd", "Birch Ltd"),
        ("Lease", "This lease is between:\n\n1. Larch Hospital\n2. {}\n\n", "Alder Ltd", "Birch Ltd"),
        ("Incident report", "| Date | {} |\n|---|---|\n| Owner | Estates |\n\nReference: {}\n\n", "INC-1", "INC-2"),
        ("Meeting notes", "Date: {}\n\n", "3 May 2025", "3 June 2025"),
        ("Board minutes", "The board met on {}.\n\n", "3 May 2025", "10 May 2025"),
        ("Postmortem", "The {} failed.\n\n", "boiler", "lift"),
    ],
)
def test_a_case_meets_only_itself(title, opening, one, other):
    first, second, again = (
        (title, opening.replace("{}", which) + FEE.format(days)) for which, days in ((one, 5), (other, 9), (one, 9))
    )
    assert found(first, second) == set()
    assert found(first, again) == {"value"}
    assert found(first, ("Purchasing Policy", FEE.format(9))) == set()


@pytest.mark.parametrize(
    "titles",
    [
        ("Weekly report, week 11", "Weekly report, week 12"),
        ("Standup 2025-03-04", "Standup 2025-04-03"),
        ("Minutes of the May meeting", "Minutes of the June meeting"),
        ("Hosting Agreement", "Reseller Agreement"),
        ("Leeds office", "Notes"),
        ("Velorin Leaflet", "Zantrex Leaflet"),
    ],
)
def test_titles_that_tell_cases_apart(titles):
    assert found((titles[0], "The limit is 5 days."), (titles[1], "The limit is 9 days.")) == set()


@pytest.mark.parametrize(
    "title",
    ["Welcome Pack", "Starter Essentials", "Contract Management", "Incident Response Policy", "7. Meeting Rooms"],
)
@pytest.mark.parametrize(
    "layout",
    [
        "Badges are renewed every {} years.",
        "## 4 Rules\n\n4.1 Doors are locked.\n\n4.2 Badges are renewed every {} years.",
        "- Everyone who works on the site carries a pass.\n  - Badges are renewed every {} years.",
        "| Rule | Frequency |\n|---|---|\n| Badge renewal | Every {} years |",
    ],
)
def test_standing_rules_meet_whatever_their_titles_and_layout(title, layout):
    rule = "Access Policy", "Badges are renewed every 2 years."
    assert found(rule, (title, layout.format(3)))
    assert not found(rule, (title, layout.format(2)))


ACTIVITIES = [
    *("Dispatch Guide", "12. Breach Policy", "Incident Response Policy", "Storm Recovery Plan", "Backup Procedure"),
    *("New Starter Guide", "Intake Guide", "Outreach Plan", "Clean Desk Policy", "Manager Toolkit"),
    *(
        "Bring Your Own Device Policy",
        "Lone Working Policy",
        "Refund Cheat Sheet",
        "Delivery Rules",
        "Goods Receipt SOP",
        "Waste Disposal Framework",
        "Dispatch",
        "Social Media Policy",
    ),
]


@pytest.mark.parametrize("title", ACTIVITIES)
def test_a_title_that_names_an_activity_keeps_no_rules_apart(title):
    rule = "Badges are renewed every {} years."
    assert [each.text for each in statements(rule.format(2), title)] == [rule.format(2)]
    assert found((title, rule.format(2)), ("Escort Guide", rule.format(3))) == {"value"}


@pytest.mark.parametrize(
    ("titles", "opening"),
    [
        (("Insulin", "Heparin"), ""),
        (("Insulin Policy", "Heparin Policy"), ""),
        (("Insulin Storage Procedure", "Heparin Storage Procedure"), ""),
        (("Leeds Dispatch Guide", "York Dispatch Guide"), ""),
        (("Paris Guide", "Athens Guide"), ""),
        (("Blood Protocol", "Iron Protocol"), ""),
        (("Boiler Repair Procedure", "Freezer Repair Procedure"), ""),
        (("Pump Manual", "Drill Manual"), ""),
        (("Cold Room Procedure", "Sterile Room Procedure"), ""),
        (("New York Guide", "New Delhi Guide"), ""),
        (("Insulin Stock Guide", "Heparin Stock Guide"), ""),
        (("Pump Guide", "Drill Guide"), "Keep the pump and the drill in the shed.\n\n"),
    ],
)
def test_a_title_that_names_a_thing_or_a_place_keeps_its_rules_apart(titles, opening):
    first, second = (f"{opening}Stock must be checked every {days} days." for days in (7, 28))
    assert found((titles[0], first), (titles[1], second)) == set()


def test_two_sentences_that_name_what_a_title_does_meet_under_any_other():
    first, second = (f"Our current pension plan is provided by {name}." for name in ("Alder Mutual", "Birch Life"))
    assert found(("Pension Scheme", first), ("Key Holder Guide", second)) == {"name"}
    first, second = (f"Acme checks the seal every {days} days." for days in (7, 28))
    assert not found(("Boiler Manual", first), ("Freezer Manual", second))


def test_under_two_names_a_fact_is_suspected_unless_it_may_be_of_each_ones_own_thing():
    for fact, about in (("Staff get {} days of leave.", "value"), ("The lift takes {} people.", "")):
        (a,), (b,) = (statements(fact.format(n), title) for n, title in ((8, "Elm"), (9, "Oak")))
        assert (conflict(a.frame, b.frame), suspicion(a.frame, b.frame, None)) == ("", about)


def graded(first, second):
    if found(("Rules", first), ("Notes", second)):
        return "conflict"
    (a,), (b,) = map(statements, (first, second))
    assert suspicion(a.frame, b.frame, None) == suspicion(b.frame, a.frame, None)
    return suspicion(a.frame, b.frame, None) and "suspected"


BOOTS = "In addition to this, you have access to a one off £90 safety boot allowance."
TOOLS = "Larch has a limit of £500 with Tools at Home, which can be used to purchase a drill and any parts."
STUDY = "Larch gives 3 weeks (15 days) of study leave every year."
LOAN = "All staff except interns are eligible for the travel loan."
KEYS = "Staff may not lend door keys to anyone, including cleaners."
CLAIMS = "Orders for stock are signed by the team daily, and expense forms are reviewed within 5 days."


@pytest.mark.parametrize(
    ("short", "long", "grade"),
    [
        ("The safety boot allowance is £60.", BOOTS, "conflict"),
        ("The safety boot allowance is £90.", BOOTS, ""),
        ("The safety boot allowance is at least £60.", BOOTS, ""),
        ("The winter coat allowance is £60.", BOOTS, ""),
        ("Drills bought through Tools at Home are capped at £200.", TOOLS, "conflict"),
        ("A drill bought through Tools at Home costs £200.", TOOLS, ""),
        ("Expense forms are reviewed within 9 days.", CLAIMS, "conflict"),
        ("Expense forms are submitted within 9 days.", CLAIMS, ""),
        ("The limit on flexitime to carry over is 9 hours.", "Carry over at most 4 hours of flexitime.", "conflict"),
        ("The boot allowance is £60.", "Night staff have a £90 boot allowance.", "suspected"),
        ("The boot allowance is £60.", "Staff in Leeds have a £90 boot allowance.", "suspected"),
        ("The boot allowance is £60.", "We give wardens a £90 boot allowance.", "suspected"),
        ("The boot allowance is £60.", "We offer a £90 boot allowance, which is paid in May.", "conflict"),
        ("The boot allowance is £60.", "Wardens have a £90 boot allowance.", "suspected"),
        ("The boot allowance is £60.", "If you work nights, you have a £90 boot allowance.", "suspected"),
        ("Parking permits cost £5.", "You should know that lost parking permits cost £8.", "suspected"),
        ("The parking fee is £5.", "We charge a parking fee for lorries of £8.", ""),
        ("Study leave must be requested within 30 days.", "You can request up to 9 days of study leave.", ""),
        ("The Estates Team meets weekly.", "The Estates Team updates the rota daily.", ""),
        ("The boot allowance is £60.", "We offer a £90 boot allowance for any pair that is worn out.", "suspected"),
        (
            "Larch gives 20 days of study leave every year.",
            STUDY,
            "conflict",
        ),
        (
            "Larch gives 15 days of study leave every year.",
            STUDY,
            "",
        ),
        (
            "You cannot bank more than 10 days of flexi leave.",
            "You bank 1 hour of flexi leave for each late shift, but cannot bank more than 5 days of flexi leave.",
            "conflict",
        ),
    ],
)
def test_a_short_restatement_is_compared_with_the_part_that_has_its_words(short, long, grade):
    assert graded(short, long) == grade


@pytest.mark.parametrize(
    ("short", "long", "grade"),
    [
        (
            "Staff may lend door keys to cleaners.",
            KEYS,
            "conflict",
        ),
        ("Staff may keep food in lockers.", "Staff must not keep food or drink in lockers.", "conflict"),
        ("Staff may keep food in lockers.", "Staff must not keep hot food or drink in lockers.", ""),
        ("Staff may keep food in lockers.", "Visitors or guests must not keep food in lockers.", ""),
        ("Staff may keep food in lockers.", "Staff must not keep food or drink in lockers unless it is sealed.", ""),
        (
            "Interns are eligible for the travel loan.",
            LOAN,
            "conflict",
        ),
        ("Nurses are eligible for the travel loan.", LOAN, ""),
        (
            "Interns are not eligible for the travel loan.",
            LOAN,
            "",
        ),
    ],
)
def test_a_ban_on_more_things_or_an_exception_denies_a_shorter_rule(short, long, grade):
    assert graded(short, long) == grade


def test_an_organisations_name_before_two_activities_keeps_no_rules_apart():
    rule = "Badges are renewed every {} years."
    assert found(("Acme Dispatch Guide", rule.format(2)), ("Acme Breach Policy", rule.format(3))) == {"value"}


def test_rows_are_rules_only_in_a_short_table_of_amounts():
    rates = "| Item | Limit |\n|---|---|\n| Hotel | £{} |\n| Dinner | £30 |"
    assert found(("Expenses", rates.format(120)), ("Travel Policy", rates.format(150))) == {"value"}
    assert not found(("Expenses", rates.format(120)), ("Travel Policy", rates.format(120)))
    records = "| Region | Sales | Costs |\n|---|---|---|\n| North | £{} | £30 |"
    assert not found(("Sales", records.format(120)), ("Sales", records.format(150)))


def test_each_statement_of_a_contract_names_its_parties():
    _, term = statements(BETWEEN.format("Birch Ltd") + FEE.format(5), "Services Agreement")
    assert term.text == f"Services Agreement, Larch Hospital and Birch Ltd: {FEE.format(5)}"


def test_an_amendment_meets_only_the_contract_with_its_parties():
    amendment = "Amendment 1 to the Services Agreement", BETWEEN.format("Birch Ltd") + FEE.format(9)
    for party, expected in (("Birch Ltd", {"value"}), ("Alder Ltd", set())):
        assert (
            found(amendment, ("Services Agreement", BETWEEN.format(party) + FEE.format(5)), amending=True) == expected
        )


@pytest.mark.parametrize(
    ("first", "second", "about"),
    [
        ("Orders over £6000 need two quotes.", "Orders over £9000 need two quotes.", "value"),
        ("Expense claims are paid within 30 days.", "Expense claims are paid within 60 days.", "value"),
        ("Alarms are tested weekly.", "Alarms are tested every quarter.", "value"),
        ("Lifts are serviced twice a year.", "Lifts are serviced on a monthly basis.", "value"),
        ("Files are kept for at least 6 years.", "Files are kept for 3 years.", LIKELY),
        ("Alarms are tested at least monthly.", "Alarms are tested annually.", LIKELY),
        ("Stock must not be left in the yard for more than 2 hours.", "Stock is left in the yard for 5 hours.", LIKELY),
        ("Soup must not be served below 63 °C.", "Soup is served at 55 °C.", LIKELY),
        ("| Room | Maximum temperature |\n|---|---|\n| Cold room | 5 °C |", "Keep the cold room below 8 °C.", LIKELY),
        ("| Task | How often |\n|---|---|\n| Ladder inspection | Monthly |", "Ladders are inspected yearly.", "value"),
        ("Badges expire after 3 years.", "Badges are renewed every 2 years.", LIKELY),
        ("Codes must have at least 12 digits.", "Your code needs to be at least 8 digits long.", LIKELY),
        ("Badges expire every 2 years.", "Staff have to renew their badge annually.", LIKELY),
        (
            "Guests must be told of a closure within 2 days.",
            "We inform booked visitors of a closure within a week.",
            LIKELY,
        ),
        ("The rota of night porters is drawn up by Estates.", "The rota of night porters is drawn up by HR.", "name"),
        ("The Estates Team is responsible for keys.", "The Front Desk Team is responsible for keys.", "name"),
    ],
)
def test_frequencies_bounds_and_other_words(first, second, about):
    assert found(("Rules", first), ("Notes", second)) == {about}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Alarms are tested quarterly.", "Alarms are tested every 90 days."),
        ("Lifts are serviced twice a year.", "Lifts are serviced semi-annually."),
        ("Files are kept for at least 6 years.", "Files are kept for 10 years."),
        ("Alarms are tested at least annually.", "Alarms are tested monthly."),
        ("Refunds are paid no later than 30 days after the return.", "Refunds are paid 10 days after the return."),
        ("Passwords expire every 90 days.", "Administrators' passwords expire every 30 days."),
        ("Orders over £500 are approved within 2 days.", "Orders over £5000 are approved within 5 days."),
        ("Orders over £500 need a quote.", "Orders over £5000 need a quote and a director's signature."),
        ("Orders over £500 need a quote.", "Orders under £100 need a quote."),
        ("Invoices are paid within 30 days.", "Invoices must be approved within 5 days."),
        ("Blood samples are stored for 7 days.", "Urine samples are stored for 2 days."),
        ("Customers are told of a breach within 4 hours.", "The regulator is told of a breach within 3 days."),
        ("Staff get 25 days of annual leave.", "Annual leave must be booked 14 days in advance."),
        ("Staff get 30 days of annual leave after 5 years of service.", "Staff get 25 days of annual leave."),
        ("The top daily dose of Velorin is 20 mg if the patient is frail.", "The top daily dose of Velorin is 40 mg."),
        ("Minor tickets must be answered within 5 days.", "Tickets must be answered within 8 hours."),
        ("Soup must not be served below 63 °C.", "Soup is served at 75 °C."),
        ("Stock must not be left in the yard for more than 2 hours.", "Stock is left in the yard for 1 hour."),
        ("| Item | Frequency |\n|---|---|\n| Delivery vans | Weekly |", "Delivery vans get a full service annually."),
        ("The monthly fee is £40.", "The weekly fee is £12."),
        ("Badges are issued within 5 days.", "It usually takes about 2 weeks for a badge to be issued."),
    ],
)
def test_rules_that_can_both_be_kept(first, second):
    """They stay apart however near an embedding puts them."""
    assert found(("Rules", first), ("Notes", second), likeness=lambda *texts: 0.8) == set()


def test_a_short_rule_is_not_taken_out_of_its_place():
    assert not found(("Bristol", "The code changes monthly."), ("Notes", "Your code must be renewed every 90 days."))


def test_one_rule_under_two_names_is_only_suspected():
    (a,), (b,) = (statements(f"Visitors must leave by {n} pm.", title) for n, title in ((8, "Elm"), (9, "Oak")))
    assert (conflict(a.frame, b.frame), suspicion(a.frame, b.frame, None)) == ("", "value")


def test_limits_in_other_words_are_suspected_under_two_names():
    (a,) = statements("Stock must not stand in the yard for more than 2 hours.", "Elm Procedure")
    (b,) = statements("Stock may stand in the yard for up to 5 hours.", "Oak Guide")
    assert (conflict(a.frame, b.frame), suspicion(a.frame, b.frame, None)) == ("", "value")


def test_an_occasion_is_known_by_its_date_however_that_is_written():
    first, again = (f"Date: {day}\n\n{FEE.format(n)}" for day, n in (("3 May 2025", 5), ("May 3, 2025", 9)))
    assert found(("Meeting notes", first), ("Meeting notes", again)) == {"value"}


def test_an_occasion_never_answers_for_another(team):
    for name, day, lost in (("FR-17", "12 April 2024", 14), ("FR-23", "3 September 2024", 6)):
        text = (
            f"# Incident Report\n\nDate: {day}\n\nReference: {name}\n\nA chiller failed. {lost} pallets were spoiled."
        )
        team.upload(f"{lost}.md", text)

    def told(which):
        answer = team.ask(f"How many pallets were spoiled {which}?")["answer"]
        return {lost for lost in (14, 6) if f"{lost} pallets" in answer}

    assert told("on 12 April 2024") == {14} and told("on 3 September 2024") == {6}
    assert 14 not in told("in September") | told("in incident FR-23") and 6 not in told("in incident FR-17")
    assert told("on 5 June 2024") == set()


def test_asking_how_often_makes_no_estimate_of_the_answer():
    assert Frame.of("How often do I renew it? You renew your badge every 5 years.").sets == {"time"}
    assert not Frame.of("You often renew your badge after 5 years.").sets


def is_left_behind(old, new, other):
    old, new, other = (statements(text, title)[-1].frame for title, text in (old, new, other))
    return still_states(other, lost_values(old, new), old)


def test_one_contracts_new_term_leaves_no_old_value_in_another():
    old, new, other = (
        ("Services Agreement", BETWEEN.format(party) + FEE.format(days))
        for party, days in (("Alder Ltd", 5), ("Alder Ltd", 9), ("Birch Ltd", 5))
    )
    policy, revised = (("Purchasing Policy", FEE.format(days)) for days in (5, 9))
    assert not is_left_behind(old, new, other) and not is_left_behind(old, new, policy)
    assert not is_left_behind(policy, revised, other)
    assert is_left_behind(old, new, old)
    assert is_left_behind(old, new, ("Notes", "Our supplier Alder has to reply within 5 days."))


def test_a_frequency_can_be_an_old_value():
    old, new = (("Rules", f"Fire alarms are tested {often}.") for often in ("weekly", "monthly"))
    assert is_left_behind(old, new, ("Notes", "The porter tests the fire alarms once a week."))
    assert not is_left_behind(old, new, ("Notes", "The porter empties the bins once a week."))
