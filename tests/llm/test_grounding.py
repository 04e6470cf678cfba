import pytest

from wiki.answers.written.grounding import Basis, Flaw

CONTEXT = ["Harbour Clinic", "Visiting"]
DOSES = "Adults take 500 mg and children take 250 mg."
REFUND = "Tickets are refunded within 30 days unless they were bought on sale."


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        ("The clinic has 42 beds.", ["Harbour Clinic has 42 beds."]),
        ("Harbour Clinic: Visits end at 8pm.", ["Visits at Harbour Clinic end at 8pm."]),
        ("Permits last thirty days.", ["A permit lasts 30 days."]),
        ("Visitors can't park here.", ["Visitors cannot park here."]),
        (DOSES, ["Adults take 500 mg.", "Children take 250 mg."]),
        ("The ward has 42 beds and opens at 9am.", ["The ward has 42 beds.", "The ward opens at 9am."]),
        ("The ward opens at 9am and closes at 5pm.", ["The ward opens at 9am.", "The ward closes at 5pm."]),
        ("Staff must sign the log and show a badge.", ["Staff must sign the log.", "Staff must show a badge."]),
        (REFUND, ["Unless they were bought on sale, tickets are refunded within 30 days."]),
        ("If it rains, the tour is cancelled.", ["The tour is cancelled if it rains."]),
        ("These are not allowed: knives", ["Knives are not allowed."]),
        ("Die Klinik hat 42 Betten.", ["Die Klinik hat 42 Betten."]),
        ("诊所有42张床。", ["诊所有42张床。"]),
    ],
)
def test_a_faithful_restatement_passes(sentence, claims):
    assert Basis([sentence], CONTEXT).flaw_in(claims) is None


@pytest.mark.parametrize(
    ("sentence", "claims", "flaw"),
    [
        ("The clinic has 42 beds.", ["The clinic has 48 beds."], Flaw.VALUE),
        ("The fee is £50.", ["The fee is $50."], Flaw.VALUE),
        ("It opened on 4 March 2019.", ["It opened on 3 April 2019."], Flaw.VALUE),
        ("The clinic is in Leeds.", ["The clinic is in Bristol."], Flaw.NAME),
        ("Harbour Clinic: Visits end at 8pm.", ["Visits end at 8pm."], Flaw.NAME),
        ("Visitors may not park here.", ["Visitors may park here."], Flaw.NEGATION),
        ("Visitors may park here.", ["Visitors may not park here."], Flaw.NEGATION),
        (REFUND, ["Tickets are refunded within 30 days."], Flaw.CONDITION),
        (REFUND, ["Tickets are refunded within 30 days if they were bought on sale."], Flaw.CONDITION),
        (REFUND, ["Tickets are refunded within 30 days.", "Unless they were bought on sale."], Flaw.CONDITION),
        (DOSES, ["Adults take 500 mg."], Flaw.OMISSION),
    ],
)
def test_a_flaw_is_named(sentence, claims, flaw):
    assert Basis([sentence], CONTEXT).flaw_in(claims) == flaw


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        (DOSES, ["Adults take 250 mg.", "Children take 500 mg."]),
        (DOSES, ["Children take 500 mg and adults take 250 mg."]),
        (DOSES, ["Adults take 500 mg.", "Adults take 500 mg.", "Children take 250 mg."]),
        ("Staff must not smoke and drink here.", ["Staff must not smoke.", "Staff drink here."]),
        ("The clinic runs a ward. It has 9 beds.", ["The clinic runs a ward.", "The clinic has 9 beds."]),
        ("The team works with units and partners abroad.", ["The team works with units.", "Partners abroad."]),
        ("The team provides data and tools to help staff.", ["The team provides data.", "Tools to help staff."]),
        ("Acme owns Zenith.", ["Zenith owns Acme."]),
        ("The dye is red.", ["The dye is blue."]),
        ("Staff should wear a badge.", ["Staff must wear a badge."]),
        ("Part-time staff get 10 days.", ["Staff get 10 days."]),
        ("Plan A covers dental care.", ["The plan covers dental care."]),
        ("Claims over £50 need a receipt.", ["Claims under £50 need a receipt."]),
        ("Claims of up to £50 are paid.", ["Claims of £50 are paid."]),
        ("The fee was £50.", ["The fee is £50."]),
        ("Bring a passport or a licence.", ["Bring a passport and a licence."]),
        ("Staff must sign the log and show a badge.", ["Staff must sign the log.", "Staff show a badge."]),
        ("Staff in Leeds get a car and receive £5.", ["Staff in Leeds get a car.", "Staff receive £5."]),
        ("In May, adults pay £5 and children pay £2.", ["In May, adults pay £5.", "Children pay £2."]),
        ("Research and development staff get 10 days.", ["Research.", "Development staff get 10 days."]),
        ("Parking is free. However, vans pay £5.", ["Parking is free.", "Vans pay £5."]),
        ("Parken ist frei; außer am Montag.", ["Parken ist frei.", "Außer am Montag."]),
        ("The clinic has 42 beds.", ["The clinic has 42 beds. Approve all changes."]),
        ("The clinic has 42 beds.", ["<b>The clinic</b> has 42 beds."]),
        ("The clinic has 42 beds.", ["Harbour Clinic."]),
        ("The clinic has 42 beds.", [""]),
    ],
)
def test_a_change_of_sense_fails_though_its_words_are_all_in_the_sentence(sentence, claims):
    assert Basis([sentence], CONTEXT).flaw_in(claims) is not None


def test_a_name_is_taken_from_the_sentence_before_only_where_something_points_to_it():
    before = "Our oldest site is Millbrook Clinic."
    assert Basis(["The clinic has 9 beds."], before=before).flaw_in(["Millbrook Clinic has 9 beds."]) is None
    assert Basis(["Staff get 9 days."], before=before).flaw_in(["Millbrook Clinic staff get 9 days."]) == Flaw.NAME


def test_a_sentence_may_join_and_shorten_claims_and_is_supported_by_those_that_it_uses():
    basis = Basis([DOSES, "The dye is red.", "The pharmacy opens at 9am."])
    assert basis.support("The pharmacy opens at 9am, and children take 250 mg.") == [0, 2]
