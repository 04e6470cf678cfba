"""What code alone makes of a model's text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wiki.writing import conditions, plants, values
from wiki.writing.lines import Kind, Line, markdown, parse, passages
from wiki.writing.quotes import Quote
from wiki.writing.statements import Statement


def marks(line):
    return "".join(f"[{at + 1}]" for at in line.cites)


@pytest.mark.parametrize(
    ("reply", "lines"),
    [
        ("Tea is free [1]. Soup is **hot**. [2][3]", [("Tea is free.", (0,)), ("Soup is hot.", (1, 2))]),
        ("Tea is free [1], but soup is not [2, 3].", [("Tea is free, but soup is not.", (0, 1, 2))]),
        ("No.\nTea is not free. [1]", [("No. Tea is not free.", (0,))]),
        ("茶是免费的。[1]汤是热的[2]。", [("茶是免费的。", (0,)), ("汤是热的。", (1,))]),
        ("# Tea\nTea is free. [1] Enjoy it.", [("Tea is free.", (0,)), ("Enjoy it.", ())]),
        ("Tea is free. [1][9]", [("Tea is free.", ())]),
        ("Never:\n- run [1]\n- shout [3]", [("Never:", (0, 2)), ("run", (0,)), ("shout", (2,))]),
        ("| Drink | Price | Source |\n|---|---|---|\n| Tea | £1 | [2] |", [("Drink: Tea; Price: £1", (1,))]),
    ],
)
def test_a_reply_is_read_as_lines_that_cite(reply, lines):
    assert [(line.text, line.cites) for line in parse(reply, 3)] == lines


def test_lists_and_tables_keep_their_shape_and_go_with_their_lead_ins():
    text = "Tea is free. [1]\nDo this: [2]\n1. Queue. [2]\n2. Pay. [3]\n\n"
    text += "See: [1]\n\n| A | B |\n| --- | --- |\n| a | b [1] |"
    lines = parse(text, 3)
    assert markdown(lines, marks) == text
    assert [[line.kind for line in passage] for passage in passages(lines)] == [
        [Kind.SENTENCE],
        [Kind.SENTENCE, Kind.STEP, Kind.STEP],
        [Kind.SENTENCE, Kind.ROW],
    ]
    assert [Line.from_json(line.to_json()) for line in lines] == lines


@given(st.lists(st.sampled_from([*"|-:.#\n \0a1", "[1]", "[7]", "- ", "1. ", "| a | b |\n", "5 mg"])).map("".join))
def test_any_reply_can_be_read_checked_and_laid_out(reply):
    lines = parse(reply, 2)
    assert all(set(line.cites) <= {0, 1} and line.text.isprintable() for line in lines)
    assert not any(values.unfounded(line.text, [line.text]) for line in lines)
    assert bool(markdown(lines, marks)) == bool(lines)


@pytest.mark.parametrize(
    ("line", "quote", "missing"),
    [
        ("You get 15 days.", "Staff get fifteen (15) days.", []),
        ("You get 15 hours.", "Staff get 15 days.", ["15 hours"]),
        ("You get 15 days.", "Staff get 15 business days.", ["15 days"]),
        ("Take 5 g.", "Take 5 mg.", ["5 g"]),
        ("Take 1,000 g.", "Take 1,000 mg.", ["1,000 g"]),
        ("Wait two weeks.", "Wait one week.", ["two weeks"]),
        ("It is one of our rules, tested once a year.", "It is tested annually.", []),
        ("It is kept for a year.", "It is kept for six years.", ["a year"]),
        ("It starts on 3 March, so in March 2025.", "It starts on March 3, 2025.", []),
        ("It starts on 4 March 2025.", "It starts on 3 March 2025.", ["4 March 2025"]),
        ("Write to help@example.org.", "Write to desk@example.org.", ["help@example.org"]),
        ("Use AES-128.", "Use AES-256.", ["128"]),
        ("Sie haben 15 Tage, ab 14 Uhr am 3. März 2025.", "You have fifteen days from 2pm on 3 March 2025.", []),
        ("Sie haben 16 Tage.", "You have 15 days.", ["16"]),
        ("Es kostet 1.000 Euro, also 2,5 %.", "It costs €1,000, or 2.5%.", []),
        ("You have 15 days.", "Sie haben 15 Tage.", []),
        ("您有15天假期。", "You have 15 days.", []),
        ("لديك ١٦ يوما", "You have 15 days.", ["16"]),
    ],
)
def test_each_value_must_be_in_the_quotes_in_any_language(line, quote, missing):
    assert values.unfounded(line, [quote]) == missing


def test_a_value_of_the_question_may_only_be_set_against_one_of_the_quotes():
    quotes, question = ["The limit is $75."], "Is the limit $80?"
    assert values.unfounded("No, $80 is over the limit of $75.", quotes, question) == []
    assert values.unfounded("Yes, the limit is $80.", quotes, question) == ["$80"]


@pytest.mark.parametrize(
    ("condition", "text", "is_seen"),
    [
        ("if your manager approves", "With your manager's approval, you may go.", True),
        ("if your manager approves", "You may go.", False),
        ("for trips over 5 days", "For trips over 3 days, you may go.", False),
        ("unless the barrier is down", "Parking is free when the barrier is down.", False),
    ],
)
def test_code_sees_a_condition_only_in_its_own_words_values_and_sense(condition, text, is_seen):
    assert conditions.is_plainly_in(condition, text) == is_seen


def test_plants_are_made_from_claims_that_the_batch_does_not_cite():
    cited, spare = Quote("Dogs must not enter."), Quote("Cats must not enter.")
    batch = [Statement("No dogs.", (cited,))]
    planted = plants.for_batch(batch, [cited, spare])
    assert planted[0] == Statement("Cats must enter.", (spare,)) and planted[1] in plants.STOCK
    assert planted == plants.for_batch(batch, [spare, cited])
    assert set(plants.for_batch(batch, [cited])) < set(plants.STOCK)
    assert plants.corruptions("Es kostet 40 €.") == ["Es kostet 120 €."]
