"""The body of a message, in plain text, HTML or RTF, with its history set aside."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from sources.document import Document
from sources.readers import html, text
from sources.readers.email.history import History, MailLine
from sources.readers.flow import flatten
from sources.readers.looks import see_blocks
from sources.readers.options import Options
from sources.readers.rtf import groups
from sources.readers.rtf.story import RtfConverter
from sources.readers.spans import UNMEANT, Look, clean
from sources.readers.tree import BLOCKS, CELLS, SKIP, Element, TextNode
from sources.readers.word_processors import to_document

HistoryFinder = Callable[[Sequence[MailLine]], History]
# "> 50 kg" may be a quotation, but ">50 kg" and ">= 50" are comparisons, and mailboxes write "From" as ">From".
_QUOTE_MARKS = re.compile(r" {0,3}(?!>(?:[\d=]|From ))(?:> ?)+")
_QUOTATION = re.compile(r"yahoo_quoted|protonmail_quote|zmail_extra")
_OPENS_HISTORY = re.compile(r"(?:x_)*(?:divRplyFwdMsg|OLK_SRC_BODY_SECTION)")


def read_plain(source: str, find_history: HistoryFinder, options: Options) -> Document:
    lines, written = [], {}
    for number, line in enumerate(source.split("\n")):
        marks = found[0] if (found := _QUOTE_MARKS.match(line)) else ""
        lines.append(line.removeprefix(marks))
        if words := clean(lines[-1]):
            written[number] = MailLine(words, marks.count(">"))
    history = find_history(list(written.values()))
    quoted = {number for at, number in enumerate(written) if at in history.quoted}
    own = text.to_blocks("\n".join("" if at in quoted else line for at, line in enumerate(lines)), options)
    earlier = text.to_blocks("\n".join(line if at in quoted else "" for at, line in enumerate(lines)), options)
    blocks = sorted((*own, *see_blocks(earlier, Look.QUOTED, options)), key=lambda block: block.marks[0].number)
    return Document(tuple(blocks), "line", holds=history.holds)


def read_html(source: str, find_history: HistoryFinder, options: Options) -> Document:
    page = html.parse(source, options)
    holds = _mark_history(page.root, find_history)
    return Document(flatten(page.root, options), "line", holds=(*page.holds, *holds))


def read_rich(data: bytes, find_history: HistoryFinder, options: Options) -> Document:
    converter = RtfConverter(groups.parse(data))
    root = Element("#root", children=[converter.convert()])
    converter.remarks.holds += _mark_history(root, find_history)
    return to_document(root, "", converter.remarks, options)


def _mark_history(root: Element, find_history: HistoryFinder) -> tuple[str, ...]:
    """Returns the holds."""
    lines = _Lines()
    lines.walk(root, 0)
    lines.end_line()
    history = find_history(lines.lines)
    _mark(root, {place: at in history.quoted for at, places in enumerate(lines.places) for place in places})
    return history.holds


_Place = tuple[Element, int]  # A piece of text, by its parent and its place there.


class _Lines:
    """The lines that a browser would show."""

    def __init__(self) -> None:
        self.lines: list[MailLine] = []
        self.places: list[list[_Place]] = []
        self._pieces: dict[_Place, str] = {}
        self._depth, self._opens_history = 0, False

    def walk(self, element: Element, depth: int) -> None:
        for at, child in enumerate(element.children):
            if isinstance(child, TextNode):
                self._pieces[element, at], self._depth = child.text, depth
            elif child.tag == "br":
                self.end_line()
            elif child.tag == SKIP or child.look & UNMEANT:
                continue
            elif child.tag in BLOCKS and child.tag not in CELLS:
                self.end_line()
                self._opens_history |= bool(_OPENS_HISTORY.fullmatch(child.attributes.get("id", "")))
                self.walk(child, depth + self._is_a_quotation(child))
                self.end_line()
            else:
                self.walk(child, depth)

    def end_line(self) -> None:
        if line := clean("".join(self._pieces.values())):
            marks = found[0] if (found := _QUOTE_MARKS.match(line)) and line != found[0].strip() else ""
            self.lines.append(MailLine(line.removeprefix(marks), self._depth + marks.count(">"), self._opens_history))
            self.places.append([place for place, piece in self._pieces.items() if piece.strip()])
            self._opens_history = False
        self._pieces = {}

    def _is_a_quotation(self, element: Element) -> bool:
        names = f"{element.attributes.get('class', '')} {element.attributes.get('id', '')}"
        if element.tag != "blockquote":
            return bool(_QUOTATION.search(names))
        # People also indent their own words in this way.
        follows_a_sender = bool(self.lines and re.search(r"(?:@|\d:\d\d).*:$", self.lines[-1].text[-300:]))
        return element.attributes.get("type") == "cite" or "quote" in names or follows_a_sender


def _mark(element: Element, is_quoted: dict[_Place, bool]) -> set[bool]:
    """Give the look to the largest parts that are quoted throughout. Returns whether its pieces of text are quoted."""
    found: list[set[bool]] = []
    for at, child in enumerate(element.children):
        if isinstance(child, Element):
            found.append(_mark(child, is_quoted))
        else:
            found.append({is_quoted[element, at]} if (element, at) in is_quoted else set())
    whole = set[bool]().union(*found)
    if whole == {True} and element.tag != "#root":
        return whole
    children: list[Element | TextNode] = []
    is_in_history, marked = False, []
    for child, kinds in zip(element.children, found, strict=True):
        is_in_history = kinds == {True} or (is_in_history and not kinds)
        marked.append((is_in_history, child))
    for is_history, group in groupby(marked, lambda pair: pair[0]):
        nodes = [child for _, child in group]
        children += [Element("div", nodes[0].number, children=nodes, look=Look.QUOTED)] if is_history else nodes
    element.children = children
    return whole
