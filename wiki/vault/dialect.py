"""Write Obsidian's dialect of Markdown. No query is made here."""

from collections.abc import Callable, Mapping
from typing import Any

import regex
import yaml

from wiki.pages.markdown import INDENT, MarkdownWriter
from wiki.pages.tree import ClaimLink, ClaimText, PageLink, PageRow, PageTree, Paragraph, Reference, Section

# What is markup in Obsidian alone: tags, block ids, mathematics, comments and highlights.
OWN_MARKUP = regex.compile(r"#(?![\s#])|[$^]|%(?=%)|(?<=%)%|=(?==)|(?<==)=")
NOT_IN_A_LABEL = str.maketrans("[]|<>`\\", "()/‹›'/")


def to_note(tree: PageTree, notes: Mapping[str, str], footnote: Callable[[str], str]) -> str:
    """`notes` has the name of each slug's note. `footnote` gives what follows the claim with an anchor."""
    return _NoteWriter(notes, footnote).page(tree)


def text(plain: str) -> str:
    """Write a source's words on one line, so that they stay words."""
    return _NoteWriter({}, str).phrase((" ".join(plain.split()),))


def link(target: str, label: str) -> str:
    """Obsidian knows no escapes inside a link, so the signs that would end one are replaced."""
    label = regex.sub(r"%(?=%)", "% ", label.translate(NOT_IN_A_LABEL))
    return f"[[{target}]]" if label == target else f"[[{target}|{label}]]"


def front_matter(properties: Mapping[str, Any]) -> str:
    given = {name: value for name, value in properties.items() if value}
    return f"---\n{yaml.safe_dump(given, allow_unicode=True, sort_keys=False, width=10_000)}---\n"


class _NoteWriter(MarkdownWriter):
    """Obsidian links to a block by an id at its end, so each claim becomes a block. A table's row can have no id."""

    def __init__(self, notes: Mapping[str, str], footnote: Callable[[str], str]) -> None:
        self.notes, self.footnote = notes, footnote

    def fold(self, section: Section) -> str:
        return ""

    def paragraph(self, paragraph: Paragraph, depth: int) -> str:
        blocks: list[list[str]] = [[]]
        for sentence in paragraph.sentences:
            blocks[-1].append(self.sentence(sentence))
            if isinstance(sentence, ClaimText) and sentence.anchor:
                blocks.append([])
        # Within a list, only an item can be linked to.
        divider = f"\n{INDENT * depth}- " if depth else "\n\n"
        return divider.join(" ".join(block) for block in blocks if block)

    def claim(self, claim: ClaimText) -> str:
        block_id = f"{self.footnote(claim.anchor)} ^{claim.anchor}" if claim.anchor else ""
        return self.phrase(claim.phrase) + self.dispute(claim) + self.home(claim) + block_id

    def marks(self, claim: ClaimText | PageRow) -> str:
        return self.dispute(claim) + (self.footnote(claim.anchor) if claim.anchor else "")

    def reference(self, reference: Reference) -> str:
        """It shares the claim's footnote, since a claim in a table has no block to link to."""
        return self.footnote(reference.anchor)

    def claim_link(self, claim: ClaimLink) -> str:
        return link(f"#^{claim.anchor}", claim.text)

    def page_link(self, page: PageLink) -> str:
        return link(self.notes[page.slug], page.text) if page.slug in self.notes else self.text(page.text)

    def text(self, text: str) -> str:
        return OWN_MARKUP.sub(r"\\\g<0>", super().text(text))
