"""Groups lines into paragraphs, list items and table rows."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from sources.readers.looks import opens_with_box
from sources.readers.pdf.model import Cell, PdfLine, PdfWord, usual_size
from sources.readers.prose import Marker, ends_sentence, is_labelled, list_marker, opens_clause
from sources.readers.spans import Look

_LEADER = re.compile(r"(?:\. ?){5}\s?\w{1,4}$")
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,4}\.?")
_CLAUSE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,4}\.?|\(?(?:[ivx]{1,5}|[A-Z])[.)]")
_SUB_CLAUSE = re.compile(r"\((?:[ivx]{1,5}|[A-Z])\)")
_WORD = re.compile(r"[^\W\d]{3}|[\u3040-\ud7af]")
_PLAIN = re.compile(r"[-–−+$€£(\d][-–\d.,:/%*)$€£ ]*[^\W\d]{0,2}|[A-Z][A-Za-z\d/.-]*|[•✓✔✗✘x☐☑☒–—]|███.*")
_ODD_BULLETS = frozenset("o§\ufffd❏❐❑❒❍")
_NARROWEST_COLUMN = 12  # in multiples of the type's size


@dataclass
class LineGroup:
    lines: list[PdfLine]
    marker: Marker | None = None
    cells: list[Cell] = field(default_factory=list)  # of a table's row
    in_contents: bool = False


def group_lines(lines: list[PdfLine]) -> list[LineGroup]:
    measures = _Spacing(lines)
    split = [[line.words] if line.cells else split_at_gaps(line) for line in lines]
    groups: list[LineGroup] = []
    for index, line in enumerate(lines):
        cells = split[index]
        # One wide gap may be justified text; a table has them on neighbouring lines, or very wide.
        tabular = len(cells) > 1 and (
            any(len(other) > 1 for other in split[max(index - 1, 0) : index] + split[index + 1 : index + 2])
            or cells[1][0].left - cells[0][-1].right > 4 * line.size
        )
        marker = _marker(line)
        if line.cells:
            groups.append(LineGroup([line], cells=line.cells))
        elif is_contents_entry(line):
            groups.append(LineGroup([line], in_contents=True))
        elif tabular:
            groups.append(LineGroup([line], cells=[[PdfLine(line.page, words)] for words in cells]))
        elif groups and _continues(groups[-1], line, marker, measures):
            groups[-1].lines.append(line)
        else:
            groups.append(LineGroup([line], marker))
    return groups


def is_contents_entry(line: PdfLine) -> bool:
    return bool(_LEADER.search(line.text[-20:]))


def is_legible(pieces: list[PdfLine]) -> bool:
    """Whether these could be a table's cells. The parts of a formula and the labels of a figure are also aligned."""
    worded = sum(bool(_WORD.search(piece.text)) for piece in pieces)
    return worded > 1 and 5 * sum(bool(_WORD.search(p.text) or _PLAIN.fullmatch(p.text)) for p in pieces) > 4 * len(
        pieces
    )


class _Spacing:
    """The line spacing and the right margins that the document's wrapped text reveals."""

    def __init__(self, lines: list[PdfLine]) -> None:
        self.body = usual_size(word for line in lines for word in line.words)
        spacings: defaultdict[float, Counter[float]] = defaultdict(Counter)
        self._margins: defaultdict[tuple[int, int], float] = defaultdict(float)
        for line, following in pairwise(lines):
            drop = line.baseline - following.baseline
            wraps = following.text[0].islower() and not following.cells
            if wraps and line.size == following.size and 0.8 < drop / line.size < 2.6:
                spacings[line.size][round(drop)] += 1
        for line in lines:
            if not ends_sentence(line.text):
                self._margins[self._column(line)] = max(self._margins[self._column(line)], line.right)
        self._spacing = {size: counts.most_common(1)[0][0] for size, counts in spacings.items()}

    def widest_spacing(self, size: float) -> float:
        return 1.15 * self._spacing[size] + 0.5 if size in self._spacing else 1.55 * size

    def is_full(self, line: PdfLine, following: PdfLine, slack: float) -> bool:
        """Whether the next line's first word had no room on this one."""
        page, column = self._column(line)
        margin = max(self._margins.get((page, column + step), 0) for step in (-1, 0, 1))
        word = following.words[0]
        needed = min(word.right - word.left, 10 * line.size) + line.size * (0.3 + slack)
        return margin - line.left > _NARROWEST_COLUMN * line.size and line.right + needed > margin

    @staticmethod
    def _column(line: PdfLine) -> tuple[int, int]:
        return line.page, int(line.left // 40)


def _marker(line: PdfLine) -> Marker | None:
    first = line.words[0]
    # Word's second-level bullet is the letter o, and a symbol font's bullet may map to anything.
    odd_bullet = first.text in _ODD_BULLETS or (len(first.text) == 1 and "\ue000" <= first.text <= "\uf8ff")
    if (
        odd_bullet
        and len(line.words) > 1
        and line.words[1].left - first.right > (0.6 if first.text in "o§" else 0.1) * line.size
    ):
        return Marker(1, None)
    return list_marker(line.text)


def split_at_gaps(line: PdfLine) -> list[list[PdfWord]]:
    cells = [[line.words[0]]]
    for before, word in pairwise(line.words):
        if word.left - before.right > 1.5 * line.size:
            cells.append([])
        cells[-1].append(word)
    if len(cells) == 2 and len(cells[0]) == 1:
        label = cells[0][0].text
        is_clause = len(cells[1]) > 4 and _CLAUSE_NUMBER.fullmatch(label)
        if (
            _marker(line)
            or opens_with_box(label)
            or is_clause
            or label.endswith(":")
            or (line.bold and _SECTION_NUMBER.fullmatch(label))
        ):
            return [line.words]
    return cells


def _continues(group: LineGroup, line: PdfLine, marker: Marker | None, measures: _Spacing) -> bool:
    last = group.lines[-1]
    if group.cells or group.in_contents or abs(last.size - line.size) > 0.08 * line.size:
        return False
    drop = last.baseline - line.baseline
    new_column = line.page != last.page or (drop < 0 and line.left > last.right)
    is_title = line.size > 1.12 * measures.body and _are_centred(last, line)
    if not new_column and not 0 < drop <= (1.9 * line.size if is_title else measures.widest_spacing(line.size)):
        return False
    finished = ends_sentence(last.text)
    lower = line.text[0].islower()
    if _opens_entry(line, last):
        return False
    if marker:
        # A number or a dash may also open a line in the middle of a sentence.
        possible = (marker.ordinal or 0) > 1 or line.text[0] in "–·"
        hanging = not group.marker or line.left > group.lines[0].left + 0.5 * line.size
        return possible and hanging and not finished and not line.bold and measures.is_full(last, line, 0)
    if (last.bold != line.bold and not lower) or opens_clause(line.text, last.text):
        return False
    if new_column:
        return line.page - last.page <= 1 and not finished and (lower or measures.is_full(last, line, 0))
    if group.marker and line.left > group.lines[0].left + 0.5 * line.size and len(group.lines) == 1:
        return True
    if (lower and not finished) or (last.text[-1] == "-" and last.text[-2:-1].isalnum()):
        return True
    if is_labelled(line.text) and is_labelled(group.lines[0].text):
        return False
    if finished:
        indented = line.left > last.left + 0.8 * line.size
        left_list = group.marker and line.left < group.lines[0].left + 0.5 * line.size
        # An indented quotation has a right margin of its own.
        justified = len(group.lines) > 1 and abs(last.right - group.lines[-2].right) < 0.2 * line.size
        return not indented and not left_list and (justified or measures.is_full(last, line, 0))
    if is_title or (line.size > 1.3 * measures.body and drop < 1.35 * line.size):
        return not (is_title and (is_labelled(line.text) or line.text[0].isdigit()))
    return measures.is_full(last, line, 3)


def _opens_entry(line: PdfLine, last: PdfLine) -> bool:
    """Whether a line begins with a box, the mark of a footnote or the number of a clause."""
    first, *rest = line.words
    is_clause = bool(rest and _CLAUSE_NUMBER.fullmatch(first.text.strip())) and not rest[0].text.strip()[:1].islower()
    has_ended = ends_sentence(last.text) or last.text.endswith((";", "; and", "; or"))
    is_sub_clause = bool(_SUB_CLAUSE.fullmatch(first.text.strip()))
    return opens_with_box(line.text) or Look.RAISED in first.look or (has_ended and (is_clause or is_sub_clause))


def _are_centred(upper: PdfLine, lower: PdfLine) -> bool:
    return abs(upper.left + upper.right - lower.left - lower.right) < upper.size < 2 * abs(upper.left - lower.left)
