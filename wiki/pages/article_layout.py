"""Put an article above a page's claims. Those keep all the anchors, and the article only refers to them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import regex

from sources.language.english.numbers import counted
from wiki.pages.articles import Article, CitedLine, ShownSection
from wiki.pages.canvas import DEEPEST_HEADING
from wiki.pages.context import with_context_once
from wiki.pages.entries import PageEntry
from wiki.pages.listing import Target
from wiki.pages.procedures import Procedure
from wiki.pages.tree import (
    Emphasis,
    Inline,
    ItemList,
    ListItem,
    PageBlock,
    PageLink,
    PageRow,
    PageTable,
    PageTree,
    Paragraph,
    Phrase,
    Prose,
    Reference,
    Section,
    in_lists,
)
from wiki.writing.lines import Kind

BY_A_MODEL = "Written by a model, and checked against the claims it cites."
BY_AN_EDITOR = "Written by an editor, from the claims it cites."
OTHER_SIDE_ELSEWHERE = "Not every side is about this topic. A claim's citation shows what disputes it."
LAPSED = "A claim under this text has changed. Until it is written again, these are its claims."
SOME_STEPS = "The text above has only part of a procedure."
DISAGREEMENTS = "Where sources disagree"
NEWER = "Not yet in the article"
MAX_RELATED = 8


def with_article(tree: PageTree, article: Article, links: Mapping[Target, float]) -> PageTree:
    (page,) = tree.blocks
    assert isinstance(page, Section)
    layout = _ArticleLayout(article, links)
    if article.is_summary:
        # The rest of the page could not be told from the summary, if it began with no heading.
        has_heading = isinstance(page.blocks[0], Section)
        claims = page.blocks if has_heading else _headed("In full", page.blocks)
        return PageTree((replace(page, blocks=(*layout.summary(), *claims)),))
    blocks = tuple(layout.whole())
    heading = f"The {counted(len(tree.anchors), 'claim')} behind this article"
    if left_out := len(set(tree.anchors) - layout.numbers.keys()):
        heading += f", with {left_out} that it leaves out"
    # Terse sources leave little to condense. An article that cites few of them is no stand-in for the rest.
    is_folded = 2 * left_out <= len(tree.anchors)
    fold = Section(2, (heading,), tuple(map(_deeper, page.blocks)), is_folded=is_folded)
    return PageTree((replace(page, blocks=(*blocks, fold)),))


class _ArticleLayout:
    """It remembers what it has linked, numbered and listed, since none is done twice."""

    def __init__(self, article: Article, links: Mapping[Target, float]) -> None:
        self.article, self.links = article, links
        self.linked = {article.page}
        self.numbers: dict[str, int] = {}
        self.listed: set[tuple[PageEntry, ...]] = set()
        self.has_model = any(section.stored.draft.model for section in article.sections if section.lines)

    def summary(self) -> Iterator[PageBlock]:
        """A lapsed section is left out, since its claims follow in plain sight."""
        yield _note(BY_A_MODEL if self.has_model else BY_AN_EDITOR)
        for section in self.article.sections:
            if section.lines:
                yield from self._section(section)

    def whole(self) -> Iterator[PageBlock]:
        yield _note(BY_A_MODEL if self.has_model else BY_AN_EDITOR)
        sections = [section for section in self.article.sections if section.lines or section.entries]
        yield from (block for section in sections if not section.heading for block in self._section(section))
        if self.article.disputed:
            yield Section(2, (DISAGREEMENTS,), tuple(self._disagreements()))
        yield from (block for section in sections if section.heading for block in self._section(section))
        if self.article.newer:
            yield Section(2, (NEWER,), self._claims(self.article.newer))
        if further := tuple(self._further_reading()):
            yield Section(2, ("See also",), further)

    def _disagreements(self) -> Iterator[PageBlock]:
        disputed = self.article.disputed
        yield from self._claims(disputed)
        if any(entry.rivals.isdisjoint(each.evidence.claim_id for each in disputed) for entry in disputed):
            yield _note(OTHER_SIDE_ELSEWHERE)

    def _section(self, section: ShownSection) -> Sequence[PageBlock]:
        blocks: list[PageBlock] = []
        if section.is_lapsed:
            blocks += [_note(LAPSED), *self._claims(section.entries)]
        else:
            if self.has_model and not section.stored.draft.model:
                blocks.append(_note(BY_AN_EDITOR))
            blocks += self._text(section.lines)
        blocks += (block for procedure in section.procedures for block in self._procedure(procedure))
        return [Section(2, (section.heading,), tuple(blocks))] if section.heading else blocks

    def _procedure(self, procedure: Procedure) -> Iterator[PageBlock]:
        """A topic's page may lack some of the steps itself, so it always says where all of them are."""
        warning: Phrase = (Emphasis(SOME_STEPS), " ") if procedure.has_steps_left_out else ()
        if procedure.home != self.article.page:
            home = PageLink(procedure.home.slug, procedure.home.title)
            yield Paragraph((Prose((*warning, "The whole procedure is in ", home, ".")),))
        elif warning:
            yield Paragraph((Prose((*warning, "All of its steps are below.")),))
        # Under a summary, the claims follow in plain sight.
        if warning and not self.article.is_summary and procedure.steps not in self.listed:
            self.listed.add(procedure.steps)
            yield from self._claims(procedure.steps)

    def _text(self, lines: Sequence[CitedLine]) -> Iterator[PageBlock]:
        for (kind, columns), run in groupby(lines, key=lambda each: (each.line.kind, each.line.columns)):
            if kind == Kind.ROW:
                yield PageTable(columns, tuple(map(self._row, run)))
            elif kind == Kind.SENTENCE:
                yield from (Paragraph(tuple(map(self._prose, each))) for each in _paragraphs(run))
            else:
                items = (
                    ListItem(Paragraph((self._prose(each),)), step if kind == Kind.STEP else None)
                    for step, each in enumerate(run, 1)
                )
                yield ItemList(tuple(items))

    def _prose(self, each: CitedLine) -> Prose:
        text = f"“{each.line.text}”" if each.line.is_quoted else each.line.text
        return Prose(self._phrase(text, each.cited), self._references(each.cited))

    def _row(self, each: CitedLine) -> PageRow:
        cells = tuple(self._phrase(cell, each.cited) for cell in each.line.cells)
        return PageRow(cells, "", references=self._references(each.cited))

    def _claims(self, entries: Sequence[PageEntry]) -> tuple[PageBlock, ...]:
        items = []
        for line in with_context_once([entry.evidence for entry in entries]):
            entry, text = entries[line.row], " ".join(f"{line.number} {line.text}".split())
            if line.is_context:
                prose = Prose((text,))
            elif entry.home == self.article.page:
                prose = Prose((text,), self._references([entry]))
            else:
                home = PageLink(entry.home.slug, entry.home.title)
                prose = Prose((f"{text} (", home, ")"), self._references([entry]))
            items.append((line.depth, ListItem(Paragraph((prose,)))))
        return in_lists(items)

    def _phrase(self, text: str, cited: Sequence[PageEntry]) -> Phrase:
        """Link the first mention of each page that the cited claims name, or come from."""
        named = {(words, target) for entry in cited for words, target in entry.names if target}
        named |= {(target.title, target) for _, target in named} | {(each.home.title, each.home) for each in cited}
        for words, target in sorted(named, key=lambda name: (-len(name[0]), name)):
            if not words or target in self.linked or target not in self.links:
                continue
            if found := _mention(words, text):
                self.linked.add(target)
                before, after = text[: found.start()], text[found.end() :]
                return *self._phrase(before, cited), PageLink(target.slug, found[0]), *self._phrase(after, cited)
        return (text,) if text else ()

    def _references(self, cited: Iterable[PageEntry]) -> tuple[Reference, ...]:
        anchors = dict.fromkeys(entry.evidence.claim.anchor for entry in cited)
        return tuple(Reference(each, f"({self.numbers.setdefault(each, len(self.numbers) + 1)})") for each in anchors)

    def _further_reading(self) -> Iterator[Paragraph]:
        """What else its claims are most often about, and the documents that it cites most."""
        sections = self.article.sections
        topics = (topic.page for section in sections for entry in section.entries for topic in entry.other_topics)
        related = Counter(target for target in topics if target in self.links)
        cited = (entry for section in sections for each in section.lines for entry in each.cited)
        documents = Counter(entry.home for entry in cited if entry.home != self.article.page)
        for label, weights in (("Related", related), ("Sources", documents)):
            if weights:
                yield Paragraph((Prose((f"{label}: ", *_heaviest(weights))),))


def _mention(name: str, text: str) -> regex.Match[str] | None:
    """In the singular or the plural. An acronym keeps its capitals, or "IT" would be found in "it"."""
    stem, flags = regex.escape(name.removesuffix("s")), 0 if name.removesuffix("s").isupper() else regex.I
    return regex.search(rf"(?<![\w-]){stem}s?(?![\w-])", text, flags)


def _heaviest(weights: Mapping[Target, int]) -> Phrase:
    pieces: list[Inline] = []
    for target in sorted(weights, key=lambda target: (-weights[target], target.slug))[:MAX_RELATED]:
        pieces += [" · ", PageLink(target.slug, target.title)]
    return tuple(pieces[1:])


def _paragraphs(lines: Iterable[CitedLine]) -> list[list[CitedLine]]:
    paragraphs: list[list[CitedLine]] = []
    for each in lines:
        if each.line.opens_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(each)
    return paragraphs


def _note(words: str) -> Paragraph:
    return Paragraph((Prose((Emphasis(words),)),))


def _headed(heading: str, blocks: Sequence[PageBlock]) -> tuple[PageBlock, ...]:
    """Give a heading to the blocks that come before the first section."""
    sections = tuple(block for block in blocks if isinstance(block, Section))
    return Section(2, (heading,), tuple(block for block in blocks if not isinstance(block, Section))), *sections


def _deeper(block: PageBlock) -> PageBlock:
    if not isinstance(block, Section):
        return block
    return replace(block, level=min(block.level + 1, DEEPEST_HEADING), blocks=tuple(map(_deeper, block.blocks)))
