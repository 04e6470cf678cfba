"""A watermark or a stamp that is in one picture with the text of a scanned page."""

import pypdfium2
import pytest
from PIL import ImageFilter
from reportlab.lib.colors import Color

from sources import drafts
from sources.readers import read
from tests.sources.readers.helpers import headings, skips, texts
from tests.sources.readers.pdfs import SCANNED, drawn, line, lines, needs_tesseract, pasted, patch, pdf
from tests.sources.readers.test_pictures import saved

pytestmark = [pytest.mark.slow, needs_tesseract]
PAGE = (400, 330)
TEXT = lines(*SCANNED, y=230, x=50)


def stamp(text, angle, size, colour, y=200, font="Helvetica-Bold", mode=0):
    def draw(canvas):
        canvas.translate(200, y)
        canvas.rotate(angle)
        canvas.setFont(font, size)
        canvas.setFillColor(colour)
        canvas.drawCentredString(0, -size / 3, text, mode=mode)

    return draw


def scanned(*steps):
    image = pypdfium2.PdfDocument(drawn(steps, pagesize=PAGE))[0].render(scale=3).to_pil().convert("L")
    return image.filter(ImageFilter.GaussianBlur(0.6)).point(lambda value: 15 + 0.9 * value)


def as_picture(image):
    return read("a.png", saved(image, dpi=(216, 216)))


@pytest.mark.parametrize(
    ("words", "mark"),
    [
        ("DRAFT", (35, 80, "lightgrey")),
        ("SUPERSEDED", (0, 44, "darkgrey")),
        ("DRAFT", (0, 60, "silver", 90)),
        ("NOT APPROVED", (-25, 42, Color(1, 0, 0, 0.35), 200, "Helvetica")),
        ("WITHDRAWN", (15, 34, "red", 80)),
    ],
    ids=["slanted", "level", "below the text", "coloured", "a dark stamp"],
)
def test_a_watermark_is_read_apart_from_the_text(words, mark):
    document = as_picture(scanned(stamp(words, *mark), *TEXT))
    assert (texts(document), skips(document)) == ([" ".join(SCANNED)], [("watermark", words)])
    assert not document.holds and (drafts.mark_in(document) or drafts.withdrawal_in(document))


@pytest.mark.parametrize("has_text", [False, True])
def test_a_scanned_pdf_is_a_draft_by_its_watermark_whoever_read_its_text(has_text):
    transcript = [*lines(*SCANNED, y=230, x=50, mode=3), stamp("ORAFT", 0, 70, "black", mode=3)] * has_text
    document = pdf([pasted(scanned(stamp("DRAFT", 0, 70, "silver"), *TEXT)), *transcript], pagesize=PAGE)
    assert (texts(document), drafts.mark_in(document)) == ([" ".join(SCANNED)], "watermark")


@pytest.mark.parametrize("mark", [("VOID", 20, 60, "black"), ("✿❖✿❖", 30, 70, "silver", 200, "ZapfDingbats")])
def test_a_mark_that_cannot_be_read_or_lifted_off_the_text_holds_the_source(mark):
    holds = as_picture(scanned(stamp(*mark), *TEXT, *lines(*SCANNED, y=100, x=50), *lines(*SCANNED, y=310, x=50))).holds
    assert any("stamp" in hold or "behind the text" in hold for hold in holds)


@pytest.mark.parametrize("colour", ["black", "darkgrey"])
def test_a_large_title_and_shading_are_no_watermark(colour):
    title = line("Cold Chain", 275, 50, size=38, bold=True, colour=colour)
    shading = [patch(40, 212, 320, 14, "gainsboro"), patch(45, 183, 90, 28, "gainsboro")]
    document = as_picture(scanned(title, *shading, *TEXT))
    assert headings(document) == [(1, "Cold Chain")] and not skips(document) and not document.holds
