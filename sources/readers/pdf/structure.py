"""Gives each group of lines its kind, and writes it as a block."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from sources.document import Block, Kind
from sources.readers.looks import see
from sources.readers.options import Options
from sources.readers.pdf.footnotes import find_footnotes
from sources.readers.pdf.hyphens import Hyphens
from sources.readers.pdf.model import PdfLine, PdfPage, PdfWord, usual_size
from sources.readers.pdf.paragraphs import LineGroup, group_lines
from sources.readers.pdf.rows import Rows
from sources.readers.prose import BlockWriter, could_be_heading, drop_prefix
from sources.readers.spans import UNMEANT, Look, Span, make_block, unwrap

_DOTS = re.compile(r"(?:\. ?){4,}")
# A telephone number, or an address in a street or on the internet.
_CONTACT = re.compile(
    r"(?:\(\d{2,5}\) ?|\+\d{1,3} |\b0\d{2,4} )\d[\d -]{5}|\b\d{3}[-.]\d{3}[-.]\d{4}\b|\w@\w+\.|www\.|://"
    r"|^\d{1,5} (?:[A-Z][\w.]* ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Blvd|Way)\b\.?,"
)
_STOPS = frozenset(".,;:!?)")
_SLIDE_TITLE = 24  # The least size, in points.


def to_blocks(pages: list[PdfPage], furniture: dict[PdfLine, str], options: Options) -> tuple[Block, ...]:
    return tuple(_without_false_headings(_Writer(pages, furniture, options).write()))


class _Writer:
    def __init__(self, pages: list[PdfPage], furniture: dict[PdfLine, str], options: Options) -> None:
        self.options, self.furniture, self.last_page = options, furniture, pages[-1].number
        lines = [line for page in pages for line in page.lines if line not in furniture]
        self.hyphens = Hyphens(piece.text for line in lines for cell in line.cells or [[line]] for piece in cell)
        prose = [line for line in lines if not line.cells]
        # Tables are often set smaller than the text around them.
        counted = prose if any(len(line.words) > 8 for line in prose) else lines
        # On slides, the titles may have more words than the text.
        self.titles = {line for page in pages for line in _title_lines([x for x in page.lines if x not in furniture])}
        counted = [line for line in counted if line not in self.titles] or counted
        self.body = usual_size(word for line in counted for word in line.words)
        self.footnotes = find_footnotes(lines, self.body)
        in_notes = {line for note in self.footnotes.values() for line in note.lines}
        self.groups = group_lines([line for line in lines if line not in in_notes])
        self.sizes = sorted({group.lines[0].size for group in self.groups if self._is_heading(group)}, reverse=True)
        self.waiting = deque(sorted(furniture, key=lambda line: (line.page, -line.baseline)))
        self.extras = deque((page.number, extra) for page in pages for extra in page.extras)
        self.sidebars = deque(page.sidebar for page in pages if page.sidebar)
        self.writer = BlockWriter(options)
        self.indents: list[float] = []  # of the open lists
        self.rows = Rows(self._join, options)

    def write(self) -> list[Block]:
        for group, following in zip(self.groups, [*self.groups[1:], None], strict=False):
            self._set_aside((group.lines[0].page, True))
            self._write_group(group, following)
            self._add_footnotes(group)
        self.writer.write_notes(is_section_over=True)
        self._write_sidebars(None)
        self._set_aside((self.last_page + 1, False))
        return self.writer.blocks

    def _write_group(self, group: LineGroup, following: LineGroup | None) -> None:
        first, writer = group.lines[0], self.writer
        spans = self._join(group.lines)
        slack = 0.5 * first.size
        if not group.marker:
            self.indents = [indent for indent in self.indents if slack < first.left - indent < 5 * first.size]
        if not group.cells:
            self.rows.interrupt()
        if group.in_contents:
            seen = see(spans, self.options)
            writer.skip([Span(_DOTS.sub(" ", "".join(s.text for s in seen.spans)), first.page)], "table of contents")
            writer.blocks += seen.asides
        elif group.cells:
            writer.blocks += self.rows.blocks(first, group.cells, following.cells if following else [])
        elif group.interrupts and not group.marker:
            self._write_aside(spans)
        elif self._is_heading(group):
            self._write_sidebars(first)
            writer.heading(spans, min(self.sizes.index(first.size) + 1, 6))
            self.indents = []
        elif group.marker and not _is_numbered_heading(group, following):
            open_lists = [indent for indent in self.indents if slack < first.left - indent < 12 * first.size]
            self.indents = [*open_lists, first.left]
            marker = group.marker
            writer.item([drop_prefix(spans, marker.length)], len(self.indents), marker.ordinal, marker.label)
        else:
            if first.bold and could_be_heading(first.text) and len(group.lines) == 1:
                self._write_sidebars(first)
            writer.paragraph(spans, 0 if group.marker else len(self.indents))

    def _add_footnotes(self, group: LineGroup) -> None:
        for line in group.lines if self.footnotes else ():
            for note in filter(None, (self.footnotes.get((line.page, word)) for word in line.words)):
                seen = see(drop_prefix(self._join(note.lines), len(note.mark)), self.options)
                self.writer.notes += filter(None, [make_block(Kind.PARAGRAPH, seen.spans), *seen.asides])

    def _spans_of(self, line: PdfLine) -> list[Span]:
        """A note's mark only leads to the note, and renumbering the notes must change no claim."""
        words = [word for word in line.words if (line.page, word) not in self.footnotes]
        return _spans(words or line.words, line.page)

    def _write_sidebars(self, heading: PdfLine | None) -> None:
        """A sidebar is of the whole text, so it goes between the title and the first heading beside it."""
        if heading and not any(block.kind is Kind.HEADING for block in self.writer.blocks[:50]):
            return
        while self.sidebars:
            top = self.sidebars[0][0][0]
            is_above = heading and (heading.page, -heading.baseline) < (top.page, -top.baseline - 2 * top.size)
            if is_above or (heading and self.sizes[:1] == [heading.size] and not self.writer.heading_level):
                return
            for entry in self.sidebars.popleft():
                self._write_aside(self._join(entry))

    def _write_aside(self, spans: list[Span]) -> None:
        self.writer.paragraph([span._replace(look=span.look | Look.SIDEBAR) for span in spans])

    def _set_aside(self, before: tuple[int, bool]) -> None:
        while self.extras and self.extras[0][0] < before[0]:
            number, extra = self.extras.popleft()
            if extra.reason:
                self._skip(_spans(extra.words, number), extra.reason)
            else:
                self.writer.paragraph([span._replace(bold=False) for span in _spans(extra.words, number)])
        while self.waiting and (self.waiting[0].page, self.furniture[self.waiting[0]] != "page header") < before:
            line = self.waiting.popleft()
            self._skip(_spans(line.words, line.page), self.furniture[line])

    def _skip(self, spans: list[Span], reason: str) -> None:
        seen = see(spans, self.options)
        self.writer.skip(seen.spans, reason)
        self.writer.blocks += seen.asides

    def _is_heading(self, group: LineGroup) -> bool:
        if group.cells or group.in_contents or len(group.lines) > 3 or group.lines[0].size < 1.12 * self.body:
            return False
        if group.marker and group.marker.ordinal is None:
            return False
        text = " ".join(line.text for line in group.lines)
        stops = (",", ";") if group.lines[0] in self.titles else (".", ",", ";")
        return len(text) <= 160 and not text.endswith(stops) and sum(map(str.isalpha, text)) > 1

    def _join(self, lines: list[PdfLine]) -> list[Span]:
        stretches = [self._spans_of(line) for line in lines[:1]]
        for before, line in pairwise(lines):
            spans = self._spans_of(line)
            spans[0] = spans[0]._replace(text=spans[0].text.lstrip())
            if (ending := self.hyphens.ending(before.text, line.text)) is None:
                stretches.append(spans)
            else:
                last = stretches[-1].pop()
                stretches[-1].extend([last._replace(text=last.text[:-1] + ending), *spans])
        return list(_with_plain_spaces(unwrap(stretches)))


def _title_lines(page: list[PdfLine]) -> list[PdfLine]:
    """The lines that open a page, if they are few and as large as a slide's title, and all the rest is smaller."""
    opening = list(takewhile(lambda line: not line.cells and line.size == page[0].size >= _SLIDE_TITLE, page))
    is_largest = all(line.cells or line.size < page[0].size for line in page[len(opening) :])
    return opening if len(opening) <= 3 and is_largest else []


def _is_numbered_heading(group: LineGroup, following: LineGroup | None) -> bool:
    line, alone = group.lines[0], not (following and following.marker)
    return bool(group.marker and group.marker.ordinal) and alone and line.bold and could_be_heading(line.text)


def _spans(words: list[PdfWord], page: int) -> list[Span]:
    return [Span(word.text, page, word.bold, word.anchor, word.look) for word in words]


def _with_plain_spaces(spans: list[Span]) -> Iterator[Span]:
    """The space before struck words stays, or "for ~~14~~28" would close up. It goes if a stop comes after them."""
    stretches = [list(group) for _, group in groupby(spans, lambda span: span.look & UNMEANT)]
    for stretch, after in zip(stretches, [*stretches[1:], None], strict=False):
        first, *rest = stretch
        if first.look & UNMEANT and first.text[:1] == " " and not (after and after[0].text[:1] in _STOPS):
            yield first._replace(text=" ", look=Look.PLAIN)
            first = first._replace(text=first.text[1:])
        *opening, last = first, *rest
        yield from opening
        yield last._replace(look=Look.PLAIN) if last.text.isspace() else last


def _without_false_headings(blocks: list[Block]) -> Iterator[Block]:
    """A heading makes no claim. So large type that gives an address is a paragraph."""
    for block in blocks:
        if block.kind is Kind.HEADING and _CONTACT.search(block.text):
            block = replace(block, kind=Kind.PARAGRAPH, level=0)
        yield block
