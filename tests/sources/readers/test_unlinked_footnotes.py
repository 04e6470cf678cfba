"""A footnote goes with the text that has its mark, and not with the last heading."""

import pytest

from tests.sources.readers.helpers import parse, texts


def page(first, notes, last="Bring a pass."):
    return parse("a.html", f"<h1>Guide</h1><h2>Staff</h2>{first}<h2>Visitors</h2><p>{last}</p>{notes}")


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ("<sup>1</sup>", "<hr><p><sup>1</sup> Weekdays only.</p>"),
        ("<sup>1</sup>", "<hr><ol><li>Weekdays only.</ol>"),
        ("*", "<p><small>* Weekdays only.</small></p>"),
        (" [1]", "<p>[1] Weekdays only.</p><p>Ask at the desk.</p>"),
        ("†", "<p>†Weekdays only.</p>"),
    ],
)
def test_a_note_follows_the_list_that_refers_to_it(mark, note):
    found = texts(page(f"<ul><li>Parking is free.{mark}<li>Lunch is served.</ul>", note))
    assert found[3] == "Lunch is served."
    assert found[4].endswith("Weekdays only.")
    assert found[5] == "Visitors"


def test_an_exponent_is_not_taken_for_the_mark():
    found = texts(
        page("<p>Parking is free.<sup>2</sup>", "<p><sup>2</sup> Weekdays only.", "Each has 4 m<sup>2</sup>.")
    )
    assert found[3] == "² Weekdays only."


def test_a_note_that_several_sections_share_stands_under_none_of_them():
    assert texts(page("<p>Parking is free.*", "<p>* Weekdays only.", "Tea is free.*"))[:3] == [
        "Guide",
        "* Weekdays only.",
        "Staff",
    ]


def test_steps_at_the_end_stay_where_they_are():
    found = texts(page("<p>Desks have 4 m<sup>2</sup>.", "<ol><li>Sign in.<li>Wait.</ol>"))
    assert found[-2:] == ["Sign in.", "Wait."]
