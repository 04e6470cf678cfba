"""A page as a tree. Markdown, HTML, the vault's notes and diffs are each made from it.

`layout` builds the tree from claims, and `parsing` builds it from the Markdown that an event stores. To add a kind of
node, define it here and put it in one of the three unions. The type checker then names each writer that lacks it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import assert_never

DISPUTED = "(disputed)"
FOLDED = " {.folded}"


@dataclass(frozen=True)
class PageLink:
    slug: str
    text: str


@dataclass(frozen=True)
class ClaimLink:
    """Words such as "clause 7.2", which point at a claim on the same page."""

    anchor: str
    text: str


@dataclass(frozen=True)
class WebLink:
    address: str
    text: str


@dataclass(frozen=True)
class UnlinkedName:
    """A name that stays text here, as the page's own name does, or one that the section has already linked."""

    text: str


@dataclass(frozen=True)
class KeyValue:
    """The words that make a claim a key fact. Only a screen sets them apart, so Markdown has the quote whole."""

    text: str


@dataclass(frozen=True)
class Emphasis:
    text: str


@dataclass(frozen=True)
class Code:
    text: str  # It may have several lines.


Inline = str | PageLink | ClaimLink | WebLink | UnlinkedName | KeyValue | Emphasis | Code
Phrase = tuple[Inline, ...]


@dataclass(frozen=True)
class ClaimText:
    phrase: Phrase
    anchor: str  # Empty if the page has shown this claim before, since an anchor can stand in only one place.
    is_disputed: bool = False
    home: PageLink | None = None  # The page that it comes from, where no heading says so.


@dataclass(frozen=True)
class Reference:
    """Points at a claim on the same page."""

    anchor: str
    label: str


@dataclass(frozen=True)
class Prose:
    """Words that are not a claim, such as a lead-in, or a written sentence with the claims that it cites."""

    phrase: Phrase
    references: tuple[Reference, ...] = ()


PageSentence = ClaimText | Prose


@dataclass(frozen=True)
class Paragraph:
    sentences: tuple[PageSentence, ...]


@dataclass(frozen=True)
class ListItem:
    opening: Paragraph
    ordinal: int | None = None  # None for a bullet.
    blocks: tuple["Paragraph | ItemList", ...] = ()
    label: str = ""  # A number that Markdown's lists cannot show, such as "7.2" or "(b)".


@dataclass(frozen=True)
class ItemList:
    items: tuple[ListItem, ...]


@dataclass(frozen=True)
class PageRow:
    """A claim that is laid out in cells. It may have fewer of them than its table has columns."""

    cells: tuple[Phrase, ...]
    anchor: str
    is_disputed: bool = False
    references: tuple[Reference, ...] = ()  # Of a written row, which is no claim and has no anchor.


@dataclass(frozen=True)
class PageTable:
    columns: tuple[str, ...]
    rows: tuple[PageRow, ...]


@dataclass(frozen=True)
class Section:
    level: int  # The page's title is the heading of a section of level 1.
    heading: Phrase
    blocks: tuple["PageBlock", ...] = ()
    is_folded: bool = False  # A screen shows only its heading, until the reader opens it.


PageBlock = Section | Paragraph | ItemList | PageTable


@dataclass(frozen=True)
class PageTree:
    """It has no blocks when the page has nothing to show."""

    blocks: tuple[PageBlock, ...] = ()

    @property
    def anchors(self) -> list[str]:
        """The anchors of the claims that the page shows, in their order."""
        claims = (node for node in walk(self.blocks) if isinstance(node, ClaimText | PageRow))
        return [claim.anchor for claim in claims if claim.anchor]

    @property
    def linked_slugs(self) -> set[str]:
        return {node.slug for node in walk(self.blocks) if isinstance(node, PageLink)}


PageNode = PageBlock | ListItem | PageRow | PageSentence | Inline


def walk(nodes: Iterable[PageNode]) -> Iterator[PageNode]:
    """Yield these nodes and all that they hold, in the order of reading."""
    for node in nodes:
        yield node
        if not isinstance(node, str):
            yield from walk(_children(node))


def _children(node: PageNode) -> Iterable[PageNode]:
    match node:
        case ClaimText():
            return (*node.phrase, node.home) if node.home else node.phrase
        case Prose():
            return node.phrase
        case Paragraph():
            return node.sentences
        case ListItem():
            return node.opening, *node.blocks
        case ItemList():
            return node.items
        case PageRow():
            return (inline for cell in node.cells for inline in cell)
        case PageTable():
            return node.rows
        case Section():
            return *node.heading, *node.blocks
        case str() | PageLink() | ClaimLink() | WebLink() | UnlinkedName() | KeyValue() | Emphasis() | Code():
            return ()
        case _:
            assert_never(node)


def plain_text(phrase: Phrase) -> str:
    return "".join(inline if isinstance(inline, str) else inline.text for inline in phrase)


def in_sections(blocks: Iterable[PageBlock]) -> tuple[PageBlock, ...]:
    """Move into each empty section the blocks that follow it, up to the next section that is no deeper."""
    groups: list[list[PageBlock]] = []
    for block in blocks:
        above = groups[-1][0] if groups else None
        if isinstance(above, Section) and not (isinstance(block, Section) and block.level <= above.level):
            groups[-1].append(block)
        else:
            groups.append([block])
    return tuple(
        replace(first, blocks=in_sections(rest)) if isinstance(first, Section) else first for first, *rest in groups
    )


def in_lists(indented: Iterable[tuple[int, Paragraph | ListItem]]) -> tuple[Paragraph | ItemList, ...]:
    """Join items into lists, and move what is indented under an item into it. Each node comes with its indentation."""
    groups: list[tuple[int, Paragraph | ListItem, list[tuple[int, Paragraph | ListItem]]]] = []
    for indentation, node in indented:
        if groups and indentation > groups[-1][0] and isinstance(groups[-1][1], ListItem):
            groups[-1][2].append((indentation, node))
        else:
            groups.append((indentation, node, []))
    blocks: list[Paragraph | list[ListItem]] = []
    for _, node, inner in groups:
        if isinstance(node, Paragraph):
            blocks.append(node)
            continue
        item = replace(node, blocks=in_lists(inner))
        if blocks and isinstance(blocks[-1], list):
            blocks[-1].append(item)
        else:
            blocks.append([item])
    return tuple(ItemList(tuple(block)) if isinstance(block, list) else block for block in blocks)


def bullets(items: Iterable[Iterable[PageSentence]]) -> ItemList:
    return ItemList(tuple(ListItem(Paragraph(tuple(sentences))) for sentences in items))
