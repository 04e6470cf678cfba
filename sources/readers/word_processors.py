"""What Word, OpenDocument and RTF have in common: styles, lists of flat paragraphs, fields, and tables' headers."""

import re
from typing import NamedTuple

from sources.document import Document
from sources.readers import symbols
from sources.readers.flow import flatten
from sources.readers.options import Options
from sources.readers.prose import list_marker
from sources.readers.spans import Look
from sources.readers.tree import LABEL, SKIP, Element, TextNode

TRACKED_CHANGES = "Tracked changes were read as if accepted."
OLD_EQUATION = "An equation in the old Equation Editor's format was not read. Convert it in Word."
EMBEDDED_OBJECT = "An embedded object, such as a sheet or a drawing, shows content that was not read."
CHARTS = "The values in charts were not read."

_CONTENTS_STYLE = re.compile(r"(?:toc|contents) ?\d")
_CODE_STYLES = frozenset({"code", "source code", "html preformatted", "preformatted text", "macro"})
_LIST_STYLE = re.compile(r"list (?:bullet|number|continue) ([2-9])")
_LONGEST_HEADING = 200
_HYPERLINK_FIELD = re.compile(r'\s*+HYPERLINK\s++(\\l\s++)?"?([^"]++)')
_SYMBOL_FIELD = re.compile(r'\s*+SYMBOL\s++(0x[\da-f]{1,4}|\d{1,5})\b(?:.*?\\f\s*+"([^"]*+)")?', re.I)


class ListPlace(NamedTuple):
    level: int
    ordinal: int | None
    label: str = ""


class Remarks:
    """What the uploader must be told: notes, and holds for what cannot be interpreted."""

    def __init__(self, *, has_tracked_changes: bool, has_backdrop: bool) -> None:
        self.notes = [TRACKED_CHANGES] if has_tracked_changes else []
        self.holds: list[str] = []
        self._has_backdrop = has_backdrop

    def look_of_white_text(self) -> Look:
        if not self._has_backdrop:
            return Look.HIDDEN
        self.holds.append("Some text is white, and Trail cannot tell whether it shows against a picture or is hidden.")
        return Look.PLAIN


def to_document(root: Element, title: str, remarks: Remarks, options: Options) -> Document:
    blocks = flatten(root, options)
    holds = (*remarks.holds, *symbols.doubts_about_signs(blocks), *symbols.doubts_about_boxes(root))
    return Document(blocks, "paragraph", title=title, notes=tuple(remarks.notes), holds=holds)


def shape(paragraph: Element, style: str, heading_level: int, place: ListPlace | None) -> Element:
    """Make a paragraph the heading, item or code that it shows as. `style` is a name in lower case."""
    if _CONTENTS_STYLE.fullmatch(style):
        paragraph.children = [Element(SKIP, paragraph.number, {"reason": "table of contents"}, paragraph.children)]
    elif style == "title":
        paragraph.tag = "h1"
    elif heading_level and len(paragraph.text()) <= _LONGEST_HEADING:
        paragraph.tag = f"h{heading_level}"
        paragraph.attributes = {LABEL: place.label} if place else {}
    elif style in _CODE_STYLES:
        paragraph.tag = "pre"
    elif place := place or _take_typed_marker(paragraph):
        paragraph.tag = "li"
        level = place.level if place.level > 1 else _styled_level(style)
        paragraph.attributes = {"aria-level": str(level), "value": str(place.ordinal), LABEL: place.label}
        return Element("ul" if place.ordinal is None else "ol", paragraph.number, children=[paragraph])
    elif style.startswith("list continue"):
        return indented(paragraph, _styled_level(style))
    return paragraph


def indented(paragraph: Element, level: int) -> Element:
    """A further paragraph of an item at this level."""
    for _ in range(level):
        paragraph = Element("ul", paragraph.number, children=[paragraph])
    return paragraph


def with_look(paragraph: Element, look: Look) -> Element:
    """Where in a paragraph to add text of this look. Runs are cut at random, and what is set aside should be whole."""
    if not look:
        return paragraph
    last = paragraph.children[-1] if paragraph.children else None
    if not (isinstance(last, Element) and last.look == look):
        paragraph.children.append(last := Element("span", paragraph.number, look=look))
    return last


def table_of(rows: list[Element], *, may_have_header: bool = True, styles_first_row: bool = False) -> Element:
    if may_have_header and len(rows) > 1 and opens_with_header(rows, styles_first_row):
        return Element("table", children=[Element("thead", children=[rows[0]]), *rows[1:]])
    return Element("table", children=list(rows))


def field_target(instruction: str) -> str:
    match = _HYPERLINK_FIELD.match(instruction)
    return ("#" if match[1] else "") + match[2].strip() if match else ""


def sign_of_field(instruction: str) -> str | None:
    match = _SYMBOL_FIELD.match(instruction)
    return sign(match[1].lower(), match[2] or "") if match else None


def sign(code: str, font: str) -> str:
    try:
        return symbols.as_shown(chr(int(code, 16 if code.startswith("0x") else 10)), font)
    except (ValueError, OverflowError):
        return symbols.UNKNOWN


def _styled_level(style: str) -> int:
    """A style such as List Bullet 2 is a list of its own that only looks nested."""
    return int(styled[1]) if (styled := _LIST_STYLE.fullmatch(style)) else 1


def opens_with_header(rows: list[Element], styles_first_row: bool = False) -> bool:
    first, *body = ([cell.text().strip() for cell in row.children if isinstance(cell, Element)] for row in rows)
    if len(first) < 2 or not all(0 < len(text) <= 60 and not text.endswith((":", ".")) for text in first[1:]):
        return False
    if styles_first_row:
        return not first[0].endswith(":")
    if any(_has_digit(text) for text in first) or first[0].endswith(":"):
        return False
    return len(first) > 2 or (len(body) > 1 and all(_has_digit("".join(row[1:])) for row in body))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _take_typed_marker(element: Element) -> ListPlace | None:
    """Removes a "1." or "-" that the author typed instead of using a list."""
    leading: list[TextNode] = []
    for child in element.children:
        if not isinstance(child, TextNode):
            break
        leading.append(child)
    text = "".join(child.text for child in leading)
    # The letter stands for whatever follows in another style.
    if element.contains("br") or not (marker := list_marker(f"{text}x")):
        return None
    if not element.text()[marker.length :].strip():  # A tick that is alone in its cell is a value.
        return None
    element.children[: len(leading)] = [TextNode(text[marker.length :], element.number)]
    return ListPlace(1, marker.ordinal, marker.label)
