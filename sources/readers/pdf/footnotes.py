"""Footnotes. Left at the foot of their page, they would seem to be about whichever heading came last on it."""

from collections import defaultdict
from itertools import groupby, takewhile
from typing import NamedTuple

import regex

from sources.readers.pdf.model import PdfLine, PdfWord
from sources.readers.pdf.paragraphs import split_at_gaps
from sources.readers.spans import UNMEANT, Look

_MARK = regex.compile(r"\d{1,3}|[*†‡]{1,2}")
_MARK_AGAINST_A_WORD = regex.compile(rf"(?:{_MARK.pattern})(?=\p{{Lu}}\p{{Ll}}{{2}})")
_SMALL = 0.95  # of the usual size


class Footnote(NamedTuple):
    mark: str
    lines: list[PdfLine]


def find_footnotes(lines: list[PdfLine], usual_size: float) -> dict[tuple[int, PdfWord], Footnote]:
    """By the page and the word that refer to each. If two raised signs could, one may be an exponent, and both stay."""
    found = {}
    for page, group in groupby(lines, lambda line: line.page):
        on_page = list(group)
        small = takewhile(lambda line: line.size < _SMALL * usual_size and not line.cells, reversed(on_page))
        notes: list[Footnote] = []
        for line in reversed(list(small)):
            if mark := _opening_mark(line):
                notes.append(Footnote(mark, [line]))
            elif notes and 0 < notes[-1].lines[-1].baseline - line.baseline < 1.6 * line.size:
                notes[-1].lines.append(line)
        raised = defaultdict(list)
        for line in on_page[: on_page.index(notes[0].lines[0])] if notes else ():
            for word in line.words[1:]:
                if Look.RAISED in word.look:
                    raised[word.text.strip()].append((line, word))
        for note in notes:
            if len(places := raised.pop(note.mark, [])) == 1:
                [(line, word)] = places
                # In a table, only the mark says which cell a note is about.
                if not (word.look & UNMEANT or line.cells or len(split_at_gaps(line)) > 1):
                    found[page, word] = note
    return found


def _opening_mark(line: PdfLine) -> str:
    first = line.words[0]
    match = _MARK.fullmatch(first.text.strip()) if Look.RAISED in first.look else _MARK_AGAINST_A_WORD.match(line.text)
    return match[0] if match else ""
