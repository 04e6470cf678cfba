"""Whatever a model replies, the wiki holds the built-in compiler's claims, and keeps its promises."""

import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curation.llm.annotating import outcomes_in
from tenants.llm.faults import Fault
from tests.curation.histories.playing import play
from tests.llm.fake import statements_in
from tests.llm.test_annotating import CONTROL, sections_in

SENTENCE = "Visitors may not park in Leeds unless the barrier is open."
(PACK,) = sections_in(SENTENCE)
words = st.lists(st.sampled_from([*SENTENCE.split(), ";", "Bristol", "\0", "<b>", "(", "|"]) | st.text(), max_size=4)
fields = st.lists(st.tuples(st.sampled_from("TQDWFBC"), words), max_size=6)


@given(fields=fields)
def test_no_reply_marks_words_that_the_statement_lacks(fields):
    line = " | ".join(f"{name}: {' '.join(said)}" for name, said in fields)
    with suppress(Fault):
        (outcome,) = outcomes_in(f"1 | {line}\n2 | {CONTROL}", PACK)
        read = outcome.annotation
        spans = [read.who, *read.conditions, *read.how_often.split("; "), *read.by_when.split("; ")]
        assert all(span in SENTENCE for span in spans) and "".join(read.topics + read.questions).isprintable()


def switch_the_model(history, chance):
    assert history.request("patch", "model/", enabled=chance.random() < 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(3))
def test_any_history_keeps_the_promises_with_a_model_that_never_says_the_same_twice(new_team, model, number):
    chance = random.Random(number)

    def wayward(call):
        said = ["-", "Q: Who pays?", "Q: When? | D: must", "D: may | W: the"]
        lines = [f"{n} | {chance.choice(said)}" for n in statements_in(call.data)]
        return "\n".join([*lines, f"{len(lines) + 1} | {CONTROL}"])

    model.script["extract"] = wayward
    play(new_team, number, further_step=switch_the_model)
