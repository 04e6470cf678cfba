"""Puts words together as lines."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from sources.readers.pdf.model import Box, DrawnLine, PdfLine, PdfWord, spaced

_NARROWEST_SPACE = 0.15  # In multiples of the type's size.
_MOST_ON_A_LEVEL = 50
_LONGEST_UNDERSCORE = 8  # In points.


def to_lines(words: Iterable[PdfWord], page: int) -> list[PdfLine]:
    """By position: PDFium's own line ends also fall around every superscript."""
    rows: list[list[PdfWord]] = []
    largest = None
    for word in words:
        if largest and abs(word.baseline - largest.baseline) < 0.6 * max(word.size, largest.size):
            _append(word, rows[-1])
            largest = word if word.size > largest.size else largest
        else:
            rows.append([word._replace(text=word.text.lstrip())])
            largest = word
    return _with_gaps_filled([PdfLine(page, row) for row in rows])


def nearest_line(box: Box, lines: list[PdfLine], reach: float) -> PdfLine | None:
    """Of the lines on a box's level, to within `reach` times their size. One that it opens is preferred."""

    def distance(line: PdfLine) -> tuple[bool, float]:
        off_level = abs(box.middle[1] - line.baseline - 0.3 * line.size) > 0.45 * line.size
        return off_level, max(line.left - box.right, 2 * (box.left - line.right))

    level = (line for line in lines if abs(box.middle[1] - line.baseline - 0.3 * line.size) < reach * line.size)
    return min(level, key=distance, default=None)


def insert(word: PdfWord, lines: list[PdfLine]) -> bool:
    """Put a word into the nearest line on its baseline, if there is one."""
    box = Box(word.left, word.baseline, word.right, word.baseline + 0.6 * word.size)
    if line := nearest_line(box, lines, reach=0.5):
        lines[lines.index(line)] = _with_words(line, [word])
    return bool(line)


def with_underscores(lines: list[PdfLine], across: list[DrawnLine]) -> list[PdfLine]:
    """TeX draws the underscore of "first_last@example.org" as a short rule between two words."""
    short = [rule for rule in across if rule.end - rule.start < _LONGEST_UNDERSCORE]
    if not 0 < len(short) <= _MOST_ON_A_LEVEL:
        return lines
    result = []
    for line in lines:
        level = [rule for rule in short if -0.1 < (line.baseline - rule.at) / line.size < 0.25]
        words = line.words[:1]
        for word in line.words[1:]:
            before = words[-1]
            if any(0 <= r.start - before.right + 1 < 3 and 0 <= word.left - r.end + 1 < 3 for r in level):
                word = word._replace(text=f"_{word.text.lstrip()}", left=before.right)
            words.append(word)
        result.append(PdfLine(line.page, words))
    return result


def _append(word: PdfWord, row: list[PdfWord]) -> None:
    before = row[-1]
    if word.text[0] == " ":
        row.append(word)
    elif not -word.size < word.left - before.right < _NARROWEST_SPACE * word.size:
        row += spaced([word])
    elif (word.look, word.anchor) == (before.look, before.anchor):
        left, right = min(before.left, word.left), max(before.right, word.right)
        row[-1] = before._replace(text=before.text + word.text, left=left, right=right, bold=before.bold and word.bold)
    else:
        row.append(word)


def _with_words(line: PdfLine, words: list[PdfWord]) -> PdfLine:
    at = next((at for at, word in enumerate(line.words) if word.left + word.right > 2 * words[0].left), len(line.words))
    before, after = line.words[:at], line.words[at:]
    is_joined = after and not after[0].text[0].isalnum() and after[0].left - words[-1].right < line.size
    return PdfLine(
        line.page,
        [*before, *(spaced(words) if before else words), *(after if is_joined or not after else spaced(after))],
    )


def _with_gaps_filled(lines: list[PdfLine]) -> list[PdfLine]:
    """What was typed into a blank, or over a correction, is stored long after the line that it completes."""
    levels: defaultdict[int, list[int]] = defaultdict(list)
    kept: list[PdfLine] = []
    for line in lines:
        level = round(line.baseline / 4)
        near = (at for step in (0, -1, 1) for at in levels[level + step][-_MOST_ON_A_LEVEL:])
        if (host := next((at for at in near if _fills_a_gap(line, kept[at])), None)) is None:
            levels[level].append(len(kept))
            kept.append(line)
        else:
            kept[host] = _with_words(kept[host], line.words)
    return kept


def _fills_a_gap(line: PdfLine, host: PdfLine) -> bool:
    slack = 0.3 * host.size
    return abs(line.baseline - host.baseline) < slack and any(
        before.right - slack < line.left and line.right < after.left + slack for before, after in pairwise(host.words)
    )
