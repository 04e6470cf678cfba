"""The supported formats, and which of them a file is."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from sources.document import Unreadable, damaged
from sources.readers.decoding import decode, is_text
from sources.readers.zipped import Zipped


class Format(NamedTuple):
    name: str
    module: str  # imported on first use, since the libraries behind some are slow to load
    extensions: tuple[str, ...]


MARKDOWN = Format("Markdown", "markdown", (".md", ".markdown", ".mdown", ".mkd"))
TEXT = Format("plain text", "text", (".txt", ".text"))
RST = Format("reStructuredText", "rst", (".rst", ".rest"))
HTML = Format("HTML", "html", (".html", ".htm", ".xhtml"))
PDF = Format("PDF", "pdf", (".pdf",))
DOCX = Format("Word", "docx", (".docx", ".docm", ".dotx"))
PPTX = Format("PowerPoint", "pptx", (".pptx", ".pptm"))
XLSX = Format("Excel", "xlsx", (".xlsx", ".xlsm", ".xltx"))
XLS = Format("Excel 97", "xls", (".xls", ".xlt"))
ODS = Format("OpenDocument spreadsheet", "ods", (".ods", ".ots"))
CSV = Format("CSV", "csv", (".csv", ".tsv", ".tab"))
JSON = Format("JSON", "json", (".json", ".jsonl", ".ndjson"))
EPUB = Format("EPUB", "epub", (".epub",))
EMAIL = Format("email", "email", (".eml",))
CAPTIONS = Format("captions", "captions", (".vtt", ".srt"))
ZIP = Format("ZIP", "archive", (".zip",))
FORMATS = (MARKDOWN, TEXT, RST, HTML, PDF, DOCX, PPTX, XLSX, XLS, ODS, CSV, JSON, EPUB, EMAIL, CAPTIONS, ZIP)

_BINARY = (PDF, DOCX, PPTX, XLSX, XLS, ODS, EPUB, ZIP)
_BY_MEMBER = {"word/document": DOCX, "ppt/presentation.xml": PPTX, "xl/workbook.xml": XLSX}
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_BY_OLE_STREAM = {
    "__properties_version": "an Outlook message (.msg)",
    "WordDocument": "an old Word file (.doc)",
    "PowerPoint Document": "an old PowerPoint file (.ppt)",
}
# "Minutes 3.1" and "Mr. Smith" have a dot but no extension.
_EXTENSION = re.compile(r"(?<=[^/\\])\.\d?[a-z][a-z\d]{0,7}$")
_HTML_START = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--[^>]*+>\s*+)*+<(?:!doctype\s+html|html[\s>])", re.I)
_CAPTIONS_START = re.compile(r"\s*+(?:WEBVTT\s|\d+\n\d\d?:\d\d:\d\d[,.]\d{3} --> )")
_EMAIL_START = re.compile(r"(?:[\w-]+:.*+\n(?:[ \t].*+\n)*+)*?(?:MIME-Version|Message-ID|Received):", re.I)


def identify(name: str, data: bytes) -> Format:
    """Content outranks the name, which only chooses among the formats that are text."""
    match = _EXTENSION.search(name[-255:].strip().lower())
    extension = match.group() if match else ""
    named = next((format_ for format_ in FORMATS if extension in format_.extensions), None)
    start = data[:4096].removeprefix(b"\xef\xbb\xbf")

    if not data.strip():
        raise Unreadable("The file is blank: it holds no text.")
    if start.lstrip().startswith(b"%PDF-") or (named is PDF and b"%PDF-" in start):
        return PDF
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped(data, named, extension)
    if start.startswith(_OLE):
        if _holds_a_workbook(data):
            return XLS
        raise _refuse_compound_file(data)
    if start.startswith(b"{\\rtf"):
        raise _unsupported("This is an RTF file, which is not supported")
    opening = decode(data[:4096]) if is_text(data) else ""
    # Many programs export a web page or tab-separated text, and name it as an Office file.
    if _HTML_START.match(opening) and named is not PDF and (named or extension in ("", ".xls", ".doc")):
        return HTML
    if extension == ".xls" and re.match(r"(?!\s*<).*[\t,;]", opening, re.S):
        return CSV
    if extension and not named:
        raise _unsupported(f"{extension} files are not supported")
    if named and named in _BINARY:
        raise damaged(named.name)
    if not is_text(data):
        raise _unsupported("The file holds binary data, not text")
    if _CAPTIONS_START.match(opening):
        return CAPTIONS
    if named in (None, TEXT) and _EMAIL_START.match(opening):
        return EMAIL
    return JSON if named in (None, TEXT) and _is_json(opening, data) else named or TEXT


def _zipped(data: bytes, named: Format | None, extension: str) -> Format:
    paths = Zipped(data).entries
    for member, format_ in _BY_MEMBER.items():
        if "[content_types].xml" in paths and any(path.startswith(member) for path in paths):
            return format_
    if "meta-inf/container.xml" in paths:
        return EPUB
    if b"opendocument.spreadsheet" in (Zipped(data).get("mimetype") or b""):
        return ODS
    if b"application/vnd.oasis.opendocument" in data[:200]:
        raise _unsupported("This is an OpenDocument file, which is not supported")
    if extension and not named:
        raise _unsupported(f"{extension} files are not supported")
    return named if named and named in (DOCX, PPTX, XLSX, EPUB) else ZIP


def _holds_a_workbook(data: bytes) -> bool:
    """A Word file or a message may have a workbook inside it, and is then no workbook itself."""
    names = ("Workbook\0", "Book\0", "EncryptedPackage", *_BY_OLE_STREAM)
    return {name for name in names if name.encode("utf-16-le") in data} in ({"Workbook\0"}, {"Book\0"})


def _refuse_compound_file(data: bytes) -> Unreadable:
    if "EncryptedPackage".encode("utf-16-le") not in data:
        for stream, kind in _BY_OLE_STREAM.items():
            if stream.encode("utf-16-le") in data:
                return _unsupported(f"This is {kind}, which is not supported")
        return damaged("Office")
    return Unreadable("The file is protected by a password. Save a copy without one and upload that.")


def _is_json(opening: str, data: bytes) -> bool:
    if opening.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return bool(json.loads(data))
    return False


def _unsupported(cause: str) -> Unreadable:
    supported = ", ".join(f"{format_.name} ({format_.extensions[0]})" for format_ in FORMATS)
    advice = f" The supported formats are {supported}."
    refusal = Unreadable(f"{cause}.{advice}")
    refusal.advice = advice
    return refusal
