"""Turns an uploaded file into a Document. A format is a module with `read(data, options)` and a row in FORMATS."""

from dataclasses import replace
from importlib import import_module

from sources.document import Document, Unreadable
from sources.readers.formats import DOCX, FORMATS, ILLUSTRATIONS, PPTX, XLSX, identify
from sources.readers.options import Options
from sources.readers.outline import outlined
from sources.readers.outline.lead_ins import unclear_lead_ins
from sources.readers.outline.letters import as_a_letter
from sources.readers.outline.sides import unclear_prohibitions
from sources.readers.sizes import check_size, check_text
from sources.readers.strict import as_transitional

EXTENSIONS = frozenset(extension for format_ in FORMATS for extension in format_.extensions)
DOCUMENT_EXTENSIONS = EXTENSIONS.difference(ILLUSTRATIONS)
_MOST_NOTES = 30


def read(name: str, data: bytes, locale: str = "", *, with_hidden: bool = False) -> Document:
    """Raises Unreadable, with a cause fit to show the uploader, for a file that yields nothing."""
    return read_with(name, data, Options(locale, with_hidden=with_hidden))


def read_with(name: str, data: bytes, options: Options) -> Document:
    format_ = identify(name, data)
    check_size(format_, data)
    if format_ in (DOCX, PPTX, XLSX):
        data = as_transitional(data)
    document: Document = import_module(f"{__name__}.{format_.module}").read(data, options)
    if not (document.blocks or document.title or document.front_matter):
        raise Unreadable(" ".join(["The file is blank: it holds no text.", *document.holds, *document.notes]))
    check_text(sum(len(block.text.encode()) + 2 for block in document.blocks))
    seen = as_a_letter(replace(document, blocks=outlined(document.blocks, document.parts)))
    doubts = (*unclear_prohibitions(seen.blocks), *unclear_lead_ins(document.blocks))
    holds = tuple(dict.fromkeys((*document.holds, *doubts)))[:_MOST_NOTES]
    notes = tuple(dict.fromkeys((*holds, *document.notes)))
    more = (f"{len(notes) - _MOST_NOTES:,} more notes are not shown.",) if len(notes) > _MOST_NOTES else ()
    return replace(seen, notes=notes[:_MOST_NOTES] + more, holds=holds)
