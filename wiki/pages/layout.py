"""Lay a page's claims out as a tree. No query is made here."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple
from urllib.parse import quote

from sources.language.labels import own_references
from sources.language.terms import terms
from wiki.models import Evidence, Wording
from wiki.pages.aspects import telling_heading
from wiki.pages.context import Line, clause_referred_to, with_context_once
from wiki.pages.entries import PageEntry
from wiki.pages.facts import Fact
from wiki.pages.listing import Target
from wiki.pages.outline import outline_of
from wiki.pages.tree import (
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
    Section,
    UnlinkedName,
    WebLink,
    bullets,
    in_lists,
    in_sections,
)

WEB_SCHEMES = ("http://", "https://", "mailto:", "tel:")
DEEPEST_HEADING = 6
STALE_ANSWER = "This answer is stale: what it rested on has changed. Ask again."


class FiledAnswer(NamedTuple):
    claims: set[int]
    result: str
    is_stale: bool


def lay_out_page(
    page: Target,
    entries: list[PageEntry],
    family: list[Target],
    answer: FiledAnswer | None,
) -> tuple[PageTree, list[Target]]:
    """Return the page, and the pages that it links to. `family` holds the other parts of a long source."""
    own, cited, gathered = [], [], []
    for entry in entries:
        if entry.home == page:
            own.append(entry)
        elif answer and entry.evidence.claim_id in answer.claims:
            cited.append(entry)
        else:
            gathered.append(entry)

    layout = _PageLayout(page, own)
    layout.add_heading(1, page.title)
    if answer:
        layout.add_answer(answer, cited)
    layout.add_own_claims(own)
    if family:
        layout.add_family(family)
    if own and gathered:
        layout.add_heading(2, "Mentioned elsewhere")
        layout.add_gathered_claims(gathered, level=3)
    elif gathered:
        layout.add_gathered_claims(gathered, level=2)
    return PageTree(in_sections(layout.blocks)), list(layout.linked)


class _PageLayout:
    """A page from top to bottom. It remembers what it has linked and anchored, since neither is done twice."""

    def __init__(self, page: Target, own: list[PageEntry]) -> None:
        self.page = page
        in_order = sorted(own, key=lambda entry: entry.position)
        self._clauses = [entry.evidence for entry in in_order if entry.evidence.clause]
        self.blocks: list[PageBlock] = []  # Until the end, a section is empty and its blocks follow it.
        self.linked: dict[Target, None] = {}
        self._linked_in_section: set[Target] = set()
        self._last_heading = ""
        self._echoes: dict[PageEntry, list[PageEntry]] = {}
        self._numbers: dict[str, int] = {}  # The number of each anchor on the page.

    def add_heading(self, level: int, heading: Inline) -> None:
        self.blocks.append(Section(min(level, DEEPEST_HEADING), (heading,)))
        self._last_heading = heading.text if isinstance(heading, PageLink) else str(heading)
        if level <= 2:
            self._linked_in_section = set()

    def add_answer(self, answer: FiledAnswer, entries: list[PageEntry]) -> None:
        if answer.is_stale:
            self.blocks.append(_remark(Emphasis(STALE_ANSWER)))
        elif answer.result:
            self.blocks.append(_remark(answer.result))
        if entries:
            self.blocks += self._gathered_list(entries)

    def add_own_claims(self, entries: list[PageEntry]) -> None:
        """Follow the sources' own layout: the same paragraphs, lists and tables, under the same headings."""
        above: tuple[str, ...] = ()
        first_source: dict[int, int] = {}
        for section, found in _by_section(entries).items():
            for depth, heading in enumerate(section):
                if section[: depth + 1] != above[: depth + 1]:
                    self.add_heading(depth + 2, heading)
            above = section
            # Two sources on one page may state the same claim. The first shows it.
            for entry in found:
                first_source.setdefault(entry.evidence.claim_id, entry.evidence.source_id)
            kept = [entry for entry in found if first_source[entry.evidence.claim_id] == entry.evidence.source_id]
            for (is_row, columns), run in groupby(kept, key=_table_of):
                if is_row:
                    self._add_table(columns, list(run))
                else:
                    self._add_prose(list(run))

    def add_family(self, family: list[Target]) -> None:
        self.add_heading(2, "Other parts")
        self.blocks.append(bullets([Prose((self._link(part),))] for part in family))

    def add_gathered_claims(self, entries: list[PageEntry], *, level: int) -> None:
        """Only a page with no claims of its own opens with a definition."""
        outline = outline_of(self.page, entries, may_define=level == 2)
        self._echoes = outline.echoes
        if outline.definition:
            self.blocks.append(Paragraph(self._definition(outline.definition)))
        opening = len(self.blocks)
        if outline.disagreements:
            self.add_heading(level, "Where sources disagree")
            self._add_disagreements(outline.disagreements)
        if outline.facts:
            self.add_heading(level, "Key facts")
            self._add_facts(outline.facts)
        for heading, found in outline.aspects:
            if isinstance(heading, Target):
                self.add_heading(level, self._link(heading))
                self._linked_in_section.add(heading)
            elif heading or len(self.blocks) > opening:
                self.add_heading(level, heading or ("Other points" if len(outline.aspects) > 1 else "Details"))
            self.blocks += self._gathered_list(found, *([heading] if isinstance(heading, str) else []))
        if outline.cases:
            self.add_heading(level, "By date")
            self._add_cases(outline.cases)
        if outline.passing:
            self.add_heading(level, "Mentioned in passing")
            self.blocks += self._gathered_list(outline.passing)

    def _add_disagreements(self, groups: list[list[PageEntry]]) -> None:
        """The sides of each stand under the first of them."""
        items = [
            (min(at, 1), ListItem(Paragraph(self._from_its_home(self._gathered(entry, _whole(entry)), entry))))
            for group in groups
            for at, entry in enumerate(group)
        ]
        self.blocks += in_lists(items)

    def _add_facts(self, facts: list[tuple[Fact, PageEntry]]) -> None:
        """The items of a list stand under a row that has their lead-in."""
        rows = []
        where: Phrase = ()  # It is given once for a list.
        for line in with_context_once([entry.evidence for _, entry in facts]):
            fact, entry = facts[line.row]
            # Away from its heading, "The code changes monthly" could be said of any code.
            heading = telling_heading(entry, self.page)
            if not line.depth:
                where = (self._link(entry.home), f", {heading}") if heading else (self._link(entry.home),)
            if not (text := self._unheaded(entry, f"{line.text} ", [heading] if heading else []).strip()):
                continue
            if line.is_context:
                rows.append(PageRow(((), where, (Emphasis(text),)), ""))
            else:
                kind = (fact.kind,) if fact.kind else ()
                said = self._phrase(entry, text, key_value=fact.words)
                rows.append(PageRow((kind, where, said), self._anchor(entry)))
            where = ()
        self.blocks.append(PageTable(("Kind", "From", "Fact"), tuple(rows)))

    def _add_cases(self, cases: list[tuple[date, PageEntry]]) -> None:
        rows = []
        for (day, home), run in groupby(cases, key=lambda case: (case[0], case[1].home)):
            opening: tuple[Phrase, Phrase] = (day.isoformat(),), (self._link(home),)
            for _, entry in run:
                said = self._phrase(entry, self._unheaded(entry, _whole(entry), ()))
                rows.append(PageRow((*opening, said), self._anchor(entry)))
                opening = (), ()
        self.blocks.append(PageTable(("Date", "From", "What it says"), tuple(rows)))

    def _add_prose(self, entries: list[PageEntry]) -> None:
        indented: list[tuple[int, Paragraph | ListItem]] = []
        lead_in, depth = "", 0
        blocks = [list(run) for _, run in groupby(entries, key=lambda entry: entry.place.position.paragraph)]
        for block, number in zip(blocks, _numbers([block[0].evidence for block in blocks]), strict=True):
            first, stated = block[0], block[0].form.layout
            if stated["lead"] and (stated["lead"] != lead_in or not stated["level"]):
                indented.append((0, _remark(stated["lead"])))
                depth = 0
            lead_in = stated["lead"]
            paragraph = Paragraph(tuple(self._quoted(entry) for entry in block))
            # A list cannot start two levels deep, as it would if its parent were withdrawn.
            if first.form.shape == "item":
                depth = min(stated["level"], depth + 1)
                indented.append((depth - 1, _numbered(paragraph, number)))
            else:
                depth = min(stated["level"], depth)
                indented.append((depth, paragraph))
        self.blocks += in_lists(indented)

    def _add_table(self, columns: tuple[str, ...], entries: list[PageEntry]) -> None:
        rows = []
        for entry in entries:
            cells = tuple(self._phrase(entry, cell) for cell in entry.wording.layout["cells"])
            rows.append(PageRow(cells, self._anchor(entry), entry.disputed))
        unnamed = max(len(row.cells) for row in rows) - len(columns)
        self.blocks.append(PageTable(columns + ("",) * unnamed, tuple(rows)))

    def _quoted(self, entry: PageEntry) -> ClaimText:
        wording = entry.wording
        if wording.shape == "code":
            lines = (line for line in wording.quote.split("\n") if line.strip())
            return ClaimText((Code("\n".join(lines)),), self._anchor(entry), entry.disputed)
        return self._claim(entry, wording.text if wording.is_part else wording.quote)

    def _gathered_list(self, entries: list[PageEntry], *headings: str) -> tuple[Paragraph | ItemList, ...]:
        """Sentences that follow one another in their source share an item. The last item from a page names it."""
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
                items[-1][1].append(self._claim(entry, entry.wording.own_words))
            else:
                items.append((line.depth - raised_by, [*setting, *self._gathered(entry, line.text, headings)]))
            if at + 1 == len(lines) or entries[lines[at + 1].row].home != entry.home:
                items[-1][1][:] = self._from_its_home(items[-1][1], entry)
        return in_lists((depth, ListItem(Paragraph(tuple(sentences)))) for depth, sentences in items)

    def _setting(self, entry: PageEntry, text: str) -> list[PageSentence]:
        """The heading that it has in its source, unless its own words or the heading above it say as much."""
        heading = telling_heading(entry, self.page)
        if set(terms(heading)) <= set(terms(f"{text} {self._last_heading} {self.page.title}")):
            return []
        return [Prose((heading if heading.endswith("?") else f"{heading}:",))]

    def _runs_on(self, first: Line, second: Line, entries: list[PageEntry]) -> bool:
        a, b = entries[first.row], entries[second.row]
        if first.is_context or second.is_context or first.depth != second.depth or a in self._echoes:
            return False
        shares_a_paragraph = a.place.position.paragraph == b.place.position.paragraph
        is_next = shares_a_paragraph and 0 <= b.evidence.start - a.evidence.end <= len("  ")
        adds_no_words = b.wording.text[: -len(b.wording.own_words)] in ("", a.wording.text[: -len(a.wording.own_words)])
        return is_next and adds_no_words and a.wording.context == b.wording.context

    def _gathered(self, entry: PageEntry, text: str, headings: Sequence[str] = ()) -> tuple[PageSentence, ...]:
        text = self._unheaded(entry, text, headings)
        if entry.wording.shape == "row":
            text = text.replace(".; ", ". ")
        step = entry.evidence.ordinal
        return (*([Prose((f"(Step {step})",))] if step is not None else []), *self._cited(entry, text))

    def _cited(self, entry: PageEntry, text: str) -> tuple[ClaimText, ...]:
        """The claim, and the marks of those that say the same."""
        claim = self._claim(entry, text)
        anchors = (self._anchor(echo) for echo in self._echoes.get(entry, ()))
        return claim, *(ClaimText((), anchor) for anchor in anchors if anchor)

    def _unheaded(self, entry: PageEntry, text: str, headings: Sequence[str]) -> str:
        """The text, less what the headings above it already give."""
        for question in (
            heading for heading in headings if heading.endswith("?") and text.strip() != entry.wording.quote
        ):
            text = text.removeprefix(f"{question} ")
        for heading in (entry.home.title, *headings, self.page.title):
            if not entry.wording.quote.startswith(heading) and heading not in entry.wording.context:
                text = text.removeprefix(f"{heading}, ").removeprefix(f"{heading}: ")
        return text

    def _definition(self, entry: PageEntry) -> tuple[PageSentence, ...]:
        cells = entry.wording.layout["cells"]
        text = _row_as_sentences(entry.wording) if cells and cells[0] in entry.words_for(self.page) else _whole(entry)
        return self._from_its_home(self._cited(entry, self._unheaded(entry, text, ())), entry)

    def _claim(self, entry: PageEntry, text: str) -> ClaimText:
        return ClaimText(self._phrase(entry, text), self._anchor(entry), entry.disputed)

    def _from_its_home(self, sentences: Sequence[PageSentence], entry: PageEntry) -> tuple[PageSentence, ...]:
        """The last of them names the page that it comes from."""
        *first, last = sentences
        assert isinstance(last, ClaimText)
        return *first, replace(last, home=self._link(entry.home))

    def _phrase(self, entry: PageEntry, text: str, *, key_value: str = "") -> Phrase:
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
                spans[span] = self._link(target, label)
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

    def _link(self, target: Target, label: str = "") -> PageLink:
        self.linked[target] = None
        self._linked_in_section.add(target)
        return PageLink(target.slug, label or target.title)

    def _anchor(self, entry: PageEntry) -> str:
        """The claim's anchor the first time that it is asked for, and nothing after that."""
        anchor = entry.evidence.claim.anchor
        if anchor in self._numbers:
            return ""
        self._numbers[anchor] = len(self._numbers) + 1
        return anchor


def _numbers(rows: Sequence[Evidence]) -> list[str]:
    """A clause that stays from an earlier edition says so, if a later one has given its number to another."""
    newest = {(row.place.source_id, row.clause): row.place.revision_id for row in sorted(rows, key=_revision)}
    return [
        f"former {row.number}"
        if row.label
        and row.ordinal is None
        and row.clause[:1].isdigit()
        and _revision(row) < newest[row.place.source_id, row.clause]
        else row.number
        for row in rows
    ]


def _revision(row: Evidence) -> int:
    return row.place.revision_id


def _numbered(paragraph: Paragraph, number: str) -> ListItem:
    is_plain = number.endswith(".") and number[:-1].removeprefix("-").isdecimal()
    return ListItem(paragraph, int(number[:-1])) if is_plain else ListItem(paragraph, label=number)


def _remark(words: Inline) -> Paragraph:
    return Paragraph((Prose((words,)),))


def _by_section(entries: Iterable[PageEntry]) -> dict[tuple[str, ...], list[PageEntry]]:
    """Group entries under their headings, in the sources' order. Those under no heading come first."""
    sections = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.position):
        sections[entry.place.section].append(entry)
    return dict(sorted(sections.items(), key=lambda section: bool(section[0])))


def _whole(entry: PageEntry) -> str:
    """The claim with all that governs it."""
    return with_context_once([entry.evidence])[0].text


def _table_of(entry: PageEntry) -> tuple[bool, tuple[str, ...]]:
    return entry.wording.shape == "row", tuple(entry.wording.layout["columns"])


def _row_as_sentences(wording: Wording) -> str:
    """A row that opens with a name, as one sentence for the name and one for each other cell."""
    name, *cells = wording.layout["cells"]
    sentences = [f"{name}, under {wording.section[-1]}" if wording.section else name]
    for cell, column in zip_longest(cells, wording.layout["columns"][1:]):
        if cell:
            sentences.append(f"{column}: {cell}" if column else cell)
    return " ".join(sentence if sentence[-1] in ".!?" else f"{sentence}." for sentence in sentences)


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
