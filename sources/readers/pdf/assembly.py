"""Makes a document of pages that have been laid out, with its title and what the uploader should know."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from sources.document import Block, Document, Kind
from sources.language.english.looks import UNREAD_SIGN
from sources.language.names import is_signpost
from sources.language.terms import words
from sources.limits import MAX_OCR_PAGES
from sources.readers import tesseract
from sources.readers.options import Options
from sources.readers.pdf.furniture import find_furniture
from sources.readers.pdf.model import PdfLine, PdfPage, Remark
from sources.readers.pdf.structure import to_blocks

_NOTES = {
    Remark.RECOGNISED: "The text on {} was read by OCR, which can mistake letters and digits.",
    Remark.LACKS_LETTERS: "Some words on {} lack letters that the file's fonts do not identify.",
    Remark.COMMENTED: "The comments on {} are kept with the text, and make no claims.",
    Remark.ILLUSTRATED: "Any text in the pictures on {} was not read.",
    Remark.DAMAGED: "The file is damaged on {}, which could not be read.",
}
_HOLDS = {
    Remark.BARELY_RECOGNISED: "The text on {} was read by OCR with low confidence. Check it against the original.",
    Remark.LOOSE_CELLS: "A table without rules on {} was read by OCR. Check that each value is in its column.",
    Remark.LACKS_SIGNS: "A number on {} stands beside a sign that the file's fonts do not identify.",
    Remark.UNREAD_SIGN: f"A sign that may forbid something opens a line on {{}}. Look for {UNREAD_SIGN} in the claims.",
    Remark.UNREAD_WATERMARK: "A picture behind the text on {} could not be read. Check that it does not mark a draft.",
    Remark.STAMP_OVER_TEXT: "A stamp lies over scanned text on {}. Check the text, and what the stamp says.",
    Remark.RAISED_IN_A_SCAN: "OCR met raised characters on {}, such as an exponent. Check them against the original.",
    Remark.LINE_THROUGH_TEXT: "A line runs through text on {}, and may strike it out. The text was read as it stands.",
    Remark.PROPOSED_WORDING: "Words are marked for insertion on {}. They are kept as comments, and make no claims.",
}
_LONGEST_PRELUDE = 12  # The words of a line above the title, such as a site's name or a path to the page.


def to_document(pages: list[PdfPage], stored_title: str, options: Options) -> Document:
    furniture = find_furniture(pages)
    blocks = to_blocks(pages, furniture, options)
    notes = _remarks(pages, _NOTES) + _on_textless(pages, furniture)
    return Document(blocks, "page", title=_title(stored_title, blocks), notes=notes, holds=_remarks(pages, _HOLDS))


def _title(stored: str, blocks: Sequence[Block]) -> str:
    """The stored title is often that of a template or a web site, so one that the first page shows outranks it."""
    read = [block for block in blocks if block.kind is not Kind.SKIPPED]
    opening = list(takewhile(lambda b: b.kind is Kind.HEADING or len(b.text.split()) <= _LONGEST_PRELUDE, read))
    highest = [block for block in read if block.kind is Kind.HEADING and block.level == 1]
    if len(highest) != 1 or highest[0] not in opening or highest[0].marks[0].number > 1:
        return stored
    shown = highest[0].text
    if is_signpost(shown) or shown[0].isdigit() or any(words(block.text) == words(stored) for block in opening):
        return stored
    return shown


def _remarks(pages: list[PdfPage], sentences: dict[Remark, str]) -> tuple[str, ...]:
    numbers = {remark: [page.number for page in pages if remark in page.remarks] for remark in sentences}
    return tuple(sentences[remark].format(_name_pages(found)) for remark, found in numbers.items() if found)


def _on_textless(pages: list[PdfPage], furniture: dict[PdfLine, str]) -> tuple[str, ...]:
    explained = {Remark.DAMAGED, Remark.RECOGNISED, Remark.BARELY_RECOGNISED}
    textless = [
        page.number
        for page in pages
        # A scan often carries a stamped page number and nothing else.
        if not page.remarks & explained and (not page.lines or (page.pictured and set(page.lines) <= furniture.keys()))
    ]
    limit = f"OCR tries up to {MAX_OCR_PAGES} scanned pages of a file."
    advice = limit if tesseract.is_available() else tesseract.MISSING
    return (f"No text was found on {_name_pages(textless)}. Scanned pages need OCR. {advice}",) if textless else ()


def _name_pages(numbers: list[int]) -> str:
    names: list[str] = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        names.extend([f"{run[0]}–{run[-1]}"] if len(run) > 2 else run)
    return f"page{'s' * (len(numbers) > 1)} {', '.join(names)}"
