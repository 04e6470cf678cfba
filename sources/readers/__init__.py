"""Turns an uploaded file into a Document. A format is a module with `read(data, options)` and a row in FORMATS."""

from dataclasses import replace
from importlib import import_module

from sources.document import Document, Unreadable
from sources.limits import MAX_TEXT_BYTES, megabytes
from sources.readers.formats import FORMATS, identify
from sources.readers.options import Options

__all__ = ["EXTENSIONS", "read", "read_with"]

EXTENSIONS = frozenset(extension for format_ in FORMATS for extension in format_.extensions)
_MOST_NOTES = 30


def read(name: str, data: bytes, locale: str = "") -> Document:
    """Raises Unreadable, with a cause fit to show the uploader, for a file that yields nothing."""
    return read_with(name, data, Options(locale))


def read_with(name: str, data: bytes, options: Options) -> Document:
    format_ = identify(name, data)
    # Plain formats are nearly all text, so there is no need to read one to see that it is too long.
    if format_.is_plain and len(data) - data.count(0) > 2 * MAX_TEXT_BYTES:
        raise _too_long()
    document: Document = import_module(f"{__name__}.{format_.module}").read(data, options)
    if not (document.blocks or document.title or document.front_matter):
        raise Unreadable(" ".join(["The file is blank: it holds no text.", *document.notes]))
    if sum(len(block.text.encode()) + 2 for block in document.blocks) > MAX_TEXT_BYTES:
        raise _too_long()
    notes = tuple(dict.fromkeys(document.notes))
    more = (f"{len(notes) - _MOST_NOTES:,} more notes are not shown.",) if len(notes) > _MOST_NOTES else ()
    return replace(document, notes=notes[:_MOST_NOTES] + more)


def _too_long() -> Unreadable:
    return Unreadable(f"The file holds more than {megabytes(MAX_TEXT_BYTES)} of text. Split it into parts.")
