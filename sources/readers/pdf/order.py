"""Reading order. Files mostly store text in that order, columns included, but forms and reports do not."""

from itertools import pairwise

from sources.readers.pdf.model import Line


def in_reading_order(lines: list[Line]) -> list[Line]:
    if not any(after.baseline - before.baseline > 4 * before.size for before, after in pairwise(lines)):
        return lines
    downwards = sorted(lines, key=lambda line: -round(line.baseline))
    side_by_side = sum(
        upper.baseline - lower.baseline < upper.size and (upper.right < lower.left or lower.right < upper.left)
        for upper, lower in pairwise(downwards)
    )
    return lines if side_by_side > len(lines) // 10 else downwards
