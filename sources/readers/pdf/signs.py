"""Signs that open a line and that no text names. Without its no-entry sign, "Use the lift" would be an order."""

import math
import re
from collections.abc import Iterator
from typing import Any

from PIL import Image, ImageChops, ImageStat

from sources.language.english.looks import UNREAD_SIGN
from sources.readers import looks
from sources.readers.pdf.drawing import Colour, Drawing
from sources.readers.pdf.model import Box, PdfLine, PdfWord, spaced

# A glyph whose font does not name it. The last of the private codes are the parts of tall brackets.
UNNAMED = re.compile("[\x00\ufffd\ue000-\uf8e4\U000f0000-\U0010ffff]{1,2}")
SMALLEST, _LARGEST = 0.55, 3  # In multiples of the type's size. A smaller one is a bullet.
_WIDEST_GAP = 2.5
_MOST_SIGNS = 100
_SIDE = 40  # Of the picture in which a sign is looked at, in pixels.
_MARGIN = 0.08  # Of the page. An icon there is a logo.
_WORD = re.compile(r"[^\W\d]{3}")  # A line with none is a formula, and the sign is its bracket.
_CONTACT = re.compile(r"^[\d+(]|\w@\w|www\.|://")


def sign_in(image: Image.Image) -> str:
    """What a picture of one sign shows. It is empty if that changes nothing, as with a bullet or a green tick."""
    red, green, blue = image.convert("RGB").split()
    ink = ImageChops.darker(ImageChops.darker(red, green), blue).point(lambda value: 255 * (value < 170))
    if not (bounds := ink.getbbox()):
        return UNREAD_SIGN
    reds, greens = (
        ImageChops.subtract(one, ImageChops.lighter(other, blue)).point(lambda lead: 255 * (lead > 40))
        for one, other in ((red, green), (green, red))
    )
    shape = (reds if _share(reds) > 0.3 * _share(ink) else ink).crop(bounds).resize((_SIDE, _SIDE))

    def inked(radius: float, *degrees: int) -> int:
        """How many of these points have ink at or beside them."""
        turns = (math.radians(each) for each in degrees)
        points = (((1 + radius * math.cos(t)) * _SIDE / 2, (1 + radius * math.sin(t)) * _SIDE / 2) for t in turns)
        return sum(_share(shape.crop((int(x) - 1, int(y) - 1, int(x) + 2, int(y) + 2))) > 0.2 for x, y in points)

    sides, corners = inked(0.93, 0, 90, 180, 270), inked(1.3, 45, 135, 225, 315)
    if sides == corners == 4:
        inside = _share(shape.crop((_SIDE // 5, _SIDE // 5, 4 * _SIDE // 5, 4 * _SIDE // 5)))
        return "" if inside > 0.9 else looks.box(True) if inside > 0.08 else looks.box(False)
    if _share(greens) > 0.5 * _share(ink):
        return ""
    is_round = inked(0.9, *range(0, 360, 30)) == 12
    diagonals = sorted((inked(0.45, 45, 225), inked(0.45, 135, 315)))
    is_barred = not inked(0.4, 0, 180) and not inked(0, 0) and inked(0.55, 90, 270) == 2
    is_slashed = diagonals == [0, 2] and inked(0, 0)
    is_a_cross = diagonals == [2, 2] and inked(0, 0) and not sides
    if is_a_cross or (is_round and (is_barred or is_slashed)):
        return looks.CROSS
    is_a_disc = is_round and _share(shape.crop((_SIDE // 4, _SIDE // 4, 3 * _SIDE // 4, 3 * _SIDE // 4))) > 0.97
    return "" if is_a_disc else UNREAD_SIGN


def _share(mask: Image.Image) -> float:
    return ImageStat.Stat(mask).mean[0] / 255


def place_signs(source: Any, lines: list[PdfLine], drawing: Drawing, glyphs: list[Box], quarters: int) -> None:
    """Open each line with the sign that stands before it: a small picture, a red drawing or an unnamed glyph."""
    page = Box(*source.get_bbox())
    body = page.turned(quarters).grown(-_MARGIN * page.height)
    for box in [*glyphs, *_icons(drawing)][:_MOST_SIGNS]:
        turned = box.turned(quarters)
        line = max((each for each in lines if _opens(turned, each)), key=lambda each: each.baseline, default=None)
        if not line or looks.opens_with_sign(line.text) or not page.holds(*box.middle):
            continue
        sign = sign_in(_picture(source, box.grown(0.5).within(page), page, quarters))
        if box in glyphs and sign in (looks.box(True), looks.box(False)):
            sign = UNREAD_SIGN  # A font draws a box for any character that it lacks.
        is_a_logo = box not in glyphs and (not body.bottom < line.baseline < body.top or _CONTACT.search(line.text))
        if sign and not (sign == UNREAD_SIGN and is_a_logo):
            words = line.words[bool(UNNAMED.fullmatch(line.words[0].text)) :]
            opening = PdfWord(sign, turned.left, max(turned.right, words[0].left - line.size), line.baseline, line.size)
            lines[lines.index(line)] = PdfLine(line.page, [opening._replace(bold=line.bold), *spaced(words)])


def _icons(drawing: Drawing) -> Iterator[Box]:
    red = [shape.box for shape in drawing.shapes if _is_red(shape.fill) or _is_red(shape.stroke)]
    for box in (*(picture.box for picture in drawing.pictures if picture.pixels), *red):
        if 0.7 * box.height < box.width < 1.4 * box.height < 100:
            yield box


def _is_red(colour: Colour | None) -> bool:
    return bool(colour and colour.red > max(colour.green, colour.blue) + 80)


def _opens(box: Box, line: PdfLine) -> bool:
    words = line.words[bool(UNNAMED.fullmatch(line.words[0].text)) :]
    if not words or not SMALLEST < max(box.width, box.height) / line.size < _LARGEST:
        return False
    is_level = box.bottom - 0.3 * line.size < line.baseline + 0.3 * line.size < box.top + 0.3 * line.size
    is_near = -0.2 < (words[0].left - box.right) / line.size < _WIDEST_GAP
    return is_level and is_near and bool(_WORD.search(line.text))


def _picture(source: Any, box: Box, page: Box, quarters: int) -> Image.Image:
    crop = (box.left - page.left, box.bottom - page.bottom, page.right - box.right, page.top - box.top)
    scale = 2 * _SIDE / max(box.width, box.height)
    bitmap = source.render(scale=scale, rotation=-source.get_rotation() % 360, crop=crop, may_draw_forms=False)
    image: Image.Image = bitmap.to_pil().rotate(-90 * quarters, expand=True)
    return image
