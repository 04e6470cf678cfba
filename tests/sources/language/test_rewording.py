"""What has been shown to be a rewording, and what a change puts at stake."""

import pytest

from sources.language.rewording import is_rewording
from sources.language.stakes import stakes


@pytest.mark.parametrize(
    ("template", "old", "new"),
    [
        ("Staff {} a badge on their first day.", "recieve", "receive"),
        ("The {} Officer keeps the keys.", "Secuirty", "Security"),
        ("The {} are kept for a year.", "authorisations", "authorizations"),
        ("Send an {} to the desk.", "e-mail", "email"),
        ("Use your own {} at the desk.", "log in", "login"),
        ("Visitors {} use the lift.", "can't", "cannot"),
        ("Visitors {} use the lift.", "do not", "don’t"),
        ("Lock {} door.", "the the", "the"),
        ("Record it in {}.", "incident log", "the incident log"),
        ("All access to the wards {} logged.", "are", "is"),
        ("The nurse {} the dose.", "check", "checks"),
        ("Leave is {} in advance.", "approve", "approved"),
        ("Make sure {} the door is locked.", "", "that"),
        ("Each visitor shows {} badge.", "his or her", "their"),
        ("Keep {} for a year.", "the patients records", "the patient's records"),
        ("Reply within {} days.", "thirty (30)", "30"),
        ("The limit is {} a year.", "$1000", "$1,000"),
        ("Gloves, masks{} and gowns are provided.", ",", ""),
        ("This meets {} of the rule.", "164.308a5ii", "164.308(a)(5)(ii)"),
        ("{}", "Access control - 164.312(a)", "164.312(a) - Access control"),
        ("Wer krank ist{} bleibt zu Hause.", "", ","),
        ("员工{}不得停车。", "", "，"),
    ],
)
def test_a_proofreaders_edit_is_a_rewording(template, old, new):
    assert is_rewording(template.format(old), template.format(new))


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("Tests are run {}.", "bi-annually", "annually"),
        ("Boxes are {} in the cupboard.", "stored", "kept"),
        ("Treat {} at once.", "hypotension", "hypertension"),
        ("Give {} with food.", "prednisone", "prednisolone"),
        ("Report any {} results.", "atypical", "typical"),
        ("Take a biopsy of the {}.", "ileum", "ilium"),
        ("The {} pays the fee.", "employer", "employee"),
        ("Tell the {} at once.", "licensee", "license"),
        ("Send the form to {} today.", "Smyth", "Smith"),
        ("Parking is {} allowed.", "now", "not"),
        ("The drug is {}.", "not able", "notable"),
        ("The director must {} today.", "re-sign", "resign"),
        ("Ask {} manager first.", "a", "the"),
        ("{} members may vote.", "Few", "A few"),
        ("Take vitamin {} daily.", "A", ""),
        ("It needs the consent of the {}.", "parent", "parents"),
        ("The data {} encrypted.", "is", "was"),
        ("We {} the data.", "encrypt", "encrypted"),
        ("Show a passport {} a licence.", "and", "or"),
        ("{}", "The buyer pays the seller.", "The seller pays the buyer."),
        ("The limit is 5 {}.", "MB", "Mb"),
        ("Send the laptop to {}.", "IT", "it"),
        ("Give {} mg.", ".5", "5"),
        ("Give {} mg.", "1.5", "15"),
        ("Store it at {} degrees.", "-20", "20"),
        ("Use rooms {}.", "10-20", "10, 20"),
        ("Keep a gap of {}.", "5'", '5"'),
        ("The dose is {} * 2.", "(age + 4)", "age + 4"),
        ("Give it {}.", "mg/kg", "mg kg"),
        ("Blood of group {} is kept here.", "A-", "A"),
        ("Write to {}.", "hr@example.org", "hr@example.com"),
        ("Mitarbeiter dürfen {} im Hof parken.", "nicht", ""),
        ("Der Antrag geht {} die Leitung.", "an", ""),
        ("Der Vertrag ist {} gültig.", "schon", "schön"),
        ("员工{}得停车。", "不", ""),
    ],
)
def test_anything_else_is_a_change(template, one, other):
    one, other = template.format(one), template.format(other)
    assert not is_rewording(one, other) and not is_rewording(other, one)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Claims are paid within 30 days.", "Claims are paid promptly.", ["value", "condition"]),
        ("Backups are tested.", "Backups are tested annually.", ["frequency"]),
        ("Staff may sign in.", "Staff may not sign in.", ["negation"]),
        ("Staff should sign in.", "Staff must sign in.", ["obligation"]),
        ("Porters must sign in.", "Porters and cooks must sign in.", ["responsibility"]),
        ("Access is granted by the lead.", "Access is granted by the lead or a deputy.", ["responsibility"]),
        ("Staff may travel unless on call.", "Staff may travel.", ["condition"]),
        ("Bring a passport or a licence.", "Bring a passport and a licence.", ["condition"]),
        ("Wear gloves in all rooms.", "Wear gloves in wet rooms.", ["condition"]),
        ("Leave the gate locked.", "Leave the gate unlocked.", ["negation"]),
        ("The studio is in Leeds.", "The studio is in Bristol.", ["name"]),
        ("Boxes are stored in the cupboard.", "Boxes are kept in the cupboard.", ["wording"]),
    ],
)
def test_a_change_says_what_is_at_stake(old, new, expected):
    assert stakes(old, new) == expected


def test_a_number_may_be_spelled_in_two_words():
    assert is_rewording("Reply within 48 hours.", "Reply within forty-eight hours.")
    assert not is_rewording("Reply within 48 hours.", "Reply within forty-six hours.")


def test_capitals_throughout_are_only_emphasis():
    assert is_rewording("IF YOU SIGN FOR A FIRM, IT IS BOUND.", "If you sign for a firm, it is bound.")
    assert not is_rewording("THE LIMIT IS NOW 5 MB.", "The limit is now 5 Mb.")
    assert not is_rewording("ASK IT", "Ask it")
