"""The straight lines drawn on a page, which are how most tables show their cells."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sources.readers.pdf.model import DrawnLine, Rules, turn

_THIN = 2.5
_MOST_PATHS = 6000  # more make a drawing
_MOST_SEGMENTS = 2000

_Point = tuple[float, float]


def find_rules(page: Any, quarters: int) -> Rules:
    across, down = [], []
    paths = list(islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=4), _MOST_PATHS))
    for path in paths if len(paths) < _MOST_PATHS else []:
        for start, end in _strokes(path):
            (x0, y0), (x1, y1) = turn(*start, quarters), turn(*end, quarters)
            if abs(y1 - y0) <= _THIN < abs(x1 - x0):
                across.append(DrawnLine((y0 + y1) / 2, min(x0, x1), max(x0, x1)))
            elif abs(x1 - x0) <= _THIN < abs(y1 - y0):
                down.append(DrawnLine((x0 + x1) / 2, min(y0, y1), max(y0, y1)))
    return Rules(_joined(across), _joined(down))


def _strokes(path: Any) -> Iterator[tuple[_Point, _Point]]:
    """Many programs draw a rule as a thin filled box. A thick one is shading, and rules nothing."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path.raw, fill, stroke)
    for points in _outlines(path):
        if stroke.value:
            yield from pairwise(points)
        elif fill.value and points:
            xs, ys = zip(*points, strict=True)
            yield (min(xs), min(ys)), (max(xs), max(ys))


def _outlines(path: Any) -> list[list[_Point]]:
    count = raw.FPDFPath_CountSegments(path.raw)
    if count > _MOST_SEGMENTS:
        return []
    matrix, owner = pdfium.PdfMatrix(), path
    while owner is not None:
        matrix, owner = matrix.multiply(owner.get_matrix()), owner.container
    outlines: list[list[_Point]] = [[]]
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path.raw, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return outlines


def _joined(pieces: list[DrawnLine]) -> list[DrawnLine]:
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
