"""Pages that Confluence and Notion export. Much of their meaning is in stylesheets, under the names of classes."""

import re
from itertools import pairwise

from sources.readers.spans import clean
from sources.readers.tree import SKIP, Element, TextNode

_SET_ASIDE = {"page-metadata": "page details", "toc-macro": "table of contents", "numberingColumn": "row number"}
_SECTIONS = {"comments": "comment", "attachments": "list of attachments"}
_CHIPS = frozenset({"selected-value", "user"})
_ORNAMENT = re.compile(r"[^\w✅✔❌❎☑⛔🚫]{1,8}")  # Ticks and crosses mean something.
_PICTURES = frozenset({"page-header-icon", "user-icon", "property-icon"})


def restore_meaning(root: Element) -> None:
    elements = list(root.elements())
    ids = {element.attributes.get("id"): element for element in elements}
    if "title-heading" in ids and "main-content" in ids:
        _restore_confluence(elements, ids)
    elif any("page-body" in _classes(element) for element in elements):
        _restore_notion(elements)


def _restore_confluence(elements: list[Element], ids: dict[str | None, Element]) -> None:
    crumbs = ids["breadcrumbs"].elements() if "breadcrumbs" in ids else ()
    space = next((clean(crumb.text()) for crumb in crumbs), "")
    for element in elements:
        reason = next((_SET_ASIDE[name] for name in _classes(element) if name in _SET_ASIDE), "")
        if "pageSection" in _classes(element):
            names = (inner.attributes.get("id", "") for inner in element.elements() if inner.tag == "h2")
            reason = _SECTIONS.get(next(names, ""), "")
        if reason:
            element.children = [Element(SKIP, element.number, {"reason": reason}, element.children)]
        elif element.tag == "title" or element is ids["title-heading"]:
            element.children = [TextNode(clean(element.text()).removeprefix(f"{space} : "), element.number)]


def _restore_notion(elements: list[Element]) -> None:
    for element in elements:
        classes = _classes(element)
        if classes & _PICTURES or ("icon" in classes and _ORNAMENT.fullmatch(element.text())):
            element.children = []
        elif element.tag == "time" and element.text().startswith("@"):
            element.children = [TextNode(element.text()[1:], element.number)]
        elif element.tag == "ul" and "toggle" in classes:  # It only holds the part that opens.
            for each in (element, *element.children):
                if isinstance(each, Element):
                    each.tag = "div"
        elif element.tag == "td":
            _part_values(element)


def _part_values(cell: Element) -> None:
    """Tags, people and related pages follow each other with nothing between them: 1 and 2 would be 12."""
    children = cell.children[:1]
    for before, value in pairwise(cell.children):
        children += [TextNode(", ", value.number), value] if _is_a_chip(before) and _is_a_chip(value) else [value]
    cell.children = children


def _is_a_chip(node: Element | TextNode) -> bool:
    return isinstance(node, Element) and (node.tag == "a" or bool(_classes(node) & _CHIPS))


def _classes(element: Element) -> set[str]:
    return set(element.attributes.get("class", "").split())
