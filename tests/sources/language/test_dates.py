import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sources.language.dates import parse_date
from sources.language.values import find_values


def found(text, kind, **options):
    return [value.value for value in find_values(text, **options) if value.kind == kind]


@pytest.mark.parametrize(
    "text",
    [
        "4 March 2019",
        "March 4th, 2019",
        "2019-03-04",
        "2019/3/4",
        "Mar. 4, 2019",
        "04-Mar-2019",
        "the fourth of March 2019",
        "Monday, 4 March 2019",
        "4.3.2019",
        "2019年3月4日",
        "2019-03-04T10:30:00+01:00",
        "4 March 2019 at the latest",
    ],
)
def test_every_spelling_of_a_date_reads_the_same(text):
    assert found(text, "date") == ["2019-03-04"]
    assert parse_date(text) == datetime.date(2019, 3, 4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in March 2019", ["2019-03"]),
        ("by 29 February", ["--02-29"]),
        ("every May", ["--05"]),
        ("It opened in 2019.", ["2019"]),
        ("a 1937 film", ["1937"]),
        ("the 2019-21 plan", ["2019", "2021"]),
        ("the 2011-12 season", ["2011", "2012"]),
        ("4-6 May 2020", ["2020-05-04", "2020-05-06"]),
        ("May 4–6, 2020", ["2020-05-04", "2020-05-06"]),
    ],
)
def test_partial_dates_and_ranges_keep_what_was_written(text, expected):
    assert found(text, "date") == expected


@pytest.mark.parametrize(
    "text",
    ["Up to 5 may attend.", "They march 4 miles.", "May I ask April?", "2000 patients", "room 2019", "INV-2019-03-04"],
)
def test_verbs_names_and_counts_are_not_dates(text):
    assert found(text, "date") == []


def test_an_ambiguous_date_stays_as_written_until_the_order_is_known():
    [value] = find_values("03/04/2025")
    assert (value.kind, value.value, value.unit) == ("date", "03/04/2025", "ambiguous")
    assert parse_date("03/04/2025") is None
    assert parse_date("03/04/2025", day_first=True) == datetime.date(2025, 4, 3)
    assert parse_date("03/04/2025", day_first=False) == datetime.date(2025, 3, 4)


def test_a_date_with_one_valid_order_is_not_ambiguous():
    assert found("25/12/2024, 12/25/2024 or 5/5/24", "date") == ["2024-12-25", "2024-12-25", "2024-05-05"]


@pytest.mark.parametrize("text", ["", "soon", "2019", "March 2019", "31 February 2019", "2019-13-01", "by 4 May 2019"])
def test_parsing_needs_a_whole_valid_date_at_the_start(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("20:00, 8 pm, 8:00 p.m. or eight PM", ["20:00"] * 4),
        ("noon, 12 noon or 12pm", ["12:00"] * 3),
        ("midnight, 24:00 or 12 a.m.", ["00:00"] * 3),
        ("8.30am", ["08:30"]),
        ("08:00-17:30", ["08:00", "17:30"]),
        ("9-5pm", ["09:00", "17:00"]),
        ("2 to 4 pm", ["14:00", "16:00"]),
        ("a 1:10 dilution, 3:1, 25:00 or 5 amps", []),
    ],
)
def test_times_use_the_24_hour_clock(text, expected):
    assert found(text, "time") == expected


def test_short_weekdays_that_are_also_words_need_company():
    assert found("Mon-Fri, Sat 9am and Sundays", "weekday") == ["monday", "friday", "saturday", "sunday"]
    assert found("He sat reading The Sun.", "weekday") == []


@settings(derandomize=True, deadline=None)
@given(
    st.dates(datetime.date(1000, 1, 1), datetime.date(2999, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d/%m/%Y"]),
)
def test_a_formatted_date_parses_back(date, layout):
    assert parse_date(date.strftime(layout), day_first=True) == date
