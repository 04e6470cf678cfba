"""A sentence that opens with "Otherwise" carries what it negates."""

import pytest

from tests.curation.test_context import stating
from tests.curation.test_extraction import statements, texts

DAMAGED, LATE = "If a parcel is damaged, refuse it.", "If a parcel is late, note the time."
OPENINGS = [
    "Otherwise,",
    "If not,",
    "If it is not,",
    "If it isn't,",
    "In all other cases,",
    "In any other event,",
    "Failing that,",
    "If this is not the case,",
    "For all other parcels,",
]


@pytest.mark.parametrize("opening", OPENINGS)
@pytest.mark.parametrize("layout", ["{}\n\n{}", "- {}\n- {}", "4.1 {}\n\n4.2 {}", "## Steps\n\n1. {}\n2. {}"])
def test_in_a_block_of_its_own_it_has_the_condition_as_its_context(opening, layout):
    found = stating("sign", layout.format(DAMAGED, f"{opening} sign for it."))
    assert found.context == (DAMAGED,) and "If a parcel is damaged" in found.text


@pytest.mark.parametrize("between", ["", "The driver takes it back. ", f"{LATE} "])
def test_in_one_paragraph_it_is_one_claim_with_the_condition(between):
    said = f"{DAMAGED} {between}Otherwise, sign for it."
    assert texts(f"Parcels come at noon. {said}") == ["Parcels come at noon.", said]


def test_after_a_condition_too_long_to_join_it_has_that_as_its_context():
    long = f"If a parcel is {', '.join(['wet or torn'] * 30)}, refuse it."
    assert stating("sign", f"{long} Otherwise, sign for it.").context == (long,)


@pytest.mark.parametrize("layout", ["{}\n\n{}\n\n{}", "- {}\n- {}\n- {}"])
def test_all_other_cases_are_other_than_each_of_those_before(layout):
    markdown = "Parcels come at noon.\n\n" + layout.format(DAMAGED, LATE, "In all other cases, sign for it.")
    assert stating("sign", markdown).context == (DAMAGED, LATE)


@pytest.mark.parametrize(
    ("markdown", "condition"),
    [
        ("Is it urgent?\n\nIf so, ring 999.\n\nIf not, wait.", "Is it urgent?"),
        ("The ward may be full.\n\nIf so, ring 999.\n\nIf not, wait.", "ward may be full"),
        ("If you are sick, ring in.\n\nNote: calls are free.\n\nOtherwise, wait.", "If you are sick"),
        ("Where stock is low, order more. Orders are filed. Otherwise wait.", "Where stock is low"),
        ("Ring the manager.\n\nFailing that, ring the deputy.\n\nFailing that, wait.", "Ring the manager"),
    ],
)
def test_the_condition_may_stand_further_back(markdown, condition):
    assert condition in stating("wait", markdown).text


@pytest.mark.parametrize("sentence", ["Any other questions go to HR.", "All other terms are unchanged."])
def test_what_only_adds_or_speaks_of_the_document_is_no_alternative(sentence):
    assert stating(sentence, f"{DAMAGED}\n\n{sentence}").context == ()


def test_the_rest_of_a_list_is_other_than_each_item():
    found = stating("25", "- Nurses get 30 days.\n- Porters get 28 days.\n- Everyone else gets 25 days.")
    assert found.context == ("Nurses get 30 days.", "Porters get 28 days.")


@pytest.mark.parametrize(
    "markdown",
    [
        "If it rains:\n\n- Shut the gate.\n- Go in.\n\nOtherwise, water the beds.",
        "If it rains:\n\n- Shut the gate.\n\nOtherwise:\n\n- Sweep up.\n- Then water the beds.",
        "- If it rains:\n  - Shut the gate.\n- Otherwise:\n  - Then water the beds.",
        "1. If it rains:\n   - Shut the gate.\n2. If not:\n   - Then water the beds.",
        "## If it rains\n\nShut the gate.\n\n## Otherwise\n\nStaff water the beds.",
    ],
)
def test_a_condition_that_is_a_lead_in_or_a_heading_is_not_taken_for_its_own(markdown):
    found = stating("water", markdown)
    assert found.context[0] == "Apart from the case “If it rains”:" and found.context[0] in found.text
    assert "If it rains:" not in found.context


def test_a_lead_in_that_says_otherwise_passes_on_the_sentence_that_it_negates():
    found = stating("Sign", f"{DAMAGED}\n\nOtherwise:\n\n- Open it.\n- Sign for it.")
    assert found.context == (DAMAGED, "Otherwise:")


@pytest.mark.parametrize("item", ["otherwise break the law.", "Otherwise break the law."])
def test_otherwise_as_the_last_of_a_list_negates_nothing(item):
    assert stating("law", f"You must not:\n\n- Send spam.\n- {item}").context == ("You must not:",)


def test_no_border_between_passages_parts_it_from_its_condition():
    cases = "".join(f"If bay {n} is free, park there.\n\nOtherwise, wait at gate {n}.\n\n" for n in range(60))
    contexts = [each.context[-1:] for each in statements(cases) if each.quote.startswith("Otherwise")]
    assert contexts == [(f"If bay {n} is free, park there.",) for n in range(60)]


def test_an_answer_and_the_page_show_the_condition_before_it(team):
    team.upload("post.md", f"# Post\n\n{DAMAGED}\n\nOtherwise, the porter signs the delivery note.")
    reply = team.ask("Who signs the delivery note?")
    for shown in (reply["answer"], team.page("Post")["markdown"]):
        assert shown.count("is damaged") == 1 and shown.index("is damaged") < shown.index("Otherwise")
