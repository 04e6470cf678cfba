"""Text on a page. Distances are in points, from the bottom left as the text is read."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from sources.readers.spans import Anchor, Look

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @staticmethod
    def around(points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def meets(self, other: "Box") -> bool:
        is_level = self.bottom <= other.top and other.bottom <= self.top
        return is_level and self.left <= other.right and other.left <= self.right

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def turned(self, quarters: int) -> "Box":
        return Box.around([turn(*self[:2], quarters), turn(*self[2:], quarters)]) if quarters else self


class PdfWord(NamedTuple):
    text: str  # with the space before it, if there is one
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    anchor: Anchor | None = None
    look: Look = Look.PLAIN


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
        words = [word for piece in pieces for word in spaced(piece.words)]
        lines += [PdfLine(pieces[0].page, words, row, table)] if pieces else []
    return lines


def text_of(cell: Cell) -> str:
    return " ".join(line.text for line in cell)


def turn(x: float, y: float, quarters: int) -> tuple[float, float]:
    return ((x, y), (y, -x), (-x, -y), (-y, x))[quarters]


class Remark(Enum):
    """What the uploader is told of a page."""

    DAMAGED = auto()
    RECOGNISED = auto()  # Its text comes from OCR.
    BARELY_RECOGNISED = auto()
    LOOSE_CELLS = auto()  # OCR read a table that has no rules.
    LACKS_LETTERS = auto()  # A font does not say which letters some of its shapes are.
    LACKS_SIGNS = auto()  # The same, beside a number.
    UNREAD_SIGN = auto()  # It opens a line.
    UNREAD_WATERMARK = auto()
    STAMP_OVER_TEXT = auto()  # In a scan, where it is as dark as the text.
    RAISED_IN_A_SCAN = auto()
    LINE_THROUGH_TEXT = auto()
    PROPOSED_WORDING = auto()
    COMMENTED = auto()
    ILLUSTRATED = auto()  # A large picture, which may show text, was not read.


class Extra(NamedTuple):
    """Text that stands outside the page's flow, and is written after it."""

    words: list[PdfWord]
    reason: str = ""  # Why it is skipped, where its look does not say.


@dataclass
class PdfPage:
    number: int
    bottom: float = 0
    top: float = 0
    lines: list[PdfLine] = field(default_factory=list)
    sidebar: list[list[PdfLine]] = field(default_factory=list)  # Each entry is a paragraph.
    extras: list[Extra] = field(default_factory=list)
    pictured: bool = False
    redacted: list[Box] = field(default_factory=list)  # On the unturned page.
    remarks: set[Remark] = field(default_factory=set)


def unplaced(text: str, look: Look = Look.PLAIN) -> list[PdfWord]:
    return [PdfWord(text, 0, 0, 0, 1, look=look)]


def spaced(words: list[PdfWord]) -> list[PdfWord]:
    """The words with a space before the first, so that they can follow others."""
    return [words[0]._replace(text=f" {words[0].text.lstrip()}"), *words[1:]]


def usual_size(words: Iterable[PdfWord]) -> float:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    return sizes.most_common(1)[0][0] if sizes else 1.0
