"""Prepares the picture of a page for OCR, which misreads crooked lines and loses words that rules touch."""

import re
from collections.abc import Iterator
from itertools import pairwise

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from sources.readers.pdf.model import Box

_STEEPEST_SKEW = 6  # In degrees.
_SAMPLE = 900  # The pixels along the longer side of the copy in which skew is measured.
_FAINTEST_INK = 50  # Of 255, as a difference from the paper around it.
# In points. Letters have no stroke that is both so long and so thin.
_SHORTEST_ACROSS, _SHORTEST_DOWN, _THICKEST_RULE = 24, 28, 2.5
_MOST_STRETCHES = 20_000  # More make a photograph.


def straightened(image: Image.Image) -> Image.Image:
    """Level lines of text make the sharpest stripes, when each row of pixels is averaged."""
    sample = _ink(image.reduce(max(1, max(image.size) // _SAMPLE)))

    def sharpness(degrees: float) -> float:
        rows = sample.rotate(degrees).convert("F").resize((1, sample.height), Image.Resampling.BOX)
        return sum((above - below) ** 2 for above, below in pairwise(memoryview(rows.tobytes()).cast("f")))

    rough = max(
        sorted((step / 2 for step in range(-2 * _STEEPEST_SKEW, 2 * _STEEPEST_SKEW + 1)), key=abs), key=sharpness
    )
    skew = max((rough + step / 10 for step in (0, -1, 1, -2, 2, -3, 3)), key=sharpness)
    return image.rotate(skew, Image.Resampling.BICUBIC, expand=True, fillcolor="white") if abs(skew) > 0.15 else image


def take_rules(image: Image.Image, scale: float) -> tuple[Image.Image, list[Box]]:
    """Return the picture without its straight lines, and where they were, in pixels from the top left."""
    ink = _ink(image)
    rules = list(_lines_across(ink, _SHORTEST_ACROSS, scale))
    turned = _lines_across(ink.transpose(Image.Transpose.TRANSPOSE), _SHORTEST_DOWN, scale)
    rules += [Box(line.bottom, line.left, line.top, line.right) for line in turned]
    return without_rules(image, rules), rules


def without_rules(image: Image.Image, rules: list[Box]) -> Image.Image:
    cleared = image.copy()
    pen = ImageDraw.Draw(cleared)
    for rule in rules:
        pen.rectangle(rule.grown(1), fill="white")
    return cleared


def glyphs_in(image: Image.Image, area: Box) -> list[Box]:
    """The marks in a stretch of one line, from the left. They are measured in pixels from the top left."""
    left, top, right, bottom = map(int, area.within(Box(0, 0, *image.size)))
    if right <= left or bottom <= top:
        return []
    ink = image.crop((left, top, right, bottom)).point(lambda value: 255 * (value < 150))
    found = []
    for stretch in re.finditer(b"\x01+", bytes(ink.getprojection()[0])):
        _, high, _, low = ink.crop((stretch.start(), 0, stretch.end(), ink.height)).getbbox() or (0, 0, 0, 0)
        found.append(Box(left + stretch.start(), top + high, left + stretch.end(), top + low))
    return found


def _ink(image: Image.Image) -> Image.Image:
    """White where the picture is darker than its surroundings, so that a shadow or a tinted cell is no ink."""
    paper = image.reduce(8).filter(ImageFilter.MaxFilter(5)).resize(image.size)
    return ImageChops.subtract(paper, image).point(lambda depth: 255 * (depth > _FAINTEST_INK))


def _lines_across(ink: Image.Image, shortest: float, scale: float) -> Iterator[Box]:
    return (line for line in blots_in(ink, max(2, shortest * scale)) if line.height < _THICKEST_RULE * scale)


def blots_in(ink: Image.Image, narrowest: float = 1) -> Iterator[Box]:
    """The boxes around the patches of white that hang together, in pixels from the top left."""
    pixels, stretch = ink.tobytes(), re.compile(rb"\xff{%d,}" % narrowest)
    rows = [
        [Box(found.start() - at, y, found.end() - at - 1, y) for found in stretch.finditer(pixels, at, at + ink.width)]
        for y, at in enumerate(range(0, len(pixels), ink.width))
    ]
    growing: list[Box] = []
    for row in [*rows, []] if sum(map(len, rows)) < _MOST_STRETCHES else []:
        reached: list[Box] = []
        for piece in row:
            for above in [line for line in (*growing, *reached) if line.meets(piece.grown(1))]:
                (growing if above in growing else reached).remove(above)
                piece = piece.joined(above)
            reached.append(piece)
        yield from growing
        growing = reached
