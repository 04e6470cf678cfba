"""Opens a PDF through PDFium, and reads each page from its text or else by OCR."""

import re
import threading
from contextlib import closing, suppress
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image, ImageDraw

from sources.document import Unreadable
from sources.limits import MAX_OCR_PAGES, MAX_PAGES
from sources.readers import tesseract
from sources.readers.options import Options
from sources.readers.pdf import ocr
from sources.readers.pdf.model import Box, PdfPage, Remark
from sources.readers.pdf.page import read_page
from sources.readers.pdf.scanned_watermarks import read_scan
from sources.readers.spans import clean

# PDFium is not thread-safe, even across documents.
_LOCK = threading.Lock()
# What programs write when the author gave no title.
_NO_TITLE = re.compile(r"^\(?(?:untitled|anonymous|unspecified)\b|^Microsoft \w+ - |\.[a-z]{3,4}$", re.I)


def extract(data: bytes, options: Options) -> tuple[str, list[PdfPage]]:
    with _LOCK:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                message = "The PDF is protected by a password. Save a copy without one and upload that."
                raise Unreadable(message) from error
            raise Unreadable("The PDF is damaged and cannot be opened.") from error
        with closing(document):
            if len(document) > MAX_PAGES:
                raise Unreadable(f"The PDF has more than {MAX_PAGES:,} pages. Split it into parts.")
            with suppress(pdfium.PdfiumError):
                document.init_forms()
            pages = [_page(document, number, options) for number in range(1, len(document) + 1)]
            if all(Remark.DAMAGED in page.remarks for page in pages):
                raise Unreadable("The PDF is damaged: none of its pages can be opened.")
            for page in [page for page in pages if page.pictured][: MAX_OCR_PAGES * tesseract.is_available()]:
                pages[page.number - 1] = _recognised(document, page, options.locale)
            return _title(document), pages


def _page(document: Any, number: int, options: Options) -> PdfPage:
    try:
        return read_page(document, number, options)
    except pdfium.PdfiumError:
        return PdfPage(number, remarks={Remark.DAMAGED})


def _recognised(document: Any, page: PdfPage, locale: str) -> PdfPage:
    """A scan often carries a stamp or a page number as text, and OCR must find more than that."""
    with suppress(pdfium.PdfiumError), closing(document[page.number - 1]) as source:
        scale = ocr.scale_for(*source.get_size())
        scan = read_scan(_photograph(source, scale, page.redacted), scale, page.number, locale)
        if _count_words(scan) > 2 * _count_words(page):
            scan.extras, scan.remarks = scan.extras + page.extras, scan.remarks | page.remarks
            return scan
    return page


def _photograph(source: Any, scale: float, redacted: list[Box]) -> Image.Image:
    """With its annotations, since one may cover a part of the scan."""
    bitmap = source.render(scale=scale, grayscale=True, may_draw_forms=False)
    image: Image.Image = bitmap.to_pil().copy()
    to_pixels = bitmap.get_posconv(source).to_bitmap
    for area in redacted:
        ImageDraw.Draw(image).rectangle(Box.around([to_pixels(*area[:2]), to_pixels(*area[2:])]), fill="black")
    return image


def _count_words(page: PdfPage) -> int:
    return sum(len(line.words) for line in page.lines)


def _title(document: Any) -> str:
    try:
        title = clean(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""
    return "" if _NO_TITLE.search(title) else title
