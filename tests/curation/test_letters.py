"""The head of a letter or a memo gives its title and date, and says who its "I" and "you" are."""

from datetime import date

import docx
import pytest

from sources.dating import MADE, own_date
from sources.drafts import mark_in
from sources.readers import read
from tests.sources.readers.helpers import saved
from tests.sources.readers.test_coverage import compiled

BODY = "The gate shuts at six. Return your key to me."
LETTER = [
    "Alder Foods Ltd",
    "12 Mill Lane\nLeeds LS1 4AB\n(217) 555-0134",
    "Our ref: HR/221",
    "5th January 2026",
    "Dear colleagues,",
    "Re: Yard closure",
    BODY,
    "Yours sincerely,",
    "Ada Byron",
    "Head of Estates",
]
FIELDS = [
    ("To", "All staff"),
    ("From", "Ada Byron, Head of Estates"),
    ("Date", "Monday 5 January 2026"),
    ("Subject", "Yard closure"),
]
SIGNER = ("From Ada Byron, Head of Estates:",)


def in_word(paragraphs, table=()):
    document = docx.Document()
    document.add_paragraph(paragraphs[0], "Title")
    for row, cells in zip(document.add_table(len(table), 2).rows, table, strict=True):
        row.cells[0].text, row.cells[1].text = cells
    for text in paragraphs[1:]:
        document.add_paragraph(text)
    return saved(document)


def lines(template, separator="\n"):
    return separator.join(template.format(*field) for field in FIELDS)


WRITTEN = {
    "letter.txt": "\n\n".join(LETTER).encode(),
    "letter.md": ("# " + "\n\n".join(LETTER)).encode(),
    "letter.html": "".join(f"<p>{each}".replace("\n", "<br>") for each in LETTER).encode(),
    "letter.docx": in_word(LETTER),
    "subject first.txt": "\n\n".join([*LETTER[:4], "RE: Yard closure", f"Dear all:\n{BODY}", *LETTER[7:]]).encode(),
    "informal.md": "\n\n".join([*LETTER[:4], "Hi everyone,", *LETTER[5:]]).encode(),
    "no salutation.md": "\n\n".join([*LETTER[:4], *LETTER[5:]]).encode(),
    "memo.txt": f"MEMORANDUM\n\n{lines('{}: {}')}\n\n{BODY}".encode(),
    "memo.md": f"# Memo\n\n{lines('**{}:** {}')}\n\n{BODY}".encode(),
    "one line.html": f"<p>{lines('{}: {}', ' ')}<p>{BODY}".encode(),
    "memo.docx": in_word(["Memorandum", BODY], FIELDS),
}


@pytest.mark.parametrize("name", WRITTEN)
def test_only_the_body_makes_claims(name):
    title, _, found = compiled(name, WRITTEN[name])
    assert title == "Yard closure"
    assert [(each.quote, each.context) for each in found.statements] == [
        ("The gate shuts at six.", ()),
        ("Return your key to me.", SIGNER),
    ]
    stated = own_date(read(name, WRITTEN[name]), "", "")
    assert (stated.origin, stated.readings) == (MADE, [date(2026, 1, 5)])


def claims(markdown):
    return {each.quote: each for each in compiled("a.md", markdown.encode())[2].statements}


def test_the_same_words_to_two_people_are_two_claims():
    one, other = (claims(f"Dear {name},\n\nYour desk is by the door.") for name in ("Mr Lee", "Ms Fox"))
    (to_one,), (to_other,) = one.values(), other.values()
    assert to_one.context == ("To Mr Lee:",) and to_one.fingerprint != to_other.fingerprint


def test_a_signed_note_has_its_signer():
    assert claims("Return the key to me.\n\nThanks,\n\nAda")["Return the key to me."].context == ("From Ada:",)


def test_a_body_that_runs_on_from_the_subject_line_is_not_lost_in_the_title():
    assert any("is shut" in quote for quote in claims("Dear all,\nRe: Lift works\nThe lift is shut."))


def test_all_the_items_of_a_list_have_one_context():
    found = claims("Dear all,\n\nNext steps:\n\n- Sign it\n- Post it to me\n\nRegards,\n\nAda")
    assert {each.context for each in found.values()} == {("From Ada:", "Next steps:")}


def test_a_foreword_leaves_the_document_its_title_and_details_and_the_rest_its_own_voice():
    markdown = (
        "# Code of Conduct\n\nDRAFT\n\nEffective date: 1 May 2026\n\nDear colleagues,\n\nI am proud of it.\n\n"
        "Regards,\n\nSam Wood\n\n## Gifts\n\nI declare each gift."
    )
    document, found = read("a.md", markdown.encode()), claims(markdown)
    assert compiled("a.md", markdown.encode())[0] == "Code of Conduct" and mark_in(document)
    assert own_date(document, "", "").origin == "text"
    assert (found["I am proud of it."].context, found["I declare each gift."].context) == (("From Sam Wood:",), ())


@pytest.mark.parametrize(
    "markdown",
    [
        "# Leave request\n\nFrom: 1 May 2026\nTo: 5 May 2026\nSubject: Annual leave",
        "# Shuttle\n\nFrom: Leeds\nTo: York\nDate: 5 May 2026",
        "# Replies\n\n12 Mill Lane\n\nUse this wording.\n\nDear customer,\n\nWe are sorry.",
    ],
)
def test_a_form_and_a_quoted_letter_keep_their_lines(markdown):
    assert not any(block.reason for block in read("a.md", markdown.encode()).blocks)


def test_an_answer_and_the_page_name_the_signer_once(team):
    team.upload("letter.txt", "\n\n".join(LETTER))
    for shown in (team.ask("Who do I return my key to?")["answer"], team.page("Yard closure")["markdown"]):
        assert shown.count("Ada Byron") == 1 and shown.index("Ada Byron") < shown.index("to me")
