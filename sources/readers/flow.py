"""Flattens a tree into blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sources.document import Block, Kind
from sources.language.labels import letters, roman
from sources.readers import looks, tables
from sources.readers.definitions import join_definitions
from sources.readers.options import Options
from sources.readers.prose import BULLETS, BlockWriter, Line, could_be_heading, drop_prefix, is_bold, list_marker
from sources.readers.spans import Anchor, Look, Span, code_block, make_block, plain, unwrap
from sources.readers.tree import BLOCKS, HEADINGS, LABEL, LISTS, NOTE, PANEL, ROW_GROUPS, SKIP, WRAP, Element, TextNode

_FOOTNOTE_MARK = re.compile(r"\[?\d{1,3}\]?|[*†‡]")
_CALLOUT = re.compile(r"\b(?:blockquote|aside|alert|callout|admonition|warning|caution|danger|notice|note|tip)\b")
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
    first: str = "1"  # which shows how it counts: 1, a, A, i or I


def flatten(root: Element, options: Options) -> tuple[Block, ...]:
    flow = _Flow(options)
    return tuple(_with_resumed_headings(flow.whole(root, _Context()), flow.resumed))


def _with_resumed_headings(blocks: list[Block], resumed: dict[int, Block]) -> Iterator[Block]:
    heading = None
    for at, block in enumerate(blocks):
        heading = resumed.get(at, heading)
        if heading and block.kind is not Kind.SKIPPED:
            if block.kind is not Kind.HEADING:
                yield replace(heading, marks=block.marks[:1], links=())
            heading = None
        yield block


class _Flow:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.writer = BlockWriter(options)
        self.lines: list[Line] = [[]]
        self.asides: list[Block] = []  # met inside a block, and written after it
        self.lists: list[_List] = []
        self.item_open = False  # the next text starts a list item
        self.ordinal: int | None = None
        self.label = ""  # of the open item or heading
        self.outer_heading: Block | None = None
        self.resumed: dict[int, Block] = {}  # by the number of blocks before the place where each applies again

    def whole(self, element: Element, context: _Context) -> list[Block]:
        self.run(element, context)
        return [*self.writer.blocks, *self.writer.notes]

    def run(self, element: Element, context: _Context) -> None:
        self.children(element, context)
        self.flush(context)

    def apart(self, element: Element, context: _Context) -> list[Block]:
        return _Flow(self.options).whole(element, replace(context, level=0, heading=0))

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
            if (left := looks.left_in_place(element.text(), _look(element))) and (self.lines[-1] or left.strip()):
                self.lines[-1].append(Span(left, element.number))
        elif tag == NOTE:
            self.flush(context)
            self.writer.notes += looks.see_blocks(self.apart(element, _Context()), Look.SIDEBAR, self.options)
        elif tag == PANEL:
            self.panel(element, context)
        elif tag == "img":
            alt = Span(element.attributes.get("alt", ""), element.number)
            self.asides.extend(filter(None, [make_block(Kind.SKIPPED, [alt], reason="image")]))
        elif tag in ("br", WRAP):
            self.line_break(tag == "br", context)
        elif _is_a_notes_mark(element, context):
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
        if (element.blocks or tag in ("pre", "table")) and not context.level:
            self.writer.write_notes(is_section_over=False)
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
            self.label = element.attributes.get(LABEL, self.label if self.item_open else "")
            self.run(element, replace(context, heading=HEADINGS[tag]))
        elif not context.level and _is_a_callout(element):
            self.callout(element, context)
        else:
            self.run(element, context)

    def list_(self, element: Element, context: _Context) -> None:
        self.item_open = False
        if "reversed" in element.attributes:
            count = sum(isinstance(node, Element) and node.tag == "li" for node in element.children)
            self.lists.append(_List(element.integer("start", count), -1))
        else:
            self.lists.append(_List(element.integer("start", 1) if element.tag == "ol" else None))
        self.lists[-1].first = element.attributes.get("type") or "1"
        self.run(element, replace(context, level=context.level + 1))
        self.lists.pop()

    def item(self, element: Element, context: _Context) -> None:
        owner = self.lists[-1] if self.lists else _List(None)
        self.ordinal, self.label = None, ""
        if owner.next_ordinal is not None:
            self.ordinal = element.integer("value", owner.next_ordinal)
            owner.next_ordinal = self.ordinal + owner.step
            first = element.attributes.get("type") or owner.first
            self.label = element.attributes.get(LABEL) or _label(self.ordinal, first)
        self.item_open = True
        self.run(element, replace(context, level=max(1, element.integer("aria-level", context.level))))
        self.item_open = False

    def code(self, element: Element, context: _Context) -> None:
        pieces: list[str] = []
        numbers = [element.number]
        for node in self.shown_in(element):
            if not pieces or pieces[-1].endswith("\n"):
                numbers[-1] = node.number
            if isinstance(node, TextNode):
                pieces.append(node.text)
                numbers.extend([node.number] * node.text.count("\n"))
            elif node.tag == "br" or (node.tag in BLOCKS and pieces and not pieces[-1].endswith("\n")):
                pieces.append("\n")
                numbers.append(node.number)
        self.writer.add(code_block("".join(pieces), numbers, context.level))

    def shown_in(self, element: Element) -> Iterator[Element | TextNode]:
        """Its descendants, less those that are set aside."""
        for node in element.children:
            if isinstance(node, TextNode):
                yield node
            elif (
                reason := node.attributes["reason"]
                if node.tag == SKIP
                else looks.reason_to_skip(_look(node), self.options)
            ):
                self.set_aside(node, reason)
            else:
                yield node
                yield from self.shown_in(node)

    def table(self, element: Element, context: _Context) -> None:
        _pass_looks_to_cells(element)
        table = tables.parse(element)
        blocks = tables.to_blocks(table, lambda cell: self.cell(cell, context), context.level)
        if blocks is None:
            self.run(element, context)
        else:
            self.run(table.outside, context)
            self.writer.blocks.extend(blocks)

    def cell(self, element: Element, context: _Context) -> list[Block]:
        return self.apart(Element("div", element.number, children=[element]), context)

    def panel(self, element: Element, context: _Context) -> None:
        """Its label is its heading. What follows is not about that, so the heading before is taken up again."""
        self.flush(context)
        label, outer = [Span(element.attributes["label"], element.number)], self.outer_heading
        if context.level or context.heading:
            self.lines = [label]
            self.flush(context)
            self.run(element, context)
            return
        level = self.writer.heading_level
        self.writer.heading(label, level + 1)
        self.outer_heading = self.writer.blocks[-1]
        self.run(element, context)
        self.writer.heading_level, self.outer_heading = level, outer
        if outer:
            self.resumed[len(self.writer.blocks)] = outer

    def callout(self, element: Element, context: _Context) -> None:
        """A heading in a box, such as "Never", governs nothing after the box."""
        blocks, state = self.writer.blocks, (self.writer.heading_level, self.outer_heading)
        start = len(blocks)
        self.run(element, context)
        inside = [block for block in blocks[start:] if block.kind is not Kind.SKIPPED]
        inner = [block.level for block in inside if block.kind is Kind.HEADING]
        if not inner or inside[-1].kind is Kind.HEADING:
            return
        earlier = (self.resumed.get(at) or blocks[at - 1] for at in range(start, 0, -1))
        outer = next((block for block in earlier if block.kind is Kind.HEADING), None)
        if outer and outer.level <= min(inner):
            self.writer.heading_level, self.outer_heading = state
            self.resumed[len(blocks)] = outer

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
            self.writer.heading(unwrap(lines), context.heading, self.label)
            self.outer_heading = next((b for b in reversed(self.writer.blocks) if b.kind is Kind.HEADING), None)
            self.item_open = False
        elif lines and self.item_open:
            self.writer.item(lines, max(1, context.level), self.ordinal, self.label)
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


def _label(ordinal: int, first: str) -> str:
    written = {"a": letters, "i": roman}.get(first.lower(), str)(ordinal)
    return f"{written.upper() if first.isupper() else written}."


def _look(element: Element) -> Look:
    return element.look | _LOOKS[element.tag] if element.tag in _LOOKS else element.look


def _is_a_callout(element: Element) -> bool:
    names = f"{element.tag} {element.attributes.get('role', '')} {element.attributes.get('class', '')}"
    return bool(_CALLOUT.search(names))


def _is_a_notes_mark(element: Element, context: _Context) -> bool:
    if Look.RAISED not in _look(element) or not _FOOTNOTE_MARK.fullmatch(element.text().strip()):
        return False
    return element.tag == "a" or element.contains("a") or bool(context.anchor and context.anchor.target[0] == "#")


def _pass_looks_to_cells(part: Element) -> None:
    """A table is read cell by cell, so each must have the looks of its row."""
    for child in part.children:
        if isinstance(child, Element):
            if part.tag != "table":
                child.look |= part.look
            if child.tag in ("tr", "form", *ROW_GROUPS):
                _pass_looks_to_cells(child)


def _styled(element: Element, context: _Context) -> _Context:
    if look := _look(element):
        context = replace(context, look=context.look | look)
    if element.tag == "a" and (target := element.attributes.get("href")):
        context = replace(context, anchor=Anchor(target))
    if element.bold is not None:
        return replace(context, bold=element.bold)
    return replace(context, bold=True) if element.tag in ("b", "strong") else context
