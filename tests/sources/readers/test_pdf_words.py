"""Words and titles that a PDF stores in pieces."""

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from tests.curation.test_extraction import compile_document
from tests.sources.readers.helpers import rows, texts
from tests.sources.readers.pdfs import SCANNED, line, lines, marked_up, patch, pdf

pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))


def test_a_space_that_takes_no_room_after_a_ligature_parts_no_word():
    def draw(canvas):
        text = canvas.beginText(72, 700)
        text.setFont("Vera", 11)
        text.setWordSpace(-pdfmetrics.stringWidth(" ", "Vera", 11))
        text.textOut("Beneﬁ t")
        text.setWordSpace(0)
        text.textOut(" is paid to staff in May.")
        canvas.drawText(text)

    assert texts(pdf([draw])) == ["Benefit is paid to staff in May."]


def test_a_ligature_that_its_font_does_not_name_leaves_a_mark():
    assert texts(pdf([line("The oﬃce is shut.", 700, font="Vera")])) == ["The o\ufffdce is shut."]


def test_an_underscore_that_is_drawn_joins_its_words():
    end = 72 + pdfmetrics.stringWidth("Write to front", "Helvetica", 11)
    page = [line("Write to front", 700), patch(end + 0.5, 699.5, 4, 0.4), line("desk@example.org today.", 700, end + 5)]
    assert texts(pdf(page)) == ["Write to front_desk@example.org today."]


def test_a_title_that_is_partly_bold_stays_whole():
    first = marked_up("Frost: <b>A Guide to the Cold</b>", y=745, size=16)
    document = pdf([first, line("Storage of Every Vaccine", 710, size=16, bold=True), *lines(*SCANNED, y=670)])
    assert document.title == "Frost: A Guide to the Cold Storage of Every Vaccine"


def test_a_street_address_in_large_type_is_a_claim_unless_it_heads_a_letter():
    head = [line("Elm Clinic", 760, size=20), line("12 Mill Road, Leeds", 730, size=14)]
    address, _ = compile_document(pdf([*head, *lines(*SCANNED, y=670)]), "Elm Clinic")[1].statements
    assert address.quote == "12 Mill Road, Leeds"
    letter = pdf([*head, line("To whom it may concern:", 700), *lines(*SCANNED, y=670)])
    (rule,) = compile_document(letter, "Elm Clinic")[1].statements
    assert "concern" not in rule.text


def test_the_titles_of_two_forms_side_by_side_make_no_row():
    page = [line("Customer", 700, 110, bold=True), line("Vehicle", 700, 350, bold=True)]
    entries = [("Name", "Ana", "Make", "Ford"), ("Town", "Leeds", "Model", "Focus"), ("Plan", "Gold", "Trim", "Base")]
    for at, entry in enumerate(entries):
        page += [line(text, 686 - 14 * at, 72 + 120 * n, bold=n % 2 == 0) for n, text in enumerate(entry)]
    assert [cells for _, cells in rows(pdf(page))][:2] == [("Name", "Ana"), ("Make", "Ford")]
