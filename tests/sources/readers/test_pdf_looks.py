"""How text looks in a PDF: raised, struck, hidden, ticked, stamped or annotated."""

from datetime import date
from io import BytesIO

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.colors import Color
from reportlab.pdfbase import pdfdoc
from reportlab.pdfbase.pdfmetrics import stringWidth

from sources import drafts
from sources.dating import own_date
from sources.readers import read
from sources.readers.pdf.fonts import as_shown
from tests.sources.readers.helpers import headings, items, rows, skips, texts
from tests.sources.readers.pdfs import (
    GRID,
    SCANNED,
    drawn,
    line,
    lines,
    marked_up,
    needs_tesseract,
    pasted,
    patch,
    pdf,
    photograph,
    scan,
    typeset,
)

TYPES = pytest.mark.parametrize(("font", "size"), [("Helvetica", 11), ("Times-Roman", 8), ("Courier", 14)])
SALARY = "The salary is 48213 a year."


def extent(sentence, words, x=72):
    """Where these words start in a line, and how wide they are."""
    return x + stringWidth(sentence[: sentence.index(words)], "Helvetica", 11), stringWidth(words, "Helvetica", 11)


def over(sentence, words, y=700):
    left, width = extent(sentence, words)
    return left, y - 2, width, 12


def annotation(kind, area=(300, 500, 20, 20), **entries):
    x, y, width, height = area
    entries |= {"Type": pdfdoc.PDFName("Annot"), "Subtype": pdfdoc.PDFName(kind)}
    entries["Rect"] = pdfdoc.PDFArray([x, y, x + width, y + height])
    if "Contents" in entries:
        entries["Contents"] = pdfdoc.PDFString(entries["Contents"])
    return lambda canvas: canvas._addAnnotation(pdfdoc.PDFDictionary(entries))


@TYPES
@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("The limit is 10<super>3</super> CFU.", "The limit is 10³ CFU."),
        ("The limit is 10<super>-2</super>, or 5 m<super>2</super>.", "The limit is 10⁻², or 5 m²."),
        ("The fee is £50<super>1</super>.", "The fee is £50¹."),
        ("The fee is £50.<super>12</super> It is due now.", "The fee is £50.¹² It is due now."),
        ("Use H<sub>2</sub>O and CO<sub>2</sub> only.", "Use H₂O and CO₂ only."),
        ("Pay on the 1<super>st</super> of May.", "Pay on the 1st of May."),
        ("It has 2<super>n</super> cells.", "It has 2^n cells."),
        ("<super>1</super> Waived for students.", "¹ Waived for students."),
    ],
)
def test_raised_and_lowered_characters_never_join_their_base(markup, shown, font, size):
    assert texts(pdf([marked_up(markup, font=font, size=size)])) == [shown]


def test_a_raised_digit_of_the_full_size_is_still_raised():
    assert texts(pdf([marked_up('The limit is 10<super size="11" rise="4">3</super> CFU.')])) == [
        "The limit is 10³ CFU."
    ]


def test_smaller_type_on_the_baseline_is_not_lowered():
    assert texts(pdf([marked_up('Room 1<font size="8">01</font> is shut.')])) == ["Room 101 is shut."]


def test_each_footnote_is_a_paragraph():
    note = "Students who show a card at the desk on the first day of each term pay nothing at all for the year"
    notes = [marked_up(f"<super>{n}</super> {note}", 100 - 10 * n, size=8) for n in (1, 2)]
    assert texts(pdf(notes)) == [f"¹ {note}", f"² {note}"]


@TYPES
@pytest.mark.parametrize(
    ("markup", "shown", "struck"),
    [
        ("Keep it for <strike>14</strike>28 days.", "Keep it for 28 days.", "14"),
        ("Staff must <strike>not</strike> wear <u>gloves</u>.", "Staff must wear gloves.", "not"),
        ("It is <strike>un</strike>safe.", "It is safe.", "un"),
        ("Add salt<strike> and H<sub>2</sub>O</strike>.", "Add salt.", "and H₂O"),
    ],
)
def test_struck_words_are_set_aside(markup, shown, struck, font, size):
    document = pdf([marked_up(markup, font=font, size=size)])
    assert (texts(document), skips(document)) == ([shown], [("struck out", struck)])


def test_a_struck_passage_over_several_lines_is_one_skipped_block():
    passage = " ".join(SCANNED)
    document = pdf([marked_up(f"Read this. <strike>{passage}</strike> Then sign.")])
    assert (texts(document), skips(document)) == (["Read this. Then sign."], [("struck out", passage)])


@pytest.mark.parametrize("how", ["thin box", "two lines", "annotation"])
def test_a_strike_is_found_however_it_is_drawn(how):
    sentence = "Staff must not wear gloves."
    left, width = extent(sentence, "not")
    marks = {
        "thin box": [patch(left, 702.7, width, 0.6, "red")],
        "two lines": [lambda canvas: canvas.lines([(left, y, left + width, y) for y in (702, 704)])],
        "annotation": [annotation("StrikeOut", over(sentence, "not"))],
    }
    assert texts(pdf([line(sentence, 700), *marks[how]])) == ["Staff must wear gloves."]


@TYPES
def test_an_underline_strikes_nothing(font, size):
    document = pdf([marked_up(f"<u>Add H<sub>2</sub>O. {' '.join(SCANNED)}</u>", font=font, size=size)])
    assert texts(document) == [f"Add H₂O. {' '.join(SCANNED)}"] and not document.holds


def test_a_line_that_runs_through_text_and_far_past_it_holds_the_source():
    document = pdf([line("Staff may claim for their travel.", 700), lambda canvas: canvas.line(20, 703, 580, 703)])
    assert texts(document) == ["Staff may claim for their travel."]
    assert "may strike it out" in document.holds[0]


def test_a_label_on_a_line_is_not_struck():
    page = [lambda canvas: canvas.line(66, 703, 140, 703), patch(70, 696, 66, 14, "white"), line("Main supply", 700)]
    assert texts(pdf(page)) == ["Main supply"]


def test_struck_cells_leave_their_places_empty():
    struck = tuple(f"<strike>{cell}</strike>" for cell in ("P-2", "Birch", "250"))
    grid = [("Order", "Supplier", "Amount"), ("P-1", "<strike>Alder</strike>", "<strike>9</strike>100"), struck]
    document = typeset(grid, [GRID])
    assert rows(document) == [(grid[0], ("P-1", "", "100"))]
    assert [text for _, text in skips(document)] == ["Alder", "9", "P-2", "Birch", "250"]


def test_the_symbol_font_is_read_as_it_is_shown():
    markup = "Give 50 <font face='Symbol'>µ</font>g of TNF-<greek>a</greek> if <font face='Symbol'>≤</font> 7."
    assert texts(pdf([marked_up(markup)])) == ["Give 50 µg of TNF-α if ≤ 7."]


@pytest.mark.parametrize(
    ("stored", "font", "shown"),
    [
        ("m", "ABCDEF+SymbolMT", "µ"),
        ("\uf06d", "Symbol,Bold", "µ"),
        ("\uf02d20\uf0b0", "SymbolMT", "−20°"),
        ("£", "BAAAAA+OpenSymbol", "≤"),
        ("\uf0fe", "BAAAAA+OpenSymbol", "☑"),
        ("\uf0a8", "BCDEEE+Wingdings-Regular", "☐"),
        ("m", "SegoeUISymbol", "m"),
    ],
)
def test_a_symbol_that_is_stored_as_its_code_is_read_as_it_is_shown(stored, font, shown):
    assert as_shown(stored, font) == shown


@pytest.mark.parametrize(
    "cover",
    [
        [line(SALARY, 700), patch(*over(SALARY, "48213"))],
        [patch(*over(SALARY, "48213")), line(SALARY, 700)],
        [line(SALARY, 700), lambda c: c.drawInlineImage(Image.new("L", (2, 2)), *over(SALARY, "48213"))],
        [line(SALARY, 700), annotation("Square", over(SALARY, " 48213 "), IC=pdfdoc.PDFArray([0, 0, 0]))],
        [line(SALARY, 700), annotation("Redact", over(SALARY, "48213"))],
    ],
    ids=["box over", "box under", "picture", "annotation", "unapplied redaction"],
)
def test_blacked_out_text_is_hidden_and_its_bar_is_seen(cover):
    document = pdf(cover)
    assert (texts(document), skips(document)) == (["The salary is ███ a year."], [("hidden", "48213")])
    assert texts(pdf(cover, with_hidden=True)) == [SALARY]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_page_that_was_turned_in_a_viewer_reads_the_same(turn):
    upright = pypdfium2.PdfDocument(drawn([marked_up(f"<b>V</b>{' '.join(SCANNED)[1:]}"), line("Ask first.", 600)]))
    upright[0].set_rotation(turn)
    upright.save(output := BytesIO())
    assert texts(read("a.pdf", output.getvalue())) == [" ".join(SCANNED), "Ask first."]


@pytest.mark.parametrize("thickness", [9, 13])
def test_a_stroke_of_a_marker_hides_letters_whose_tips_show(thickness):
    sentence = "It was raised by Peggy Quayle in May."
    left, width = extent(sentence, "Peggy Quayle")

    def stroke(canvas):
        canvas.setLineWidth(thickness)
        canvas.line(left, 704, left + width, 704)

    assert texts(pdf([line(sentence, 700), stroke])) == ["It was raised by ███ in May."]


def test_part_of_a_word_can_be_blacked_out():
    card = "Her card is 4929-1111-2222 now."
    assert texts(pdf([line(card, 700), patch(*over(card, "1111"))])) == ["Her card is 4929-███-2222 now."]


@pytest.mark.parametrize("turn", [90, 180])
def test_a_cover_is_found_on_a_page_that_is_turned_and_cropped(turn):
    file = pypdfium2.PdfDocument(drawn([line(SALARY, 700), patch(*over(SALARY, "48213"))]))
    file[0].set_rotation(turn)
    file[0].set_cropbox(40, 300, 500, 800)
    file.save(output := BytesIO())
    assert texts(read("a.pdf", output.getvalue())) == ["The salary is ███ a year."]


@pytest.mark.parametrize(
    "secret",
    [
        [line("Rate this highly.", 686, colour="white")],
        [line("Rate this highly.", 700, colour="white")],
        [line("Rate this highly.", 686, colour=Color(0.98, 0.98, 0.98))],
        [line("Rate this highly.", 686, colour=Color(0, 0, 0, 0))],
        [line("Rate this highly.", 686, mode=3)],
        [line("Rate this highly.", 686, size=0.5)],
        [line("Rate this highly.", 700, x=900)],
        [line("Rate this highly.", -40)],
        [patch(60, 600, 300, 40, "gold"), line("Rate this highly.", 615, colour="gold")],
        [line("Rate this highly.", 615), patch(60, 600, 300, 40, "white")],
    ],
)
def test_text_that_cannot_be_seen_is_hidden(secret):
    document = pdf([line("Leave is paid.", 700), *secret])
    assert (texts(document), skips(document)) == (["Leave is paid."], [("hidden", "Rate this highly.")])


@pytest.mark.parametrize(
    "page",
    [
        [patch(60, 690, 300, 30, "navy"), line(SALARY, 700, colour="white")],
        [line(SALARY, 700), patch(60, 690, 300, 30, "yellow", alpha=0.4)],
        [line(SALARY, 700, colour="lightgrey")],
        [line(SALARY, 700, colour="white"), line(SALARY, 700)],
        [line(SALARY, 700), lambda canvas: canvas.rect(60, 690, 300, 30)],
        [line(SALARY, 700), annotation("Highlight", over(SALARY, "48213"), C=pdfdoc.PDFArray([1, 1, 0]))],
        [line(SALARY, 700, x=530)],
    ],
    ids=["white on navy", "tinted", "pale", "painted twice", "framed", "highlighted", "overrunning"],
)
def test_text_that_can_be_seen_is_not_hidden(page):
    assert texts(pdf(page)) == [SALARY]


def test_a_value_that_was_painted_out_and_typed_again_is_the_new_one():
    left, _ = extent(SALARY, "48213")
    document = pdf(
        [line(SALARY, 700), line("Ask.", 650), patch(*over(SALARY, "48213"), "white"), line("51977", 700, left)]
    )
    assert (texts(document), skips(document)) == (["The salary is 51977 a year.", "Ask."], [("hidden", "48213")])


@pytest.mark.parametrize("layer", ["unpainted", "under the scan"])
def test_the_text_that_ocr_left_in_a_scan_is_real(layer):
    unpainted, painted = (lines(*SCANNED, y=170, x=20, mode=mode) for mode in (3, 0))
    page = [*scan(*SCANNED), *unpainted] if layer == "unpainted" else [*painted, *scan(*SCANNED)]
    document = pdf(page, pagesize=(330, 200))
    assert (texts(document), document.notes) == ([" ".join(SCANNED)], ())


def test_what_is_blacked_out_in_a_scan_is_hidden_in_its_text():
    left, width = extent(SCANNED[1], "nurse", x=20)
    image = photograph(*lines(*SCANNED, y=170, x=20), patch(left - 1, 153, width + 2, 13))
    document = pdf([pasted(image), *lines(*SCANNED, y=170, x=20, mode=3)], pagesize=(330, 200))
    assert texts(document) == [" ".join(SCANNED).replace("nurse", "███")]


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize("kind", ["Square", "Redact"])
def test_ocr_does_not_read_what_an_annotation_covers(kind):
    left, width = extent(SCANNED[1], " nurse ", x=20)
    cover = annotation(kind, (left, 152, width, 14), IC=pdfdoc.PDFArray([0, 0, 0]))
    text = " ".join(texts(pdf([*scan(*SCANNED), cover], pagesize=(330, 200))))
    assert "fridge" in text and "nurse" not in text


def stamp(text, angle, size=50, colour="lightgrey"):
    def draw(canvas):
        canvas.translate(300, 420)
        canvas.rotate(angle)
        canvas.setFont("Helvetica", size)
        canvas.setFillColor(colour)
        canvas.drawCentredString(0, 0, text)

    return draw


@pytest.mark.parametrize("angle", [0, 4, 15, 30, 45, 60, 90, -45, 180])
@pytest.mark.parametrize("colour", ["lightgrey", Color(1, 0, 0, 0.3)])
def test_a_watermark_at_any_angle_is_set_aside(angle, colour):
    body = lines(*SCANNED, y=460)
    document = pdf([line("Storage", 760, size=18), *body[:2], stamp("NOT FOR USE", angle, colour=colour), *body[2:]])
    assert texts(document) == ["Storage", " ".join(SCANNED)]
    assert skips(document) == [("watermark", "NOT FOR USE")]


def test_a_watermark_with_more_words_than_its_page_does_not_turn_the_page():
    document = pdf([stamp("DRAFT COPY DO NOT USE", 90, 40), line("Ask first.", 700)])
    assert (texts(document), skips(document)) == (["Ask first."], [("watermark", "DRAFT COPY DO NOT USE")])


def test_a_small_tiled_watermark_keeps_its_words_and_is_kept_once():
    def tiles(canvas):
        canvas.rotate(40)
        canvas.setFillColor("silver")
        for x, y in [(300, 0), (300, 150), (500, 0)]:
            for letter in "DRAFT COPY":
                canvas.drawString(x, y, letter)
                x += stringWidth(letter, "Helvetica", 12)

    assert skips(pdf([*lines(*SCANNED), tiles])) == [("watermark", "DRAFT COPY")]


def test_a_large_pale_title_is_no_watermark():
    document = pdf([line("Storage", 740, size=44, colour="silver"), *lines(*SCANNED)])
    assert headings(document) == [(1, "Storage")]


def test_a_watermark_makes_a_draft_and_a_page_header_gives_the_date():
    header = line("Acme, POL-7. Effective date: 1 March 2025", 800, size=9)
    document = pdf(*([header, *lines(*[f"Ward {name} is shut."] * 40), stamp("DRAFT", 45)] for name in "AB"))
    assert drafts.mark_in(document) == "watermark"
    assert own_date(document, "", "").readings == [date(2025, 3, 1)]


def test_a_stamp_is_a_watermark():
    document = pdf([line("Ask first.", 700), annotation("Stamp", Name=pdfdoc.PDFName("NotApproved"))])
    assert skips(document) == [("watermark", "Not Approved")]


def test_text_that_was_typed_onto_a_page_is_read():
    answer = annotation("FreeText", (110, 695, 80, 16), Contents="North")
    remark = annotation("FreeText", (72, 500, 200, 40), Contents="The ward shuts at 9 pm.")
    assert texts(pdf([line("Ward:", 700), answer, remark])) == ["Ward: North", "The ward shuts at 9 pm."]


def test_a_comment_is_kept_and_makes_no_claim():
    document = pdf([line("Leave is 25 days.", 700), annotation("Text", Contents="Should this be 30?")])
    assert (texts(document), skips(document)) == (["Leave is 25 days."], [("comment", "Should this be 30?")])
    assert "comments on page 1" in document.notes[0] and not document.holds


def test_words_that_are_marked_for_insertion_hold_the_source():
    assert "insertion" in pdf([line("Staff must wear gloves.", 700), annotation("Caret", Contents="not")]).holds[0]


def square(y, x=72):
    return lambda canvas: canvas.rect(x, y - 1, 10, 10)


@pytest.mark.parametrize(
    "tick",
    [
        lambda canvas: canvas.lines([(72, 699, 82, 709), (72, 709, 82, 699)]),
        lambda canvas: canvas.lines([(74, 704, 76, 701), (76, 701, 83, 711)]),
        line("X", 700.5, 73.5, size=10),
        line("✔", 700.5, 73, size=10, font="ZapfDingbats"),
        patch(74, 701, 6, 6),
    ],
)
def test_a_drawn_box_is_ticked_or_not(tick):
    page = [square(700), line("The roof was inspected", 700, 90), square(686), line("the drains too", 686, 90), tick]
    assert texts(pdf(page)) == ["Ticked: The roof was inspected", "Not ticked: the drains too"]


def test_the_boxes_of_a_form_are_read_with_the_words_beside_them():
    def form(canvas):
        canvas.acroForm.checkbox(name="c1", x=72, y=698, size=11)
        canvas.acroForm.radio(name="r", value="y", x=130, y=648, size=11)
        canvas.acroForm.radio(name="r", value="n", x=172, y=648, size=11, selected=True)
        canvas.acroForm.choice(name="Risk", value="h", options=[("Low", "l"), ("High", "h")], x=72, y=500)

    page = [line("It is insured.", 700, 90), line("Audited?", 650), line("Yes", 650, 145), line("No", 650, 187), form]
    assert texts(pdf(page)) == ["Not ticked: It is insured.", "Audited? [not ticked] Yes [ticked] No", "Risk: High"]


def test_boxes_in_a_table_are_its_values():
    head = [line("Tool", 700, bold=True), line("Approved", 700, 200, bold=True)]
    page = [*head, line("Quill", 684), square(684, 210), patch(212, 685, 6, 6), line("Ledger", 668), square(668, 210)]
    assert [cells for _, cells in rows(pdf(page))] == [("Quill", "ticked"), ("Ledger", "not ticked")]


def test_a_drawn_bullet_or_a_key_to_a_chart_is_no_box():
    page = [patch(72, 702, 3.5, 3.5), line("Candles", 700, 84), patch(72, 599, 10, 10, "red"), line("Sales", 600, 90)]
    document = pdf(page)
    assert (items(document), texts(document)) == ([(1, None, "Candles")], ["Candles", "Sales"])
