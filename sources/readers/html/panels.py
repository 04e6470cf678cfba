"""Accordions and tabs. What a click opens is not hidden, and it stands under the label that opens it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sources.language.english.looks import OPENS_MORE
from sources.readers.prose import could_be_heading
from sources.readers.spans import UNMEANT, Look, clean
from sources.readers.tree import BLOCKS, HEADINGS, PANEL, SKIP, Element, text_as_read

_PANEL_CLASS = re.compile(
    r"accordion|collaps|tab[-_]*(?:pane|content|item)|tabs[-_]+pane|tabbed-block|expand(?:er|able)?[-_]content"
    r"|toggle[-_]+(?:content|body)|faq[-_]*(?:answer|content|body)|disclosure",
    re.I,
)
# One of these holds its own opener, so if it is hidden nothing can open it.
_WHOLE_WIDGET = re.compile(r"accordion(?:[-_]+(?:item|section|group))?(?![\w-])", re.I)
_OPENER_CLASS = re.compile(r"accordion|collapsible|toggle|expand-control|question", re.I)
_OPENER_PART = re.compile(r"head|title|button|trigger|control|question|toggle(?![-_]+(?:content|body))", re.I)
_OVERLAY = re.compile(r"dialog|modal|menu|tooltip|popover|popup|listbox|alert", re.I)
_TARGETS = ("aria-controls", "data-target", "data-bs-target", "data-tab")
_QUOTED_NAME = re.compile(r"""['"]#?([\w-]++)['"]""")


def open_all(root: Element) -> None:
    elements = list(root.elements())
    by_id = {element.attributes["id"]: element for element in elements if "id" in element.attributes}
    openers: dict[Element, Element] = {}
    for element in (root, *elements):
        for panel, opener in _pairs(element, by_id):
            if panel.tag in BLOCKS and panel.tag not in HEADINGS and not _is_an_overlay(panel):
                openers.setdefault(panel, opener)
    in_headings = {inner for heading in elements if heading.tag in HEADINGS for inner in (heading, *heading.elements())}
    for element in elements:
        is_opened = element in openers and element.tag != "details"  # It closes itself, and needs no style for that.
        if (is_opened or _is_a_panel(element)) and not _is_an_overlay(element):
            element.look &= ~Look.HIDDEN
    for panel, opener in openers.items():
        if opener not in in_headings and not opener.contains(*HEADINGS) and panel.tag in ("div", "section", "details"):
            _label(panel, opener)


def _pairs(element: Element, by_id: dict[str, Element]) -> Iterator[tuple[Element, Element]]:
    """The panels that an element speaks of or holds, each with what opens it."""
    attributes = element.attributes
    if attributes and not element.look & Look.HIDDEN:
        for name in " ".join(attributes.get(key, "") for key in _TARGETS).replace("#", " ").split():
            if name in by_id and (_is_an_opener(element) or _may_be_closed(by_id[name])):
                yield by_id[name], element
        link = attributes.get("href", "")
        for name in [link[1:]] if link.startswith("#") else _QUOTED_NAME.findall(attributes.get("onclick", "")):
            if name in by_id and _may_be_closed(by_id[name]):
                yield by_id[name], element
    if _is_a_panel(element) and (opener := by_id.get(attributes.get("aria-labelledby", ""))):
        yield element, opener
    children = [child for child in element.children if isinstance(child, Element) and child.tag != SKIP]
    for before, child in pairwise(children):
        if _may_be_closed(child) and not before.look & Look.HIDDEN and not _is_an_opener(child):
            inner = [each for each in before.children if isinstance(each, Element)] if before.tag in HEADINGS else []
            if any(map(_is_an_opener, (before, *inner))) and not before.contains("p", "table", "ul"):
                yield child, before
    if element.tag == "details" and children and children[0].tag == "summary":
        yield element, children[0]


def _is_a_panel(element: Element) -> bool:
    attributes = element.attributes
    if attributes.get("role") == "tabpanel" or attributes.get("hidden") == "until-found":
        return True
    names = attributes.get("class", "")
    return bool(_PANEL_CLASS.search(names)) and not _WHOLE_WIDGET.search(names)


def _may_be_closed(element: Element) -> bool:
    return Look.HIDDEN in element.look or _is_a_panel(element)


def _is_an_opener(element: Element) -> bool:
    attributes = element.attributes
    if attributes.get("role") == "tab" or attributes.keys() & {"aria-expanded", "data-toggle", "data-bs-toggle"}:
        return True
    if "onclick" in attributes:
        return True
    names = attributes.get("class", "")
    is_clicked = element.tag in ("button", "a", "label", "dt", *HEADINGS) or _OPENER_PART.search(names)
    return bool(is_clicked and _OPENER_CLASS.search(names))


def _is_an_overlay(element: Element) -> bool:
    return bool(_OVERLAY.search(f"{element.tag} {element.attributes.get('role')} {element.attributes.get('class')}"))


def _label(panel: Element, opener: Element) -> None:
    """Tabs are listed apart from their panels, whose text would not say which of them it is about."""
    label = clean(text_as_read(opener, UNMEANT)).strip("+−▸▾▼►▶ ")
    if opener.tag == "summary" and not (could_be_heading(label) and not label.endswith("?")):
        return  # It stands before its text already.
    if not label or len(label) > 200 or opener.look & UNMEANT or re.fullmatch(OPENS_MORE, label, re.I):
        return
    opener.children = []
    panel.children = [Element(PANEL, panel.number, {"label": label}, panel.children)]
