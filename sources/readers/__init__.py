"""Turns an uploaded file into a Document. A format is a module with `read(data)` and a row in FORMATS."""

from importlib import import_module

from sources.document import Document, Unreadable
from sources.readers.formats import FORMATS, identify
from sources.readers.options import Options

__all__ = ["EXTENSIONS", "read"]

EXTENSIONS = frozenset(extension for format_ in FORMATS for extension in format_.extensions)


def read(name: str, data: bytes, locale: str = "en-US") -> Document:
    """Raises Unreadable, with a cause fit to show the uploader, for a file that yields nothing."""
    reader = import_module(f"{__name__}.{identify(name, data).module}")
    document: Document = reader.read(data, Options(locale))
    if not (document.blocks or document.title or document.front_matter):
        raise Unreadable("The file is blank: it holds no text.")
    return document
