"""The supported formats, and which of them a file is."""

import re
from typing import NamedTuple

from sources.document import Unreadable
from sources.readers.decoding import is_text


class Format(NamedTuple):
    name: str
    module: str  # imported on first use, since the libraries behind some are slow to load
    extensions: tuple[str, ...]


MARKDOWN = Format("Markdown", "markdown", (".md", ".markdown", ".mdown", ".mkd"))
TEXT = Format("plain text", "text", (".txt", ".text"))
HTML = Format("HTML", "html", (".html", ".htm", ".xhtml"))
PDF = Format("PDF", "pdf", (".pdf",))
DOCX = Format("Word", "docx", (".docx",))
CSV = Format("CSV", "csv", (".csv", ".tsv", ".tab"))
FORMATS = (MARKDOWN, TEXT, HTML, PDF, DOCX, CSV)

_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# "Minutes 3.1" and "Mr. Smith" have a dot but no extension.
_EXTENSION = re.compile(r"(?<=[^/\\])\.\d?[a-z][a-z\d]{0,7}$")
_HTML_START = re.compile(rb"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--[^>]*+>\s*+)*+<(?:!doctype\s+html|html[\s>])", re.I)


def identify(name: str, data: bytes) -> Format:
    """Content outranks the name, which only chooses among the formats that are text."""
    match = _EXTENSION.search(name[-255:].strip().lower())
    extension = match.group() if match else ""
    named = next((format_ for format_ in FORMATS if extension in format_.extensions), None)
    start = data[:2048].removeprefix(b"\xef\xbb\xbf")

    if not data.strip():
        raise Unreadable("The file is blank: it holds no text.")
    if start.lstrip().startswith(b"%PDF-") or (named is PDF and b"%PDF-" in start):
        return PDF
    if start.startswith(b"PK\x03\x04") and (named is DOCX or b"word/document" in data):
        return DOCX
    if start.startswith(_OLE) and named is DOCX:
        if "WordDocument".encode("utf-16-le") in data:
            raise _unsupported("This is an old Word file (.doc), which is not supported")
        raise Unreadable("The Word file is protected by a password. Save a copy without one and upload that.")
    if extension and not named:
        raise _unsupported(f"{extension} files are not supported")
    if named is not TEXT and named is not MARKDOWN and _HTML_START.match(start) and named is not PDF:
        return HTML
    if named is PDF or named is DOCX:
        raise Unreadable(f"The file is damaged, or is not a {named.name} file despite its name.")
    if start.startswith(b"{\\rtf"):
        raise _unsupported("This is an RTF file, which is not supported")
    if not is_text(data):
        raise _unsupported("The file holds binary data, not text")
    return HTML if _HTML_START.match(start) else named or TEXT


def _unsupported(cause: str) -> Unreadable:
    supported = ", ".join(f"{format_.name} ({format_.extensions[0]})" for format_ in FORMATS)
    return Unreadable(f"{cause}. The supported formats are {supported}.")
