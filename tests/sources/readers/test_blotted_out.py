"""Text that has the colour of its own highlight or shading is hidden, in every format."""

import openpyxl
import pytest
from openpyxl.styles import Font, PatternFill
from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from sources.readers import read
from tests.sources.readers.helpers import parse, rows, saved, skips, texts
from tests.sources.readers.test_docx_looks import line, run
from tests.sources.readers.test_odt import odt, p, span

BLACK_HIGHLIGHT = '<a:highlight><a:srgbClr val="000000"/></a:highlight>'


def in_word(properties):
    return line("Ask ", run("Jones", properties), " today.")


def in_html(style):
    return parse("a.html", f'<p>Ask <span style="{style}">Jones</span> today.</p>')


def in_rtf(controls):
    colours = r"{\colortbl;\red0\green0\blue0;\red255\green255\blue0;}"
    return parse("a.rtf", rf"{{\rtf1{colours}Ask {{{controls} Jones}} today.}}")


def on_a_slide(properties):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    paragraph = slide.shapes.add_textbox(0, 3000000, 4000000, 500000).text_frame.paragraphs[0]
    for text in ("Ask ", "Jones", " today."):
        paragraph.add_run().text = text
    paragraph.runs[1].font._element.extend(parse_xml(f"<a:rPr {nsdecls('a')}>{properties}</a:rPr>"))
    return read("a.pptx", saved(deck))


def in_odt(properties):
    style = f'<style:style style:name="S" style:family="text"><style:text-properties {properties}/></style:style>'
    return odt(p(f"Ask {span('S', 'Jones')} today."), shared=style)


@pytest.mark.parametrize(
    ("write", "style"),
    [
        (in_word, '<w:highlight w:val="black"/>'),
        (in_word, '<w:color w:val="1F1F1F"/><w:shd w:fill="1f1f1f"/>'),
        (in_html, "background: black"),
        (in_html, "background-color: #000; color: rgb(0, 0, 0)"),
        (in_rtf, r"\highlight1"),
        (in_rtf, r"\cf2\chcbpat2"),
        (in_odt, 'fo:background-color="#000000"'),
        (on_a_slide, BLACK_HIGHLIGHT),
    ],
)
def test_a_bar_stands_in_its_place(write, style):
    document = write(style)
    assert (texts(document), skips(document)) == (["Ask ███ today."], [("hidden", "Jones")])


@pytest.mark.parametrize(
    ("write", "style"),
    [
        (in_word, '<w:highlight w:val="yellow"/>'),
        (in_word, '<w:color w:val="FFFFFF"/><w:highlight w:val="black"/>'),
        (in_word, '<w:shd w:fill="000000"/>'),
        (in_html, "background: black; color: white"),
        (in_html, "background: yellow"),
        (in_rtf, r"\highlight2"),
        (in_rtf, r"\cf2\highlight1"),
        (in_odt, 'fo:background-color="#000000" fo:color="#ffffff"'),
        (on_a_slide, f'<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>{BLACK_HIGHLIGHT}'),
    ],
)
def test_text_that_shows_against_its_highlight_is_read(write, style):
    assert texts(write(style)) == ["Ask Jones today."]


def test_a_cell_that_is_filled_black_is_read_only_on_request():
    book = openpyxl.Workbook()
    for row in (["Post", "Salary"], ["Nurse", 31000], ["Porter", 24000]):
        book.active.append(row)
    book.active["B2"].fill = book.active["B3"].fill = PatternFill("solid", fgColor="000000")
    book.active["B3"].font = Font(color="FFFFFF")
    assert [cells[1] for _, cells in rows(read("a.xlsx", saved(book)))] == ["███", "24000"]
    assert [cells[1] for _, cells in rows(read("a.xlsx", saved(book), with_hidden=True))] == ["31000", "24000"]
