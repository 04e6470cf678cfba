"""Text on a page. Distances are in points, from the bottom left as the text is read."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sources.readers.spans import Anchor


class PdfWord(NamedTuple):
    text: str  # with the space before it, if there is one
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    anchor: Anchor | None = None


class DrawnLine(NamedTuple):
    at: float
    start: float
    end: float


class Rules(NamedTuple):
    across: list[DrawnLine]
    down: list[DrawnLine]


@dataclass(eq=False)
class PdfLine:
    page: int
    words: list[PdfWord]
    cells: list["Cell"] = field(default_factory=list)  # when it stands for a whole row of a table
    table: "PdfTable | None" = None

    @cached_property
    def text(self) -> str:
        return "".join(word.text for word in self.words).strip()

    @cached_property
    def left(self) -> float:
        return min(word.left for word in self.words)

    @cached_property
    def right(self) -> float:
        return max(word.right for word in self.words)

    @cached_property
    def size(self) -> float:
        return usual_size(self.words)

    @cached_property
    def baseline(self) -> float:
        return next(word.baseline for word in self.words if word.size == self.size)

    @cached_property
    def bold(self) -> bool:
        return all(word.bold for word in self.words)


Cell = list[PdfLine]


@dataclass(eq=False)
class PdfTable:
    rows: list[list[Cell]]
    ruled: bool


def as_rows(rows: list[list[Cell]], *, ruled: bool) -> list[PdfLine]:
    table, lines = PdfTable(rows, ruled), []
    for row in rows:
        pieces = list(dict.fromkeys(line for cell in row for line in cell))
        words = [w if at else w._replace(text=f" {w.text.strip()}") for p in pieces for at, w in enumerate(p.words)]
        lines += [PdfLine(pieces[0].page, words, row, table)] if pieces else []
    return lines


def text_of(cell: Cell) -> str:
    return " ".join(line.text for line in cell)


def turn(x: float, y: float, quarters: int) -> tuple[float, float]:
    return ((x, y), (y, -x), (-x, -y), (-y, x))[quarters]


@dataclass
class PdfPage:
    number: int
    bottom: float = 0
    top: float = 0
    lines: list[PdfLine] = field(default_factory=list)
    sideways: list[PdfLine] = field(default_factory=list)  # those of the lines that run across the rest
    pictured: bool = False
    lacks_letters: bool = False  # a font does not say which letters some of its shapes are
    fields: list[str] = field(default_factory=list)  # of a form, as filled in
    recognised: bool = False  # its text comes from OCR
    damaged: bool = False


def usual_size(words: Iterable[PdfWord]) -> float:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    return sizes.most_common(1)[0][0] if sizes else 1.0
