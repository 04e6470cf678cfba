"""A watermark or a stamp that was printed on a scanned page, and so is in one picture with the text.

Its strokes are thicker than those of text. Once the thin strokes are closed up, it is what remains.
"""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import accumulate
from statistics import median_low
from typing import Any, NamedTuple

from PIL import Image, ImageChops, ImageFilter, ImageStat

from sources.language.english.dictionary import dictionary
from sources.readers import tesseract
from sources.readers.pdf import ocr
from sources.readers.pdf.model import Box, Extra, PdfPage, Remark, unplaced
from sources.readers.pdf.runs import Run
from sources.readers.pdf.scans import blots_in, straightened
from sources.readers.pdf.stamps import PALE, slope_of, words_in
from sources.readers.spans import Look

_PIXELS_A_POINT = 2
# In pixels at that scale.
_THINNEST_STROKE, _LONGEST_STROKE = 4, 256
_SMALLEST_LETTER, _LARGEST_HEADING, _SHORTEST_MARK = 30, 54, 120
_REACH = 8  # Of a letter's thin parts, from its thick ones.
# Of 255, as differences.
_FAINTEST_MARK, _FAINTEST_TEXT = 18, 50
_LEAST_SLANT = 8  # In degrees.
_SHORTEST_UNREAD = 1 / 3  # Of the page. A shorter patch that spells nothing is the shading of a figure.
_MOST_LETTERS, _MOST_MARKS = 300, 4

_Choice = Callable[[Image.Image, Image.Image], Image.Image]


class _Mark(NamedTuple):
    box: Box
    ink: Image.Image  # White where its strokes are, within `box`.
    tone: int
    is_pale: bool  # It can be told from the text by its tone alone.
    crosses_text: bool


def read_scan(image: Image.Image, scale: float, number: int, locale: str) -> PdfPage:
    """`image` is grey, and has `scale` pixels a point."""
    marked, image = PdfPage(number), straightened(image)
    for mark in _read_marks(image, scale, marked):
        if mark.is_pale or not mark.crosses_text:
            image = _without(mark, image, scale)
        else:
            marked.remarks.add(Remark.STAMP_OVER_TEXT)
    page = ocr.recognise(image, scale, number, locale)
    if page.lines:
        page.extras += marked.extras
        page.remarks |= marked.remarks
    return page


def mark_transcribed(source: Any, runs: list[Run], page: PdfPage) -> None:
    """For a scan that another program has given its text. That may spell out a watermark, garble it or omit it."""
    sizes = [run.size for run in runs if not (run.style.colour or run.look)]
    if 2 * len(sizes) <= len(runs) or not tesseract.is_available():
        return
    scale = min(_PIXELS_A_POINT, ocr.scale_for(*source.get_size()))
    bitmap = source.render(scale=scale, grayscale=True, may_draw_forms=False)
    to_pixels, usual = bitmap.get_posconv(source).to_bitmap, median_low(sizes)
    for mark in _read_marks(bitmap.to_pil(), scale, page):
        for run in runs:
            x, y = (pixels * _PIXELS_A_POINT / scale for pixels in to_pixels(*run.box.middle))
            if run.size > 2 * usual and mark.box.holds(x, y):
                run.look |= Look.WATERMARK


def _read_marks(image: Image.Image, scale: float, page: PdfPage) -> Iterator[_Mark]:
    width, height = (max(1, round(side * _PIXELS_A_POINT / scale)) for side in image.size)
    for mark in _marks(image.resize((width, height), Image.Resampling.BOX)):
        smooth = mark.ink.filter(ImageFilter.BoxBlur(2)).point(lambda value: 255 * (value > 140))
        readings = (words_in(ink, _SMALLEST_LETTER) for ink in (smooth, mark.ink, smooth.rotate(180)))
        if words := next(filter(None, readings), ""):
            page.extras.append(Extra(unplaced(words, Look.WATERMARK)))
            if any(word not in dictionary() for word in re.findall(r"[^\W\d_]+", words.lower())):
                page.remarks.add(Remark.UNREAD_WATERMARK)  # "ORAFT" would mark no draft.
            yield mark
        elif mark.is_pale and mark.crosses_text and _length([mark.box]) > _SHORTEST_UNREAD * min(width, height):
            page.remarks.add(Remark.UNREAD_WATERMARK)
            yield mark


def _marks(image: Image.Image) -> Iterator[_Mark]:
    thick = _closed(image, _THINNEST_STROKE, _THINNEST_STROKE)
    # A shadow, or a shaded row or column, runs further one way than any letter does.
    paper = ImageChops.darker(_closed(thick, _LONGEST_STROKE, 1), _closed(thick, 1, _LONGEST_STROKE))
    strokes, text = _darker_by(_FAINTEST_MARK, thick, paper), _darker_by(_FAINTEST_TEXT, image, thick)
    # Small print runs together into specks, which unlike a stroke have no even patch in or near them.
    even = ImageChops.subtract(strokes, _darker_by(_FAINTEST_TEXT // 2, image, thick))
    even = _spread(even, _THINNEST_STROKE, _THINNEST_STROKE, ImageChops.darker)
    strokes = ImageChops.darker(strokes, _spread(even, 2 * _REACH, 2 * _REACH, ImageChops.lighter))
    text_tone = _tone(image, text, 0.2)
    pale = thick.point(lambda value: 255 * (value > max(PALE, text_tone + _FAINTEST_TEXT)))
    dark = _spread(ImageChops.subtract(strokes, pale), 5, 5, ImageChops.lighter)  # With its blurred edges.
    for is_pale, layer in ((True, ImageChops.subtract(strokes, dark)), (False, ImageChops.subtract(strokes, pale))):
        for letters in _phrases(layer):
            whole = reduce(Box.joined, letters)
            box = Box(*map(int, whole.grown(_REACH)))
            ink = Image.new("L", image.size)
            for letter in letters:
                ink.paste(layer.crop(letter), (int(letter.left), int(letter.bottom)))
            ink = ink.crop(box)
            tone = _tone(thick.crop(box), ink, 0.5)
            others = ImageChops.darker(text, _darker_than(image, 0.7 * tone)) if is_pale else text
            mark = _Mark(box, ink, tone, is_pale, _crosses(ink, others.crop(box), is_pale=is_pale))
            if _is_a_watermark(mark, is_below_text=_share(text.crop((0, 0, text.width, box.bottom))) > 0.001):
                yield mark


def _is_a_watermark(mark: _Mark, *, is_below_text: bool) -> bool:
    """A title or a heading is large too, and may be pale, but it is level and has room of its own."""
    if _LEAST_SLANT < slope_of(mark.ink) % 90 < 90 - _LEAST_SLANT:
        return True
    is_large = min(mark.box.width, mark.box.height) - 2 * _REACH > _LARGEST_HEADING
    return mark.is_pale and (mark.crosses_text or (is_large and is_below_text))


def _phrases(strokes: Image.Image) -> list[list[Box]]:
    """The large letters that stand together, the longest phrase first."""
    halved = blots_in(strokes.reduce(2).point(lambda value: 255 * (value > 0)))
    blots = (Box(2 * blot.left, 2 * blot.bottom, 2 * blot.right + 2, 2 * blot.top + 2) for blot in halved)
    letters = [blot for blot in blots if _could_be_a_letter(blot, strokes)]
    phrases: list[list[Box]] = []
    for letter in letters[:_MOST_LETTERS]:
        around = letter.grown(0.7 * min(letter.height, _LONGEST_STROKE))
        near = [phrase for phrase in phrases if any(map(around.meets, phrase))]
        phrases = [phrase for phrase in phrases if phrase not in near]
        phrases.append([letter, *(each for phrase in near for each in phrase)])
    long = [phrase for phrase in phrases if _length(phrase) >= _SHORTEST_MARK]
    return sorted(long, key=_length, reverse=True)[:_MOST_MARKS]


def _could_be_a_letter(blot: Box, strokes: Image.Image) -> bool:
    """A shaded cell and a black bar fill their boxes. Of the letters, only a narrow "I" does."""
    if blot.height < _SMALLEST_LETTER:
        return False
    return blot.width < blot.height / 2 or _share(strokes.crop(blot)) < 0.8


def _length(letters: list[Box]) -> float:
    whole = reduce(Box.joined, letters)
    return max(whole.width, whole.height)


def _crosses(ink: Image.Image, text: Image.Image, *, is_pale: bool) -> bool:
    """Text under a dark mark cannot be seen, so that right beside its strokes counts."""
    if not is_pale:
        ink = ImageChops.subtract(_spread(ink, 17, 17, ImageChops.lighter), _spread(ink, 7, 7, ImageChops.lighter))
    return _share(ImageChops.darker(ink, text)) > 0.004 * _share(ink)


def _without(mark: _Mark, image: Image.Image, scale: float) -> Image.Image:
    left, top, right, bottom = (round(edge * scale / _PIXELS_A_POINT) for edge in mark.box)
    part = image.crop((left, top, right, bottom))
    area = _spread(mark.ink, 2 * _REACH, 2 * _REACH, ImageChops.lighter).resize(part.size)
    if mark.is_pale:
        area = ImageChops.subtract(area, _darker_than(part, 0.75 * mark.tone))
    cleared = image.copy()
    cleared.paste(int(ImageStat.Stat(image).median[0]), (left, top), area)
    return cleared


def _closed(image: Image.Image, width: int, height: int) -> Image.Image:
    """Without whatever is dark, and too small to hold a box of this size."""
    lightest = _spread(image, width, height, ImageChops.lighter)
    return _spread(lightest.rotate(180), width, height, ImageChops.darker).rotate(180)


def _spread(image: Image.Image, width: int, height: int, choose: _Choice) -> Image.Image:
    """Each pixel becomes the choice among those in a box around it. Pillow's own filters take seconds for this."""
    for length, across, down in ((width, 1, 0), (height, 0, 1)):
        covered = 1
        while covered < length:
            step = min(covered, length - covered)
            image = choose(image, ImageChops.offset(image, across * step, down * step))
            covered += step
    return ImageChops.offset(image, -(width // 2), -(height // 2))


def _darker_by(least: int, image: Image.Image, backdrop: Image.Image) -> Image.Image:
    return ImageChops.subtract(backdrop, image).point(lambda depth: 255 * (depth > least))


def _darker_than(image: Image.Image, tone: float) -> Image.Image:
    return image.point(lambda value: 255 * (value < tone))


def _share(ink: Image.Image) -> float:
    return ink.histogram()[255] / max(1, ink.width * ink.height)


def _tone(image: Image.Image, ink: Image.Image, darkest_share: float) -> int:
    """The tone that this share of the ink is darker than."""
    counts = image.histogram(ink)
    wanted = darkest_share * sum(counts)
    return next(tone for tone, count in enumerate(accumulate(counts)) if count >= wanted)
