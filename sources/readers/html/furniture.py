"""What surrounds a page's content: menus, banners, footers and the like."""

import re
from collections.abc import Callable

from sources.readers.spans import UNMEANT, clean
from sources.readers.tree import BLOCKS, SKIP, Element, TextNode, text_as_read

_BY_TAG = {
    "nav": "navigation",
    "aside": "sidebar",
    "button": "form control",
    "svg": "image",
    "iframe": "embedded content",
}
_OUTSIDE_CONTENT = {"header": "page header", "footer": "page footer"}
_BY_ROLE = {
    "navigation": "navigation",
    "search": "navigation",
    "banner": "page header",
    "contentinfo": "page footer",
    "complementary": "sidebar",
}
_BY_NAME = {
    **dict.fromkeys(("nav", "navbar", "navigation", "breadcrumb", "breadcrumbs", "skip-link", "toc"), "navigation"),
    "table-of-contents": "table of contents",
    **dict.fromkeys(("site-header", "masthead"), "page header"),
    **dict.fromkeys(("footer", "site-footer"), "page footer"),
    **dict.fromkeys(("cookie-banner", "cookie-notice", "cookie-consent"), "cookie notice"),
    "sidebar": "sidebar",
}
_PURPOSES = ("class", "role", "epub:type")
_NOTE = re.compile(r"note\b|admonition|callout|warning|caution")  # asides that belong to the text
_PERMALINKS = ("", "#", "¶", "§", "🔗")


def set_aside(root: Element) -> str:
    """Mark a page's furniture as skipped. Returns its title."""
    titles: list[str] = []
    _mark_furniture(root, titles, in_content=False)
    _mark_outside_main(root)
    return _without_site(titles[0], root) if titles else ""


def _without_site(title: str, root: Element) -> str:
    """A browser's tab shows "Leave | Staff Portal" for the page that is headed "Leave"."""
    heading = next((clean(text_as_read(each, UNMEANT)) for each in root.elements() if each.tag == "h1"), "")
    return heading if heading and re.match(rf"{re.escape(heading)} [|·•»] ", title) else title


def _mark_outside_main(root: Element) -> None:
    """A page that says where its content is, and has most of its text there, is taken at its word."""
    mains = [node for node in root.descendants() if isinstance(node, Element) and _is_main(node)]
    if not mains or 2 * _content_length(mains[0]) < _content_length(root):
        return
    parent = root
    while not _is_main(parent):
        holders = [node for node in parent.children if isinstance(node, Element) and _holds(node, _is_main)]
        if len(holders) != 1:
            return
        for at, node in enumerate(parent.children):
            titles = isinstance(node, Element) and _holds(node, lambda element: element.tag == "h1")
            if node is not holders[0] and not titles and _content_length(node):
                skip = Element(SKIP, node.number, {"reason": "outside the main content"}, [node])
                parent.children[at] = Element("div", node.number, children=[skip])
        parent = holders[0]


def _is_main(element: Element) -> bool:
    return element.tag == "main" or element.attributes.get("role") == "main"


def _holds(element: Element, wanted: Callable[[Element], bool]) -> bool:
    return any(isinstance(node, Element) and wanted(node) for node in (element, *element.descendants()))


def _content_length(node: Element | TextNode) -> int:
    if isinstance(node, TextNode):
        return len(node.text.strip())
    return 0 if node.tag == SKIP or node.look & UNMEANT else sum(map(_content_length, node.children))


def _mark_furniture(parent: Element, titles: list[str], *, in_content: bool) -> None:
    children: list[Element | TextNode] = []
    for node in parent.children:
        if isinstance(node, TextNode):
            children.append(node)
        elif node.tag == "title" and not node.contains(*BLOCKS):
            titles.append(clean(node.text()))
        elif reason := _reason(node, parent, in_content):
            # A page's header often holds the document's own title.
            children.extend(_take_titles(node) if reason == "page header" else [])
            skip = Element(SKIP, node.number, {"reason": reason}, node.children)
            children.append(Element("div", node.number, children=[skip]) if node.tag in BLOCKS else skip)
        elif not _is_permalink(node):
            _mark_furniture(node, titles, in_content=in_content or node.tag in ("main", "article", "section"))
            children.append(node)
    parent.children = children


def _reason(element: Element, parent: Element, in_content: bool) -> str | None:
    attributes = element.attributes
    if element.tag in ("html", "body", "main", "article"):
        return None
    if element.tag == "aside" and _NOTE.search(" ".join(attributes.get(name, "") for name in _PURPOSES)):
        return None
    if element.tag == "button" and parent.tag in ("h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary"):
        return None
    if element.tag == "a" and attributes.get("href", "").startswith("#") and element.text().startswith("Skip to "):
        return "navigation"
    if element.tag == "table" and _lists_contents(element):
        return "table of contents"
    reason = _BY_TAG.get(element.tag) or _BY_ROLE.get(attributes.get("role", ""))
    if not reason and not in_content:
        names = f"{attributes.get('id', '')} {attributes.get('class', '')}".lower().split()
        reason = _OUTSIDE_CONTENT.get(element.tag)
        if not reason and element.tag in ("div", "ul", "ol", "a", "td") and (known := _BY_NAME.keys() & names):
            reason = None if element.contains("h1") else _BY_NAME[min(known)]
    # An unclosed or loosely named wrapper must not take the page's content with it.
    return reason if reason and not element.contains("main") else None


def _lists_contents(table: Element) -> bool:
    """Its rows each lead to a place in the page, and end with the number of a printed page."""
    if table.contains("table", "th"):
        return False
    rows = [row for row in table.elements() if row.tag == "tr" and re.search(r"\d", row.text())]
    return len(rows) > 2 and all(map(_is_an_entry, rows))


def _is_an_entry(row: Element) -> bool:
    cells = [text for cell in row.children if isinstance(cell, Element) and (text := clean(cell.text()))]
    links = [clean(link.text()) for link in row.elements() if link.attributes.get("href", "").startswith("#")]
    return len(cells) in (2, 3) and cells[-1].isdecimal() and cells[-2] in links


def _take_titles(element: Element) -> list[Element]:
    if element.look & UNMEANT:
        return []
    titles = [node for node in element.children if isinstance(node, Element) and node.tag == "h1"]
    element.children = [node for node in element.children if isinstance(node, TextNode) or node.tag != "h1"]
    return titles + [title for node in element.children if isinstance(node, Element) for title in _take_titles(node)]


def _is_permalink(element: Element) -> bool:
    linked = element.tag == "a" and element.attributes.get("href", "").startswith("#")
    return linked and clean(element.text()) in _PERMALINKS and not element.contains("img")
