"""EPUB books: the web pages of the spine, in reading order."""

import posixpath
from functools import partial
from urllib.parse import unquote

from sources.document import Document, Unreadable, damaged
from sources.readers import html
from sources.readers.options import Options
from sources.readers.parts import Parts
from sources.readers.spans import clean
from sources.readers.xml import Xml, parse_xml
from sources.readers.zipped import Zipped


def read(data: bytes, options: Options) -> Document:
    zipped = Zipped(data)
    path = _xml(zipped, "META-INF/container.xml").xpath("string(.//rootfile/@full-path)")
    package = _xml(zipped, path)
    items = {item.get("id"): item for item in package.iterfind("manifest/item")}
    spine = dict.fromkeys(reference.get("idref") for reference in package.iterfind("spine/itemref"))
    rights = zipped.get("META-INF/encryption.xml")
    locked = {unquote(node.get("URI", "")) for node in parse_xml(rights).iter("CipherReference")} if rights else set()
    parts, notes, holds = Parts(), [], list[str]()
    for item in (items[key] for key in spine if key in items and "image/" not in items[key].get("media-type", "")):
        chapter = _beside(path, item.get("href", ""))
        if chapter in locked:
            raise Unreadable("The book is protected by a password or DRM. Upload a copy without that.")
        if (page := zipped.get(chapter)) is None:
            notes.append(f"The book lists {clean(chapter)}, but does not hold it.")
        else:
            document = html.read(page, options, partial(_stylesheet, zipped, chapter))
            parts.add(clean(posixpath.basename(chapter)), "line", document.blocks)
            holds += document.holds
    authors = tuple(("author", name) for node in package.iter("creator") if (name := clean(node.text or "")))
    title = clean(package.findtext("metadata//title") or "")
    return Document(tuple(parts.blocks), "line", title, authors, tuple(notes), tuple(parts.parts), holds=tuple(holds))


def _beside(path: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(address)))


def _stylesheet(zipped: Zipped, chapter: str, address: str) -> str:
    return (zipped.get(_beside(chapter, address)) or b"").decode("utf-8-sig", errors="replace")


def _xml(zipped: Zipped, path: str) -> Xml:
    if (data := zipped.get(path)) is None:
        raise damaged("EPUB")
    return parse_xml(data)
