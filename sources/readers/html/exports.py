"""Word processors save a nested list as flat paragraphs, and comments as text. This puts their structure back."""

import re

from sources.readers.prose import BULLETS
from sources.readers.symbols import UNKNOWN
from sources.readers.tree import LISTS, SKIP, Element, TextNode
from sources.readers.word_processors import opens_with_header

_GOOGLE_LIST = re.compile(r"\blst-kix_\S+-(\d)\b")
_EDITOR_INDENT = re.compile(r"\bql-indent-(\d)\b")
_WORD_LIST = re.compile(r"mso-list:\s*+l\d++\s++level(\d)")
_WORD_MARKER = re.compile(r"mso-list:\s*+ignore", re.I)
_WORD_PART = re.compile(r"mso-element:\s*+(\w++)")
_MAKER = re.compile(r"LibreOffice|OpenOffice|Microsoft Word|\bdoc-content\b")
_OBJECT = re.compile(r"Object ?\d+")  # An equation or a sheet, of which only a picture was saved.
_COMMENT_LINK = re.compile(r"#(?:cmnt|_msocom_)\d+")
_COMMENT_BACKLINK = re.compile(r"#(?:cmnt_ref|_msoanchor_)\d+")


def is_an_export(root: Element) -> bool:
    """Each names itself as the page's generator, but for Google Docs, which is known by the class of its body."""
    return any(
        _MAKER.search(each.attributes.get("content" if each.tag == "meta" else "class", ""))
        for each in root.elements()
        if each.tag == "body" or each.attributes.get("name", "").lower() == "generator"
    )


def restore_structure(root: Element) -> None:
    is_exported = is_an_export(root)
    for element in list(root.elements()):
        classes = element.attributes.get("class", "")
        if element.tag in LISTS and (depth := _GOOGLE_LIST.search(classes)):
            for item in element.children:
                if isinstance(item, Element):
                    item.attributes.setdefault("aria-level", str(int(depth[1]) + 1))
        elif element.tag == "li" and (depth := _EDITOR_INDENT.search(classes)):
            element.attributes.setdefault("aria-level", str(int(depth[1]) + 1))
        elif element.tag == "p" and (level := _WORD_LIST.search(element.attributes.get("style", ""))):
            _make_item(element, level[1])
        elif element.tag == "a" and _COMMENT_LINK.fullmatch(element.attributes.get("href", "")):
            element.children = []
        elif element.tag == "table" and is_exported and not element.contains("th", "thead", "table"):
            _mark_header(element)
        elif element.tag == "img" and is_exported and _OBJECT.fullmatch(element.attributes.get("name", "")):
            element.tag, element.children = "span", [TextNode(UNKNOWN, element.number)]
        elif element.tag == "div" and (part := _page_part(element)):
            element.children = [Element(SKIP, element.number, {"reason": f"page {part}"}, element.children)]
        elif element.tag == "div" and _is_a_comment(element):
            element.children = [Element(SKIP, element.number, {"reason": "comment"}, element.children)]


def _mark_header(table: Element) -> None:
    rows = [row for row in table.elements() if row.tag == "tr"]
    if len(rows) > 1 and opens_with_header(rows):
        rows[0].tag, rows[0].children = "thead", [Element("tr", rows[0].number, children=rows[0].children)]


def _page_part(division: Element) -> str:
    """Whether it is the "header" or the "footer" of the printed page, as LibreOffice and Word mark them."""
    named = _WORD_PART.search(division.attributes.get("style", ""))
    part = named[1] if named else division.attributes.get("title") or division.attributes.get("type", "")
    return part.lower() if part.lower() in ("header", "footer") else ""


def _make_item(paragraph: Element, level: str) -> None:
    """A numbered paragraph keeps its number as text."""
    markers = (each for each in paragraph.elements() if _WORD_MARKER.search(each.attributes.get("style", "")))
    if (marker := next(markers, None)) and marker.text().strip() in (*BULLETS, "o", "-", "–"):
        marker.children = []
        paragraph.tag = "ul"
        paragraph.children = [Element("li", paragraph.number, {"aria-level": level}, paragraph.children)]


def _is_a_comment(division: Element) -> bool:
    """Its first paragraph links back to the place that it is about."""
    first = next((child for child in division.children if isinstance(child, Element) and child.tag == "p"), None)
    links = () if first is None else (each.attributes.get("href", "") for each in first.elements())
    return any(map(_COMMENT_BACKLINK.fullmatch, links))
