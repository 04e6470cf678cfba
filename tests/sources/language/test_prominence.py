import pytest

from sources.language.prominence import Prominence, in_heading, in_sentence

ASIDE, PART, THEME = Prominence


@pytest.mark.parametrize(
    ("text", "name", "wanted"),
    [
        ("Larkfield pays for the uniforms.", "Larkfield", THEME),
        ("Permits are signed by the Harbour Master.", "Harbour Master", THEME),
        ("To protect the stock, the vans and the yard, complete backups are made daily.", "backups", THEME),
        ("Never share your password.", "password", THEME),
        ("Flights are booked in Voyagent.", "Voyagent", PART),
        ("Bring your Larkfield laptop.", "Larkfield", ASIDE),
        ("Larkfield's vans are blue.", "Larkfield", ASIDE),
        ("Drivers rest at the depot (which has a canteen).", "canteen", ASIDE),
        ("Audits protect the secrecy of records and the safety, integrity and value of stock.", "integrity", ASIDE),
    ],
)
def test_a_sentence_may_hold_a_name_without_being_about_it(text, name, wanted):
    assert in_sentence(text, name, is_proper=name.istitle()) == wanted


def test_a_heading_is_not_about_a_name_that_only_qualifies_or_places_its_subject():
    headings = ["Larkfield", "Working with Larkfield", "Larkfield breach policy", "Research at Larkfield"]
    assert [in_heading(heading, "Larkfield", is_proper=True) for heading in headings] == [THEME, THEME, ASIDE, ASIDE]
