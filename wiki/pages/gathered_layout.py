"""Lay out the claims that a page gathers from other pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, pairwise, zip_longest

from sources.language.terms import terms
from sources.language.typography import without_numbering
from wiki.models import Wording
from wiki.pages.aspects import telling_heading
from wiki.pages.canvas import Canvas
from wiki.pages.context import Line, with_context_once
from wiki.pages.entries import PageEntry
from wiki.pages.facts import Fact
from wiki.pages.outline import outline_of
from wiki.pages.own_layout import table_of
from wiki.pages.tree import (
    ClaimText,
    Emphasis,
    ItemList,
    ListItem,
    PageBlock,
    PageRow,
    PageSentence,
    PageTable,
    Paragraph,
    Phrase,
    Prose,
    in_lists,
)

MOST_UNFOLDED = 2  # claims that mention the topic in passing
MOST_HEADINGS = 3


class GatheredLayout:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self._echoes: dict[PageEntry, list[PageEntry]] = {}

    def add_outlined(self, entries: list[PageEntry], *, level: int) -> None:
        """Only a page with no claims of its own opens with a definition."""
        outline = outline_of(self.canvas.page, entries, may_define=level == 2)
        self._echoes = outline.echoes
        if outline.definition:
            self.canvas.blocks.append(Paragraph(self._definition(outline.definition)))
        opening = len(self.canvas.blocks)
        if outline.disagreements:
            self.canvas.add_heading(level, "Where sources disagree")
            self._add_disagreements(outline.disagreements)
        if outline.self_portrait:
            self.canvas.add_heading(level, "In their own words")
            self._add_cases(outline.self_portrait)
        if outline.facts:
            self.canvas.add_heading(level, "Key facts")
            self._add_facts(outline.facts)
        for aspect in outline.aspects:
            heading, found = aspect
            if aspect.document:
                self.canvas.add_heading(level, self.canvas.link(aspect.document))
                self.canvas.blocks += self.as_list(found, names_homes=False)
                continue
            if heading or len(self.canvas.blocks) > opening:
                self.canvas.add_heading(level, heading or ("Other points" if len(outline.aspects) > 1 else "Details"))
            self._add_section(found, [heading] if heading else [])
        if outline.cases:
            self.canvas.add_heading(level, "By date")
            self._add_cases(outline.cases)
        if outline.related:
            self.canvas.add_heading(level, "Related topics")
            links = [piece for target in outline.related for piece in (" · ", self.canvas.link(target))]
            self.canvas.blocks.append(Paragraph((Prose(tuple(links[1:])),)))
        if outline.further:
            self.canvas.add_heading(level, "More, by document")
            for found in outline.further:
                self._add_folded(found, level + 1)
        if outline.passing:
            self.canvas.add_heading(level, "Mentioned in passing", is_folded=len(outline.passing) > MOST_UNFOLDED)
            self.canvas.blocks += self.as_list(outline.passing)

    def _add_folded(self, entries: list[PageEntry], level: int) -> None:
        """One line tells where in a document the topic comes up, and opens to show the claims."""
        title = without_numbering(entries[0].home.title, is_heading=True)
        headings = Counter(telling_heading(each, self.canvas.page) for each in entries)
        chief = " · ".join([heading for heading, _ in headings.most_common() if heading][:MOST_HEADINGS])
        self.canvas.add_heading(level, f"{title}: {chief}" if chief else title, is_folded=True)
        self.canvas.last_heading = title  # Each claim must still say which of those headings is its own.
        self._add_section(entries, ())

    def _add_section(self, entries: list[PageEntry], headings: Sequence[str]) -> None:
        """If it is all from one page, that is said first, since "Chicago" may limit all that follows."""
        first = entries[0]
        is_from_one = len(entries) > 1 and all(e.home == first.home and e.wording.shape != "row" for e in entries)
        if is_from_one:
            self.canvas.blocks.append(Paragraph((Prose((Emphasis("From"), " ", self.canvas.link(first.home))),)))
        self.canvas.blocks += self.as_list(entries, *headings, names_homes=not is_from_one)

    def _add_disagreements(self, groups: list[list[PageEntry]]) -> None:
        """The sides of each stand under the first of them."""
        items = [
            (min(at, 1), ListItem(Paragraph(self._from_its_home(self._gathered(entry, _whole(entry)), entry))))
            for group in groups
            for at, entry in enumerate(group)
        ]
        self.canvas.blocks += in_lists(items)

    def _add_facts(self, facts: list[tuple[Fact, PageEntry]]) -> None:
        """The items of a list stand under a row that has their lead-in."""
        rows = []
        where: Phrase = ()  # It is given once for a list.
        for line in with_context_once([entry.evidence for _, entry in facts]):
            fact, entry = facts[line.row]
            # Away from its heading, "The code changes monthly" could be said of any code.
            heading = telling_heading(entry, self.canvas.page)
            if not line.depth:
                where = (self.canvas.link(entry.home), f", {heading}") if heading else (self.canvas.link(entry.home),)
            if not (text := self._unheaded(entry, f"{line.text} ", [heading] if heading else []).strip()):
                continue
            if line.is_context:
                rows.append(PageRow(((), where, (Emphasis(text),)), ""))
            else:
                kind = (fact.kind,) if fact.kind else ()
                said = self.canvas.phrase(entry, text, key_value=fact.words)
                rows.append(PageRow((kind, where, said), self.canvas.anchor(entry)))
            where = ()
        self.canvas.blocks.append(PageTable(("Kind", "From", "Fact"), tuple(rows)))

    def _add_cases(self, cases: list[tuple[date, PageEntry]]) -> None:
        rows = []
        for (day, home), run in groupby(cases, key=lambda case: (case[0], case[1].home)):
            opening: tuple[Phrase, Phrase] = (day.isoformat(),), (self.canvas.link(home, _undated(home.title, day)),)
            for _, entry in run:
                said = self.canvas.phrase(entry, self._to_the_point(entry) or self._unheaded(entry, _whole(entry), ()))
                rows.append(PageRow((*opening, said), self.canvas.anchor(entry)))
                opening = (), ()
        # "Yesterday" in a turn counts from the day on which it was said.
        is_talk = all(entry.wording.turn for _, entry in cases)
        columns = ("Said on", "From", "What was said") if is_talk else ("Date", "From", "What it says")
        self.canvas.blocks.append(PageTable(columns, tuple(rows)))

    def _to_the_point(self, entry: PageEntry) -> str:
        """Of a turn in a conversation, the sentences that are about the page's topic. Its citation has them all."""
        if not (turn := entry.wording.turn) or entry.wording.context:
            return ""
        names = entry.words_for(self.canvas.page)
        said = turn.cut_down_to([said for name in names for said in turn.on(name)])
        return f"{turn.speaker}: {said}" if said and turn.speaker not in names else said

    def as_list(self, entries: list[PageEntry], *headings: str, names_homes: bool = True) -> list[PageBlock]:
        """Rows of one table stay a table."""
        runs = [list(run) for _, run in groupby(entries, key=_table_of)]
        blocks: list[PageBlock] = []
        for are_tables, alike in groupby(runs, key=lambda run: len(run) > 1):
            if are_tables:
                blocks += [block for rows in alike for block in self._table(rows)]
            else:
                blocks += self._items([entry for (entry,) in alike], headings, names_homes)
        return blocks

    def _table(self, rows: list[PageEntry]) -> list[PageBlock]:
        first = rows[0]
        limits = first.wording.layout.get("topic", "").removeprefix(first.home.title).strip(", ")
        heading = limits or telling_heading(first, self.canvas.page)
        caption = ", ".join(
            filter(None, [heading if heading != self.canvas.last_heading else "", *first.wording.context])
        )
        where: Phrase = (self.canvas.link(first.home), *([f", {caption}"] if caption else []))
        return [Paragraph((Prose(where),)), table_of(self.canvas, rows)]

    def _items(
        self, entries: list[PageEntry], headings: Sequence[str], names_homes: bool
    ) -> tuple[Paragraph | ItemList, ...]:
        """Sentences that follow one another in their source share an item."""
        items: list[tuple[int, list[PageSentence]]] = []
        lines = with_context_once([entry.evidence for entry in entries])
        continuing = [False, *(self._runs_on(a, b, entries) for a, b in pairwise(lines)), False]
        raised_by = 0
        above = None
        for at, line in enumerate(lines):
            entry = entries[line.row]
            raised_by = raised_by if line.depth else 0
            section = entry.home, entry.place.section
            setting = self._setting(entry, line.text) if section != above else []
            above = section
            if line.is_context:
                if words := self._unheaded(entry, f"{line.text} ", headings).strip():
                    items.append((line.depth - raised_by, [*setting, Prose((words,))]))
                else:  # The heading says it, so what it governs must not slip under the item before.
                    raised_by = 1
                continue
            if continuing[at]:
                items[-1][1].append(
                    self.canvas.claim(entry, _going_on(entry.wording, entries[lines[at - 1].row].wording))
                )
            else:
                items.append((line.depth - raised_by, [*setting, *self._gathered(entry, line.text, headings)]))
            if names_homes and (at + 1 == len(lines) or not (lines[at + 1].depth or continuing[at + 1])):
                items[-1][1][:] = self._from_its_home(items[-1][1], entry)
        return in_lists((depth, ListItem(Paragraph(tuple(sentences)))) for depth, sentences in items)

    def _setting(self, entry: PageEntry, text: str) -> list[PageSentence]:
        """The heading that it has in its source, unless its own words or the heading above it say as much."""
        heading = telling_heading(entry, self.canvas.page)
        if set(terms(heading)) <= set(terms(f"{text} {self.canvas.last_heading} {self.canvas.page.title}")):
            return []
        return [Prose((heading if heading.endswith("?") else f"{heading}:",))]

    def _runs_on(self, first: Line, second: Line, entries: list[PageEntry]) -> bool:
        a, b = entries[first.row], entries[second.row]
        if first.is_context or second.is_context or first.depth != second.depth or a in self._echoes:
            return False
        adds_no_words = b.wording.text[: -len(b.wording.own_words)] in ("", a.wording.text[: -len(a.wording.own_words)])
        return b.follows(a) and adds_no_words and a.wording.context == b.wording.context

    def _gathered(self, entry: PageEntry, text: str, headings: Sequence[str] = ()) -> tuple[PageSentence, ...]:
        text = self._unheaded(entry, text, headings)
        if entry.wording.shape == "row":
            text = text.replace(".; ", ". ")
        step = entry.evidence.ordinal
        return (*([Prose((f"(Step {step})",))] if step is not None else []), *self._cited(entry, text))

    def _cited(self, entry: PageEntry, text: str) -> tuple[ClaimText, ...]:
        """The claim, and the marks of those that say the same."""
        claim = self.canvas.claim(entry, text)
        anchors = (self.canvas.anchor(echo) for echo in self._echoes.get(entry, ()))
        return claim, *(ClaimText((), anchor) for anchor in anchors if anchor)

    def _unheaded(self, entry: PageEntry, text: str, headings: Sequence[str]) -> str:
        """The text, less what the headings above it already give."""
        for question in (
            heading for heading in headings if heading.endswith("?") and text.strip() != entry.wording.quote
        ):
            text = text.removeprefix(f"{question} ")
        known = {*terms(self.canvas.page.title), *terms(self.canvas.last_heading)}
        repeated = (
            piece for piece in entry.wording.layout.get("topic", "").split(", ") if known.issuperset(terms(piece))
        )
        for heading in (entry.home.title, *headings, self.canvas.page.title, *filter(None, repeated)):
            if not entry.wording.quote.startswith(heading) and heading not in entry.wording.context:
                text = text.removeprefix(f"{heading}, ").removeprefix(f"{heading}: ")
        return text

    def _definition(self, entry: PageEntry) -> tuple[PageSentence, ...]:
        cells = entry.wording.layout["cells"]
        text = (
            _row_as_sentences(entry.wording)
            if cells and cells[0] in entry.words_for(self.canvas.page)
            else _whole(entry)
        )
        return self._from_its_home(self._cited(entry, self._unheaded(entry, text, ())), entry)

    def _from_its_home(self, sentences: Sequence[PageSentence], entry: PageEntry) -> tuple[PageSentence, ...]:
        """The last of them names the page that it comes from."""
        *first, last = sentences
        assert isinstance(last, ClaimText)
        return *first, replace(last, home=self.canvas.link(entry.home))


def _table_of(entry: PageEntry) -> object:
    """It is equal for the rows of one table."""
    wording = entry.wording
    place = entry.evidence.source_id, wording.section, wording.context, wording.layout["columns"]
    return place if wording.shape == "row" else entry


def _going_on(wording: Wording, before: Wording) -> str:
    """Its words, less a paragraph's label that the sentence before it has given."""
    label = wording.own_words.removesuffix(wording.quote)
    return wording.quote if label.endswith(": ") and before.own_words.startswith(label) else wording.own_words


def _undated(title: str, day: date) -> str:
    """A title, less the day that stands beside it."""
    return title.replace(day.isoformat(), "").strip(" ,:()-–—")


def _whole(entry: PageEntry) -> str:
    """The claim with all that governs it."""
    return with_context_once([entry.evidence])[0].text


def _row_as_sentences(wording: Wording) -> str:
    """A row that opens with a name, as one sentence for the name and one for each other cell."""
    name, *cells = wording.layout["cells"]
    sentences = [f"{name}, under {wording.section[-1]}" if wording.section else name]
    for cell, column in zip_longest(cells, wording.layout["columns"][1:]):
        if cell:
            sentences.append(f"{column}: {cell}" if column else cell)
    return " ".join(sentence if sentence[-1] in ".!?" else f"{sentence}." for sentence in sentences)
