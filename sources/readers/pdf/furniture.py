"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sources.readers.pdf.model import PdfLine, PdfPage, usual_size

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]{0,3}(?:(?i:page|p\.|seite|página|pagina) ?)?(?:\d{1,3}|[ivx]{1,5})"
    r"(?: ?(?:of|/|von|de|sur|di) ?\d{1,4})?[-–—\]) ]{0,3}"
)
_BROWSER_FOOTER = re.compile(r"^(?:https?://|file://|about:)\S+ (?:Page )?\d{1,4}(?:/| of )\d{1,4}$")
_NUMBER = re.compile(r"\d{1,6}")
_PRINTER_MARGIN = 36  # points
_MARGIN = 0.13  # of the page's height
_MOST_LINES = 4


def find_furniture(pages: list[PdfPage]) -> dict[PdfLine, str]:
    """Find the running headers, footers and page numbers, each with the reason to skip it."""
    body = usual_size(word for page in pages for line in page.lines for word in line.words)
    found = {line: reason for page in pages for line, reason in _added_in_printing(page)}
    for reason, top in (("page header", True), ("page footer", False)):
        candidates = {line: distance for page in pages for line, distance in _in_margin(page, top)}
        repeats: defaultdict[tuple[str, int], list[PdfLine]] = defaultdict(list)
        for line in candidates:
            for key in _keys(line, body):
                repeats[key].append(line)
        for lines in repeats.values():
            if len({line.page for line in lines}) >= (2 if len(pages) <= 4 else 3):
                # The first time, large type is the document's title.
                found.update(dict.fromkeys(lines[lines[0].size > 1.15 * body :], reason))
        # A short chapter's running head hardly repeats, but it stands where the others do.
        places = Counter((round(distance), line.size) for line, distance in candidates.items() if line in found)
        for line, distance in candidates.items():
            if _PAGE_NUMBER.fullmatch(line.text) and line.size <= 1.3 * body:
                found[line] = "page number"
            elif places[round(distance), line.size] >= max(4, len(pages) / 2) or _carries_number(line, body):
                found[line] = reason
    return found


def _added_in_printing(page: PdfPage) -> Iterator[tuple[PdfLine, str]]:
    """A browser puts the address and "1/1" at the foot, and the time and title at the head, even of a single page."""
    footers = [line for line in page.lines if line.baseline - page.bottom < _PRINTER_MARGIN]
    if any(_BROWSER_FOOTER.search(line.text) for line in footers):
        yield from ((line, "page footer") for line in footers)
        headers = [line for line in page.lines if page.top - line.baseline < _PRINTER_MARGIN]
        yield from ((line, "page header") for line in headers if line.size == footers[0].size)


def _in_margin(page: PdfPage, top: bool) -> Iterator[tuple[PdfLine, float]]:
    """The lines near an edge that a gap parts from the body, with their distance from that edge."""
    placed = [(line, page.top - line.baseline if top else line.baseline - page.bottom) for line in page.lines]
    placed.sort(key=lambda pair: pair[1])
    height = page.top - page.bottom
    count = 0
    for index, (line, distance) in enumerate(placed[:_MOST_LINES]):
        # Typeset books leave wide margins, with the number well inside them.
        if distance > height * (0.2 if not index and _PAGE_NUMBER.fullmatch(line.text) else _MARGIN):
            break
        if line.table and any(other.table is line.table and far > 0.2 * height for other, far in placed):
            break  # the header that a long table repeats is no page header
        if index + 1 == len(placed):
            count = index + 1 if not top or _PAGE_NUMBER.fullmatch(line.text) else count
        elif placed[index + 1][1] - distance > 1.7 * line.size:
            count = index + 1
    yield from placed[:count]


def _carries_number(line: PdfLine, body: float) -> bool:
    """A small line with the page's own number set apart at one end."""
    words = line.words
    if len(words) < 2 or line.size >= body:
        return False
    ends = ((words[0], words[1].left - words[0].right), (words[-1], words[-1].left - words[-2].right))
    return any(word.text.strip() == str(line.page) and gap > 2 * line.size for word, gap in ends)


def _keys(line: PdfLine, body: float) -> Iterator[tuple[str, int]]:
    """Equal for lines that are the same, or differ only in a number that counts the pages."""
    text = line.text[:300]
    yield text, 0
    if line.size <= 1.05 * body and not text.endswith(".") and not (line.bold and line.size >= body):
        for match in _NUMBER.finditer(text):
            yield f"{text[: match.start()]}\0{text[match.end() :]}", int(match[0]) - line.page
