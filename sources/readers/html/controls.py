"""Form controls, boxes and icons, as the text that they show."""

import re

from sources.language.english import looks as english
from sources.readers.looks import CROSS, TICK, box
from sources.readers.spans import Look, clean
from sources.readers.tree import CELLS, SKIP, Element, TextNode, skipped

_UNKNOWN_ICON = "A table has icons in place of values, and Trail cannot tell what they mean."
_NO_VALUE = ("hidden", "password", "submit", "button", "reset", "image", "file", "search")
_SWITCH = re.compile(r"toggle|accordion|\btabs?\b|tabbed|menu|\bnav|drawer", re.I)
_ICON = re.compile(r"icon|emoji|\b(?:fa[srlb]?|bi|mdi|lucide)\b|material-symbols", re.I)
_ICON_NAMES = (
    (box(True), re.compile(r"\b(?:checkbox on|check square|square check|check box(?! outline)|checked)\b")),
    (box(False), re.compile(r"\b(?:checkbox off|square o|check box outline|unchecked)\b")),
    (TICK, re.compile(r"\b(?:tick|check|checkmark|check2|ok|done)\b")),
    (CROSS, re.compile(r"\b(?:cross|error|times|xmark|x|remove|close|cancel)\b")),
)
_NAMING = ("class", "data-emoticon-name", "data-emoji-short-name", "data-icon", "ac:name")
_STATES = {"true": True, "checked": True, "false": False, "unchecked": False}
_HOLDS_VALUES = frozenset({"li", "dd", "p", *CELLS})


def write_as_text(root: Element) -> list[str]:
    """Returns the holds for what could not be interpreted."""
    holds: list[str] = []

    def visit(parent: Element, holder: Element | None) -> None:
        """`holder` is the cell, item or paragraph in which an icon would be a value."""
        for at, element in enumerate(parent.children):
            if isinstance(element, TextNode) or element.tag == SKIP:
                continue
            if (shown := _control(element, parent)) is None and (shown := _icon(element, holder)) is None:
                if holder and _is_all_of_a_cell(element, holder):
                    holds.append(_UNKNOWN_ICON)
                inner = element if element.tag in _HOLDS_VALUES else holder
                visit(element, None if element.tag in ("a", "button") else inner)
                _open_with_box(element, parent)
                _unstrike_if_done(element)
            else:
                # Sites hide the real box, and draw one of their own.
                look = Look.PLAIN if shown in (box(True), box(False)) else element.look
                children: list[Element | TextNode] = [TextNode(shown, element.number)]
                if element.tag == "select":
                    others = (option.text() for option in _options(element) if clean(option.text()) != shown.strip())
                    children.append(skipped(" ".join(others), element.number, "form control"))
                parent.children[at] = Element("span", element.number, children=children, look=look)

    visit(root, None)
    return holds


def _control(element: Element, parent: Element) -> str | None:
    attributes = element.attributes
    if element.tag == "select":
        options = _options(element)
        chosen = [option for option in options if "selected" in option.attributes]
        chosen = chosen or ([] if "multiple" in attributes else options[:1])
        value = ", ".join(clean(option.text()) for option in chosen if option.attributes.get("value") != "")
    elif element.tag == "textarea":
        value = element.text()
    elif element.tag != "input":
        return None
    elif (kind := attributes.get("type", "").lower()) in ("checkbox", "radio"):
        names = " ".join(attributes.get(name, "") for name in ("class", "id", "name")).replace("_", " ")
        return "" if _SWITCH.search(names) else box("checked" in attributes)
    elif kind in _NO_VALUE:
        return ""
    else:
        value = attributes.get("value", "")
    if value.strip():
        return f" {value.strip()}"
    # Without a word in its place, "Name:" would introduce the next paragraph.
    is_labelled = any(
        node.tag == "label" if isinstance(node, Element) else node.text.strip() for node in parent.children
    )
    return f" {english.NOT_FILLED_IN}" if is_labelled else ""


def _options(select: Element) -> list[Element]:
    return [option for option in select.elements() if option.tag == "option"]


def _icon(element: Element, holder: Element | None) -> str | None:
    attributes = element.attributes
    if not attributes:
        return None
    classes = attributes.get("class", "").split()
    if "checkbox-on" in classes or "checkbox-off" in classes:  # Notion's.
        return None if element.text().strip() else box("checkbox-on" in classes)
    if not (element.tag in ("img", "svg") or _is_an_icon(element)) or element.look & Look.HIDDEN:
        return None
    label = clean(attributes.get("alt") or attributes.get("aria-label") or attributes.get("title", ""))
    sign = attributes.get("data-emoji-fallback") or label
    if 0 < len(sign) <= 2 and not sign.isascii():
        return sign
    if not holder:
        return None
    if _is_an_icon(element):
        names = " ".join([*(attributes.get(name, "") for name in _NAMING), element.text(), label]).lower()
    else:
        names = name if (name := label.strip("():").lower()) in english.NAMES_OF_SIGNS else ""
    if found := next((sign for sign, name in _ICON_NAMES if name.search(re.sub(r"[-_]", " ", names))), None):
        return found
    is_a_value = holder.tag in CELLS and not holder.text().strip()
    return (
        label if is_a_value and label and (_is_an_icon(element) or label.lower() in (english.YES, english.NO)) else None
    )


def _is_an_icon(element: Element) -> bool:
    if element.tag == "ac:emoticon":
        return True
    if element.tag not in ("img", "svg", "i", "span") or not _ICON.search(names := element.attributes.get("class", "")):
        return False
    # Google's icons are written as their names. Any other icon that holds text only stands beside it.
    return "material" in names or element.tag == "svg" or not element.text().strip()


def _is_all_of_a_cell(element: Element, holder: Element) -> bool:
    if holder.tag != "td" or not _is_an_icon(element) or element.look & Look.HIDDEN:
        return False
    return not holder.text().strip() and not element.contains("img", "svg", "i", "span")


def _open_with_box(element: Element, parent: Element) -> None:
    """Confluence, Google Docs and many editors keep a task's state in its attributes, and draw the box by a style."""
    attributes = element.attributes
    state = _STATES.get(attributes.get("aria-checked", ""))
    if element.tag == "li" and state is None:
        stated = attributes.get("data-checked") or attributes.get("data-list") or parent.attributes.get("data-checked")
        state = _STATES.get(stated or "")
        if "inline-task-list" in parent.attributes.get("class", "") or "data-inline-task-id" in attributes:
            state = "checked" in attributes.get("class", "").split()
    if state is not None and not element.text().lstrip().startswith((box(True), box(False))):
        first = next((node for node in element.children if isinstance(node, Element) or node.text.strip()), None)
        into = first if isinstance(first, Element) and first.tag in ("p", "div") else element
        into.children.insert(0, TextNode(box(state), element.number))


def _unstrike_if_done(element: Element) -> None:
    """A line through the whole of a ticked task says that it is done, and not that it is withdrawn."""
    if element.tag != "li" or not element.text().lstrip().startswith(box(True)):
        return
    length = len(element.text().replace(box(True), "").strip())
    for part in (element, *element.elements()):
        if Look.STRUCK in part.look or part.tag in ("s", "del", "strike"):
            own = part.text().replace(box(True), "").strip()
            if len(own) == length or "to-do-children-checked" in part.attributes.get("class", ""):
                part.look &= ~Look.STRUCK
                part.tag = "span" if part.tag in ("s", "del", "strike") else part.tag
