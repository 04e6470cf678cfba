"""The straight lines drawn on a page, which are how most tables show their cells."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sources.readers.pdf.drawing import Drawing, Shape
from sources.readers.pdf.model import Box, DrawnLine, Rules

_THIN = 2.5
_MOST_SHAPES = 6000  # more make a drawing


class Stroke(NamedTuple):
    line: DrawnLine
    is_across: bool
    shape: Shape


def find_strokes(drawing: Drawing, quarters: int) -> list[Stroke]:
    strokes = []
    for shape in drawing.shapes if len(drawing.shapes) < _MOST_SHAPES else []:
        for box in (box.turned(quarters) for box in _extents(shape)):
            x, y = box.middle
            if box.height <= _THIN < box.width:
                strokes.append(Stroke(DrawnLine(y, box.left, box.right), True, shape))
            elif box.width <= _THIN < box.height:
                strokes.append(Stroke(DrawnLine(x, box.bottom, box.top), False, shape))
    return strokes


def as_rules(strokes: list[Stroke]) -> Rules:
    across = [stroke.line for stroke in strokes if stroke.is_across]
    return Rules(joined(across), joined([stroke.line for stroke in strokes if not stroke.is_across]))


def _extents(shape: Shape) -> Iterator[Box]:
    """Many programs draw a rule as a thin filled box. A thick one is shading, and rules nothing."""
    for points in [] if shape.is_curved else shape.outlines:
        if shape.stroke:
            yield from map(Box.around, pairwise(points))
        elif shape.fill:
            yield Box.around(points)


def joined(pieces: list[DrawnLine]) -> list[DrawnLine]:
    """Makes one rule of those that each cell draws for itself."""
    levels: defaultdict[float, list[DrawnLine]] = defaultdict(list)
    level = None
    for piece in sorted(pieces):
        level = piece.at if level is None or piece.at - level > _THIN + 1 else level
        levels[level].append(piece)
    rules: list[DrawnLine] = []
    for at, group in levels.items():
        for index, piece in enumerate(sorted(group, key=lambda piece: piece.start)):
            if index and piece.start <= rules[-1].end + _THIN + 1:
                rules[-1] = rules[-1]._replace(end=max(rules[-1].end, piece.end))
            else:
                rules.append(piece._replace(at=at))
    return rules
