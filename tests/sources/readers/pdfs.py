"""Draws PDFs. A page is a list of steps, each of which is a function of a ReportLab canvas."""

import os
from io import BytesIO

import pypdfium2
import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from sources.readers import read, tesseract

needs_tesseract = pytest.mark.skipif(
    not (tesseract.is_available() or os.environ.get("TRAIL_REQUIRE_TESSERACT")), reason="Tesseract is not installed"
)
GRID, TOP = ("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), "TOP")
SCANNED = [
    "Vaccines are kept between 2 and 8 degrees, and the",
    "fridge is checked twice a day by the nurse on duty, who",
    "writes each reading in the log that hangs on its door and",
    "tells the practice manager about any that is out of range.",
]


def line(text, y, x=72, size=11, bold=False, font=None, colour="black", mode=0):
    def draw(canvas):
        canvas.setFont(font or ("Helvetica-Bold" if bold else "Helvetica"), size)
        canvas.setFillColor(colour)
        canvas.drawString(x, y, text, mode=mode)

    return draw


def lines(*strings, y=700, x=72, **style):
    return [line(text, y - 14 * index, x, **style) for index, text in enumerate(strings)]


def patch(x, y, width, height, colour="black", alpha=1):
    def draw(canvas):
        canvas.setFillColor(colour, alpha)
        canvas.rect(x, y, width, height, stroke=0, fill=1)

    return draw


def marked_up(markup, y=700, font="Helvetica", size=11):
    def draw(canvas):
        paragraph = Paragraph(markup, ParagraphStyle("own", fontName=font, fontSize=size, leading=1.25 * size))
        paragraph.drawOn(canvas, 72, y - paragraph.wrap(450, 800)[1])

    return draw


def drawn(*pages, **options):
    output = BytesIO()
    canvas = Canvas(output, **options)
    for page in pages:
        for draw in page:
            canvas.saveState()
            draw(canvas)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def pdf(*pages, name="a.pdf", with_hidden=False, **options):
    return read(name, drawn(*pages, **options), with_hidden=with_hidden)


def photograph(*steps, rotation=0, scale=3):
    page = pypdfium2.PdfDocument(drawn(steps, pagesize=(330, 200)))[0]
    return page.render(scale=scale, rotation=rotation).to_pil()


def pasted(image):
    return lambda canvas: canvas.drawImage(ImageReader(image), 0, 0, image.width / 3, image.height / 3)


def scan(*strings, rotation=0):
    return [pasted(photograph(*lines(*strings, y=170, x=20), rotation=rotation))]


def typeset(grid, style, widths=(110, 170, 60), head_rows=1, **options):
    """A table as a word processor writes it: cell by cell, between two paragraphs."""
    cells = [[Paragraph(f"<b>{cell}</b>" if at < head_rows else cell) for cell in row] for at, row in enumerate(grid)]
    table = Table(cells, widths, style=style, **options)
    spaced = ParagraphStyle("spaced", spaceBefore=12, spaceAfter=12)
    story = [Paragraph("Records are kept for these periods.", spaced), table, Paragraph("Ask if unsure.", spaced)]
    SimpleDocTemplate(output := BytesIO()).build(story)
    return read("a.pdf", output.getvalue())
