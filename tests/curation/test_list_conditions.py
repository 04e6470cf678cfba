"""A list carries the condition in the paragraph above it, and no paragraph that it does not take up."""

import pytest

from tests.curation.test_context import stating
from tests.curation.test_corrections import correct
from tests.curation.test_extraction import statements

BOOTS = "If your work takes you into the yard, Alder Foods will contribute to the cost of boots."


@pytest.mark.parametrize(
    ("condition", "items"),
    [
        (BOOTS, "- Alder Foods will pay up to £40.\n- Receipts go to Finance."),
        (BOOTS, "- Up to £40 a pair\n- One pair a year"),
        ("Staff who work nights are entitled to a meal.", "- The meal is served at two.\n- Drinks are free."),
        ("Leave is granted only if the rota allows it.", "- This is decided on Fridays."),
        ("If the fridge is over 8°C, the vaccines are unsafe.", "1. Bag all stock.\n2. Ring the pharmacy."),
        ("In children under 12, the dose is lower.", "- Give 500 micrograms."),
        ("For patients who cannot swallow, call a doctor.", "- Do not give anything by mouth."),
        ("This section applies only to night porters.", "- Breaks last an hour.\n- Taxis are free."),
    ],
)
def test_a_list_that_takes_up_a_condition_carries_it(condition, items):
    first, *listed, after = statements(f"{condition}\n\n{items}\n\nBadges are blue.")
    assert first.quote == condition and after.context == ()
    assert listed and all(each.context == (condition,) and condition[:-1] in each.text for each in listed)


@pytest.mark.parametrize(
    ("paragraph", "items"),
    [
        ("If it rains, the fete moves indoors.", "- Parking is free.\n- Dogs are not allowed."),
        ("If you have any questions, ask the desk.", "- Lock the door.\n- Set the alarm."),
        ("If you lose your pass, Alder Foods will replace it.", "- Alder Foods opens at eight."),
        ("If a parcel is damaged, refuse it.", "- Parcels are delivered at noon."),
        ("If you are ill for a day, you must ring in.", "- If you are ill for a week, you must send a note."),
        ("If a van is dirty, wash the van.", "4.2 The van is locked at night.\n\n4.3 Keys stay here."),
        ("Vans are shared. If one is dirty, wash it. The yard is busy.", "- Walk on the left."),
        ("Alder Foods will contribute to the cost of boots.", "- Alder Foods will pay up to £40."),
    ],
)
def test_an_unrelated_paragraph_is_not_hung_on_a_list(paragraph, items):
    assert not any(each.context for each in statements(f"{paragraph}\n\n{items}"))


def test_a_lead_in_passes_on_the_case_that_it_takes_up():
    case = "If you are moving house, tell your manager."
    assert stating("address", f"{case} Please send:\n\n- the new address").context == (case, "Please send:")
    other = "If it rains, the fete moves indoors. Stallholders bring:\n\n- a table"
    assert stating("table", other).context == ("Stallholders bring:",)


def test_an_answer_gives_the_condition_once_and_a_correction_keeps_it(team):
    team.upload("boots.md", f"# Boots\n\n{BOOTS}\n\n- Alder Foods will pay up to £40 for laces and insoles.")
    for shown in (team.ask("Will Alder Foods pay for insoles?")["answer"], team.page("Boots")["markdown"]):
        assert shown.count("into the yard") == 1 and shown.index("into the yard") < shown.index("£40")
    correct(team, "£40", "Laces and insoles are free.")
    assert team.claim("are free")["context"] == [BOOTS]
