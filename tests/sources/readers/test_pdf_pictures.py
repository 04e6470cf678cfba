"""Signs and watermarks that a PDF or a scan holds only as pictures."""

from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from sources.drafts import mark_in
from sources.readers import read, tesseract
from tests.sources.readers.helpers import skips, texts
from tests.sources.readers.pdfs import SCANNED, line, lines, marked_up, needs_tesseract, pdf, photograph

RULES = lines("Use the lift in a fire", "Leave by the stairs", x=90)
BODY = lines(*SCANNED * 6, y=600)


def icon(kind):
    image = Image.new("RGB", (64, 64), "white")
    pen = ImageDraw.Draw(image)
    if kind == "no entry":
        pen.ellipse((0, 0, 63, 63), "red")
        pen.rectangle((10, 26, 53, 38), "white")
    elif kind == "slashed":
        pen.ellipse((0, 0, 63, 63), outline="red", width=7)
        pen.line((11, 11, 52, 52), "red", 7)
    elif kind == "cross":
        pen.line((4, 4, 59, 59), "red", 10)
        pen.line((4, 59, 59, 4), "red", 10)
    elif kind == "box":
        pen.rectangle((0, 0, 63, 63), outline="black", width=4)
    elif kind == "tick":
        pen.line((4, 36, 24, 58, 60, 6), "green", 10)
    elif kind == "bullet":
        pen.ellipse((0, 0, 63, 63), "navy")
    else:
        pen.polygon((32, 0, 63, 63, 0, 63), "orange")
    return lambda canvas: canvas.drawImage(ImageReader(image), 72, 698, 11, 11)


def drawn_sign(canvas):
    canvas.setStrokeColor("red")
    canvas.setLineWidth(1.4)
    canvas.circle(78, 704, 5)
    canvas.line(74.5, 707.5, 81.5, 700.5)


@pytest.mark.parametrize(
    ("sign", "opening"),
    [
        (icon("no entry"), "No: "),
        (icon("slashed"), "No: "),
        (icon("cross"), "No: "),
        (drawn_sign, "No: "),
        (icon("box"), "Not ticked: "),
        (icon("tick"), ""),
        (icon("bullet"), ""),
    ],
)
def test_a_sign_that_opens_a_line_is_read(sign, opening):
    document = pdf([sign, *RULES])
    assert texts(document)[0].startswith(f"{opening}Use the lift")
    assert not document.holds


def test_an_unknown_picture_or_glyph_leaves_a_mark_and_holds_the_source():
    pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))
    for sign in (icon("triangle"), line("⛔", 700, font="Vera")):
        document = pdf([sign, *RULES])
        assert texts(document)[0].startswith("[unread sign] Use the lift")
        assert "may forbid" in document.holds[0]


def test_an_unknown_sign_before_a_formula_holds_nothing():
    assert not pdf([icon("triangle"), line("k (a + b) = n - c", 700, 90)]).holds


def stamp(word, degrees):
    image = Image.new("RGBA", (900, 900), (255, 255, 255, 0))
    ImageDraw.Draw(image).text((450, 450), word, (200, 200, 200), ImageFont.load_default(220), "mm", stroke_width=3)
    return lambda canvas: canvas.drawImage(ImageReader(image.rotate(degrees)), 70, 190, 450, 450, mask="auto")


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize("degrees", [0, 45, -30])
def test_a_watermark_that_is_a_picture_marks_a_draft(degrees):
    document = pdf([stamp("DRAFT", degrees), *BODY])
    assert skips(document) == [("watermark", "DRAFT")]
    assert (mark_in(document), document.holds) == ("watermark", ())


def test_a_watermark_that_cannot_be_read_holds_the_source(monkeypatch):
    monkeypatch.setattr(tesseract, "is_available", lambda: False)
    assert "does not mark a draft" in pdf([stamp("DRAFT", 45), *BODY]).holds[0]


def scanned(*steps):
    photograph(*steps, scale=300 / 72).save(output := BytesIO(), "PNG", dpi=(300, 300))
    return read("a.png", output.getvalue())


@pytest.mark.slow
@needs_tesseract
def test_ocr_keeps_an_exponent_apart_from_its_number():
    text = "The limit is 10<super size=7 rise=4>3</super> cells in each sample."
    document = scanned(marked_up(text, y=170), *lines("The fee is 250 pounds for each visit.", y=120))
    assert texts(document) == ["The limit is 10³ cells in each sample.", "The fee is 250 pounds for each visit."]
    assert any("raised characters" in hold for hold in document.holds)


@pytest.mark.slow
@needs_tesseract
def test_ocr_reads_tick_boxes():
    def boxes(canvas):
        canvas.rect(40, 169, 9, 9)
        canvas.rect(40, 149, 9, 9)
        canvas.lines([(42, 174, 44, 171), (44, 171, 47, 176)])

    document = scanned(boxes, line("The alarm was tested.", 170, 56), line("The drains were cleared.", 150, 56))
    assert texts(document) == ["Ticked: The alarm was tested.", "Not ticked: The drains were cleared."]
