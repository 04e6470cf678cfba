"""A web page that is saved in one MIME file with its styles and pictures. Confluence's "Export to Word" is one."""

from dataclasses import replace
from email.message import Message
from posixpath import basename
from typing import cast

from sources.document import Document, damaged, damaged_as
from sources.readers import html
from sources.readers.decoding import decode
from sources.readers.email import parse_mime
from sources.readers.options import Options


def read(data: bytes, options: Options) -> Document:
    with damaged_as("web archive"):
        parts = list(parse_mime(data).walk())
    if not (pages := [part for part in parts if part.get_content_type() == "text/html"]):
        raise damaged("web archive")
    sheets = {_name(part): part for part in parts if part.get_content_type() == "text/css"}

    def linked_sheet(address: str) -> str:
        return decode(_content(sheets[basename(address)])) if basename(address) in sheets else ""

    page, *others = pages
    document = html.read(_content(page), options, linked_sheet if sheets else None, page.get_content_charset() or "")
    left_out = (f"The page {_name(other)}, which is saved with the main one, was not read." for other in others)
    return replace(document, notes=(*document.notes, *left_out))


def _name(part: Message) -> str:
    return basename(str(part.get("Content-Location", "")).strip())


def _content(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")
