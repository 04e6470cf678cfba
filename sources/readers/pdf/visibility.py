"""Text that a page holds and does not show.

Colours and shapes only raise a suspicion. The page is then drawn with and without that text, and what makes no
difference is hidden. So white letters on a dark bar are seen, and so is text under a highlighter or a clear picture.
"""

import math
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import pypdfium2.raw as raw
from PIL import Image, ImageChops, ImageStat

from sources.readers.pdf.drawing import Colour, Drawing
from sources.readers.pdf.model import Box
from sources.readers.pdf.runs import PageText, Run
from sources.readers.spans import Look

_PIXELS_A_POINT = 2
_MOST_PIXELS = 4_000_000
_FAINTEST_INK = 16  # Of 255, as a difference from what is behind it.
_FAINTEST_SCAN = 40
_DARK = 70
_THINNEST_COVER = 3  # Anything thinner is a rule.
_MOST_PATCHES = 500  # With more, it is quicker to suspect all of the page's text.
_SMALLEST_TYPE = 1.5


class _Patch(NamedTuple):
    box: Box
    order: float
    colour: Colour | None  # None for a picture.

    def may_hide(self, run: Run) -> bool:
        ink = run.style.colour
        return self.box.meets(run.box) and (
            self.order > run.order or bool(ink and self.colour and self.colour.is_like(ink))
        )


def mark_hidden(page: Any, text: PageText, runs: list[Run], drawing: Drawing, overlays: list[Box]) -> list[Run]:
    """`overlays` are the annotations that are painted over everything."""
    sheet = _Sheet(page, text, drawing, overlays)
    _mark_off_page(runs, sheet.edges)
    shown = [run for run in runs if Look.HIDDEN not in run.look]
    has_paint = any(run.style.colour for run in shown)
    for run in shown:
        if _is_tiny(run) or not (run.style.colour or sheet.transcribes(run, has_paint)):
            run.look |= Look.HIDDEN
    suspects = {run for run in shown if Look.HIDDEN not in run.look and sheet.suspects(run)}
    if not suspects:
        return runs
    ink = sheet.ink_of(suspects)
    return [part for run in runs for part in (sheet.judge(run, ink) if run in suspects else [run])]


def _mark_off_page(runs: list[Run], edges: Box) -> None:
    """A line that merely overruns the edge was not hidden, and would change its sense if it were cut."""
    for before, run in zip([None, *runs], runs, strict=False):
        overruns = (
            before
            and Look.HIDDEN not in before.look
            and abs(run.baseline - before.baseline) < run.size
            and abs(run.left - before.right) < run.size
        )
        if not (overruns or run.box.meets(edges)):
            run.look |= Look.HIDDEN


def _is_tiny(run: Run) -> bool:
    """Some fonts state a size of 1 and are scaled inside, so the width counts too."""
    return run.size <= _SMALLEST_TYPE and 0 < run.right - run.left < 0.7 * _SMALLEST_TYPE * (run.end - run.start)


def _patches(drawing: Drawing, overlays: list[Box]) -> Iterator[_Patch]:
    yield from (_Patch(box, math.inf, None) for box in overlays)
    yield from (_Patch(picture.box, picture.order, None) for picture in drawing.pictures)
    for shape in drawing.shapes:
        if min(shape.box.width, shape.box.height) >= _THINNEST_COVER:
            colour = shape.fill or (shape.stroke if shape.pen_width >= _THINNEST_COVER else None)
            if colour and colour.alpha > 200:
                yield _Patch(shape.box, shape.order, colour)


class _Sheet:
    def __init__(self, page: Any, text: PageText, drawing: Drawing, overlays: list[Box]) -> None:
        self.page, self.text, self.drawing = page, text, drawing
        self.edges = Box(*page.get_bbox())
        self.scale = min(_PIXELS_A_POINT, math.sqrt(_MOST_PIXELS / max(1, self.edges.width * self.edges.height)))
        self.patches = sorted(_patches(drawing, overlays), key=lambda patch: -patch.order)  # The topmost is first.

    def suspects(self, run: Run) -> bool:
        colour = run.style.colour
        if not colour or not run.box.meets(self.edges):
            return False
        if len(self.patches) > _MOST_PATCHES or colour.lightness > 0.85 or run.style.is_optional:
            return True
        for patch in self.patches:
            if patch.may_hide(run):
                return True
            if patch.box.holds(*run.box.middle):
                break
        return False

    def transcribes(self, run: Run, has_paint: bool) -> bool:
        """Whether unpainted text stands over marks that it could spell out, as what OCR adds to a scan does."""
        if has_paint and not any(picture.box.meets(run.box) for picture in self.drawing.pictures):
            return False
        body = Box(run.left, run.baseline + 0.1 * run.size, run.right, run.baseline + 0.5 * run.size)
        body = body.turned(-run.style.quarters % 4)
        darkest, lightest = self._extremes(body)
        if run.end - run.start <= 2 and lightest > _DARK:  # OCR places a short sign only roughly.
            darkest, lightest = self._extremes(run.box.grown(0.5 * run.size))
        run.is_blacked_out = lightest < _DARK
        return lightest - darkest > _FAINTEST_SCAN

    def _extremes(self, box: Box) -> tuple[int, int]:
        return ImageStat.Stat(self._crop(self._grey, box)).extrema[0]

    def ink_of(self, runs: set[Run]) -> Image.Image:
        """What these runs add to a page with no other text, since white letters would show where they cross black."""
        texts = self.drawing.texts.keys()
        owners = {self.text.owner(index) for run in runs for index in range(run.start, run.end)}
        # PDFium reports text that is painted twice only once, and the copy that it passes over may be the one seen.
        others = {self.text.owner(index) for index in range(len(self.text.characters))} - owners
        red, green, blue = ImageChops.difference(self._draw(without=others & texts), self._draw(without=texts)).split()
        return ImageChops.lighter(ImageChops.lighter(red, green), blue)

    def judge(self, run: Run, ink: Image.Image) -> list[Run]:
        covers = [patch.box for patch in self.patches[:_MOST_PATCHES] if patch.may_hide(run)]

        def shows(area: Box) -> bool:
            return any(self._crop(ink, area).histogram()[_FAINTEST_INK:])

        def is_covered(index: int) -> bool:
            letter = self.text.letter(index)
            # The tip of a letter may show past the edge of its cover.
            areas = [letter.within(cover.grown(-1)) for cover in covers if cover.holds(*letter.middle)]
            # A pen's stroke covers less than its box. Unlike "=", a letter or a digit always has ink at its waist.
            if areas and self.text.characters[index].isalnum():
                low, high = (letter.bottom + share * letter.height for share in (0.4, 0.75))
                areas.append(letter._replace(bottom=low, top=high))
            return any(not shows(area if min(area.width, area.height) > 1 else letter) for area in areas)

        if not shows(run.box):
            run.look |= Look.HIDDEN
            parts = [run]
        else:
            parts = self.text.marked(run, Look.HIDDEN, is_covered) if covers else [run]
        for part in parts:
            if Look.HIDDEN in part.look:
                if self._is_scanned(part):
                    part.look &= ~Look.HIDDEN
                else:
                    part.is_blacked_out = ImageStat.Stat(self._crop(self._grey, part.box)).median[0] < _DARK
        return parts

    def _is_scanned(self, run: Run) -> bool:
        """Some OCR programs paint their text, and lay the scan over it."""
        least = 0.7 * self.edges.width * self.edges.height
        scans = (each for each in self.drawing.pictures if each.box.width * each.box.height > least)
        return any(scan.order > run.order for scan in scans) and self.transcribes(run, has_paint=False)

    @cached_property
    def _grey(self) -> Image.Image:
        return self._draw().convert("L")

    def _draw(self, without: Collection[int] = ()) -> Image.Image:
        """The page as it is stored, however a viewer would turn it. `without` has the addresses of text objects."""
        for owner in without:
            raw.FPDFPageObj_SetIsActive(self.drawing.texts[owner].handle, False)
        bitmap = self.page.render(scale=self.scale, rotation=-self.page.get_rotation() % 360, may_draw_forms=False)
        for owner in without:
            raw.FPDFPageObj_SetIsActive(self.drawing.texts[owner].handle, True)
        image: Image.Image = bitmap.to_pil().convert("RGB")
        return image

    def _crop(self, image: Image.Image, box: Box) -> Image.Image:
        """At least one pixel, and none that is outside the page."""
        width, height = image.size
        across, down = width / self.edges.width, height / self.edges.height
        left = min(max(0, math.floor((box.left - self.edges.left) * across)), width - 1)
        top = min(max(0, math.floor((self.edges.top - box.top) * down)), height - 1)
        right = min(math.ceil((box.right - self.edges.left) * across), width)
        bottom = min(math.ceil((self.edges.top - box.bottom) * down), height)
        return image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
