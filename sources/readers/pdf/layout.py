"""Finds the parts of a page among its lines, whether those come from its text or from OCR."""

from sources.language.english.looks import UNREAD_SIGN
from sources.readers.pdf.aligned import take_aligned_text
from sources.readers.pdf.model import PdfLine, PdfPage, Remark, Rules, as_rows
from sources.readers.pdf.order import in_reading_order
from sources.readers.pdf.ruled import take_ruled_tables
from sources.readers.pdf.sidebars import take_sidebar

_MOST_LINES = 300  # A page with more is no form.


def lay_out(page: PdfPage, lines: list[PdfLine], rules: Rules) -> None:
    if any(line.text.startswith(UNREAD_SIGN) for line in lines):
        page.remarks.add(Remark.UNREAD_SIGN)
    lines, page.sidebar = take_sidebar(take_ruled_tables(lines, rules))
    page.lines = in_reading_order(take_aligned_text(_with_labels_paired(lines), rules.across))


def _with_labels_paired(lines: list[PdfLine]) -> list[PdfLine]:
    """A form may store a bold label far from the value that stands beside it, on a line of their own."""
    for label in [line for line in lines if line.bold and not line.cells] if len(lines) < _MOST_LINES else []:
        near = [line for line in lines if line is not label and abs(line.baseline - label.baseline) < 2.3 * line.size]
        if len(near) == 1 and _labels(label, value := near[0]):
            (row,) = as_rows([[[label], [value]]], ruled=False)
            lines = [row if line is label else line for line in lines if line is not value]
    return lines


def _labels(label: PdfLine, value: PdfLine) -> bool:
    is_beside = (
        abs(label.baseline - value.baseline) < 0.4 * label.size and 0 < value.left - label.right < 8 * label.size
    )
    return is_beside and not (value.bold or value.cells) and label.text[0].isalpha()
