"""What a sentence is about, with no model."""

import pytest

from curation.compiler.aboutness import topics_of
from curation.compiler.topics import core_of


def keys(text, **setting):
    return [name.key for name in topics_of(text, **setting)]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("Never share your password with anyone.", {"password"}, {"share"}),
        ("The firewall rules are reviewed in a timely manner.", {"firewall", "firewall rule"}, {"manner"}),
        ("All laptops are encrypted.", {"laptop", "encryption"}, set()),
        ("The vans were noted and audited.", {"van"}, {"notion", "audition"}),
        ("Vans are stated to be safe.", {"van"}, {"station"}),
        ("Porters must log the delivery.", {"porter", "delivery"}, {"log"}),
        ("The delivery log is kept at the gate.", {"log", "delivery log"}, set()),
        ("Tell the nurse in charge.", {"nurse"}, {"charge"}),
        ("The nurse in charge carries the keys.", {"nurse"}, {"charge"}),
        ("The charge is paid to the porter on duty.", {"charge", "porter"}, {"duty"}),
        ("Send it to the Harbour Clinic.", {"harbour clinic"}, {"clinic", "harbour"}),
        ("Write to porter@example.org about user-generated files.", set(), {"porter", "user"}),
    ],
)
def test_a_sentence_is_about_its_nouns_and_its_act(text, wanted, unwanted):
    assert set(keys(text)) & (wanted | unwanted) == wanted


def test_what_the_heading_names_too_comes_first():
    assert keys("Porters wash the vans.")[0] == "porter"
    assert keys("Porters wash the vans.", heading="Vans")[0] == "van"


def test_a_sentence_is_about_its_heading_and_its_lead_in():
    assert "parking" in keys("It is free after dusk.", heading="3.1 Parking policy")
    assert "badge" in keys("a photo", lead_in="Badges show:")


def test_a_turn_is_about_what_is_said_and_not_about_its_speakers():
    assert "pottery kiln" in keys("Ines: Tamsin, I bought a pottery kiln.", title="Ines and Tamsin")[:3]


def test_no_nouns_are_guessed_in_another_language():
    assert keys("Die Passwörter müssen regelmäßig geändert werden.") == []


@pytest.mark.parametrize("twins", [("audit", "auditing"), ("password", "password policy"), ("hr link", "hrlink")])
def test_twins_have_one_core(twins):
    assert len(set(map(core_of, twins))) == 1


def test_a_narrower_thing_is_no_twin():
    assert core_of("audit") != core_of("audit log")


def test_a_noun_after_a_describing_participle_is_no_verb():
    assert "vacation" in [name.key for name in topics_of("Staff get 15 days of paid vacation every year.")]
