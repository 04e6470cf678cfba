"""Gives each group of lines its kind, and writes it as a block."""

import re
from collections import deque
from itertools import pairwise

from sources.document import Block
from sources.readers.options import Options
from sources.readers.pdf.hyphens import Hyphens
from sources.readers.pdf.model import PdfLine, PdfPage, PdfWord, usual_size
from sources.readers.pdf.paragraphs import LineGroup, group_lines
from sources.readers.pdf.rows import Rows
from sources.readers.prose import BlockWriter, could_be_heading, drop_prefix
from sources.readers.spans import Span, unwrap

_DOTS = re.compile(r"(?:\. ?){4,}")


def to_blocks(pages: list[PdfPage], furniture: dict[PdfLine, str], options: Options) -> tuple[Block, ...]:
    lines = [line for page in pages for line in page.lines if line not in furniture]
    groups = group_lines(lines)
    hyphens = Hyphens(piece.text for line in lines for cell in line.cells or [[line]] for piece in cell)
    prose = [line for line in lines if not line.cells]
    # Tables are often set smaller than the text around them.
    body = usual_size(
        word for line in (prose if any(len(line.words) > 8 for line in prose) else lines) for word in line.words
    )
    sizes = sorted({group.lines[0].size for group in groups if _is_heading(group, body)}, reverse=True)
    waiting = deque(sorted(furniture, key=lambda line: (line.page, -line.baseline)))
    fields = deque(Span(text, page.number) for page in pages for text in page.fields)
    writer = BlockWriter(options)
    indents: list[float] = []  # of the open lists
    rows = Rows(lambda cell: _join(cell, hyphens) if cell else [])

    def set_aside(before: tuple[int, bool]) -> None:
        while fields and fields[0].number < before[0]:
            writer.paragraph([fields.popleft()])
        while waiting and (waiting[0].page, furniture[waiting[0]] != "page header") < before:
            line = waiting.popleft()
            writer.skip(_spans(line.words, line.page), furniture[line])

    for index, group in enumerate(groups):
        first = group.lines[0]
        set_aside((first.page, True))
        spans = _join(group.lines, hyphens)
        slack = 0.5 * first.size
        if not group.marker:
            indents = [indent for indent in indents if slack < first.left - indent < 5 * first.size]
        if not group.cells:
            rows.interrupt()
        if group.in_contents:
            writer.skip([Span(_DOTS.sub(" ", first.text), first.page)], "table of contents")
        elif group.cells:
            writer.add(rows.block(first, group.cells))
        elif _is_heading(group, body):
            writer.heading(spans, min(sizes.index(first.size) + 1, 6))
            indents = []
        elif group.marker and not _is_numbered_heading(groups, index):
            indents = [indent for indent in indents if slack < first.left - indent < 12 * first.size] + [first.left]
            writer.item([drop_prefix(spans, group.marker.length)], len(indents), group.marker.ordinal)
        else:
            writer.paragraph(spans, 0 if group.marker else len(indents))
    set_aside((len(pages) + 1, False))
    return tuple(writer.blocks)


def _is_heading(group: LineGroup, body: float) -> bool:
    if group.cells or group.in_contents or len(group.lines) > 3 or group.lines[0].size < 1.12 * body:
        return False
    text = " ".join(line.text for line in group.lines)
    return len(text) <= 160 and not text.endswith((".", ",", ";")) and sum(map(str.isalpha, text)) > 1


def _is_numbered_heading(groups: list[LineGroup], index: int) -> bool:
    line, marker = groups[index].lines[0], groups[index].marker
    alone = not any(group.marker for group in groups[index + 1 : index + 2])
    return bool(marker and marker.ordinal) and alone and line.bold and could_be_heading(line.text)


def _spans(words: list[PdfWord], page: int) -> list[Span]:
    return [Span(word.text, page, word.bold, word.anchor) for word in words]


def _join(lines: list[PdfLine], hyphens: Hyphens) -> list[Span]:
    stretches = [_spans(lines[0].words, lines[0].page)]
    for before, line in pairwise(lines):
        spans = _spans(line.words, line.page)
        if (ending := hyphens.ending(before.text, line.text)) is None:
            stretches.append(spans)
        else:
            last = stretches[-1].pop()
            stretches[-1].extend([last._replace(text=last.text[:-1] + ending), *spans])
    return unwrap(stretches)
