"""An HTML-shaped tree that knows where its text came from. HTML, Markdown and Word are all read into one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sources.document import Block
from sources.readers.spans import Look

HEADINGS = {f"h{level}": level for level in range(1, 10)}
LISTS = frozenset({"ul", "ol", "menu", "dir"})
CELLS = frozenset({"td", "th"})
ROW_GROUPS = frozenset({"thead", "tbody", "tfoot"})
VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure "
    "footer form header hgroup hr html legend li main nav p pre section summary table tr".split()
).union(HEADINGS, LISTS, CELLS, ROW_GROUPS)

# Elements of Trail's own, named so that no HTML tag can be mistaken for them.
WRAP = "#wrap"  # a line end that the author may or may not have meant
SKIP = "#skip"  # text that is not content; has a "reason" attribute
LABEL = "#label"  # the attribute of an item or heading that has the number which it shows
NOTE = "#note"  # a footnote, at the place that refers to it
PANEL = "#panel"  # a tab, or a part of an accordion; has a "label" attribute

# Keeps recursion over the tree safe. Deeper elements lose their meaning, but not their text.
MAX_DEPTH = 120

# For a tag: the open elements that it ends, and the elements that stop the search for them.
_IMPLIED_ENDS: dict[str, tuple[frozenset[str], frozenset[str]]] = {
    tag: (frozenset(ends), frozenset({"table", *stops}))
    for tags, ends, stops in (
        ({"li"}, {"li"}, LISTS),
        ({"dt", "dd"}, {"dt", "dd"}, {"dl"}),
        (CELLS, CELLS | {"caption"}, ()),
        ({"tr"}, CELLS | {"tr", "caption"}, ()),
        (ROW_GROUPS, CELLS | ROW_GROUPS | {"tr", "caption"}, ()),
        ({"a"}, {"a"}, BLOCKS),
        ({"option"}, {"option"}, BLOCKS),
        ({"p", *HEADINGS}, HEADINGS, BLOCKS),
    )
    for tag in tags
}


class TextNode(NamedTuple):
    text: str
    number: int


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    number: int = 1
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | TextNode"] = field(default_factory=list)
    look: Look = Look.PLAIN  # of all that it holds
    bold: bool | None = None  # where a style says so
    blocks: tuple[Block, ...] = ()  # of another file that stands in this place, and has been read already

    def descendants(self) -> Iterator["Element | TextNode"]:
        pending = self.children[::-1]
        while pending:
            yield (node := pending.pop())
            if isinstance(node, Element):
                pending.extend(reversed(node.children))

    def elements(self) -> Iterator["Element"]:
        return (node for node in self.descendants() if isinstance(node, Element))

    def contains(self, *tags: str) -> bool:
        return any(isinstance(node, Element) and node.tag in tags for node in self.descendants())

    def text(self) -> str:
        return "".join(node.text for node in self.descendants() if isinstance(node, TextNode))

    def integer(self, attribute: str, default: int) -> int:
        value = self.attributes.get(attribute, "").strip()
        return int(value) if value.isdecimal() and len(value) < 10 else default


def text_as_read(node: Element | TextNode, left_out: Look) -> str:
    """Without what is skipped, or has one of these looks."""
    if isinstance(node, TextNode):
        return node.text
    if node.tag == SKIP or node.look & left_out:
        return ""
    return " " * (node.tag == "br") + "".join(text_as_read(child, left_out) for child in node.children)


def skipped(text: str, number: int, reason: str) -> Element:
    return Element(SKIP, number, {"reason": reason}, [TextNode(text, number)])


class TreeBuilder:
    """Builds a tree from tags that may be unclosed or out of order, much as a browser does."""

    def __init__(self) -> None:
        self.root = Element("#root")
        self.stack = [self.root]
        self._flattened: list[str] = []

    def add(self, node: Element | TextNode) -> None:
        self.stack[-1].children.append(node)

    def inside(self, *tags: str) -> bool:
        return any(element.tag in tags for element in self.stack)

    def open(self, tag: str, number: int, attributes: dict[str, str] | None = None) -> Element:
        if tag in BLOCKS:
            self._end(frozenset({"p"}), BLOCKS)
        if tag in _IMPLIED_ENDS:
            self._end(*_IMPLIED_ENDS[tag])
        element = Element(tag, number, attributes or {})
        self.add(element)
        if tag not in VOID and len(self.stack) < MAX_DEPTH:
            self.stack.append(element)
        elif tag not in VOID:
            self._flattened.append(tag)
        return element

    def close(self, tag: str) -> None:
        if self._flattened and self._flattened[-1] == tag:
            self.add(Element(self._flattened.pop()))
            return
        for element in reversed(self.stack):
            if element.tag == tag or (tag in HEADINGS and element.tag in HEADINGS):
                self.close_element(element)
                return
            if element.tag == "table":
                return

    def close_element(self, element: Element) -> None:
        if element in self.stack:
            del self.stack[self.stack.index(element) :]
            self._flattened.clear()

    def _end(self, tags: frozenset[str], stops: frozenset[str]) -> None:
        outermost = None
        for element in reversed(self.stack):
            if element.tag in tags:
                outermost = element
            elif element.tag in stops:
                break
        if outermost:
            self.close_element(outermost)
