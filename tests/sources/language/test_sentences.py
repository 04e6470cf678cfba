import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sources.language.sentences import split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Wash your hands.", "Are they dry?", "Good!", "Put on gloves."],
        ["The dose is 2.5 mg.", "Check it."],
        ["It rose to 40.", "12 people left."],
        ["See https://example.org/a.B?c=1.", "Then sign in."],
        ['She said "Stop."', "Nobody did."],
        ["It works.", "(Mostly. We checked.)", "Use it."],
        ["It is **final.**", "Appeals are closed."],
        ["It opened in 1901.[3]", "Trade grew."],
        ["She moved to the U.S.", "The firm stayed."],
        ["Write to Acme Ltd.", "They reply quickly."],
        ["The answer is no.", "Ask again later."],
        ["Send it to HR.", "Payroll follows."],
        ["Wait 50 ms.", "Then retry."],
        ["A stray ( hides nothing.", "This still splits."],
    ],
)
def test_a_stop_before_a_new_sentence_splits(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ask Dr. Rowan or Prof. Hale.",
        "Use a browser, e.g. Firefox.",
        "The U.S. Army met in Washington, D.C. on Monday.",
        "Go to St. Mary's, ward No. 5.",
        "Acme Inc. Europe sells it.",
        "J. R. R. Tolkien wrote it.",
        "Es gibt Obst, z. B. Äpfel.",
        "Sie kam am 3. Mai und blieb bis ins 19. Jahrhundert.",
        "Use Yahoo! for search or Yahoo! Mail for email.",
        "It failed (see the log. It is long) on Monday.",
        '"Why?" she asked.',
        "1. Open the door.",
        "a. Open the door.",
        "Step 2. Open the door.",
        "他说「好。走吧」就走了。",
    ],
)
def test_a_stop_inside_a_sentence_does_not_split(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    "expected",
    [["你好。", "他说：“走吧！”", "好吗？"], ["यह घर है।", "वह बड़ा है।"], ["كيف حالك؟", "أنا بخير"]],
)
def test_stops_of_other_scripts_need_no_space(expected):
    assert sentences("".join(expected)) == expected


def test_spans_leave_out_white_space():
    assert split_sentences("  Go now.   Stop. ") == [(2, 9), (12, 17)]
    assert split_sentences(" \t") == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*'.!?。()" 1a', ". ", "Dr", "The", "U.S"]) | st.characters()).map("".join))
def test_spans_are_trimmed_ordered_and_cover_the_text(text):
    position = 0
    for start, end in split_sentences(text):
        assert position <= start < end
        assert not text[position:start].strip()
        assert text[start:end] == text[start:end].strip()
        position = end
    assert not text[position:].strip()
