"""Groups lines into paragraphs, list items and table rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, takewhile
from operator import is_not

from sources.language.english.words import DETERMINERS, PREPOSITIONS
from sources.language.governing import qualifies
from sources.readers.looks import opens_with_sign
from sources.readers.pdf.model import Cell, PdfLine, PdfWord, usual_size
from sources.readers.prose import Marker, ends_sentence, is_labelled, list_marker, opens_clause
from sources.readers.spans import Look

_LEADER = re.compile(r"(?:\. ?){5}\s?\w{1,4}$")
_SECTION_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,4}\.?")
_CLAUSE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,4}\.?|\(?(?:[ivx]{1,5}|[A-Z])[.)]")
_SUB_CLAUSE = re.compile(r"\((?:[ivx]{1,5}|[A-Z])\)")
_WORD = re.compile(r"[^\W\d]{3}|[\u3040-\ud7af]")
_PLAIN = re.compile(r"[-–−+$€£(\d][-–\d.,:/%*)$€£'’ ]*[^\W\d]{0,2}|[A-Z][A-Za-z\d/.-]*|[•✓✔✗✘x☐☑☒–—]|███.*")
_ODD_BULLETS = frozenset("o§\ufffd❏❐❑❒❍")
_NARROWEST_COLUMN = 12  # in multiples of the type's size, as the next two are
_WIDEST_LEADING = 1.9
COLUMN_GAP = 1.5
_LONGEST_INTERRUPTION = 12  # in paragraphs


@dataclass
class LineGroup:
    lines: list[PdfLine]
    marker: Marker | None = None
    cells: list[Cell] = field(default_factory=list)  # of a table's row
    in_contents: bool = False
    interrupts: bool = False  # It stands in the middle of another paragraph.


def group_lines(lines: list[PdfLine]) -> list[LineGroup]:
    measures = _Spacing(lines)
    split = [[line.words] if line.cells else split_at_gaps(line) for line in lines]
    groups: list[LineGroup] = []
    resumed = None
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
        elif resumed and resumed.lines[-1] is lines[index - 1] and _continues(resumed, line, marker, measures):
            resumed.lines.append(line)
        elif groups and groups[-1].lines[-1] is lines[index - 1] and _continues(groups[-1], line, marker, measures):
            groups[-1].lines.append(line)
        elif not marker and (resumed := _interrupted(groups, line, measures)):
            resumed.lines.append(line)
            for group in takewhile(partial(is_not, resumed), reversed(groups)):
                group.interrupts = True
        else:
            groups.append(LineGroup([line], marker))
    for before, group in (*pairwise(groups), *pairwise(reversed(groups))):
        # Contents often lead no dots from a chapter's title to its page.
        group.in_contents |= before.in_contents and _gives_a_page(group, before)
    return groups


def _interrupted(groups: list[LineGroup], line: PdfLine, measures: "_Spacing") -> LineGroup | None:
    """The paragraph that a line of the body goes on with, past footnotes, a caption or a box in smaller type."""
    recent = groups[: -_LONGEST_INTERRUPTION - 1 : -1]
    between = list(takewhile(lambda group: group.lines[0].size < 0.92 * line.size, recent))
    if line.bold or line.size != measures.body or not 0 < len(between) < len(recent):
        return None
    group = recent[len(between)]
    last = group.lines[-1]
    is_cut = _is_cut(last, line) or (len(group.lines) > 1 and not any(each.cells for each in between))
    return group if is_cut and measures.is_full(last, line, 0) and _continues(group, line, None, measures) else None


def _is_cut(line: PdfLine, following: PdfLine) -> bool:
    """Whether the words alone show that a sentence runs from one line to the next."""
    dangles = len(line.words) > 4 and line.words[-1].text.strip() in DETERMINERS | PREPOSITIONS
    return dangles or (following.text[0].islower() and not ends_sentence(line.text))


def _gives_a_page(group: LineGroup, entry: LineGroup) -> bool:
    line = group.lines[0]
    is_aligned = abs(line.right - entry.lines[0].right) < 0.5 * line.size
    return len(group.cells) > 1 and is_aligned and line.words[-1].text.strip().isdecimal()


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
        self._wrapped_at = dict(_margins_of_passages(lines))
        self._spacing = {size: counts.most_common(1)[0][0] for size, counts in spacings.items()}

    def widest_spacing(self, size: float) -> float:
        return 1.15 * self._spacing[size] + 0.5 if size in self._spacing else 1.55 * size

    def is_full(self, line: PdfLine, following: PdfLine, slack: float) -> bool:
        """Whether the next line's first word had no room on this one."""
        page, column = self._column(line)
        margin = self._wrapped_at.get(line) or max(self._margins.get((page, column + step), 0) for step in (-1, 0, 1))
        word = following.words[0]
        needed = min(word.right - word.left, 10 * line.size) + line.size * (0.3 + slack)
        return margin - line.left > _NARROWEST_COLUMN * line.size and line.right + needed > margin

    @staticmethod
    def _column(line: PdfLine) -> tuple[int, int]:
        return line.page, int(line.left // 40)


def _margins_of_passages(lines: list[PdfLine]) -> Iterator[tuple[PdfLine, float]]:
    """Text in a column or beside a picture has a margin of its own, which shows where it is plainly wrapped."""
    passages: list[list[PdfLine]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        is_under = above and 0 < above.baseline - line.baseline < 1.7 * line.size
        if not (above and is_under and abs(above.left - line.left) < 3 * line.size):
            passages.append([])
        passages[-1].append(line)
    for passage in passages:
        wrapped = [
            a.right for a, b in pairwise(passage) if b.text[0].islower() and not (ends_sentence(a.text) or _marker(b))
        ]
        margin = max(line.right for line in passage)
        if wrapped and margin - max(wrapped) < 5 * passage[0].size:
            yield from ((line, margin) for line in passage)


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


def split_at_gaps(line: PdfLine, gap: float = COLUMN_GAP) -> list[list[PdfWord]]:
    cells = [[line.words[0]]]
    for before, word in pairwise(line.words):
        if word.left - before.right > gap * line.size:
            cells.append([])
        cells[-1].append(word)
    if len(cells) == 2 and len(cells[0]) == 1:
        label = cells[0][0].text
        is_clause = len(cells[1]) > 4 and _CLAUSE_NUMBER.fullmatch(label)
        if (
            _marker(line)
            or opens_with_sign(label)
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
    finished = ends_sentence(last.text)
    lower = line.text[0].islower()
    is_cut = _is_cut(last, line)
    widest = 1.9 * line.size if is_title else measures.widest_spacing(line.size)
    if is_cut and not line.words[0].text.endswith(":") and measures.is_full(last, line, 0):
        widest = max(widest, _WIDEST_LEADING * line.size)  # An exponent or a tall letter pushes lines apart.
    if not new_column and not 0 < drop <= widest:
        return False
    if _opens_entry(line, last):
        return False
    if marker:
        # A number or a dash may also open a line in the middle of a sentence.
        possible = (marker.ordinal or 0) > 1 or line.text[0] in "–·"
        hanging = not group.marker or line.left > group.lines[0].left + 0.5 * line.size
        is_full = measures.is_full(last, line, 0) or (line.text[0] == "·" and " · " in last.text)
        return possible and hanging and not finished and not line.bold and is_full
    is_partly_bold = line.size > 1.3 * measures.body and all(any(w.bold for w in each.words) for each in (last, line))
    if (last.bold != line.bold and not (lower or is_title or is_partly_bold)) or opens_clause(line.text, last.text):
        return False
    is_outdented = group.marker and line.left < group.lines[0].left + 0.5 * line.size and not new_column
    if is_outdented and last.text.endswith((",", ";")) and qualifies(line.text) and not measures.is_full(last, line, 0):
        return False  # An "unless" back at the margin is about the whole list, and not its last item.
    if new_column:
        return line.page - last.page <= 1 and not finished and (is_cut or measures.is_full(last, line, 0))
    if group.marker and line.left > group.lines[0].left + 0.5 * line.size and len(group.lines) == 1:
        return True
    if is_cut or (last.text[-1] == "-" and last.text[-2:-1].isalnum()):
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
    return opens_with_sign(line.text) or Look.RAISED in first.look or (has_ended and (is_clause or is_sub_clause))


def _are_centred(upper: PdfLine, lower: PdfLine) -> bool:
    return abs(upper.left + upper.right - lower.left - lower.right) < upper.size < 2 * abs(upper.left - lower.left)
