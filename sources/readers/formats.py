"""The supported formats, and which of them a file is."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from sources.document import Unreadable, damaged
from sources.readers import compound
from sources.readers.decoding import is_text, opening_of
from sources.readers.zipped import Zipped


class Format(NamedTuple):
    name: str
    module: str  # imported on first use, since the libraries behind some are slow to load
    extensions: tuple[str, ...]


MARKDOWN = Format("Markdown", "markdown", (".md", ".markdown", ".mdown", ".mkd"))
TEXT = Format("plain text", "text", (".txt", ".text"))
RST = Format("reStructuredText", "rst", (".rst", ".rest"))
HTML = Format("HTML", "html", (".html", ".htm", ".xhtml"))
MHTML = Format("web archive", "mhtml", (".mhtml", ".mht"))
PDF = Format("PDF", "pdf", (".pdf",))
DOCX = Format("Word", "docx", (".docx", ".docm", ".dotx"))
DOC = Format("Word 97", "doc", (".doc", ".dot"))
ODT = Format("OpenDocument text", "odt", (".odt", ".ott", ".fodt"))
RTF = Format("RTF", "rtf", (".rtf",))
PPT = Format("PowerPoint 97", "ppt", (".ppt", ".pps"))
ODP = Format("OpenDocument slides", "odp", (".odp",))
PPTX = Format("PowerPoint", "pptx", (".pptx", ".pptm"))
XLSX = Format("Excel", "xlsx", (".xlsx", ".xlsm", ".xltx"))
XLS = Format("Excel 97", "xls", (".xls", ".xlt"))
ODS = Format("OpenDocument spreadsheet", "ods", (".ods", ".ots"))
CSV = Format("CSV", "csv", (".csv", ".tsv", ".tab"))
JSON = Format("JSON", "json", (".json", ".jsonl", ".ndjson"))
EPUB = Format("EPUB", "epub", (".epub",))
EMAIL = Format("email", "email", (".eml",))
OUTLOOK = Format("Outlook", "email.outlook", (".msg",))
CAPTIONS = Format("captions", "captions", (".vtt", ".srt"))
PICTURE = Format("picture", "picture", (".png", ".jpg", ".jpeg", ".tif", ".tiff"))
ZIP = Format("ZIP", "archive", (".zip",))
FORMATS = (
    *(MARKDOWN, TEXT, RST, HTML, MHTML, PDF, PICTURE),
    *(DOCX, DOC, ODT, RTF, PPTX, PPT, ODP),
    *(XLSX, XLS, ODS, CSV, JSON),
    *(EPUB, EMAIL, OUTLOOK, CAPTIONS, ZIP),
)
# Among other files, these are mostly logos and screenshots. A TIFF is mostly a scan.
ILLUSTRATIONS = (".png", ".jpg", ".jpeg")

_PICTURE_STARTS = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_BINARY = (PDF, PICTURE, DOCX, ODT, PPTX, PPT, ODP, XLSX, XLS, ODS, EPUB, OUTLOOK, ZIP)
_BY_MEMBER = {"word/document": DOCX, "ppt/presentation.xml": PPTX, "xl/workbook.xml": XLSX}
_BY_STREAM = {
    "__properties_version1.0": OUTLOOK,
    "worddocument": DOC,
    "powerpoint document": PPT,
    "workbook": XLS,
    "book": XLS,
}
_BY_MEDIA_TYPE = {b"opendocument.text": ODT, b"opendocument.spreadsheet": ODS, b"opendocument.presentation": ODP}
# "Minutes 3.1" and "Mr. Smith" have a dot but no extension.
_EXTENSION = re.compile(r"(?<=[^/\\])\.\d?[a-z][a-z\d]{0,7}$")
_HTML_START = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--[^>]*+>\s*+)*+<(?:!doctype\s+html|html[\s>])", re.I)
_CAPTIONS_START = re.compile(r"\s*+(?:WEBVTT\s|\d+\n\d\d?:\d\d:\d\d[,.]\d{3} --> )")
_SAVED_BY_OUTLOOK = re.compile(r"From:.*+\nSent:.*+\n(?:(?:To|Cc):.*+\n)*+Subject:")  # as text
_WEB_ARCHIVE = re.compile(r"^Content-Type:\s*+multipart/related", re.I | re.M)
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
    if start.startswith(_PICTURE_STARTS):
        return PICTURE
    if start.startswith(compound.SIGNATURE):
        return _compound(data)
    if start.lstrip().startswith(b"{\\rtf"):
        return RTF
    text = opening_of(data) if is_text(data) else ""
    opening = text[:4096]
    # Many programs export a web page or tab-separated text, and name it as an Office file.
    if _HTML_START.match(opening) and named is not PDF and (named or extension in ("", ".xls")):
        return HTML
    if _EMAIL_START.match(opening.lstrip()) and named in (DOC, DOCX, HTML) and _WEB_ARCHIVE.search(opening):
        return MHTML
    if _EMAIL_START.match(opening) and named is OUTLOOK:
        return EMAIL
    if opening.lstrip().startswith("<") and 'mimetype="application/vnd.oasis.opendocument.text' in text:
        return ODT
    if named in (DOC, RTF):
        if not opening or opening.lstrip().startswith(("<", "{")):
            raise damaged(named.name)
        named = TEXT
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
    if named in (None, TEXT) and (_EMAIL_START.match(opening) or _SAVED_BY_OUTLOOK.match(opening)):
        return EMAIL
    return JSON if named in (None, TEXT) and _is_json(opening, data) else named or TEXT


def _zipped(data: bytes, named: Format | None, extension: str) -> Format:
    zipped = Zipped(data)
    paths = zipped.entries
    for member, format_ in _BY_MEMBER.items():
        if "[content_types].xml" in paths and any(path.startswith(member) for path in paths):
            return format_
    if "meta-inf/container.xml" in paths:
        return EPUB
    if b"opendocument" in (media_type := zipped.get("mimetype") or b""):
        for kind, format_ in _BY_MEDIA_TYPE.items():
            if kind in media_type:
                return format_
        raise _unsupported("This kind of OpenDocument file is not supported")
    if extension and not named:
        raise _unsupported(f"{extension} files are not supported")
    return named if named and named in (DOCX, ODT, PPTX, XLSX, EPUB) else ZIP


def _compound(data: bytes) -> Format:
    streams = compound.top_streams(data)
    if format_ := next((each for stream, each in _BY_STREAM.items() if stream in streams), None):
        return format_
    raise _unsupported("This kind of Office file is not supported")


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
