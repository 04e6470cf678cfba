"""PDF, which holds positioned letters and leaves paragraphs to be inferred."""

from itertools import groupby

from sources.document import Document, Unreadable
from sources.limits import MAX_OCR_PAGES
from sources.readers import tesseract
from sources.readers.options import Options
from sources.readers.pdf.extract import extract
from sources.readers.pdf.furniture import find_furniture
from sources.readers.pdf.model import PdfLine, PdfPage
from sources.readers.pdf.structure import to_blocks


def read(data: bytes, options: Options) -> Document:
    title, pages = extract(data, options.locale)
    if not any(page.lines or page.fields for page in pages):
        advice = "OCR found no text in it." if tesseract.is_available() else tesseract.MISSING
        raise Unreadable(f"The PDF has no text layer: it is a scan, or blank. {advice}")
    furniture = find_furniture(pages)
    textless = [
        page.number
        for page in pages
        if not (page.damaged or page.recognised) and (not page.lines or (page.pictured and _is_bare(page, furniture)))
    ]
    damaged = [page.number for page in pages if page.damaged]
    notes = []
    if recognised := [page.number for page in pages if page.recognised]:
        notes.append(f"The text on {_name_pages(recognised)} was read by OCR, which can mistake letters and digits.")
    if textless:
        advice = (
            f"OCR tries up to {MAX_OCR_PAGES} scanned pages of a file."
            if tesseract.is_available()
            else tesseract.MISSING
        )
        notes.append(f"No text was found on {_name_pages(textless)}. Scanned pages need OCR. {advice}")
    if lacking := [page.number for page in pages if page.lacks_letters]:
        notes.append(f"Some words on {_name_pages(lacking)} lack letters that the file's fonts do not identify.")
    if damaged:
        notes.append(f"The file is damaged on {_name_pages(damaged)}, which could not be read.")
    return Document(to_blocks(pages, furniture, options), "page", title=title, notes=tuple(notes))


def _is_bare(page: PdfPage, furniture: dict[PdfLine, str]) -> bool:
    """A scan often carries a stamped page number and nothing else."""
    return all(line in furniture for line in page.lines)


def _name_pages(numbers: list[int]) -> str:
    names: list[str] = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        names.extend([f"{run[0]}–{run[-1]}"] if len(run) > 2 else run)
    return f"page{'s' * (len(numbers) > 1)} {', '.join(names)}"
