"""Reads a scanned page through Tesseract, where that is installed."""

import math
import re
import subprocess
from functools import cache
from io import BytesIO
from itertools import groupby
from statistics import fmean, median_low
from typing import NamedTuple

from PIL import Image

from sources.readers.pdf.layout import lay_out
from sources.readers.pdf.model import PdfLine, PdfPage, PdfWord, Remark, Rules
from sources.readers.spans import clean

_LANGUAGES = dict(
    pair.split(":")
    for pair in "ar:ara cs:ces da:dan de:deu el:ell es:spa fi:fin fr:fra he:heb hi:hin hu:hun it:ita ja:jpn ko:kor "
    "nb:nor nl:nld pl:pol pt:por ro:ron ru:rus sv:swe th:tha tr:tur uk:ukr vi:vie zh:chi_sim".split()
)
PIXELS_A_POINT = 300 / 72
MOST_PIXELS = 12_000_000
_SECONDS_A_PAGE = 90
# Tesseract gives each word a confidence of up to 100.
_LEAST_CONFIDENCE = 50  # Below this mean, the words are noise from a photograph or a page on its side.
_LEAST_TRUSTED = 85  # Below this mean, an editor checks the page.
_LEAST_SURE = 60  # Of one word.


class _OcrWord(NamedTuple):
    line: tuple[str, ...]
    left: int
    top: int
    width: int
    height: int
    confidence: float
    text: str


def scale_for(width: float, height: float) -> float:
    """The pixels a point at which to draw a page of this size."""
    return min(PIXELS_A_POINT, math.sqrt(MOST_PIXELS / max(1, width * height)))


def recognise(image: Image.Image, scale: float, number: int, locale: str) -> PdfPage:
    """`image` is grey, and has `scale` pixels a point. The page has no lines if it cannot be read."""
    found = _find_words(image, locale)
    if not found and (turned := re.search(r"Rotate: (90|180|270)", _tesseract(image, "--psm", "0"))):
        image = image.rotate(-int(turned[1]), expand=True)
        found = _find_words(image, locale)
    page = PdfPage(number, 0, image.height / scale, pictured=True)
    if found:
        page.remarks.add(Remark.BARELY_RECOGNISED if _is_doubtful(found) else Remark.RECOGNISED)
        lay_out(page, _lines(found, scale, page), Rules([], []))
    return page


def _is_doubtful(words: list[_OcrWord]) -> bool:
    """One misread digit changes a value, however well the rest was read."""
    numbers = [word for word in words if any(map(str.isdigit, word.text))]
    unsure = sum(word.confidence < _LEAST_SURE for word in words if any(map(str.isalnum, word.text)))
    return (
        fmean(word.confidence for word in words) < _LEAST_TRUSTED
        or unsure > len(words) / 20 + 1
        or any(word.confidence < _LEAST_SURE for word in numbers)
    )


def _lines(found: list[_OcrWord], scale: float, page: PdfPage) -> list[PdfLine]:
    rows = [list(words) for _, words in groupby(found, lambda word: word.line)]
    sizes = [max(word.height for word in row) for row in rows]
    body, lines = median_low(size for row, size in zip(rows, sizes, strict=True) for _ in row), []
    for row, size in zip(rows, sizes, strict=True):
        # Heights vary with a line's letters, so only a clear difference counts as another size of type.
        points = max(1, round((size if size > 1.3 * body else body) / scale * 1.1))
        baseline = page.top - median_low(word.top + word.height for word in row) / scale
        words = [
            PdfWord(" " * bool(at) + word.text, word.left / scale, (word.left + word.width) / scale, baseline, points)
            for at, word in enumerate(row)
        ]
        lines.append(PdfLine(page.number, words))
    return lines


def _find_words(image: Image.Image, locale: str) -> list[_OcrWord]:
    wanted = (_LANGUAGES.get(locale[:2].lower()), "eng")
    languages = "+".join(language for language in wanted if language and language in _installed())
    table = [row.split("\t") for row in _tesseract(image, "-l", languages or "eng", "tsv").split("\n")[1:]]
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
