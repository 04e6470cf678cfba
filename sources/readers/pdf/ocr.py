"""Reads a scanned page through Tesseract, where that is installed."""

import math
import re
import subprocess
from collections import Counter
from functools import cache, reduce
from io import BytesIO
from itertools import pairwise, takewhile
from statistics import fmean, median_low
from typing import NamedTuple

from PIL import Image, ImageOps

from sources.readers import looks
from sources.readers.pdf.layout import lay_out
from sources.readers.pdf.lines import to_lines
from sources.readers.pdf.model import Box, DrawnLine, PdfLine, PdfPage, PdfWord, Remark, Rules
from sources.readers.pdf.paragraphs import split_at_gaps
from sources.readers.pdf.rules import joined
from sources.readers.pdf.scans import glyphs_in, straightened, take_rules, without_rules
from sources.readers.pdf.signs import SMALLEST, sign_in
from sources.readers.spans import clean

_LANGUAGES = dict(
    pair.split(":")
    for pair in "ar:ara cs:ces da:dan de:deu el:ell es:spa fi:fin fr:fra he:heb hi:hin hu:hun it:ita ja:jpn ko:kor "
    "nb:nor nl:nld pl:pol pt:por ro:ron ru:rus sv:swe th:tha tr:tur uk:ukr vi:vie zh:chi_sim".split()
)
PIXELS_A_POINT = 300 / 72
MOST_PIXELS = 12_000_000
_SECONDS_A_PAGE = 90
_FIND_COLUMNS, _ONE_BLOCK = "3", "6"  # Tesseract's modes of page segmentation.
_LONGEST_CELL = 3  # In words.
_BEST_SIZE = 44  # Of type, in pixels: 10.5 points at 300 an inch.
_SHORT_LETTERS = re.compile(r"[acegmnopqrsuvwxyz.,:;-]+")
_HANGING_LETTER = re.compile(r"[gjpqy()\[\]{}|@]")
_BULLETS = frozenset("e¢°©®«»*")  # As Tesseract reads them.
# Tesseract gives each word a confidence of up to 100.
_LEAST_CONFIDENCE = 50  # Below this mean, the words are noise from a photograph or a page on its side.
_LEAST_TRUSTED = 85  # Below this mean, an editor checks the page.
_LEAST_SURE = 60  # Of one word.
_GUESSED = 20
_MOST_READ_AGAIN = 10  # Of the raised figures on a page.
_LONE_WORD = re.compile(r"[AaIi&$£€§#<>]|\(?\w{1,3}[.)]|\d+")
_MAY_BE_A_NUMBER = re.compile(r"\d|^[IlOSZB]+$")  # OCR takes some digits for these letters.


class _OcrWord(NamedTuple):
    """It is measured in pixels, from the top left."""

    line: tuple[str, ...]
    left: int
    top: int
    width: int
    height: int
    confidence: float
    text: str

    @property
    def size(self) -> float:
        """Of its type, which its height shows once its tall and hanging letters are allowed for."""
        return max(1, self.height) / ((0.53 if _SHORT_LETTERS.fullmatch(self.text) else 0.73) + self._descent)

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def baseline(self) -> float:
        return self.top + self.height - self._descent * self.size

    @property
    def _descent(self) -> float:
        return 0.21 if _HANGING_LETTER.search(self.text) else 0.13 * ("," in self.text or ";" in self.text)


def scale_for(width: float, height: float) -> float:
    """The pixels a point at which to draw a page of this size."""
    return min(PIXELS_A_POINT, math.sqrt(MOST_PIXELS / max(1, width * height)))


def recognise(image: Image.Image, scale: float, number: int, locale: str) -> PdfPage:
    """`image` is grey and straight, and has `scale` pixels a point. The page has no lines if it cannot be read."""
    found, drawn = _read(image, scale, locale)
    if not found and (turned := re.search(r"Rotate: (90|180|270)", _tesseract(image, "--psm", "0"))):
        image = straightened(image.rotate(-int(turned[1]), expand=True))
        found, drawn = _read(image, scale, locale)
    if found and (factor := _BEST_SIZE / _usual_size(found)) < 0.6:  # It is a close-up, or the scale was a guess.
        image, scale = ImageOps.scale(image, factor), PIXELS_A_POINT
        found, drawn = _read(image, scale, locale)
    page = PdfPage(number, 0, image.height / scale, pictured=True)
    if found:
        page.remarks.add(Remark.BARELY_RECOGNISED if _is_doubtful(found) else Remark.RECOGNISED)
        if any(_runs_through(line, word) for line in drawn for word in found):
            page.remarks.add(Remark.LINE_THROUGH_TEXT)
        if any(map(_has_a_stamped_word, _pieces(found))):
            page.remarks.add(Remark.STAMP_OVER_TEXT)
        found = _with_small_marks(found, without_rules(image, drawn), page)
        lay_out(page, _lines(found, scale, page), _rules(drawn, scale, page))
        if _has_loose_cells(page.lines):
            page.remarks.add(Remark.LOOSE_CELLS)
    return page


def sure_words(image: Image.Image, least_height: float = 0) -> list[str]:
    """There are none if a long word is unsure, since "COPY" is no reading of "DRAFT COPY"."""
    found = [word for word in _find_words(image, "", _ONE_BLOCK) if word.height >= least_height]
    if any(word.confidence < _LEAST_SURE and sum(map(str.isalpha, word.text)) > 2 for word in found):
        return []
    return [word.text for word in found if word.confidence >= _LEAST_SURE]


def _with_small_marks(found: list[_OcrWord], image: Image.Image, page: PdfPage) -> list[_OcrWord]:
    """Tesseract knows no box or tick, and reads 10³ as 103 or 10°. The picture shows where it went wrong."""
    size, result, read_again = _usual_size(found), [], 0
    for piece in _pieces(found):
        for word in _with_opening_sign(piece, image, size):
            if start := _start_of_raised(word, image):
                page.remarks.add(Remark.RAISED_IN_A_SCAN)
                if (read_again := read_again + 1) <= _MOST_READ_AGAIN:
                    word = word._replace(text=_with_exponent(word, image, start))
            result.append(word)
    return result


def _with_opening_sign(piece: list[_OcrWord], image: Image.Image, size: float) -> list[_OcrWord]:
    first, baseline = piece[0], median_low(word.baseline for word in piece for _ in word.text)
    before = Box(max(0, first.left - 1.9 * size), baseline - 0.95 * size, piece[:2][-1].right, baseline + 0.2 * size)
    glyphs = glyphs_in(image, before)
    if len(glyphs) < 2 or _usual_size(piece) > 1.3 * size or not any(len(word.text) > 3 for word in piece):
        return piece
    glyph = glyphs[0]
    if min(glyph.width, glyph.height) < 0.8 * SMALLEST * size or glyphs[1].left - glyph.right < 0.25 * size:
        return piece
    is_misread = first.left < glyph.right
    if glyph.left <= before.left + 1 or glyph.width > 1.2 * size or (is_misread and first.right > glyphs[1].left):
        return piece
    sign = sign_in(image.crop(glyph))
    is_text = first.text in _BULLETS or _LONE_WORD.fullmatch(first.text) or first.confidence > _LEAST_TRUSTED
    if not sign or (is_misread and is_text and sign not in (looks.box(True), looks.box(False))):
        return piece
    marked = first._replace(left=int(glyph.left), width=int(glyph.width), text=sign)
    return [marked, *piece[is_misread:]]


def _start_of_raised(word: _OcrWord, image: Image.Image) -> int:
    """Where small figures begin that stand above the line at a word's end. It is 0 if there are none."""
    if len(word.text) < 2 or not any(map(str.isdigit, word.text)) or word.text.endswith(("%", "”", '"')):
        return 0
    glyphs = glyphs_in(image, Box(word.left, word.top, word.right, word.top + word.height))
    if not (tallest := max(glyphs, key=lambda glyph: glyph.height, default=None)):
        return 0
    letters = [glyph for glyph in glyphs if glyph.height > 0.48 * tallest.height]
    floor = median_low(glyph.top for glyph in letters[:2]) - 0.3 * tallest.height
    raised = list(takewhile(lambda glyph: glyph.top < floor, reversed(letters)))
    return int(raised[-1].left) if 0 < len(raised) < len(letters) else 0


def _with_exponent(word: _OcrWord, image: Image.Image, start: int) -> str:
    """Read the word again, with its raised part set apart, level and at full size."""
    top, bottom = word.top - 2, word.top + word.height + 2
    base = image.crop((word.left - 2, top, start - 1, bottom))
    tail = glyphs_in(image, Box(start, top, word.right, bottom))
    figures = reduce(Box.joined, (glyph for glyph in tail if glyph.bottom < word.top + word.height / 2))
    raised = ImageOps.scale(image.crop(figures.grown(1)), 0.85 * word.height / figures.height)
    gap = word.height
    strip = Image.new("L", (base.width + raised.width + 3 * gap, 3 * gap), "white")
    strip.paste(base, (gap, gap))
    strip.paste(raised, (base.width + 2 * gap, 2 * gap + 2 - raised.height))
    *words, last = sure_words(strip) or [""]
    if not (words and last.isdecimal()):
        return word.text
    return "".join(words) + looks.exponent(last) + word.text[len(word.text.rstrip(".,;:")) :]


def _read(image: Image.Image, scale: float, locale: str) -> tuple[list[_OcrWord], list[Box]]:
    """The words, and the straight lines among them."""
    cleared, drawn = take_rules(image, scale)
    found = _find_words(cleared, locale, _FIND_COLUMNS)
    # In looking for columns of prose, Tesseract takes a table apart and drops some of its cells.
    has_lost_some = _has_cells(found) or _lacks_its_margin(found, cleared)
    return (has_lost_some and _find_words(cleared, locale, _ONE_BLOCK)) or found, drawn


def _lacks_its_margin(words: list[_OcrWord], image: Image.Image) -> bool:
    """Whether unread characters stand before several lines, as the numbers of clauses do."""
    unread = image.copy()
    for word in words:
        unread.paste("white", (word.left - 2, word.top - 2, word.right + 2, word.top + word.height + 2))
    lacking = 0
    for piece in _pieces(words):
        first, size = piece[0], _usual_size(piece)
        before = Box(max(0, first.left - 5 * size), first.baseline - size, first.left, first.baseline + 0.3 * size)
        glyphs = glyphs_in(unread, before) if before.width > size else []
        lacking += sum(0.45 * size < glyph.height < 1.1 * size for glyph in glyphs) > 1
    return lacking > 1


def _has_cells(words: list[_OcrWord]) -> bool:
    """Whether short entries stand side by side, again and again."""
    levels = sorted(piece[0].baseline for piece in _pieces(words) if len(piece) <= _LONGEST_CELL)
    return sum(below - above < _BEST_SIZE / 4 for above, below in pairwise(levels)) > 2


def _has_loose_cells(lines: list[PdfLine]) -> bool:
    """Where no rules show a value's column, the rough places that OCR gives words may put it in the wrong one."""
    return sum(not line.table.ruled if line.table else len(split_at_gaps(line)) > 1 for line in lines[1:-1]) > 1


def _has_a_stamped_word(piece: list[_OcrWord]) -> bool:
    """Whether one word towers over the others of its line."""
    sizes = [word.size for word in piece if len(word.text) > 2]
    return len(sizes) > 2 and max(sizes) > 2.5 * median_low(sizes)


def _usual_size(words: list[_OcrWord]) -> float:
    return median_low(word.size for word in words for _ in word.text)


def _runs_through(line: Box, word: _OcrWord) -> bool:
    is_level = 0.25 < (line.middle[1] - word.top) / max(1, word.height) < 0.65
    return is_level and line.width > line.height and line.left < word.left + word.width / 2 < line.right


def _rules(drawn: list[Box], scale: float, page: PdfPage) -> Rules:
    boxes = [Box(b.left / scale, page.top - b.top / scale, b.right / scale, page.top - b.bottom / scale) for b in drawn]
    across = [DrawnLine(box.middle[1], box.left, box.right) for box in boxes if box.width > box.height]
    down = [DrawnLine(box.middle[0], box.bottom, box.top) for box in boxes if box.width <= box.height]
    return Rules(joined(across), joined(down))


def _is_doubtful(words: list[_OcrWord]) -> bool:
    """One misread digit changes a value, however well the rest was read."""
    numbers = [word for word in words if _MAY_BE_A_NUMBER.search(word.text)]
    unsure = sum(word.confidence < _LEAST_SURE for word in words if any(map(str.isalnum, word.text)))
    return (
        fmean(word.confidence for word in words) < _LEAST_TRUSTED
        or unsure > len(words) / 20 + 1
        or any(word.confidence < _LEAST_SURE for word in numbers)
        or any(word.confidence < _GUESSED for word in words if word.text.isalpha())
    )


def _pieces(found: list[_OcrWord]) -> list[list[_OcrWord]]:
    """Tesseract's lines, parted at wide gaps, since what stands beyond one may differ in size and height."""
    pieces: list[list[_OcrWord]] = []
    for before, word in zip([None, *found], found, strict=False):
        if not before or before.line != word.line or word.left - before.left - before.width > 2 * _BEST_SIZE:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _lines(found: list[_OcrWord], scale: float, page: PdfPage) -> list[PdfLine]:
    body, words = _usual_size(found), []
    pieces = _pieces(found)
    counts = Counter(piece[0].line for piece in pieces)
    for piece in pieces:
        size = _usual_size(piece)
        # Heights are rough, so only a clear difference counts as another size of type.
        is_larger = size > 1.2 * body and counts[piece[0].line] == 1 and sum(len(word.text) for word in piece) > 3
        points = max(1, round((size if is_larger else body) / scale))
        baseline = page.top - median_low(word.baseline for word in piece for _ in word.text) / scale
        if len(piece) > 1 and piece[0].text in _BULLETS and piece[1].text[0].isupper():
            piece[0] = piece[0]._replace(text="•")
        words += [PdfWord(f" {w.text}", w.left / scale, (w.left + w.width) / scale, baseline, points) for w in piece]
    return to_lines(words, page.number)


def _find_words(image: Image.Image, locale: str, mode: str) -> list[_OcrWord]:
    wanted = (_LANGUAGES.get(locale[:2].lower()), "eng")
    languages = "+".join(language for language in wanted if language and language in _installed())
    table = [
        row.split("\t") for row in _tesseract(image, "-l", languages or "eng", "--psm", mode, "tsv").split("\n")[1:]
    ]
    found = [
        _OcrWord(tuple(row[2:5]), int(row[6]), int(row[7]), int(row[8]), int(row[9]), float(row[10]), clean(row[11]))
        for row in table
        if len(row) == 12 and clean(row[11])
    ]
    # Tesseract reads a page on its side as tall words, and says nothing of it.
    upright = 2 * sum(word.height > word.width for word in found if len(word.text) > 2) < len(found)
    return found if upright and fmean(word.confidence for word in found) >= _LEAST_CONFIDENCE else []


@cache
def _installed() -> list[str]:
    return subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=False).stdout.split()


def _tesseract(image: Image.Image, *arguments: str) -> str:
    command = ["tesseract", "stdin", "stdout", "--dpi", "300", *arguments]
    image.save(pixels := BytesIO(), "PPM")
    try:
        done = subprocess.run(
            command, input=pixels.getvalue(), capture_output=True, timeout=_SECONDS_A_PAGE, check=False
        )
    except (subprocess.TimeoutExpired, OSError):
        return ""
    return done.stdout.decode(errors="replace")
