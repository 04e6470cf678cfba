"""Reading order. Files mostly store text in that order, columns included, but forms and reports do not."""

from itertools import pairwise
from unicodedata import bidirectional

from sources.readers.pdf.model import PdfLine

_SHORTEST_COLUMN = 3  # lines


def in_reading_order(lines: list[PdfLine]) -> list[PdfLine]:
    if not any(_goes_up(before, after) for before, after in pairwise(lines)):
        return _left_to_right(lines)
    downwards = sorted(lines, key=lambda line: -round(line.baseline))
    side_by_side = sum(
        upper.baseline - lower.baseline < upper.size and (upper.right < lower.left or lower.right < upper.left)
        for upper, lower in pairwise(downwards)
    )
    return _left_to_right(lines) if side_by_side > len(lines) // 10 else downwards


def _goes_up(before: PdfLine, after: PdfLine) -> bool:
    rise = (after.baseline - before.baseline) / before.size
    return rise > 4 or (rise > 0.8 and abs(after.left - before.left) < 1)


def _left_to_right(lines: list[PdfLine]) -> list[PdfLine]:
    """Moves a column before any that was stored earlier and stands to its right."""
    if any(bidirectional(line.text[0]) in ("R", "AL") for line in lines):
        return lines
    runs: list[list[PdfLine]] = []
    for line in lines:
        last = runs[-1][-1] if runs else None
        if not last or line.baseline > last.baseline or line.left > last.right or line.right < last.left:
            runs.append([])
        runs[-1].append(line)
    ordered: list[list[PdfLine]] = []
    for run in runs:
        at = len(ordered)
        while at and _stands_left(run, ordered[at - 1]):
            at -= 1
        ordered.insert(at, run)
    return [line for run in ordered for line in run]


def _stands_left(run: list[PdfLine], other: list[PdfLine]) -> bool:
    if min(len(run), len(other)) < _SHORTEST_COLUMN:
        return False
    beside = run[0].baseline > other[-1].baseline and other[0].baseline > run[-1].baseline
    return beside and max(line.right for line in run) < min(line.left for line in other)
