"""PDF, which holds positioned letters and leaves paragraphs to be inferred."""

from dataclasses import replace

from sources.document import Document, Unreadable
from sources.readers import tesseract
from sources.readers.options import Options
from sources.readers.pdf.assembly import to_document
from sources.readers.pdf.extract import extract
from sources.readers.row_groups import with_groups_in_each_table
from sources.readers.spans import Look


def read(data: bytes, options: Options) -> Document:
    title, pages = extract(data, options)
    if not any(page.lines or any(Look.WATERMARK not in e.words[0].look for e in page.extras) for page in pages):
        advice = "OCR found no text in it." if tesseract.is_available() else tesseract.MISSING
        raise Unreadable(f"The PDF has no text layer: it is a scan, or blank. {advice}")
    document = to_document(pages, title, options)
    return replace(document, blocks=with_groups_in_each_table(document.blocks))
