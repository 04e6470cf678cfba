import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sources.language.values import find_values

PIECES = [
    *"0123456789 ,.-/:()$€%½@+年月\0İſ٣",
    *"2019|12|May|march|pm|one|hundred|million|and|a|half|third|second|minus|to|days|m|Mon|www.|noon|th".split("|"),
]


def test_values_come_in_order_with_the_text_that_states_them():
    text = "On Monday 4 March 2019 at 8 pm, two nurses paid £12.50 for a 30-day pass on the 6th floor."
    assert [(text[value.start : value.end], value.kind) for value in find_values(text)] == [
        ("Monday", "weekday"),
        ("4 March 2019", "date"),
        ("8 pm", "time"),
        ("two", "number"),
        ("£12.50", "money"),
        ("30-day", "quantity"),
        ("6th", "ordinal"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to Ward.7@Example.org.", "ward.7@example.org"),
        ("See https://www.Example.org/2019/03/04/Plan/.", "example.org/2019/03/04/Plan"),
        ("[the form](http://example.org/form)", "example.org/form"),
        ("See www.example.org\xa0for more.", "example.org"),
        ("Call (202) 555-0143.", "2025550143"),
        ("Call +1 202 555 0143.", "2025550143"),
        ("Call +44 (0)20 7946 0000.", "+442079460000"),
        ("Call 01632 960 001.", "01632960001"),
    ],
)
def test_a_contact_is_one_normalised_value(text, expected):
    assert [(value.kind, value.value) for value in find_values(text)] == [("contact", expected)]


def test_a_range_is_not_a_phone_number():
    assert [(value.kind, value.value) for value in find_values("500-1000 g")] == [
        ("quantity", "500"),
        ("quantity", "1000"),
    ]


def test_a_decade_differs_from_its_first_year():
    assert [(value.value, value.unit) for value in find_values("the 1990s, not 1990")] == [
        ("1990", "decade"),
        ("1990", ""),
    ]


def test_a_long_run_of_digits_is_an_identifier():
    assert find_values("7" * 5000) == []


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.text() | st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES), min_size=4)),
)
def test_values_never_overlap_or_leave_the_text(text):
    position = 0
    for value in find_values(text):
        assert position <= value.start < value.end <= len(text)
        assert text[value.start : value.end] == text[value.start : value.end].strip()
        assert value.value
        position = value.end
