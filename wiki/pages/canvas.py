"""A page while it is laid out: its blocks so far, and the links and anchors that it has given."""

from collections.abc import Iterable
from urllib.parse import quote

from sources.language.labels import own_references
from wiki.pages.context import clause_referred_to
from wiki.pages.entries import PageEntry
from wiki.pages.listing import Target
from wiki.pages.tree import (
    ClaimLink,
    ClaimText,
    Inline,
    KeyValue,
    PageBlock,
    PageLink,
    Paragraph,
    Phrase,
    Prose,
    Section,
    UnlinkedName,
    WebLink,
)

WEB_SCHEMES = ("http://", "https://", "mailto:", "tel:")
DEEPEST_HEADING = 6


class Canvas:
    """A page from top to bottom. It remembers what it has linked and anchored, since neither is done twice."""

    def __init__(self, page: Target, own: list[PageEntry]) -> None:
        self.page = page
        in_order = sorted(own, key=lambda entry: entry.position)
        self._clauses = [entry.evidence for entry in in_order if entry.evidence.clause]
        self.blocks: list[PageBlock] = []  # Until the end, a section is empty and its blocks follow it.
        self.linked: dict[Target, None] = {}
        self._linked_in_section: set[Target] = set()
        self.last_heading = ""
        self._anchors: set[str] = set()

    def add_heading(self, level: int, heading: str | PageLink, *, is_folded: bool = False) -> None:
        self.blocks.append(Section(min(level, DEEPEST_HEADING), (heading,), is_folded=is_folded))
        self.last_heading = heading.text if isinstance(heading, PageLink) else heading
        if level <= 2:
            self._linked_in_section = set()

    def claim(self, entry: PageEntry, text: str) -> ClaimText:
        return ClaimText(self.phrase(entry, text), self.anchor(entry), entry.disputed)

    def phrase(self, entry: PageEntry, text: str, *, key_value: str = "") -> Phrase:
        """The text with its source's links to the web, and with a link at a section's first mention of each page."""
        spans: dict[tuple[int, int], Inline] = {}
        links = entry.wording.layout["links"]
        if span := _free_span(text, key_value, spans):
            spans[span] = KeyValue(key_value)
        # The longest name goes first. Even if it is not linked, it hides the shorter names inside it.
        named: list[tuple[int, int]] = []
        for label, target in sorted(entry.names, key=lambda name: -len(name[0])):
            if not (span := _free_span(text, label, [*spans, *named])):
                continue
            while again := _free_span(text, label, [*spans, *named]):
                named.append(again)
            if target and target != self.page and target not in self._linked_in_section:
                spans[span] = self.link(target, label)
            elif not any(label in outer for outer, _ in links):
                spans[span] = UnlinkedName(label)
        for label, address in links:
            if address.lower().startswith(WEB_SCHEMES) and (span := _free_span(text, label, spans)):
                spans[span] = WebLink(quote(address, safe=":/?#@!$&+,;=%"), label)
        for reference in own_references(text) if self._clauses and entry.home == self.page else ():
            span = _free_span(text, text[reference.start : reference.end], spans)
            if span and (clause := clause_referred_to(reference, entry.evidence, self._clauses)):
                spans[span] = ClaimLink(clause[0].claim.anchor, text[slice(*span)])
        pieces: list[Inline] = []
        position = 0
        for start, end in sorted(spans):
            pieces += [text[position:start], spans[start, end]]
            position = end
        return tuple(piece for piece in (*pieces, text[position:]) if piece)

    def link(self, target: Target, label: str = "") -> PageLink:
        self.linked[target] = None
        self._linked_in_section.add(target)
        return PageLink(target.slug, label or target.title)

    def anchor(self, entry: PageEntry) -> str:
        """The claim's anchor the first time that it is asked for, and nothing after that."""
        anchor = entry.evidence.claim.anchor
        if anchor in self._anchors:
            return ""
        self._anchors.add(anchor)
        return anchor


def remark(words: Inline) -> Paragraph:
    return Paragraph((Prose((words,)),))


def _free_span(text: str, label: str, taken: Iterable[tuple[int, int]]) -> tuple[int, int] | None:
    """The first place where the label stands in the text as whole words, outside the spans that are taken."""
    start = text.find(label) if label else -1
    while start >= 0:
        end = start + len(label)
        is_inside_a_word = _joins(text[start - 1 : start], label[0]) or _joins(text[end : end + 1], label[-1])
        if not is_inside_a_word and all(end <= other_start or other_end <= start for other_start, other_end in taken):
            return start, end
        start = text.find(label, start + 1)
    return None


def _joins(neighbour: str, edge: str) -> bool:
    return neighbour.isascii() and neighbour.isalnum() and edge.isalnum()
