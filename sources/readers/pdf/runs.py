"""A page's characters as runs: words, or the parts of one that differ in size, font, colour or height."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from sources.readers.pdf.drawing import Colour, Drawing, TextObject, address, fill_colour, stroke_colour
from sources.readers.pdf.fonts import as_shown
from sources.readers.pdf.model import Box, turn
from sources.readers.spans import Look, scrub

# PDFium marks a hyphen at a line's end with one of these, and reports no break after it.
_HYPHENS = "\x02\ufffe\xad"
_WORD = re.compile(rf"[^\s{_HYPHENS}]++[{_HYPHENS}]?|[{_HYPHENS}]")
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi\b|(?:cm|sf|ec)(?:ss)?[bs]x", re.I)
# Fonts from TeX often lack a Unicode map for their ligatures, which then arrive as raw codes.
_TEX_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f↵", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄﬀ", strict=True))
_TEX_LIGATURE = re.compile(f"[{''.join(_TEX_LIGATURES)}](?=[a-z-])")
_LOST_LETTERS = re.compile(r"(?<=[^\W\d])\x00(?=[^\W\d])")  # Without a mark, "office" would close up into "oce".
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_SAMPLED_LETTERS = 100
_STEEPEST_SKEW = 6  # In degrees. The text over a crooked scan is not slanted on purpose.


class Style(NamedTuple):
    font: str
    size: float
    degrees: int
    colour: Colour | None  # None if the letters are not painted.
    is_optional: bool  # It is on a layer that can be switched off.
    is_called_watermark: bool

    @property
    def quarters(self) -> int:
        return round(self.degrees / 90) % 4

    @property
    def is_slanted(self) -> bool:
        return _STEEPEST_SKEW < self.degrees % 90 < 90 - _STEEPEST_SKEW

    @property
    def is_bold(self) -> bool:
        return bool(_BOLD_FONT.search(self.font))


@dataclass(eq=False, slots=True)
class Run:
    start: int  # PDFium's indexes of its characters.
    end: int
    style: Style
    order: int  # In which it was painted.
    box: Box  # On the unturned page.
    left: float  # These three are measured as the run is read.
    right: float
    baseline: float
    look: Look = Look.PLAIN
    base: "Run | None" = None  # What it is raised or lowered from.
    is_blacked_out: bool = False

    @property
    def size(self) -> float:
        return self.style.size


class PageText:
    def __init__(self, handle: Any, drawing: Drawing) -> None:
        self._handle, self._drawing = handle, drawing
        self._styles: dict[int, Style] = {}
        # One for each of PDFium's indexes, which the text that it offers whole does not promise.
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(raw.FPDFText_CountChars(handle)))
        characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self.characters = _TEX_LIGATURE.sub(lambda match: _TEX_LIGATURES[match[0]], characters)

    def runs(self) -> Iterator[Run]:
        for match in _WORD.finditer(self.characters):
            start, end = match.span()
            first, last = self.owner(start), self.owner(end - 1)
            # Some programs write each letter as an object, and to ask about every one of those is slow.
            if first == last or (match[0].isalpha() and self._setting(start) == self._setting(end - 1)):
                yield self._run(start, end)
            else:
                yield from (self._run(low, high) for _, low, high in _stretches(start, end, self._setting))

    def text(self, run: Run) -> str:
        text = self.characters[run.start : run.end]
        text = _LOST_LETTERS.sub("\ufffd", text) if "\0" in text else text
        text = text[:-1] + "-" if text[-1] in _HYPHENS else text
        return scrub(as_shown(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"), run.style.font))

    def is_spaced(self, before: Run, run: Run) -> bool:
        between = self.characters[before.end : run.start]
        touches = abs(run.left - before.right) < 0.1 * run.size and abs(run.baseline - before.baseline) < 1
        if touches and self.text(before).endswith(("fi", "fl", "ff")) and self.characters[run.start].islower():
            return False  # Some programs follow a ligature with a space that takes no room.
        return " " in between or between.endswith(("\t", "\xa0"))

    def owner(self, index: int) -> int:
        """The address of the object that paints a character."""
        return address(raw.FPDFText_GetTextObject(self._handle, index))

    def letter(self, index: int) -> Box:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        raw.FPDFText_GetCharBox(self._handle, index, left, right, bottom, top)
        return Box(left.value, bottom.value, right.value, top.value)

    def marked(self, run: Run, look: Look, has_it: Callable[[int], bool]) -> list[Run]:
        """The run in parts, with the look given to those whose letters have it."""
        parts = []
        for is_marked, start, end in _stretches(run.start, run.end, has_it):
            own = self._run(start, end)
            whole = replace(run, look=run.look | look if is_marked else run.look)
            parts.append(replace(whole, start=start, end=end, box=own.box, left=own.left, right=own.right))
        return parts

    def _run(self, start: int, end: int) -> Run:
        style, baseline = self._setting(start)
        box = self._loose_box(start).joined(self._loose_box(end - 1))
        if not math.isfinite(sum(box)):
            box = Box(0, 0, 0, 0)
        turned, painter = box.turned(style.quarters), self._drawing.texts.get(self.owner(start))
        return Run(start, end, style, painter.order if painter else 0, box, turned.left, turned.right, baseline)

    def _loose_box(self, index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(self._handle, index, box := raw.FS_RECTF())
        return Box.around([(box.left, box.top), (box.right, box.bottom)])

    def _setting(self, index: int) -> tuple[Style, float]:
        """A character's style and baseline."""
        if (owner := self.owner(index)) not in self._styles:
            self._styles[owner] = self._style(index)
        style = self._styles[owner]
        raw.FPDFText_GetCharOrigin(self._handle, index, x := ctypes.c_double(), y := ctypes.c_double())
        baseline = turn(x.value, y.value, style.quarters)[1]
        return style, round(baseline, 1) if math.isfinite(baseline) else 0

    def _style(self, index: int) -> Style:
        raw.FPDFText_GetMatrix(self._handle, index, matrix := raw.FS_MATRIX())
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d)
        angle = math.degrees(math.atan2(matrix.b, matrix.a))
        if not math.isfinite(size + angle):
            size, angle = 1, 0
        font = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, index, font, len(font), None)
        painter = self._drawing.texts.get(self.owner(index))
        marks = {mark for each in (painter.handle, *painter.forms) for mark in _marks(each)} if painter else set()
        return Style(
            font=font.value.decode(errors="replace"),
            size=max(1, round(size * 2) / 2),
            degrees=round(angle) % 360,
            colour=_ink(painter) if painter else Colour(0, 0, 0),
            is_optional="OC" in marks,
            is_called_watermark="Watermark" in marks,
        )


def upright_rotation(handle: Any) -> int:
    """The degrees by which to turn a page for most of its text to stand upright."""
    count, matrix = raw.FPDFText_CountChars(handle), raw.FS_MATRIX()
    turns: Counter[int] = Counter()
    for index in range(0, count, 1 + count // _SAMPLED_LETTERS):
        if not raw.FPDFText_IsGenerated(handle, index) and raw.FPDFText_GetMatrix(handle, index, matrix):
            turns[(90 if matrix.b > 0 else 270) if abs(matrix.b) > abs(matrix.a) else 180 * (matrix.a < 0)] += 1
    return turns.most_common(1)[0][0] if turns else 0


def _stretches(start: int, end: int, key: Callable[[int], Any]) -> Iterator[tuple[Any, int, int]]:
    for value, group in groupby(range(start, end), key):
        indexes = list(group)
        yield value, indexes[0], indexes[-1] + 1


def _ink(painter: TextObject) -> Colour | None:
    mode = raw.FPDFTextObj_GetTextRenderMode(painter.handle)
    colour = stroke_colour(painter.handle) if mode in _OUTLINED else fill_colour(painter.handle)
    alpha = min([colour.alpha, *(fill_colour(form).alpha for form in painter.forms)])
    return None if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or not alpha else colour._replace(alpha=alpha)


def _marks(handle: Any) -> Iterator[str]:
    """The names of the marked content that an object is in. An artifact goes by its subtype."""
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        mark = raw.FPDFPageObj_GetMark(handle, index)
        name = _mark_string(raw.FPDFPageObjMark_GetName, mark)
        yield _mark_string(raw.FPDFPageObjMark_GetParamStringValue, mark, b"Subtype") if name == "Artifact" else name


def _mark_string(get: Any, *arguments: Any) -> str:
    buffer, length = (raw.FPDF_WCHAR * 32)(), ctypes.c_ulong()
    get(*arguments, buffer, ctypes.sizeof(buffer), length)
    return bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0")
