"""What governs a claim, and which numbered lists are procedures. No database is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curation.compiler.conflicts import conflict
from curation.compiler.correcting import extract_in_place, own_words
from curation.compiler.setting import Setting
from sources.chunking import block_starts, lay_out
from sources.language.governing import forbids, led_into
from sources.readers import read
from tests.curation.test_extraction import PIECES, compiled, statements, texts


def stating(words, markdown, title="Operations"):
    (found,) = [each for each in statements(markdown, title) if words in each.quote]
    return found


@pytest.mark.parametrize(
    "markdown",
    [
        "## Don't\n\n- Mix bleach with acid.",
        "## Never\n\n1. Mix bleach with acid.\n2. Eat here.",
        "## Never\n\nMix bleach with acid.",
        "## Never\n\n- Mix bleach you can smell.",
        "## Not covered\n\nHarm from a failure to Mix bleach correctly at any of the sites.",
        "**Do not**\n\n- Mix bleach with acid.",
        "## Things to avoid\n\n### In the lab\n\n- Mix bleach with acid if you are not trained.",
        "## What should I never do?\n\n- Eat here.\n- Mix bleach with acid.",
        "## Prohibited\n\n- Cleaning:\n  - Mix bleach with acid.",
        "The acts below are banned. Ask if unsure.\n\n- Mix bleach with acid.",
        "| Do | Don't |\n|---|---|\n| Wear gloves. | Mix bleach with acid. |",
        "These are not allowed:\n\n| Act | Where |\n|---|---|\n"
        + "".join(f"| Act {n} | Lab |\n" for n in range(60))
        + "| Mix bleach | Lab |",
    ],
)
def test_what_is_forbidden_stays_forbidden(markdown):
    found = stating("Mix bleach", markdown)
    assert found.context and found.context[0].rstrip(".") in found.text
    assert any(word in found.context[0].lower() for word in ("don't", "never", "not", "avoid", "prohibited", "banned"))


@pytest.mark.parametrize("heading", ["Unacceptable and prohibited items", "Not allowed or unsafe to use"])
def test_a_heading_that_forbids_twice_governs_its_list(heading):
    assert stating("gloves", f"## {heading}\n\n- Wool gloves").context == (heading,)


def test_a_forbidding_title_governs_its_list():
    assert texts("- Carry knives.", "Never on site") == ["Never on site: Carry knives."]


@pytest.mark.parametrize(
    "markdown",
    [
        "## Dos and don'ts\n\n- Wear gloves.",
        "## Examples of acceptable and unacceptable gifts\n\n- Wool gloves",
        "## Prohibited and permitted clothing\n\n- Wool gloves",
        "## Good / bad practice\n\n- Wear gloves.",
        "## Don't\n\n- Eat here.\n\n## Do\n\n- Wear gloves.",
        "## Don't\n\n- Eat here.\n\n### Instead\n\n- Wear gloves.",
        "## Never\n\n- Eat here.\n\nWear gloves if in doubt.",
        "## Never\n\n- Never wear gloves outside.",
        "## No dress code\n\nPeople wear gloves and hats as they see fit.",
        "## Misconduct\n\n- Staff must wear gloves.",
        "You must not:\n\n- Eat here.\n\n| Kit | Where |\n|---|---|\n| gloves | Lab |",
    ],
)
def test_a_prohibition_reaches_no_further_than_it_is_meant_to(markdown):
    assert stating("gloves", markdown).context == ()


NEVER = "# Lab\n\n## Never\n\n- Eat here.\n\n"


@pytest.mark.parametrize(
    ("rest", "is_forbidden", "is_held"),
    [
        ("**Storage**\n\nKeep gloves in the cupboard.", False, False),
        ("### First aid\n\nCall the nurse.\n\n#### Burns\n\n- Put on gloves.", False, False),
        ("Remember to:\n\n- Put on gloves.", False, False),
        ("To clean a spill:\n\n1. Put on gloves.\n2. Mop the floor.", False, False),
        ("### In the canteen\n\nWear gloves.", True, False),
        ("When driving:\n\n- Wear gloves.", True, False),
        ("After a spill:\n\n- Put on gloves.", True, True),
        ("### Storage\n\n- Keep gloves in the cupboard.", True, True),
    ],
)
def test_a_prohibition_ends_with_its_list_or_goes_on_or_an_editor_is_asked(rest, is_forbidden, is_held):
    assert ("Never" in stating("gloves", NEVER + rest).text) is is_forbidden
    assert bool(read("a.md", (NEVER + rest).encode()).holds) is is_held


def test_a_prohibition_among_the_highest_headings_ends_with_its_list_too():
    markdown = "# Don't\n\n- Eat here.\n\n## Storage\n\nKeep gloves in the cupboard."
    assert stating("gloves", markdown).context == ()


@pytest.mark.parametrize("lead", ["Examples:", "These include:", "For instance:"])
def test_an_items_lead_in_that_names_nothing_brings_the_sentence_before_it(lead):
    kind = "A near miss is an event that harmed nobody."
    assert stating("ladder", f"- {kind} {lead}\n  - A ladder that slipped.").context[-2:] == (kind, lead)


def test_an_items_lead_in_that_names_its_subject_needs_no_more():
    markdown = "- The yard is shared. Each van must carry:\n  - A ladder."
    assert stating("ladder", markdown).context == ("Each van must carry:",)


def test_an_answer_that_opens_like_an_exception_belongs_to_its_question():
    found = stating("cold water", "Bleach is kept locked up.\n\nCan I dilute it?\n\nOnly with cold water.")
    assert found.context == ("Can I dilute it?",) and not found.is_exception


def test_a_question_after_a_forbidden_list_is_not_under_its_heading():
    found = stating(
        "weekends", "# Visits\n\n## Do not\n\n- Eat here.\n\nQ: Can children visit?\n\nA: Only at weekends."
    )
    assert found.text.endswith("Can children visit? Only at weekends.") and "Do not" not in found.text


@pytest.mark.parametrize(
    "markdown",
    [
        "1. If the cost rises:\n\n   The buyer is told. The seller pays.\n\n2. If it falls:\n\n   Nobody is told.",
        "1. If the cost rises:\n\nThe buyer is told. The seller pays.\n\n2. If it falls:\n\nNobody is told.",
        "If the cost rises:\n\nThe buyer is told. The seller pays.",
        "## If the cost rises\n\nThe buyer is told.\n\nThe seller pays.",
        "- If the cost rises, work stops. Then:\n  - The seller pays.",
        "1. If the cost rises, the buyer is told. The seller pays.\n2. Fees are fixed.",
    ],
)
def test_a_condition_governs_all_of_its_case(markdown):
    found = stating("seller pays", markdown)
    assert "If the cost rises" in found.text and "falls" not in found.text


@pytest.mark.parametrize(
    ("markdown", "rule"),
    [
        ("Staff get 25 days.\n\nThis does not apply to interns.", "Staff get 25 days."),
        ("1. Staff get 25 days.\n2. However, interns get 10.", "Staff get 25 days."),
        ("Staff may not:\n\n- park here; or\n- cycle here,\n\nunless they are interns.", "Staff may not:"),
    ],
)
def test_an_exception_in_a_block_of_its_own_names_its_rule(markdown, rule):
    found = stating("interns", markdown)
    assert found.is_exception and found.context == (rule,)


def test_an_exception_in_the_same_paragraph_is_one_claim_with_its_rule():
    assert len(texts("Staff get 25 days. This does not apply to interns.")) == 1
    assert len(texts("Staff get 25 days. Unless told otherwise, staff start at nine.")) == 2


def test_a_long_lead_in_that_restricts_nothing_stays_beside_the_text():
    lead = "To keep our systems safe and our customers' records private, the company has adopted these measures:"
    found = stating("Laptops", f"{lead}\n\n- Laptops are encrypted.")
    assert (found.text, found.context) == ("Laptops are encrypted.", (lead,))
    restricting = lead.replace("these measures", "these measures for porters")
    assert "porters" in stating("Laptops", f"{restricting}\n\n- Laptops are encrypted.").text


def test_a_question_is_in_its_answer_only_where_the_answer_needs_it():
    faq = "Q: How long are records kept?\nA: Records are kept for a year.\n\nQ: Who signs them?\nA: The porter."
    assert texts(faq) == ["Records are kept for a year.", "Who signs them? The porter."]
    assert texts("## Can I park?\n\nYes. Use bay 2.") == ["Can I park? Yes. Use bay 2."]
    assert stating("Only", "## Can I park?\n\nYes.\n\nOnly in bay 2.").is_exception
    assert statements(faq)[0].section == ("How long are records kept?",)


@pytest.mark.parametrize(
    ("markdown", "are_steps"),
    [
        ("## Closing\n\n1. Lock the door.\n2. If it is dark, switch on the lamp.\n3. Leave.", True),
        ("## Samples\n\n1. Centrifuge the tube.\n2. Decant the serum.", True),
        ("Requests use the following process:\n\n1. A clerk files it.\n2. The manager approves it.", True),
        ("## Procedure\n\n3.1 Open the valve.\n\n3.2 Wait a minute.", True),
        ("Step 1: The form is signed.\n\nStep 2: The form is filed.", True),
        ("## Schließen\n\n1. Schließen Sie die Tür ab.\n2. Schalten Sie den Alarm ein.", True),
        ("## 7.2 Access\n\n1. Access is reviewed yearly.\n2. Generic accounts are not allowed.", False),
        ("## Access Procedures\n\n1. Staff must wear a badge.\n2. Guests must sign in.", False),
        ("## House rules\n\n1. Wear a badge.\n2. Lock your screen.", False),
        ("## Safety\n\n1. Always wear gloves.\n2. Never work alone.", False),
        ("Report it in one of these ways:\n\n1. Call the desk.\n2. Send an email.", False),
        ("## Kit\n\n1. Gloves\n2. Goggles", False),
    ],
)
def test_only_a_sequence_of_actions_is_a_procedure(markdown, are_steps):
    items = [each for each in statements(markdown) if each.label]
    assert len(items) > 1
    assert {(each.ordinal is not None, each.frame.comparable) for each in items} == {(are_steps, not are_steps)}


def test_a_numbered_clause_conflicts_as_a_sentence_would():
    clauses = (
        "## Article 7 Passwords\n\nEveryone must follow these rules:\n\n"
        "1. Passwords are private. Passwords must be changed every 90 days.\n2. Screens are locked."
    )
    clause, (sentence,) = stating("90", clauses), statements("Passwords must be changed every 60 days.")
    assert clause.clause == "Article 7.1"
    assert conflict(clause.frame, sentence.frame) == "value"


@pytest.mark.parametrize("heading", ["Article {}. Children", "{}. Children", "Section {}: Don't"])
def test_renumbering_changes_no_fingerprint(heading):
    def fingerprints(n):
        text = f"## {heading.format(n)}\n\n{n}.1 Entry is free if:\n\n(a) it rains; or\n\n(b) it snows.\n\n- Toys"
        return [each.fingerprint for each in statements(text)]

    assert fingerprints(7) == fingerprints(8)


def test_a_correction_keeps_the_context_and_the_kind_of_what_it_corrects():
    def corrected(markdown, words, typed):
        ((_, passage),) = lay_out(read("a.md", markdown.encode())).passages
        (start,) = [at for at, b in zip(block_starts(passage.blocks), passage.blocks, strict=True) if words in b.text]
        (found,) = extract_in_place(typed, passage, start, Setting("Operations")).statements
        return found

    found = corrected("## Don't\n\n1. Mix bleach.\n2. Eat here.", "bleach", "Mix ammonia.")
    assert (found.text, found.context, found.ordinal) == ("Don't: Mix ammonia.", ("Don't",), None)
    assert own_words("Don't: Mix soda.", text=found.text, quote=found.quote, columns=[]) == "Mix soda."
    assert (
        corrected("## Closing\n\n1. Lock the door.\n2. Set the alarm.\n3. Go.", "Lock", "Doors are shut.").ordinal == 1
    )
    assert corrected("## Don't\n\n- Mix bleach.", "bleach", "Never mix bleach.").text == "Never mix bleach."


GOVERNING = st.sampled_from(["\n\n## Don't\n\n", "\n\n1. If it rains:\n\n", "\n\nunless asked.", "\n\n7.1 Go:\n\n(a) "])


@given(st.lists(PIECES | GOVERNING, max_size=20).map("".join))
def test_a_claims_text_is_its_own_words_after_its_topic_and_some_of_its_context(markdown):
    text, found = compiled(markdown)
    for each in found.statements:
        opening = each.text[: each.own_from]
        needed = [piece for piece in each.context if led_into([piece, ""]) in opening]
        assert len(opening) <= len(led_into([*filter(None, [each.topic]), *needed, ""]))
    for aside in found.asides:
        if aside.reason == "lead-in":
            assert any(text[aside.start : aside.end].decode() in each.context for each in found.statements)


@pytest.mark.parametrize("names", ["Covered | Not covered", "Included | Excluded", "In scope | Out of scope"])
def test_a_table_of_what_is_in_and_out_is_two_lists(names):
    found = stating("Pets", f"| {names} |\n|---|---|\n| Furniture | Pets |")
    assert found.text.endswith(f"{names.partition('| ')[2]}: Pets") and "Furniture" not in found.text


@pytest.mark.parametrize(
    "heading",
    ["Deprecated rules", "Laptops (superseded)", "What no longer applies", "Previous rules", "Rejected proposals"],
)
def test_a_rule_under_a_heading_that_withdraws_it_says_so(heading):
    assert texts(f"## {heading}\n\nLaptops are kept for 3 years.") == [f"{heading}: Laptops are kept for 3 years."]


@pytest.mark.parametrize("sign", "❌🚫⛔")
def test_a_sign_that_forbids_is_put_into_words(sign):
    assert texts(f"- {sign} Tip more than 15%.") == ["No: Tip more than 15%."]


@pytest.mark.parametrize(
    "markdown",
    [
        "Don't:\n\nEat here.\n\nMix bleach.\n\nGloves are in the store.",
        "NEVER\n\nEat here.\n\nMix bleach.\n\nAlways\n\nWear Gloves.",
        "- Do\n- Wear Gloves.\n- Don't\n- Eat here.\n- Mix bleach.",
        "- Lab\n  - You must not:\n  - Eat here.\n  - Mix bleach.\n- Wear Gloves.",
    ],
)
def test_a_bare_prohibition_governs_the_lines_that_are_set_like_it(markdown):
    assert any(map(forbids, stating("Mix bleach", markdown).context))
    assert not any(map(forbids, stating("Gloves", markdown).context))


def test_never_as_an_answer_governs_nothing():
    assert not stating("Not sure", "## Smoking\n\n- Daily\n- Never\n- Not sure").context


def test_the_lines_of_a_cell_of_donts_stay_apart():
    cells = "<tr><td>Do<td>Don't<tr><td>Change gloves<td><p>Wash gloves<p>Share gloves"
    assert stating("Wash", f"<table>{cells}</table>").quote == "Wash gloves; Share gloves"


def test_a_subject_is_not_said_before_a_title_that_opens_with_it():
    assert texts("Owner: HR", "Lone Working Policy") == ["Lone Working Policy: Owner: HR"]


@pytest.mark.parametrize(
    "box", ['<div class="alert alert-danger"><b>Never</b>{}</div>', "<blockquote><h3>Never</h3>{}</blockquote>"]
)
def test_a_heading_in_a_box_governs_nothing_after_the_box(box):
    page = f"<h1>Fridges</h1><h2>Care</h2>{box.format('<ul><li>Freeze insulin.</ul>') * 2}<ul><li>Shut the door.</ul>"
    blocks = read("a.html", page.encode()).blocks
    assert [block.text for block in blocks[-4:]] == ["Never", "Freeze insulin.", "Care", "Shut the door."]


def test_a_yes_does_not_fall_under_the_question_before_its_own():
    faq = "## Can I bring flowers?\n\nNo.\n\nCan children visit? Yes, if they are siblings."
    assert stating("siblings", faq).section == ("Can children visit?",)


@pytest.mark.parametrize("numbers", [("4.1", "4.2", "4.3"), ("1.", "2.", "3.")])
def test_a_lead_in_ends_where_the_clauses_around_its_list_go_on(numbers):
    clauses = (
        "{} Orders are placed online.\n\n{} Goods are checked on arrival.\n\nDamage is rare.\n\n"
        "If a parcel is damaged:\n\n- refuse it\n- tell the buyer\n\n{} Invoices are paid monthly."
    ).format(*numbers)
    assert stating("tell the buyer", clauses).context[-1] == "If a parcel is damaged:"
    assert stating("Invoices", clauses).context == ()


def test_a_lead_in_governs_all_the_clauses_that_it_opens():
    clauses = "If a parcel is damaged:\n\n4.2 The driver keeps it.\n\n4.3 The buyer is told."
    assert stating("buyer", clauses).context == ("If a parcel is damaged:",)
