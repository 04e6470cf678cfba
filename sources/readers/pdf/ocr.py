"""Reads a scanned page through Tesseract, where that is installed."""

import math
import re
import subprocess
from contextlib import closing
from functools import cache
from itertools import groupby
from statistics import fmean, median, median_low
from typing import Any, NamedTuple

from sources.readers.pdf.model import PdfLine, PdfWord
from sources.readers.spans import clean

_LANGUAGES = dict(
    pair.split(":")
    for pair in "ar:ara cs:ces da:dan de:deu el:ell es:spa fi:fin fr:fra he:heb hi:hin hu:hun it:ita ja:jpn ko:kor "
    "nb:nor nl:nld pl:pol pt:por ro:ron ru:rus sv:swe th:tha tr:tur uk:ukr vi:vie zh:chi_sim".split()
)
_PIXELS_A_POINT = 300 / 72
_MOST_PIXELS = 12_000_000
_SECONDS_A_PAGE = 90
_LEAST_CONFIDENCE = 60  # of 100; below it, the words are noise from a photograph or a page on its side


class _OcrWord(NamedTuple):
    line: tuple[str, ...]
    left: int
    top: int
    width: int
    height: int
    confidence: float
    text: str


def recognise(page: Any, number: int, locale: str) -> tuple[list[PdfLine], float]:
    """The page's lines, none if it cannot be read, and its height once upright."""
    width, height = page.get_size()
    scale = min(_PIXELS_A_POINT, math.sqrt(_MOST_PIXELS / max(1, width * height)))
    image = _render(page, scale, 0)
    found = _find_words(image, locale)
    if not found and (turned := re.search(r"Rotate: (90|180|270)", _tesseract(image, "--psm", "0"))):
        found = _find_words(_render(page, scale, int(turned[1])), locale)
        height = height if turned[1] == "180" else width
    rows = [list(words) for _, words in groupby(found, lambda word: word.line)]
    sizes = [max(word.height for word in row) for row in rows]
    body, lines = median(sizes or [0]), []
    for row, size in zip(rows, sizes, strict=True):
        # Heights vary with a line's letters, so only a clear difference counts as another size of type.
        points = max(1, round((size if size > 1.4 * body else body) / scale * 1.1))
        baseline = height - median_low(word.top + word.height for word in row) / scale
        words = [
            PdfWord(" " * bool(at) + word.text, word.left / scale, (word.left + word.width) / scale, baseline, points)
            for at, word in enumerate(row)
        ]
        lines.append(PdfLine(number, words))
    return lines, height


def _render(page: Any, scale: float, rotation: int) -> bytes:
    """Draw the page as a PGM image."""
    with closing(page.render(scale=scale, rotation=rotation, grayscale=True)) as bitmap:
        pixels = bytes(bitmap.buffer)
        rows = (pixels[row * bitmap.stride : row * bitmap.stride + bitmap.width] for row in range(bitmap.height))
        return f"P5 {bitmap.width} {bitmap.height} 255\n".encode() + b"".join(rows)


def _find_words(image: bytes, locale: str) -> list[_OcrWord]:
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


def _tesseract(image: bytes, *arguments: str) -> str:
    command = ["tesseract", "stdin", "stdout", "--dpi", "300", *arguments]
    try:
        done = subprocess.run(command, input=image, capture_output=True, timeout=_SECONDS_A_PAGE, check=False)
    except (subprocess.TimeoutExpired, OSError):
        return ""
    return done.stdout.decode(errors="replace")
