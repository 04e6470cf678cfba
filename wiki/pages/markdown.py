"""Write a page's tree as Markdown, with [[slug|links]] and {#claim-…} anchors.

Events store this text, and a page gets an event when it differs. So any change to what is written here, however
small, logs every page again.
"""

import re
from collections.abc import Iterable
from typing import assert_never

import regex

from wiki.pages.tree import (
    DISPUTED,
    FOLDED,
    ClaimLink,
    ClaimText,
    Code,
    Emphasis,
    Inline,
    ItemList,
    KeyValue,
    ListItem,
    PageBlock,
    PageLink,
    PageRow,
    PageSentence,
    PageTable,
    PageTree,
    Paragraph,
    Phrase,
    Prose,
    Reference,
    Section,
    UnlinkedName,
    WebLink,
)

# A source's text stays text: whatever Markdown could read as markup is escaped.
MARKUP = re.compile(r"[\\`*\[\]<|{~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
MAYBE_MARKUP = re.compile(r"[\\`*\[\]<|{~_&]")  # This is far quicker to look for.
OPENING_MARKUP = regex.compile(r"^(?:[#>+=-]|\d+\K[.)](?=\s|$))")
UNESCAPED_BAR = re.compile(r"(?<!\\)\|")
INDENT = "    "


def to_markdown(tree: PageTree) -> str:
    return MarkdownWriter().page(tree)


def backtick_fence(code: str) -> str:
    """The shortest run of backticks that the code cannot close."""
    return "`" * (1 + max(map(len, re.findall(r"`+", code)), default=0))


class MarkdownWriter:
    """It has a method for each kind of node, so that another dialect overrides only what it writes differently."""

    def page(self, tree: PageTree) -> str:
        return "\n\n".join(map(self.block, tree.blocks)) + "\n" if tree.blocks else ""

    def block(self, block: PageBlock) -> str:
        match block:
            case Section():
                heading = f"{'#' * block.level} {self.phrase(block.heading)}{self.fold(block)}"
                return "\n\n".join([heading, *map(self.block, block.blocks)])
            case Paragraph():
                return self.paragraph(block, depth=0)
            case ItemList():
                return self.items(block.items, depth=0)
            case PageTable():
                return self.table(block)
            case _:
                assert_never(block)

    def fold(self, section: Section) -> str:
        return FOLDED if section.is_folded else ""

    def items(self, items: Iterable[ListItem], depth: int) -> str:
        """`depth` is the number of lists around this one."""
        lines = []
        for item in items:
            marker = "-" if item.ordinal is None else f"{item.ordinal}."
            label = f"**{self.text(item.label)}** " if item.label else ""
            lines.append(f"{INDENT * depth}{marker} {label}{self.paragraph(item.opening, depth + 1)}")
            for block in item.blocks:
                if isinstance(block, ItemList):
                    lines.append(self.items(block.items, depth + 1))
                else:
                    lines += ["", INDENT * (depth + 1) + self.paragraph(block, depth + 1)]
        return "\n".join(lines)

    def table(self, table: PageTable) -> str:
        width = len(table.columns)
        rows = [[self.phrase((column,)) for column in table.columns], ["---"] * width]
        for row in table.rows:
            cells = [self.phrase(cell) for cell in row.cells]
            cells[-1] = " ".join([cells[-1] + self.marks(row), *map(self.reference, row.references)])
            # The bar inside a wiki link would end its cell.
            rows.append([UNESCAPED_BAR.sub(r"\\|", cell) for cell in cells] + [""] * (width - len(cells)))
        return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)

    def paragraph(self, paragraph: Paragraph, depth: int) -> str:
        return " ".join(map(self.sentence, paragraph.sentences))

    def sentence(self, sentence: PageSentence) -> str:
        match sentence:
            case ClaimText():
                return self.claim(sentence)
            case Prose():
                return " ".join([self.phrase(sentence.phrase), *map(self.reference, sentence.references)])
            case _:
                assert_never(sentence)

    def claim(self, claim: ClaimText) -> str:
        return (self.phrase(claim.phrase) + self.marks(claim) + self.home(claim)).removeprefix(" ")

    def marks(self, claim: ClaimText | PageRow) -> str:
        return self.dispute(claim) + (f" {{#{claim.anchor}}}" if claim.anchor else "")

    def dispute(self, claim: ClaimText | PageRow) -> str:
        return f" *{DISPUTED}*" if claim.is_disputed else ""

    def home(self, claim: ClaimText) -> str:
        return f" ({self.page_link(claim.home)})" if claim.home else ""

    def reference(self, reference: Reference) -> str:
        return f"[{reference.label}](#{reference.anchor})"

    def phrase(self, phrase: Phrase) -> str:
        pieces = [self.inline(inline) for inline in phrase]
        for at, inline in enumerate(phrase[:-1]):
            if isinstance(inline, str) and inline.endswith("!"):  # Before a link, it would open an image.
                pieces[at] = pieces[at][:-1] + "\\!"
        written = "".join(pieces)
        return written if written[:1].isalpha() else OPENING_MARKUP.sub(r"\\\g<0>", written, count=1)

    def inline(self, inline: Inline) -> str:
        match inline:
            case str():
                return self.text(inline)
            case UnlinkedName() | KeyValue():
                return self.text(inline.text)
            case PageLink():
                return self.page_link(inline)
            case ClaimLink():
                return self.claim_link(inline)
            case WebLink():
                return f"[{self.text(inline.text)}]({inline.address})"
            case Emphasis():
                return f"*{self.text(inline.text)}*"
            case Code():
                fence = backtick_fence(inline.text)
                return "\\\n".join(f"{fence} {line} {fence}" for line in inline.text.split("\n"))
            case _:
                assert_never(inline)

    def page_link(self, page: PageLink) -> str:
        return f"[[{page.slug}|{self.text(page.text)}]]"

    def claim_link(self, link: ClaimLink) -> str:
        return f"[[#{link.anchor}|{self.text(link.text)}]]"

    def text(self, text: str) -> str:
        return MARKUP.sub(r"\\\g<0>", text) if MAYBE_MARKUP.search(text) else text
