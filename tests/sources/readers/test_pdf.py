from io import BytesIO

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from sources.document import Unreadable
from sources.readers import read
from tests.sources.readers.helpers import headings, items, origin, rows, skips, texts


def line(text, y, x=72, size=11, bold=False):
    def draw(canvas):
        canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        canvas.drawString(x, y, text)

    return draw


def lines(*strings, y=700, x=72):
    return [line(text, y - 14 * index, x) for index, text in enumerate(strings)]


def pdf(*pages, name="a.pdf", **options):
    output = BytesIO()
    canvas = Canvas(output, **options)
    for page in pages:
        for draw in page:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return read(name, output.getvalue())


def test_a_paragraph_runs_on_across_a_page_and_its_furniture():
    bodies = [["Staff who travel for work may claim the cost of"], ["meals and hotels."], ["Keep receipts."]]
    document = pdf(
        *(
            [line("Acme handbook", 800), *lines(*body), line(f"Page {number} of 3", 40)]
            for number, body in enumerate(bodies, 1)
        )
    )
    assert texts(document) == ["Staff who travel for work may claim the cost of meals and hotels.", "Keep receipts."]
    assert [origin(document, word) for word in ("Staff", "meals", "Keep")] == [1, 2, 3]
    assert skips(document).count(("page header", "Acme handbook")) == 3
    assert ("page number", "Page 2 of 3") in skips(document)


def test_similar_sentences_at_the_top_of_each_page_are_content():
    document = pdf(*([line(f"Grade {n} has leave.", 790), line("Ask first.", 600)] for n in (1, 2, 3)))
    assert skips(document) == []


def test_only_hyphens_that_break_a_word_are_removed():
    document = pdf(lines("We offer reim-", "bursement to part-", "time staff for 10-", "12 days."))
    assert texts(document) == ["We offer reimbursement to part-time staff for 10-12 days."]


def test_headings_rank_by_size():
    body = lines("Every member of staff has twenty days of leave.", y=640)
    document = pdf([line("Handbook", 720, size=20), line("Leave", 680, size=14), *body, line("Notice", 600, bold=True)])
    assert headings(document) == [(1, "Handbook"), (2, "Leave"), (3, "Notice")]


def test_lists_nest_by_indentation():
    document = pdf(
        [line("4. Book the", 700), line("Oslo train", 686, 85), line("• Early", 672, 95), line("5. Pay", 658)]
    )
    assert items(document) == [(1, 4, "Book the Oslo train"), (2, None, "Early"), (1, 5, "Pay")]


def test_aligned_cells_become_rows():
    head = [line("City", 700, bold=True), line("Rate", 700, 200, bold=True)]
    assert rows(pdf([*head, line("Oslo", 686), line("90", 686, 200)])) == [(("City", "Rate"), ("Oslo", "90"))]


def test_columns_are_read_one_after_the_other():
    document = pdf(lines("Leave is paid", "in full and may") + lines("be carried over", "once.", x=320))
    assert texts(document) == ["Leave is paid in full and may be carried over once."]


def test_a_heading_drawn_last_is_read_where_it_stands():
    assert texts(pdf([line("Leave is paid in full.", 600), line("Leave", 700, size=18)]))[0] == "Leave"


def test_links_keep_their_target():
    def link(canvas):
        canvas.linkURL("https://example.org/", (70, 695, 102, 712))

    assert pdf([line("Forms are online.", 700), link]).blocks[0].links == (("Forms", "https://example.org/"),)


def test_pages_without_text_are_named():
    (note,) = pdf(lines("Text."), [], lines("More."), [], [], []).notes
    assert "pages 2, 4–6" in note


def test_a_file_with_no_text_asks_for_ocr():
    with pytest.raises(Unreadable, match="OCR"):
        pdf([])


def test_an_encrypted_file_is_refused_for_its_password():
    with pytest.raises(Unreadable, match="password"):
        pdf(lines("Text."), encrypt="secret")


def test_a_copy_protected_file_opens():
    assert texts(pdf(lines("Text."), encrypt=StandardEncryption("", "owner", canCopy=0))) == ["Text."]


def test_a_pdf_is_a_pdf_whatever_its_name():
    document = pdf(lines("Text."), name="a.txt")
    assert (document.unit, document.title) == ("page", "")
