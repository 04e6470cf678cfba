"""Flattens a tree into blocks."""

import re
from dataclasses import dataclass, replace

from sources.document import Block, Kind
from sources.readers import looks, tables
from sources.readers.definitions import join_definitions
from sources.readers.options import Options
from sources.readers.prose import BULLETS, BlockWriter, Line, could_be_heading, drop_prefix, is_bold, list_marker
from sources.readers.spans import Anchor, Look, Span, code_block, make_block, plain, unwrap
from sources.readers.tree import BLOCKS, HEADINGS, LISTS, SKIP, WRAP, Element, TextNode

_BOLD_STYLE = re.compile(r"font-weight\s*+:\s*+(\w+)", re.I)
_STRUCK_STYLE = re.compile(r"line-through", re.I)
_FOOTNOTE_MARK = re.compile(r"\[?\d{1,3}\]?|[*†‡]")
_LOOKS = {"sup": Look.RAISED, "sub": Look.LOWERED, **dict.fromkeys(("del", "s", "strike"), Look.STRUCK)}


@dataclass(frozen=True)
class _Context:
    bold: bool = False
    anchor: Anchor | None = None
    level: int = 0  # of list nesting
    heading: int = 0
    look: Look = Look.PLAIN


@dataclass
class _List:
    next_ordinal: int | None
    step: int = 1


def flatten(root: Element, options: Options) -> tuple[Block, ...]:
    return tuple(_Flow(options).run(root, _Context()))


class _Flow:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.writer = BlockWriter(options)
        self.lines: list[Line] = [[]]
        self.asides: list[Block] = []  # met inside a block, and written after it
        self.lists: list[_List] = []
        self.item_open = False  # the next text starts a list item
        self.ordinal: int | None = None

    def run(self, element: Element, context: _Context) -> list[Block]:
        self.children(element, context)
        self.flush(context)
        return self.writer.blocks

    def apart(self, element: Element, context: _Context) -> list[Block]:
        return _Flow(self.options).run(element, replace(context, level=0, heading=0))

    def children(self, element: Element, context: _Context) -> None:
        for node in element.children:
            if isinstance(node, Element):
                self.element(node, context)
            elif node.text and (self.lines[-1] or node.text.strip()):
                self.lines[-1].append(Span(node.text, node.number, context.bold, context.anchor, context.look))

    def element(self, element: Element, context: _Context) -> None:
        tag = element.tag
        if tag == SKIP:
            self.set_aside(element, element.attributes["reason"])
        elif reason := looks.reason_to_skip(_look(element), self.options):
            if tag in BLOCKS and not context.heading:
                self.flush(context)
            self.set_aside(element, reason)
        elif tag == "img":
            alt = Span(element.attributes.get("alt", ""), element.number)
            self.asides.extend(filter(None, [make_block(Kind.SKIPPED, [alt], reason="image")]))
        elif tag in ("br", WRAP):
            self.line_break(tag == "br", context)
        elif tag == "sup" and element.contains("a") and _FOOTNOTE_MARK.fullmatch(element.text().strip()):
            return  # It only leads to its note, and renumbering the notes must change no claim.
        elif tag not in BLOCKS:
            self.children(element, _styled(element, context))
        elif context.heading:
            self.line_break(False, context)
            self.children(element, context)
        else:
            self.flush(context)
            self.block(element, _styled(element, context))

    def block(self, element: Element, context: _Context) -> None:
        tag = element.tag
        if element.blocks:
            self.writer.blocks.extend(element.blocks)
        elif tag == "pre":
            self.code(element, context)
        elif tag == "table":
            self.table(element, context)
        elif tag in LISTS:
            self.list_(element, context)
        elif tag == "li":
            self.item(element, context)
        elif tag == "dl":
            self.run(join_definitions(element), context)
        elif tag in HEADINGS:
            self.run(element, replace(context, heading=HEADINGS[tag]))
        else:
            self.run(element, context)

    def list_(self, element: Element, context: _Context) -> None:
        self.item_open = False
        if "reversed" in element.attributes:
            count = sum(isinstance(node, Element) and node.tag == "li" for node in element.children)
            self.lists.append(_List(element.integer("start", count), -1))
        else:
            self.lists.append(_List(element.integer("start", 1) if element.tag == "ol" else None))
        self.run(element, replace(context, level=context.level + 1))
        self.lists.pop()

    def item(self, element: Element, context: _Context) -> None:
        owner = self.lists[-1] if self.lists else _List(None)
        self.ordinal = None
        if owner.next_ordinal is not None:
            self.ordinal = element.integer("value", owner.next_ordinal)
            owner.next_ordinal = self.ordinal + owner.step
        self.item_open = True
        self.run(element, replace(context, level=max(1, element.integer("aria-level", context.level))))
        self.item_open = False

    def code(self, element: Element, context: _Context) -> None:
        pieces: list[str] = []
        numbers = [element.number]
        for node in element.descendants():
            if not pieces or pieces[-1].endswith("\n"):
                numbers[-1] = node.number
            if isinstance(node, TextNode):
                pieces.append(node.text)
                numbers.extend([node.number] * node.text.count("\n"))
            elif node.tag == "br" or (node.tag in BLOCKS and pieces and not pieces[-1].endswith("\n")):
                pieces.append("\n")
                numbers.append(node.number)
        self.writer.add(code_block("".join(pieces), numbers, context.level))

    def table(self, element: Element, context: _Context) -> None:
        table = tables.parse(element)
        blocks = tables.to_blocks(table, lambda cell: self.apart(cell, context), context.level)
        if blocks is None:
            self.run(element, context)
        else:
            self.run(table.outside, context)
            self.writer.blocks.extend(blocks)

    def set_aside(self, element: Element, reason: str) -> None:
        if joined := tables.join(self.apart(element, _Context())):
            self.asides.append(replace(joined, kind=Kind.SKIPPED, reason=reason))

    def line_break(self, hard: bool, context: _Context) -> None:
        line = self.lines[-1]
        titled = len(self.lines) == 1 and not context.level and is_bold(line) and could_be_heading(plain(line))
        if hard and not context.heading and (titled or not line):
            self.flush(context)
        elif line:
            self.lines.append([])

    def flush(self, context: _Context) -> None:
        lines = [line for line in self.lines if plain(line)]
        self.lines = [[]]
        if lines and context.heading:
            self.writer.heading(unwrap(lines), context.heading)
            self.item_open = False
        elif lines and self.item_open:
            self.writer.item(lines, max(1, context.level), self.ordinal)
            self.item_open = False
        elif lines:
            self.paragraphs(lines, context.level)
        self.writer.blocks.extend(self.asides)
        self.asides.clear()

    def paragraphs(self, lines: list[Line], level: int) -> None:
        """Bullets typed as characters make items too."""
        groups: list[list[Line]] = [[]]
        for line in lines:
            text = "".join(span.text for span in line)
            if text.lstrip()[0] in BULLETS and (marker := list_marker(text)):
                groups.append([drop_prefix(line, marker.length)])
            else:
                groups[-1].append(line)
        self.writer.paragraphs(groups[0], level)
        for group in groups[1:]:
            self.writer.item(group, level + 1, None)


def _look(element: Element) -> Look:
    if _STRUCK_STYLE.search(element.attributes.get("style", "")):
        return element.look | Look.STRUCK
    return element.look | _LOOKS[element.tag] if element.tag in _LOOKS else element.look


def _styled(element: Element, context: _Context) -> _Context:
    if look := _look(element):
        context = replace(context, look=context.look | look)
    if element.tag == "a" and (target := element.attributes.get("href")):
        context = replace(context, anchor=Anchor(target))
    if weight := _BOLD_STYLE.search(element.attributes.get("style", "")):
        return replace(context, bold=weight[1].lower() in ("bold", "bolder", "600", "700", "800", "900"))
    return replace(context, bold=True) if element.tag in ("b", "strong") else context
