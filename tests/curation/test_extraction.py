"""The compiler's first stages, without a database."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curation.compiler.assembly import MAX_OWN_CLAIMS, assemble
from curation.compiler.conflicts import conflict
from curation.compiler.extraction import extract
from curation.compiler.setting import setting_of
from curation.compiler.statements import Extract
from sources.chunking import lay_out
from sources.dating import Period
from sources.language.names import find_names
from sources.readers import read


def compiled(markdown, title="Operations"):
    return compile_document(read("a.md", f"# {title}\n\n{markdown}".encode()), title)


def compile_document(document, title="Operations"):
    layout = lay_out(document)
    setting = setting_of(title, [passage for _, passage in layout.passages])
    extracts = ((start, extract(passage, setting)) for start, passage in layout.passages)
    return layout.text.encode(), assemble(extracts, source_name="a.md", title=title)


def statements(markdown, title="Operations"):
    return compiled(markdown, title)[1].statements


def texts(markdown, title="Operations"):
    return [statement.text for statement in statements(markdown, title)]


def test_a_list_item_keeps_its_lead_in_and_its_parent():
    assert texts("Wards are quiet. These are not allowed:\n\n- Pets\n- Drinks:\n  - Wine\n\nAsk if unsure.") == [
        "Wards are quiet.",
        "Operations: These are not allowed: Pets",
        "Operations: These are not allowed: Drinks:",
        "Operations: These are not allowed: Drinks: Wine",
        "Ask if unsure.",
    ]


def test_a_cell_keeps_its_row_and_column():
    table = "## Mileage\n\n| Vehicle | Rate |\n|---|---|\n| Car | 45p |\n| Car | 45p |"
    first, second = statements(table)
    assert (first.text, first.quote) == ("Mileage: Vehicle: Car; Rate: 45p", "Car | 45p")
    assert first.fingerprint != second.fingerprint


def test_it_gets_its_subject_when_nothing_else_could_be_meant():
    found = texts("Harbour Clinic is a hospital. It has 42 beds. Its roof is flat.", "Harbour Clinic")
    assert found[1:] == ["Harbour Clinic has 42 beds.", "Harbour Clinic's roof is flat."]


@pytest.mark.parametrize(
    "passage",
    [
        "Harbour Clinic runs a dialysis ward. It has 12 beds.",
        "Staff may park anywhere at Harbour Clinic. However, the front row is for patients.",
        "Restart the printer at Harbour Clinic. If that doesn't work, call the help desk.",
        "Can I park at Harbour Clinic overnight? Only with a permit.",
    ],
)
def test_a_sentence_that_leans_on_the_one_before_stays_with_it(passage):
    assert texts(passage, "Harbour Clinic") == [passage]


def test_an_empty_it_stands_alone():
    assert len(texts("Doors lock at six. It is important to carry a badge.")) == 2


def test_a_particular_subject_is_supplied_and_a_theme_is_not():
    sentence = "Visiting hours end at 20:00."
    assert texts(sentence, "Harbour Clinic") == [f"Harbour Clinic: {sentence}"]
    assert texts(sentence, "Harbour Clinic Visitor Guide") == [f"Harbour Clinic: {sentence}"]
    assert texts(f"## Children\n\n{sentence}", "Visitor Policy") == [f"Children: {sentence}"]
    assert texts(sentence, "Visitor Policy") == texts(sentence, "Printers") == [sentence]


def test_this_agreement_names_its_agreement():
    assert texts("This Agreement renews yearly.", "Hosting Agreement") == [
        "Hosting Agreement: This Agreement renews yearly."
    ]


def test_a_turn_of_dialogue_keeps_its_speaker_and_contradicts_nothing():
    long_turn = " ".join(f"I walked to stop S{n} and then I walked back." for n in range(10))
    found = statements(f"Nurse: I was late. The bus broke down.\nPorter: {long_turn}")
    assert found[0].text == "Nurse: I was late. The bus broke down."
    assert len(found) == 11 and all(statement.text.startswith("Porter: I walked") for statement in found[1:])
    assert not any(statement.frame.comparable for statement in found)


def test_a_worked_example_says_that_it_is_one():
    rule, example, headed = statements(
        "Mileage is 45p a mile. For example, a nurse drives 10 miles. The claim is £4.50.\n\n"
        "## Example\n\nThe fee is £9."
    )
    assert example.text == "For example, a nurse drives 10 miles. The claim is £4.50."
    assert headed.text == "For example: The fee is £9."
    assert [statement.frame.comparable for statement in (rule, example, headed)] == [True, False, False]


def test_steps_stay_whole_and_numbered():
    found = statements("## Closing\n\n1. Lock the door. Check it twice.\n2. Set the alarm.")
    assert [(s.ordinal, s.text) for s in found] == [
        (1, "Closing: Lock the door. Check it twice."),
        (2, "Closing: Set the alarm."),
    ]


def test_an_answer_keeps_the_question_that_heads_it():
    assert texts("## Can I bring a dog?\n\nNo.") == ["Can I bring a dog? No."]


def test_greetings_and_navigation_are_skipped_with_their_reason():
    text, found = compiled("Hello everyone!\n\n[Back to top](#top)\n\nThanks to the new lift, wards are step-free.")
    skipped = [(text[aside.start : aside.end].decode(), aside.reason) for aside in found.asides if not aside.supports]
    assert skipped == [("Hello everyone!", "greeting"), ("Back to top", "navigation")]
    assert len(found.statements) == 1


@pytest.mark.parametrize(
    ("title", "heading", "is_contents"),
    [
        ("Travel guide table of contents", "", True),
        ("Table of Contents: Travel", "", True),
        ("Home insurance - Contents", "", False),
        ("Travel guide", "## 1. Contents", True),
        ("Travel guide", "## Approved suppliers", False),
        ("First-aid kit contents", "", False),
    ],
)
def test_links_to_other_pages_are_navigation_in_a_table_of_contents(title, heading, is_contents):
    markdown = f"{heading}\n\nThis guide changed in May.\n\n- [Book lodging](/lodging/)\n- [Rental cars](/cars/)"
    assert len(statements(markdown, title)) == (1 if is_contents else 3)


def test_links_within_the_page_are_claims_when_they_complete_a_sentence():
    text = "For a holiday, you can use:\n\n- [Annual leave](#annual)\n\n"
    text += "See below:\n\n- [Rates](#rates)\n\nPay is monthly."
    assert [s.quote for s in statements(text)] == ["Annual leave", "See below:", "Pay is monthly."]
    assert texts(text)[0].endswith("For a holiday, you can use: Annual leave") and texts(text)[2] == "Pay is monthly."


def test_garbled_text_has_low_confidence():
    assert [s.confidence for s in statements("The dose is 5 mg.\n\nThe d\ufffdse is \ue000 mg")] == [1.0, 0.25]


def test_a_long_source_is_split_into_pages_by_section():
    section = "\n\n".join(f"Bay B{n} is open." for n in range(MAX_OWN_CLAIMS - 1))
    found = statements(f"## North\n\n{section}\n\n## South\n\n{section}\n\n{section}")
    assert list(dict.fromkeys(s.page for s in found)) == [
        "Operations",
        "Operations: South",
        "Operations: South (part 2)",
    ]


PIECES = st.sampled_from(
    [
        *(
            "It is open. ",
            "The fee is €5. ",
            "Ærø ",
            "测试环境每周一重启。",
            "For example, ",
            "Why? ",
            "word " * 450,
            "🙂 ",
        ),
        *("Note: ", "These are banned:", "Hello!", "[next](#n)", "From 1 May 2020, ", "However, ", "**Bold**", "... "),
        *("\n\n", "\n\n", "\n\n- ", "\n  - ", "\n\n1. ", "\n\n   ", "\n\n## ", "\n\n```\n", "\n\n> "),
        "\n\n| A | B |\n|---|---|\n| 1 | |\n| | |\n\n",
    ]
)


@given(st.lists(PIECES, max_size=25).map("".join))
def test_every_byte_is_quoted_or_accounted_for_exactly_once(markdown):
    text, found = compiled(markdown)
    position = 0
    for start, end in sorted((part.start, part.end) for part in (*found.statements, *found.asides)):
        assert start >= position and not text[position:start].strip()
        position = end
    assert not text[position:].strip()
    assert all(text[s.start : s.end].decode() == s.quote and s.text for s in found.statements)
    assert Extract.from_json(found.to_json()) == found


def test_a_row_of_a_form_pairs_each_label_with_its_value():
    cells = "".join(f"<td>{cell}</td>" for cell in ("Ratified by", "The board", "Review date", "March 2028"))
    assert texts(f"<table><tr>{cells}</tr></table>") == ["Operations: Ratified by: The board; Review date: March 2028"]


@pytest.mark.parametrize("indents", [(6, 3, 1), (4, 4, 4)])
def test_a_list_that_is_indented_far_under_its_lead_in_is_a_list(indents):
    items = "".join(f"\n{' ' * indent}- {item}" for indent, item in zip(indents, ("Tea", "Nuts", "Oil"), strict=True))
    assert [each.quote for each in statements(f"Never bring these:{items}")] == ["Tea", "Nuts", "Oil"]


@pytest.mark.parametrize(
    ("ending", "is_raised"),
    [
        (" (pro rata for part-timers).", True),
        (" (less for trainees).", True),
        ("", True),
        (" (for nurses).", False),
    ],
)
def test_neither_a_closing_remark_nor_a_missing_full_stop_hides_a_conflict(ending, is_raised):
    (ours,) = statements(f"- All team members will have 38 days of leave a year{ending}", "Taking Holiday")
    (theirs,) = statements("All team members will have 33 days of leave a year.", "Joining")
    assert bool(conflict(ours.frame, theirs.frame)) == is_raised


@pytest.mark.parametrize(
    ("following", "is_the_same_rule"),
    [
        ("They are the evidence that the cold chain was maintained.", True),
        ("This helps the auditors to trace a batch. It is also good practice.", True),
        ("This applies only to the mobile units.", False),
    ],
)
def test_a_sentence_that_only_comments_on_a_rule_is_left_out_when_rules_are_compared(following, is_the_same_rule):
    (ours,) = statements(f"Fridge temperature logs must be kept for 2 years. {following}", "Records")
    (theirs,) = statements("Fridge temperature logs must be kept for 5 years.", "Amendment")
    assert (conflict(ours.frame, theirs.frame, amending=True) == "value") == is_the_same_rule


@pytest.mark.parametrize(
    ("sentence", "name"),
    [("Made Tech will pay for lenses.", "Made Tech"), ("Contact Larch Estates at once.", "Larch Estates")],
)
def test_a_name_may_open_with_a_word_that_is_also_a_verb(sentence, name):
    assert [found.text for found in find_names(sentence)] == [name]


@pytest.mark.parametrize("opening", ["Until then", "Before that date,"])
def test_a_coming_rule_and_the_rule_until_then_are_one_claim_that_holds_on_all_days(opening):
    text = f"From 1 February 2031, a permit costs $60 a month. {opening} it stays at $45 a month."
    (claim,) = statements(text)
    assert claim.quote == text and claim.period == Period()


def test_an_it_that_stands_for_nothing_is_not_spelled_out():
    sentence = "It makes us look good when our staff give talks."
    assert statements(f"Brightwell is our agency. {sentence}", "Brightwell")[-1].text.endswith(sentence)


@pytest.mark.parametrize(
    ("line", "is_a_heading"),
    [("##Salary", True), ("#Pay and Equity", True), ("#Finance", False), ("#1 rule", False), ("#Tag #Other", False)],
)
def test_a_heading_may_lack_the_space_after_its_marks(line, is_a_heading):
    *_, rule = statements(f"Welcome aboard.\n\n{line}\n\nStaff are paid monthly.")
    assert rule.section == ((line.lstrip("#"),) if is_a_heading else ())
