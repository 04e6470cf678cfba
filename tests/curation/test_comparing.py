"""What counts as a conflict, and as a changed value."""

import pytest

from curation.compiler.conflicts import conflict
from tests.curation.test_extraction import statements


def verdict(first, second, titles=("Operations", "Operations")):
    (a,), (b,) = (statements(text, title) for text, title in zip((first, second), titles, strict=True))
    same_topic = titles[0] == titles[1]
    found = conflict(a.frame, b.frame, same_topic=same_topic)
    assert not found or a.frame.keys & b.frame.keys, "the index would not have brought these two together"
    return found


@pytest.mark.parametrize(
    ("first", "second", "about"),
    [
        ("The depot has twelve bays.", "The depot has 15 bays.", "value"),
        ("Samples are kept for 2 weeks.", "Samples are kept for 10 days.", "value"),
        ("Records are kept for 6 months.", "Records are kept for 90 days.", "value"),
        ("The deposit is £1,200.", "The deposit is £950.", "value"),
        ("The depot closes at 18:00.", "The depot closes at 7 pm.", "value"),
        ("The depot was founded in 1998.", "The depot was founded in 2001.", "value"),
        ("Badges are renewed every 2 years.", "Every 3 years, badges are renewed.", "value"),
        ("Visitors can use the lift.", "Visitors can't use the lift.", "negation"),
        ("Smoking is allowed in the yard.", "Smoking is prohibited in the yard.", "negation"),
        ("Overtime is paid for interns.", "Overtime is unpaid for interns.", "negation"),
        ("Visitors must wear a badge.", "Visitors may wear a badge.", "obligation"),
        ("Norvik Ltd is based in Leeds.", "Norvik Ltd is based in Bristol.", "name"),
        ("Leeds is the main depot.", "Bristol is the main depot.", "name"),
    ],
)
def test_these_conflict(first, second, about):
    assert verdict(first, second) == verdict(second, first) == about


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Samples are kept for 2 weeks.", "Samples are kept for 14 days."),
        ("Records are kept for 3 months.", "Records are kept for 90 days."),
        ("The depot opened in March 2019.", "The depot opened on 4 March 2019."),
        ("The fee for students is £5.", "The fee for staff is £8."),
        ("The fee is £5.", "The fee for late returns is £8."),
        ("Turnover in 2021 was £2 million.", "Turnover in 2022 was £3 million."),
        ("Room 12 seats 8 people.", "Room 14 seats 6 people."),
        ("Pump P-1 runs at 40 Hz.", "Pump P-2 runs at 50 Hz."),
        ("Patients over 65 pay £5.", "Patients under 65 pay £9."),
        ("The boiler was inspected on 4 March 2024.", "The boiler was inspected on 9 May 2024."),
        ("Norvik Ltd supplies Harbour Clinic.", "Norvik Ltd supplies Moorland Hospice."),
        ("The clinic offers vaccinations on Mondays.", "The clinic offers vaccinations on Fridays."),
        ("The supplier said the pump lasts 5 years.", "The pump lasts 8 years."),
        ("For example, the fee is £5.", "The fee is £8."),
        ("See Section 4 for the fees.", "See Section 9 for the fees."),
        ("Staff get 25 days of annual leave.", "Staff get 10 days of sick leave."),
        (
            "The maximum daily dose of Velorin for patients with renal impairment is 20 mg.",
            "The maximum daily dose of Velorin for patients with hepatic impairment is 10 mg.",
        ),
        (
            "The standard plan includes 10 GB of storage and email support for every user.",
            "The premium plan includes 50 GB of storage and email support for every user.",
        ),
    ],
)
def test_these_can_both_be_true(first, second):
    assert verdict(first, second) == verdict(second, first) == ""


def test_the_same_attribute_of_two_subjects_is_no_conflict():
    first, second = "Visiting hours end at 20:00.", "Visiting hours end at 21:00."
    assert verdict(first, second, ("Harbour Clinic", "Moorland Hospice")) == ""
    assert verdict(first, "Visiting hours at Harbour Clinic end at 21:00.", ("Harbour Clinic", "Notes")) == "value"
