"""Finds the parts of a page among its lines, whether those come from its text or from OCR."""

from sources.readers.pdf.aligned import take_aligned_text
from sources.readers.pdf.model import PdfLine, PdfPage, Rules
from sources.readers.pdf.order import in_reading_order
from sources.readers.pdf.ruled import take_ruled_tables
from sources.readers.pdf.sidebars import take_sidebar


def lay_out(page: PdfPage, lines: list[PdfLine], rules: Rules) -> None:
    lines, page.sidebar = take_sidebar(take_ruled_tables(lines, rules))
    page.lines = in_reading_order(take_aligned_text(lines, rules.across))
