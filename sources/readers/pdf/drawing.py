"""What a page paints besides its text, and in which order. Positions are those of the unturned page."""

import ctypes
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sources.readers.pdf.model import Box, Point

_DEEPEST_FORM = 8
_MOST_SEGMENTS = 2000


class Colour(NamedTuple):
    """Each part runs from 0 to 255."""

    red: int
    green: int
    blue: int
    alpha: int = 255

    @property
    def lightness(self) -> float:
        """From 0 for black to 1 for white, as it shows on white paper."""
        own = (0.3 * self.red + 0.59 * self.green + 0.11 * self.blue) / 255
        return 1 - (1 - own) * self.alpha / 255

    def is_like(self, other: "Colour") -> bool:
        return all(abs(mine - theirs) < 40 for mine, theirs in zip(self[:3], other[:3], strict=True))


WHITE = Colour(255, 255, 255)


@dataclass(eq=False)
class Shape:
    """A path. It can be asked for its outlines only while its page is open."""

    handle: Any
    outer: Any  # The matrix of the forms that it is inside.
    order: int
    box: Box
    fill: Colour | None
    stroke: Colour | None

    @cached_property
    def outlines(self) -> list[list[Point]]:
        """The points of each part. A curve is given by its control points."""
        matrix = _matrix(self.handle).multiply(self.outer)
        outlines: list[list[Point]] = []
        x, y = ctypes.c_float(), ctypes.c_float()
        for segment, kind in self._segments:
            if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
                outlines.append([])
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            outlines[-1].append(matrix.on_point(x.value, y.value))
        return outlines

    @cached_property
    def is_curved(self) -> bool:
        return any(kind == raw.FPDF_SEGMENT_BEZIERTO for _, kind in self._segments)

    @cached_property
    def pen_width(self) -> float:
        if not self.stroke:
            return 0
        raw.FPDFPageObj_GetStrokeWidth(self.handle, width := ctypes.c_float())
        matrix = _matrix(self.handle).multiply(self.outer)
        return float(width.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5)

    @cached_property
    def _segments(self) -> list[tuple[Any, int]]:
        count = raw.FPDFPath_CountSegments(self.handle)
        segments = (raw.FPDFPath_GetPathSegment(self.handle, at) for at in range(count * (count <= _MOST_SEGMENTS)))
        return [(segment, raw.FPDFPathSegment_GetType(segment)) for segment in segments]


class Picture(NamedTuple):
    order: int
    box: Box
    pixels: int  # A gradient has none.
    handle: Any


class TextObject(NamedTuple):
    handle: Any
    order: int
    forms: tuple[Any, ...]  # Those that it is inside.


@dataclass
class Drawing:
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    texts: dict[int, TextObject] = field(default_factory=dict)  # By address.
    count: int = 0

    def add(self, handle: Any, outer: Any, forms: tuple[Any, ...]) -> None:
        self.count += 1
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            self.texts[address(handle)] = TextObject(handle, self.count, forms)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPath_GetDrawMode(handle, is_filled := ctypes.c_int(), is_stroked := ctypes.c_int())
            fill = fill_colour(handle) if is_filled.value else None
            stroke = stroke_colour(handle) if is_stroked.value else None
            self.shapes.append(Shape(handle, outer, self.count, _bounds(handle, outer), fill, stroke))
        elif kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING):
            raw.FPDFImageObj_GetImagePixelSize(handle, width := ctypes.c_uint(), height := ctypes.c_uint())
            self.pictures.append(Picture(self.count, _bounds(handle, outer), width.value * height.value, handle))
        elif kind == raw.FPDF_PAGEOBJ_FORM and len(forms) < _DEEPEST_FORM:
            inner = _matrix(handle).multiply(outer)
            for index in range(raw.FPDFFormObj_CountObjects(handle)):
                self.add(raw.FPDFFormObj_GetObject(handle, index), inner, (*forms, handle))


def drawing_of(page: Any) -> Drawing:
    drawing, unmoved = Drawing(), pdfium.PdfMatrix()
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        drawing.add(raw.FPDFPage_GetObject(page.raw, index), unmoved, ())
    return drawing


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def fill_colour(handle: Any) -> Colour:
    return _colour(raw.FPDFPageObj_GetFillColor, handle)


def stroke_colour(handle: Any) -> Colour:
    return _colour(raw.FPDFPageObj_GetStrokeColor, handle)


def _colour(get: Any, handle: Any) -> Colour:
    parts = [ctypes.c_uint() for _ in range(4)]
    return Colour(*(part.value for part in parts)) if get(handle, *parts) else Colour(0, 0, 0)


def _matrix(handle: Any) -> Any:
    raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX(1, 0, 0, 1, 0, 0))
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(handle: Any, outer: Any) -> Box:
    edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *edges)
    return Box(*outer.on_rect(*(edge.value for edge in edges)))
