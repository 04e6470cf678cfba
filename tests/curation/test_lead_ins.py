"""A list keeps its lead-in however it is indented, and neither a lead-in nor a signature is a claim."""

import pytest

from sources.readers import read
from tests.curation.test_context import stating
from tests.curation.test_extraction import compile_document, compiled, statements

SCANS = (
    "1. Logs are kept.\n2. Scans are run as follows:\n{0}1. every week;\n{0}2. after a release.\n3. Faults are fixed."
)


@pytest.mark.parametrize("indent", ["  ", "   "])
def test_two_spaces_nest_a_list_under_a_number(indent):
    found = [(each.clause, each.context) for each in statements(SCANS.format(indent))]
    lead = ("Scans are run as follows:",)
    assert found == [("1", ()), ("2.1", lead), ("2.2", lead), ("3", ())]


def test_what_is_inside_a_list_that_two_spaces_nest_stays_inside_it():
    markdown = "1. Doors:\n  1. Front\n    * Bolt it.\n  2. Back\n2. Run this.\n\n```\n1. a\n  1. b\n```"
    blocks = read("a.md", markdown.encode()).blocks
    assert [block.level for block in blocks] == [1, 2, 3, 2, 1, 0] and blocks[-1].text == "1. a\n  1. b"


def test_numbers_that_start_again_are_inside_the_clause_before():
    found = compile_document(read("a.txt", SCANS.format("").replace("\n", "\n\n").encode()))[1].statements
    assert [(each.clause, bool(each.context)) for each in found] == [
        ("1", False),
        ("2.1", True),
        ("2.2", True),
        ("3", False),
    ]


@pytest.mark.parametrize(
    ("markdown", "lead"),
    [
        ("1. Vans are checked as follows:\n2. every week;\n3. after a crash.\n4. Keys stay here.", "as follows:"),
        ("- Vans must be checked:\n- Every week\n- Right after a crash\n- Keys stay here.", "be checked:"),
        ("- Checks include:\n- A weekly one;\n- One after a crash.\n- Keys stay here.", "include:"),
        ("- We do allow one delay:\n- A check may wait after a crash.\n- Keys must stay here.", "delay:"),
    ],
)
def test_items_at_their_lead_ins_own_level_are_under_it_as_far_as_they_complete_it(markdown, lead):
    assert stating("crash", markdown).context[-1].endswith(lead)
    assert stating("Keys", markdown).context == ()


@pytest.mark.parametrize(
    "markdown",
    [
        "- Name:\n- Date of the event:\n- Place",
        "1. Fill in the form below:\n2. Place it in the tray.",
        "1. Open the lid.\n\n   You will see the following:\n\n2. Place the tube.",
    ],
)
def test_a_forms_field_and_a_step_do_not_govern_the_next(markdown):
    assert stating("Place", markdown).context == ()


def test_a_prohibition_ends_at_the_next_lead_in_of_its_level():
    markdown = "- Staff must not:\n- smoke\n- drink\n- Staff may:\n- eat\n- chat"
    assert [stating(word, markdown).context for word in ("drink", "chat")] == [("Staff must not:",), ("Staff may:",)]


def test_an_editor_is_asked_how_far_an_unindented_prohibition_reaches():
    markdown = "- Drivers may not do the following:\n- Carry friends.\n- Tow trailers."
    assert stating("Tow", markdown).context == ("Drivers may not do the following:",)
    assert "not indented" in read("a.md", markdown.encode()).holds[0]
    assert not read("a.md", markdown.replace("\n-", "\n  -").encode()).holds


@pytest.mark.parametrize(
    "markdown",
    [
        "- Badges. Every badge shows:\n  - A name\n  - A role\n\n    Staff may also add:\n  - A photo\n  - A motto",
        "Every badge shows:\n\n- A name\n- A role\n\n  Staff may also add:\n- A photo\n- A motto",
    ],
)
def test_a_lead_in_that_is_indented_into_the_item_before_opens_a_list_of_its_own(markdown):
    assert stating("A role", markdown).context[-1] == "Every badge shows:"
    context = stating("motto", markdown).context
    assert context[-1] == "Staff may also add:" and "Every badge shows:" not in context


KIND = "A near miss is an event that harmed nobody."


@pytest.mark.parametrize("lead", ["Examples:", "These include:", "For instance:"])
@pytest.mark.parametrize("gap", [" ", "\n\n"])
@pytest.mark.parametrize(
    "examples",
    ["A box fell.\n\nA ladder slipped.", "A box fell. The ladder slipped too.", "- A box fell.\n- A ladder slipped."],
)
def test_a_bare_lead_in_brings_the_sentence_before_it_to_each_of_its_examples(lead, gap, examples):
    markdown = f"{KIND}{gap}{lead}\n\n{examples}\n\nReport each one to Estates."
    assert stating("ladder", markdown).context == (KIND, lead)
    assert stating("Estates", markdown).context == ()


CLAUSES = (
    "7.1 Vans are clean.\n\n7.2 {}Each van must carry:\n\n(a) a ladder; and\n\n(b) a torch.\n\n7.3 Keys stay here."
)


@pytest.mark.parametrize("before", ["", "Vans are checked daily. "])
def test_a_numbered_lead_in_is_context_and_no_claim(before):
    text, found = compiled(CLAUSES.format(before))
    assert not [each for each in found.statements if "must carry" in each.quote]
    assert [text[each.start : each.end] for each in found.asides if each.reason == "lead-in"] == [
        b"Each van must carry:"
    ]
    assert [each.clause for each in found.statements if each.context == ("Each van must carry:",)] == [
        "7.2(a)",
        "7.2(b)",
    ]


def test_a_numbered_lead_in_with_a_value_can_be_corrected(team):
    team.upload("vans.md", f"# Vans\n\n{CLAUSES.format('').replace('Each van', 'Within 30 days each van')}")
    (lead,) = [claim for claim in team.claims() if claim["text"].endswith("must carry:")]
    team.post(f"claims/{lead['anchor']}/correct/", text="Within 14 days each van must carry:")
    assert team.claim("a ladder")["context"] == ["Within 14 days each van must carry:"]


def test_a_page_shows_a_numbered_lead_in_once_with_its_number(team):
    team.upload("vans.md", f"# Vans\n\n{CLAUSES.format('')}")
    lines = team.page("Vans")["markdown"].splitlines()
    (lead,) = [at for at, line in enumerate(lines) if "must carry" in line]
    assert lines[lead] == "- **7.2** Each van must carry:"
    assert next(filter(None, lines[lead + 1 :])).startswith("    - **(a)** a ladder")


@pytest.mark.parametrize(
    "ending",
    [
        "Yours sincerely,\n\nAda Byron\n\nHead of Estates",
        "Kind regards,\nDr. Ada Byron\nHead of Estates, Larch Hospital",
        "Sincerely,\n\n**Ada Byron**\n\nHead of Estates",
        "Many thanks\n\nAda",
        "Best,\n\nAda Byron, Office manager",
    ],
)
def test_a_signature_is_skipped(ending):
    _, found = compiled(f"The gate shuts at six.\n\n{ending}\n\nKeys are at the desk.")
    assert [each.quote for each in found.statements] == ["The gate shuts at six.", "Keys are at the desk."]
    assert "signature" in [each.reason for each in found.asides]


@pytest.mark.parametrize("line", ["Ada Byron chairs the Board.", "Owner: Ada Byron", "Ada is the Chair"])
def test_a_statement_after_thanks_is_no_signature(line):
    assert stating("Ada", f"Thank you.\n\n{line}").quote == line


@pytest.mark.parametrize("rest", ["- the trip is long\n- it is late", "the trip is long."])
def test_a_paragraph_that_leads_in_with_a_value_can_be_corrected(team, rest):
    team.upload("hotels.md", f"# Hotels\n\nRooms are shared. Staff may claim £120 a night if:\n\n{rest}")
    (lead,) = [claim for claim in team.claims() if claim["text"].endswith("if:")]
    team.post(f"claims/{lead['anchor']}/correct/", text="Staff may claim £140 a night if:")
    assert team.claim("the trip is long")["context"] == ["Staff may claim £140 a night if:"]
    for shown in (team.page("Hotels")["markdown"], team.ask("How much may staff claim a night?")["answer"]):
        assert shown.count("£140") == 1 and "£120" not in shown and "the trip is long" in shown


@pytest.mark.parametrize(
    ("lead", "is_a_claim"),
    [
        ("Staff may bring two guests if:", True),
        ("A score of 7 means:", True),
        ("Within 30 days:", True),
        ("There are three ways to pay:", False),
        ("Under section 2 we need:", False),
        ("What if I stay for 3 days?", False),
    ],
)
def test_a_number_that_counts_or_refers_is_no_value_of_a_lead_in(lead, is_a_claim):
    found = statements(f"{lead}\n\n- a form\n- a photo")
    assert (found[0].quote == lead) is is_a_claim


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("lead", ["Before leaving:\n\n", "Before leaving:\n", "1. Before leaving:\n\n"])
@pytest.mark.parametrize(
    "items",
    [
        "        - Lock the racks\n        - Sign the log",
        "\t\t* Lock the racks\n\n\t\t* Sign the log",
        "        (a) Lock the racks\n        (b) Sign the log",
        "        • Lock the racks\n        • Sign the log",
        "        1. Lock the\n           racks\n        2. Sign the log",
    ],
)
def test_a_deeply_indented_list_under_a_lead_in_is_a_list(name, lead, items):
    found = compile_document(read(name, f"{lead}{items}\n\nKeys stay here.".encode()))[1].statements
    listed = [each.quote for each in found if each.context == ("Before leaving:",)]
    assert listed == ["Lock the racks", "Sign the log"]


@pytest.mark.parametrize(
    "markdown",
    [
        "Add this:\n\n    - name: clean\n      every: 7d",
        "List them in hosts.yml:\n\n    - alpha\n    - beta",
        "It changes so:\n\n    - old line\n    + new line",
        "Ignore these:\n\n    - build/\n    - *.py_cache",
        "Run this:\n\n    make all\n    - or not",
        "```\nSteps:\n\n    - Lock the racks\n```",
        "An example.\n\n    Steps:\n        - Lock the racks",
    ],
)
def test_code_that_has_dashes_stays_code(markdown):
    code = read("a.md", markdown.encode()).blocks[-1]
    assert code.kind == "code" and code.text.split()[-2:] == markdown.strip("`").split()[-2:]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_lines_that_are_indented_under_labels_belong_to_them(gap):
    text = f"Doses are oral.\n\nAdults\n  Paracetamol 1 g every 6 hours{gap}Children\n  Paracetamol 15 mg/kg a dose"
    found = compile_document(read("a.txt", text.encode()))[1].statements
    assert [(each.context, each.quote) for each in found[1:]] == [
        (("Adults",), "Paracetamol 1 g every 6 hours"),
        (("Children",), "Paracetamol 15 mg/kg a dose"),
    ]
