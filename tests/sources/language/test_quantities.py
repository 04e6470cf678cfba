import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sources.language.quantities import find_quantities

DAY = 86400


def meanings(text):
    return [(value.kind, value.value, value.unit) for value in find_quantities(text)]


@pytest.mark.parametrize(
    ("spellings", "value", "unit"),
    [
        (["0.5 g", "500 mg", "500mg", "half a gram"], "0.5", "g"),
        (["2 weeks", "14 days", "within a fortnight"], str(14 * DAY), "second"),
        (["30-day", "thirty days", "thirty (30) days", "30 calendar days"], str(30 * DAY), "second"),
        (["1 hour", "60 minutes", "within an hour"], "3600", "second"),
        (["1½ hours", "an hour and a half", "1 hour 30 minutes", "one and a half hours"], "5400", "second"),
        (["a thirty-second pause", "30 s"], "30", "second"),
        (["1 year", "12 months"], "12", "month"),
        (["5 business days", "five working days"], "5", "business day"),
        (["10%", "10 per cent", "ten percent (10%)"], "10", "%"),
        (["-20°C", "−20 °C", "minus twenty degrees Celsius"], "-20", "°C"),
        (["1 mile", "5,280 feet", "1.609344 km"], "1609.344", "m"),
        (["250 mL", "0,25 l"], "0.25", "l"),
        (["2 GB", "2000 megabytes"], "2000000000", "byte"),
    ],
)
def test_equal_measurements_share_a_base_unit(spellings, value, unit):
    for text in spellings:
        assert meanings(text) == [("quantity", value, unit)], text


@pytest.mark.parametrize(
    ("spellings", "value", "unit"),
    [
        (["$4 million", "$4,000,000", "$4m", "USD 4,000,000.00", "four million dollars"], "4000000", "USD"),
        (["€1,250", "1.250 €", "1250 euros"], "1250", "EUR"),
        (["1.250,50 €"], "1250.5", "EUR"),
        (["45p", "£0.45", "45 pence"], "0.45", "GBP"),
        (["C$5", "$5 CAD"], "5", "CAD"),
    ],
)
def test_money_carries_its_currency_code(spellings, value, unit):
    for text in spellings:
        assert meanings(text) == [("money", value, unit)], text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("twenty-five", ["25"]),
        ("a dozen or two dozen", ["12", "24"]),
        ("twice a day, once a week", ["2", "1"]),
        ("one nurse", ["1"]),
        ("two thousand three hundred and five", ["2305"]),
        ("between two hundred and three hundred", ["200", "300"]),
        ("three quarters, 3/4, ¾, .75", ["0.75"] * 4),
        ("a score of -3", ["-3"]),
        ("under-18", ["18"]),
        ("共有308分", ["308"]),
        ("2. Bring 3 forms.", ["3"]),
    ],
)
def test_numbers_are_read_from_words_and_digits(text, expected):
    assert meanings(text) == [("number", value, "") for value in expected]


def test_ordinals_in_words_equal_those_in_digits():
    assert meanings("6th, sixth, the twenty-second") == [("ordinal", value, "") for value in ("6", "6", "22")]


@pytest.mark.parametrize(
    "text", ["one of them", "the one", "no one", "once it ends", "first aid", "a third party", "First, wash."]
)
def test_pronouns_and_idioms_are_not_numbers(text):
    assert meanings(text) == []


@pytest.mark.parametrize("text", ["MW-2", "K-003", "18F", "B30", "S3", "COVID-19", "v1.2.3", "10.0.0.1", "X.25", "5G"])
def test_identifiers_are_not_values(text):
    assert meanings(text) == []


@pytest.mark.parametrize(
    ("text", "low", "high", "unit"),
    [
        ("5-10 mg", "0.005", "0.01", "g"),
        ("between 2 and 8 °C", "2", "8", "°C"),
        ("from 8 to 6 months", "8", "6", "month"),
        ("£5–10", "5", "10", "GBP"),
        ("$4-5 million", "4000000", "5000000", "USD"),
        ("$4-5m", "4000000", "5000000", "USD"),
    ],
)
def test_both_ends_of_a_range_have_the_unit(text, low, high, unit):
    assert [meaning[1:] for meaning in meanings(text)] == [(low, unit), (high, unit)]


def test_a_neighbouring_number_does_not_borrow_a_unit():
    assert meanings("ward 3 and 10 km") == [("number", "3", ""), ("quantity", "10000", "m")]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**14))
def test_grouping_digits_does_not_change_a_number(number):
    assert meanings(f"{number:,}") == meanings(str(number)) == [("number", str(number), "")]
