"""Through PDFium, from bytes to lines of measured words."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sources.document import Unreadable
from sources.limits import MAX_OCR_PAGES, MAX_PAGES
from sources.readers import tesseract
from sources.readers.pdf import ocr
from sources.readers.pdf.aligned import take_aligned_text
from sources.readers.pdf.fields import filled_fields
from sources.readers.pdf.model import PdfLine, PdfPage, PdfWord, turn
from sources.readers.pdf.order import in_reading_order
from sources.readers.pdf.ruled import take_ruled_tables
from sources.readers.pdf.rules import find_rules
from sources.readers.spans import Anchor, clean, scrub

# PDFium is not thread-safe, even across documents.
_LOCK = threading.Lock()
# PDFium marks a hyphen at a line's end with one of these, and reports no break after it.
_HYPHENS = "\x02\ufffe\xad"
_WORD = re.compile(rf"[^\s{_HYPHENS}]++[{_HYPHENS}]?|[{_HYPHENS}]")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi\b|(?:cm|sf|ec)(?:ss)?[bs]x", re.I)
# What programs write when the author gave no title.
_NO_TITLE = re.compile(r"^\(?(?:untitled|anonymous|unspecified)\b|^Microsoft \w+ - |\.[a-z]{3,4}$", re.I)
# Fonts from TeX often lack a Unicode map for their ligatures, which then arrive as raw codes.
_TEX_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f↵", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄﬀ", strict=True))
_TEX_LIGATURE = re.compile(f"[{''.join(_TEX_LIGATURES)}](?=[a-z-])")
_UNMAPPED = re.compile(r"[^\W\d][\x00\ufffd][^\W\d]")
_MOST_LINKS = 500
_LONGEST_STAMP = 20  # words


class _LinkArea(NamedTuple):
    box: Any
    anchor: Anchor


def extract(data: bytes, locale: str) -> tuple[str, list[PdfPage]]:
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
            pages = [_page(document, index) for index in range(len(document))]
            if all(page.damaged for page in pages):
                raise Unreadable("The PDF is damaged: none of its pages can be opened.")
            for page in [page for page in pages if _is_scan(page)][: MAX_OCR_PAGES * tesseract.is_available()]:
                pages[page.number - 1] = _recognised(document, page, locale)
            return _title(document), pages


def _is_scan(page: PdfPage) -> bool:
    """A scan often carries a stamp or a page number as text."""
    return page.pictured and sum(len(line.words) for line in page.lines) <= _LONGEST_STAMP


def _recognised(document: Any, page: PdfPage, locale: str) -> PdfPage:
    with suppress(pdfium.PdfiumError), closing(document[page.number - 1]) as source:
        lines, height = ocr.recognise(source, page.number, locale)
        if sum(len(line.words) for line in lines) > 2 * sum(len(line.words) for line in page.lines):
            lines = take_aligned_text(lines, [])
            return PdfPage(page.number, 0, height, lines, pictured=True, fields=page.fields, recognised=True)
    return page


def _is_pictured(page: Any, has_text: bool) -> bool:
    """Whether it may show text that it does not hold: as an image, or as the outlines of letters."""
    if not has_text:
        return any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH], max_depth=4))
    sizes = (image.get_px_size() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=4))
    return sum(width * height for width, height in sizes) > page.get_width() * page.get_height()


def _title(document: Any) -> str:
    try:
        title = clean(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""
    return "" if _NO_TITLE.search(title) else title


def _page(document: Any, index: int) -> PdfPage:
    try:
        with closing(document[index]) as page, closing(page.get_textpage()) as text:
            characters = _characters(text.raw)
            words = list(_words(text.raw, characters, _links(document, page)))
            angles = Counter(angle for _, angle in words)
            angle = angles.most_common(1)[0][0] if angles else 0
            left, bottom, right, top = page.get_bbox()
            low, high = sorted((turn(left, bottom, angle)[1], turn(right, top, angle)[1]))
            pictured = len(words) <= _LONGEST_STAMP and _is_pictured(page, bool(words))
            rules = find_rules(page, angle)
            lines = take_ruled_tables(_lines([word for word, own in words if own == angle], index + 1), rules)
            lines = in_reading_order(take_aligned_text(lines, rules.across))
            sideways = _lines([word for word, own in words if own != angle], index + 1)
            lacks_letters, fields = bool(_UNMAPPED.search(characters)), filled_fields(document, page)
            return PdfPage(index + 1, low, high, lines + sideways, sideways, pictured, lacks_letters, fields)
    except pdfium.PdfiumError:
        return PdfPage(index + 1, damaged=True)


def _characters(text: Any) -> str:
    """One for each of PDFium's indexes, which the text that it offers whole does not promise."""
    codes = (raw.FPDFText_GetUnicode(text, index) for index in range(raw.FPDFText_CountChars(text)))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    return _TEX_LIGATURE.sub(lambda match: _TEX_LIGATURES[match[0]], characters)


def _words(text: Any, characters: str, links: list[_LinkArea]) -> Iterator[tuple[PdfWord, int]]:
    """Each word, with the quarter turns of its baseline."""
    matrix, first, last = raw.FS_MATRIX(), raw.FS_RECTF(), raw.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(128)
    previous = 0
    for match in _WORD.finditer(characters):
        start, end = match.span()
        value = match[0][:-1] + "-" if match[0][-1] in _HYPHENS else match[0]
        value = scrub(value.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))
        if not value.strip():
            continue
        raw.FPDFText_GetMatrix(text, start, matrix)
        raw.FPDFText_GetCharOrigin(text, start, x, y)
        raw.FPDFText_GetLooseCharBox(text, start, first)
        raw.FPDFText_GetLooseCharBox(text, end - 1, last)
        size = abs(raw.FPDFText_GetFontSize(text, start)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + matrix.a + matrix.b + x.value + y.value + first.left + last.right):
            size, matrix.a, matrix.b, x.value, y.value = 1, 1, 0, 0, 0
            first, last = raw.FS_RECTF(), raw.FS_RECTF()
        angle = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        edges = [turn(*at, angle)[0] for box in (first, last) for at in ((box.left, box.top), (box.right, box.bottom))]
        middle = (first.left + last.right) / 2, (first.top + last.bottom) / 2
        anchor = next((link.anchor for link in links if _within(link.box, *middle)), None)
        bold = _is_bold(text, start, font) and _is_bold(text, start + (end - start) // 2, font)
        space = " " if " " in characters[previous:start] or characters[start - 1] in "\t\xa0" else ""
        baseline = turn(x.value, y.value, angle)[1]
        yield PdfWord(space + value, min(edges), max(edges), baseline, max(1, round(size * 2) / 2), bold, anchor), angle
        previous = end


def _within(box: Any, x: float, y: float) -> bool:
    return bool(box.left <= x <= box.right and min(box.top, box.bottom) <= y <= max(box.top, box.bottom))


def _is_bold(text: Any, index: int, font: Any) -> bool:
    font.value = b""
    raw.FPDFText_GetFontInfo(text, index, font, len(font), None)
    return bool(_BOLD_FONT.search(font.value))


def _links(document: Any, page: Any) -> list[_LinkArea]:
    links: list[_LinkArea] = []
    position, link = ctypes.c_int(0), raw.FPDF_LINK()
    while len(links) < _MOST_LINKS and raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        action, box = raw.FPDFLink_GetAction(link), raw.FS_RECTF()
        length = raw.FPDFAction_GetURIPath(document, action, None, 0) if action else 0
        if length > 1 and raw.FPDFLink_GetAnnotRect(link, box):
            buffer = ctypes.create_string_buffer(length)
            raw.FPDFAction_GetURIPath(document, action, buffer, length)
            target = buffer.value.decode(errors="replace")
            # A link that wraps is stored once for each of its lines.
            same = links and links[-1].anchor.target == target
            links.append(_LinkArea(box, links[-1].anchor if same else Anchor(target)))
    return links


def _lines(words: list[PdfWord], page: int) -> list[PdfLine]:
    """By position: PDFium's own line ends also fall around every superscript."""
    rows: list[list[PdfWord]] = []
    largest = None
    for word in words:
        if largest and abs(word.baseline - largest.baseline) < 0.6 * max(word.size, largest.size):
            before = rows[-1][-1]
            raised = word.size < 0.85 * before.size and word.baseline > before.baseline + 0.15 * before.size
            if raised and word.text.strip().isdecimal():
                word = word._replace(text=word.text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")))
            if word.text[0] != " " and not -word.size < word.left - before.right < 0.15 * word.size:
                word = word._replace(text=f" {word.text}")
            rows[-1].append(word)
            largest = word if word.size > largest.size else largest
        else:
            rows.append([word._replace(text=word.text.lstrip())])
            largest = word
    return [PdfLine(page, row) for row in rows]
