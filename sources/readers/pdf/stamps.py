"""A watermark that is stored as a picture, or as the outlines of its letters."""

import math
from statistics import fmean
from typing import Any

import pypdfium2.raw as raw
from PIL import Image, ImageOps, ImageStat

from sources.readers import tesseract
from sources.readers.pdf import ocr
from sources.readers.pdf.drawing import Drawing, Shape
from sources.readers.pdf.model import Box, Extra, PdfPage, Remark, unplaced
from sources.readers.pdf.runs import Run
from sources.readers.spans import Look

_SMALLEST_LETTER = 24  # In points.
_FEWEST_CORNERS = 8
_MARGIN = 0.15  # Of the page. A letterhead has its ink there.
_PIXELS = 800  # Along the page's longer side.
_MOST_INK = 0.55  # Of the area that it spans. More makes a background or a photograph.
_MOST_WORDS = 8
PALE = 110  # Of 255.


def read_stamp(source: Any, drawing: Drawing, runs: list[Run], page: PdfPage) -> None:
    edges = Box(*source.get_bbox())
    middle = edges.grown(-0.3 * min(edges.width, edges.height))
    pictures = [p for p in drawing.pictures if p.pixels and p.box.meets(middle) and p.box.width > edges.width / 4]
    outlines = [shape for shape in drawing.shapes if _could_be_a_letter(shape)]
    if not pictures and not any(shape.box.meets(middle) for shape in outlines):
        return
    if any(not run.style.colour for run in runs):
        return  # The picture is a scan, and these are its words.
    grey = _alone(source, drawing, [p.handle for p in pictures] + [shape.handle for shape in outlines])
    grey = grey.crop((0, int(_MARGIN * grey.height), grey.width, int((1 - _MARGIN) * grey.height)))
    darkest, paper = ImageStat.Stat(grey).extrema[0][0], ImageStat.Stat(grey).median[0]
    ink = grey.point(lambda value: 255 * (value < (darkest + 2 * paper) / 3))
    is_pale = darkest > PALE
    is_under_text = any(p.box.holds(*run.box.middle) for p in pictures for run in runs)
    if paper - darkest < 8 or paper < 200 or not (bounds := ink.getbbox()) or not (is_under_text or is_pale):
        return
    ink = ink.crop(bounds)
    if ImageStat.Stat(ink).mean[0] > 255 * _MOST_INK or max(ink.size) < _PIXELS / 6:
        return
    if words := words_in(ink, _SMALLEST_LETTER * _PIXELS / max(edges.width, edges.height)):
        page.extras.append(Extra(unplaced(words, Look.WATERMARK)))
    elif is_under_text and is_pale:
        page.remarks.add(Remark.UNREAD_WATERMARK)


def _could_be_a_letter(shape: Shape) -> bool:
    if not shape.fill or not 0.45 < shape.fill.lightness < 0.98 or shape.box.height < _SMALLEST_LETTER:
        return False
    return sum(map(len, shape.outlines)) >= _FEWEST_CORNERS


def _alone(source: Any, drawing: Drawing, kept: list[Any]) -> Image.Image:
    """The page with nothing else on it."""
    everything: tuple[Any, ...] = (*drawing.texts.values(), *drawing.shapes, *drawing.pictures)
    wanted = set(map(id, kept))
    others = [each.handle for each in everything if id(each.handle) not in wanted]
    for handle in others:
        raw.FPDFPageObj_SetIsActive(handle, False)
    try:
        bitmap = source.render(scale=_PIXELS / max(source.get_size()), may_draw_forms=False, draw_annots=False)
        image: Image.Image = bitmap.to_pil().convert("L")
        return image
    finally:
        for handle in others:
            raw.FPDFPageObj_SetIsActive(handle, True)


def words_in(ink: Image.Image, least_height: float) -> str:
    if not tesseract.is_available():
        return ""
    level = ink.rotate(slope_of(ink), Image.Resampling.BICUBIC, expand=True)
    level = level.crop(level.getbbox())
    scale = min(1, 70 / level.height)
    small = ImageOps.expand(ImageOps.invert(ImageOps.scale(level, scale)), 30, "white")
    words = ocr.sure_words(small, least_height * scale * 0.7)
    return " ".join(words) if len(words) <= _MOST_WORDS and sum(map(str.isalpha, "".join(words))) > 3 else ""


def slope_of(ink: Image.Image) -> float:
    """The degrees by which the ink's longest axis falls."""
    small = ink.reduce(4)
    points = [divmod(at, small.width) for at, value in enumerate(small.tobytes()) if value]
    middle_y, middle_x = (fmean(axis) for axis in zip(*points, strict=True))
    offsets = [(x - middle_x, y - middle_y) for y, x in points]
    rough = math.degrees(math.atan2(2 * sum(x * y for x, y in offsets), sum(x * x - y * y for x, y in offsets)) / 2)

    def height(degrees: float) -> float:
        across = [y * math.cos(math.radians(degrees)) - x * math.sin(math.radians(degrees)) for x, y in offsets]
        return max(across) - min(across)

    return min((rough + step for step in range(-10, 11)), key=height)
