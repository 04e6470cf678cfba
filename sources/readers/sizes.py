"""Refuse a file that is plainly past a limit before it is parsed, which would take minutes or run out of memory."""

import re
from collections.abc import Callable, Iterator
from email import message_from_bytes
from html import unescape

from sources.document import Unreadable
from sources.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TEXT_BYTES, megabytes
from sources.readers import formats
from sources.readers.decoding import decode
from sources.readers.formats import Format
from sources.readers.zipped import Zipped

_GROWTH = 3  # the most by which text grows from an older encoding to UTF-8
_MOST_FILLED_CELLS = MAX_CELLS + 10 * MAX_COLUMNS  # headers and titles do not count towards the limit
_EMBEDDED_FILE = re.compile(r";base64,[\w+/=]++")
# Each may run to the end of the file, so that one which never closes is not tried again from every later position.
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)|<[^>]*+>?", re.I | re.S)
_TIMING = re.compile(r"^(?:\d++|.*-->.*)$", re.M)
_RUN_OF_TEXT = re.compile(rb"<(?:\w++:)?t(?: [^<>]*+)?>([^<]++)")
_RTF_MARKUP = re.compile(rb"\\[a-zA-Z]++-?\d*+ ?|\\'.|[{}\r\n]++|[\da-fA-F]{32,}+")
_PICTURE_IN_XML = re.compile(rb"binary-data>[^<]++")
_FILLED_CELL = re.compile(rb"</(?<!></)(?:v|t></is)></c>")
_FILLED_ROW = re.compile(rb"</(?<!></)(?:v|t></is)></c></row>")
_FILLED_ODS_ROW = re.compile(rb"</text:p></table:table-cell>(?:<[^<>]*/>)*+</table:table-row>")


def check_size(format_: Format, data: bytes) -> None:
    if format_ is formats.XLSX:
        _check_sheets(data)
    if format_ is formats.ODS:
        content = Zipped(data).get("content.xml") or b""
        rows = sum(1 for _ in _FILLED_ODS_ROW.finditer(content))
        check_grid(rows, content.count(b" office:value-type="))
    is_packed = data.startswith(b"PK\x03\x04")
    if format_ in _TEXT_SIZE and (Zipped(data).size if is_packed else len(data)) * _GROWTH > MAX_TEXT_BYTES:
        check_text(_TEXT_SIZE[format_](data))


def check_text(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise Unreadable(f"The file holds more than {megabytes(MAX_TEXT_BYTES)} of text. Split it into parts.")


def check_grid(rows: int, filled_cells: int) -> None:
    if rows > MAX_ROWS:
        raise Unreadable(f"The file has more than {MAX_ROWS:,} rows. Split it into parts.")
    if filled_cells > _MOST_FILLED_CELLS:
        raise too_many_cells()


def too_many_cells() -> Unreadable:
    return Unreadable(f"The file's tables have more than {MAX_CELLS:,} cells. Split it into parts.")


def _plain(data: bytes) -> int:
    return len(_EMBEDDED_FILE.sub("", decode(data)).encode())


def _web_page(data: bytes) -> int:
    return len(re.sub(r"\s\s++", " ", unescape(_MARKUP.sub("", decode(data)))).encode())


def _captions(data: bytes) -> int:
    """Rolling captions repeat each line, and it is kept once."""
    return sum(len(line.encode()) for line in set(_MARKUP.sub("", _TIMING.sub("", decode(data))).split("\n")))


def _message(data: bytes) -> int:
    """Its largest body, since the others may be alternatives. Each attachment is checked when it is read."""
    sizes = {"text/plain": _plain, "text/html": _web_page}
    bodies = (
        part for part in message_from_bytes(data).walk() if part.get_content_type() in sizes and not part.get_filename()
    )
    contents = ((sizes[body.get_content_type()], body.get_payload(decode=True)) for body in bodies)
    return max((size(content) for size, content in contents if isinstance(content, bytes)), default=0)


def _office_file(data: bytes) -> int:
    parts = _members(data, r"word/document\d*\.xml|ppt/slides/[^/]+\.xml|xl/(sharedstrings|worksheets/[^/]+)\.xml")
    return sum(len(run[1]) for part in parts for run in _RUN_OF_TEXT.finditer(part))


def _open_document(data: bytes) -> int:
    content = b"".join(_members(data, r"content\.xml")) if data.startswith(b"PK") else data
    return _web_page(_PICTURE_IN_XML.sub(b"", content))


def _rich_text(data: bytes) -> int:
    return len(_RTF_MARKUP.sub(b"", data)) if rb"\bin" not in data else 0  # Binary pictures would count as text.


def _book(data: bytes) -> int:
    return sum(map(_web_page, _members(data, r".*\.x?html?")))


def _members(data: bytes, pattern: str) -> Iterator[bytes]:
    zipped = Zipped(data)
    return (zipped.read(entry) for path, entry in zipped.entries.items() if re.fullmatch(pattern, path))


def _check_sheets(data: bytes) -> None:
    rows = cells = 0
    for sheet in _members(data, r"xl/worksheets/[^/]+\.xml"):
        rows += sum(1 for _ in _FILLED_ROW.finditer(sheet))
        cells += sum(1 for _ in _FILLED_CELL.finditer(sheet))
        check_grid(rows, cells)


# JSON and PDF have no entry: the one is quick to parse, and the other shows its text in no other way.
_TEXT_SIZE: dict[Format, Callable[[bytes], int]] = {
    **dict.fromkeys((formats.TEXT, formats.MARKDOWN, formats.RST, formats.CSV), _plain),
    **dict.fromkeys((formats.DOCX, formats.PPTX, formats.XLSX), _office_file),
    formats.HTML: _web_page,
    formats.CAPTIONS: _captions,
    formats.EMAIL: _message,
    formats.MHTML: _message,
    formats.RTF: _rich_text,
    formats.ODT: _open_document,
    formats.EPUB: _book,
}
