"""Text that stands in columns with no lines between them: a table, or prose that was stored line by line."""

from bisect import bisect_right
from itertools import pairwise

from sources.readers.grid.values import is_value
from sources.readers.pdf.model import Cell, DrawnLine, PdfLine, as_rows, text_of
from sources.readers.pdf.paragraphs import COLUMN_GAP, is_contents_entry, is_legible, split_at_gaps

_TALLEST_CELL = 14  # in multiples of the type's size, as all these are
_WIDEST_ROW_GAP = 3.2
_WIDEST_LEADING = 1.5
_NARROWEST_PROSE = 12
_TIGHT_GAPS = (0.45, 0.62)  # A space is narrower than the first, and a typewriter's than the second.

_Extent = tuple[float, float]
_Level = dict[int, PdfLine]  # what stands on one baseline, by column


def take_aligned_text(lines: list[PdfLine], rules: list[DrawnLine]) -> list[PdfLine]:
    result: list[PdfLine] = []
    at = 0
    while at < len(lines):
        stretch = _under_a_tight_header(lines, at) or _Stretch(lines, at, COLUMN_GAP)
        arranged = stretch.arrange(rules) if len(stretch.columns) > 1 else []
        result += arranged or [lines[at]]
        at = stretch.end if arranged else at + 1
    return result


def _under_a_tight_header(lines: list[PdfLine], at: int) -> "_Stretch | None":
    """Columns may be hardly more than a space apart, if a bold header and the rows under it agree on them."""
    header = lines[at]
    for gap in _TIGHT_GAPS if header.bold else ():
        if (count := len(split_at_gaps(header, gap))) > max(2, len(split_at_gaps(header))):
            stretch = _Stretch(lines, at, gap)
            if stretch.end - at > 2 and len(stretch.columns) - count in (0, 1):
                return stretch
    return None


class _Stretch:
    """The lines from `start` on, in the file's order, for as long as they keep clear of the gaps between columns."""

    def __init__(self, lines: list[PdfLine], start: int, gap: float) -> None:
        self.gap = gap
        self.columns: list[_Extent] = []
        self.pieces: list[PdfLine] = []
        self.end = start
        if not _opens_row(lines, start, gap):
            return
        first = lines[start]
        bottom = first.baseline
        for index in range(start, len(lines)):
            line = lines[index]
            # A cell that is set at the foot of its row is as near as the tallest cell beside it.
            beside = (other for other in lines[index:][:_TALLEST_CELL] if other.left > line.right)
            top = max([line.baseline, *(other.baseline for other in beside if other.baseline < bottom)])
            near = bottom - _WIDEST_ROW_GAP * line.size < top < first.baseline + _TALLEST_CELL * line.size
            if line.cells or not near or abs(line.size - first.size) > 0.25 * first.size or is_contents_entry(line):
                break
            pieces = self._split(line)
            if len(pieces) == 1 and self.pieces and line.size > 1.1 * max(piece.size for piece in self.pieces):
                break  # a heading
            if not self._fit(pieces):
                break
            # What stands alone under the last row, and apart from it, follows the table.
            wraps = bool(self.pieces) and 0 < bottom - line.baseline < _WIDEST_LEADING * line.size
            wraps = wraps and self.end == index and line.text[0].islower()
            self.pieces += pieces
            bottom = min(bottom, line.baseline)
            if wraps or (len(self.columns) > 1 and pieces[-1].left >= self.columns[1][0]):
                self.end, kept = index + 1, len(self.pieces)
        self.pieces = self.pieces[:kept] if self.end > start else []

    def _split(self, line: PdfLine) -> list[PdfLine]:
        """Also at a narrow gap, where the next word starts just where a column does."""
        pieces = []
        for words in split_at_gaps(line, self.gap):
            cuts = [
                at
                for at in range(1, len(words))
                if words[at].left - words[at - 1].right > 0.5 * line.size
                and any(abs(words[at].left - left) < 1 for left, _ in self.columns)
            ]
            pieces += [PdfLine(line.page, words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]
        return pieces

    def _fit(self, pieces: list[PdfLine]) -> bool:
        columns = list(self.columns)
        for piece in pieces:
            met = [column for column in columns if column[0] < piece.right and piece.left < column[1]]
            if len(met) > 1:
                return False
            left, right = met[0] if met else (piece.left, piece.right)
            columns = [*(c for c in columns if c not in met), (min(left, piece.left), max(right, piece.right))]
        if len(columns) < len(pieces):
            return False
        self.columns = sorted(columns)
        return True

    def arrange(self, rules: list[DrawnLine]) -> list[PdfLine]:
        lefts = [left for left, _ in self.columns]
        levels: list[_Level] = []
        for piece in sorted(self.pieces, key=lambda piece: -piece.baseline):
            if not levels or _baseline(levels[-1]) - piece.baseline > 0.4 * piece.size:
                levels.append({})
            column = bisect_right(lefts, piece.left) - 1
            if beside := levels[-1].get(column):
                words = [*beside.words, piece.words[0]._replace(text=f" {piece.words[0].text}"), *piece.words[1:]]
                piece = PdfLine(piece.page, words)
            levels[-1][column] = piece
        stacks = [[level[column] for level in levels if column in level] for column in range(len(lefts))]
        if all(map(_is_prose, stacks)) and not _begin_together(levels):
            return [line for stack in stacks for line in stack]
        if not is_legible(self.pieces):
            return []
        across = (
            [rule.at for rule in rules if rule.start < self.columns[0][1] and rule.end > lefts[-1]] if levels else []
        )
        rows = _rows(levels, len(lefts), across)
        if any(len(cell) > _TALLEST_CELL for row in rows for cell in row):
            return []
        # A tag that recurs in the margin makes no table.
        entries = {tuple(map(text_of, row[1:])) for row in rows if sum(map(bool, row)) > 1}
        return as_rows(rows, ruled=False) if len(entries) > 1 else []


def _opens_row(lines: list[PdfLine], at: int, gap: float) -> bool:
    """Whether a line has several cells, or starts a cell that another stands beside."""
    first = lines[at]
    if len(split_at_gaps(first, gap)) > 1:
        return True
    for before, line in pairwise(lines[at : at + _TALLEST_CELL]):
        if line.left > first.right and line.baseline > before.baseline - 0.4 * line.size:
            return abs(line.baseline - first.baseline) < 0.4 * line.size
        if not 0 < before.baseline - line.baseline < _WIDEST_LEADING * line.size:
            break
    return False


def _baseline(level: _Level) -> float:
    return next(iter(level.values())).baseline


def _is_prose(stack: list[PdfLine]) -> bool:
    wide = sum(line.right - line.left > _NARROWEST_PROSE * line.size for line in stack)
    return len(stack) > 2 and 2 * wide > len(stack) and 3 * sum(line.text[0].islower() for line in stack) >= len(stack)


def _begin_together(levels: list[_Level]) -> bool:
    """A table's cells begin side by side after a gap, again and again. Paragraphs in columns do so only by chance."""
    gaps = [
        len(level) > 1 and not any(line.text[0].islower() for line in level.values())
        for above, level in pairwise(levels)
        if _baseline(above) - _baseline(level) > _WIDEST_LEADING * next(iter(level.values())).size
    ]
    return len(gaps) > 1 and all(gaps)


def _rows(levels: list[_Level], width: int, rules: list[float]) -> list[list[Cell]]:
    drops = [_baseline(above) - _baseline(level) for above, level in pairwise(levels)]
    # Where rows are set further apart than a cell's lines, the spacing alone tells them apart.
    padded = 5 * sum(drop > 1.2 * min(drops) for drop in drops[1:]) > len(drops)
    rows: list[list[Cell]] = []
    for at, level in enumerate(levels):
        size = max(line.size for line in level.values())
        ruled_off = at and any(_baseline(level) + 0.5 * size < rule < _baseline(levels[at - 1]) for rule in rules)
        close = at and drops[at - 1] < min(_WIDEST_LEADING * size, max(1.15 * min(drops), 1.25 * size))
        if ruled_off or not close or not _wraps(rows[-1], level, padded):
            rows.append([[] for _ in range(width)])
        for column, line in level.items():
            rows[-1][column].append(line)
    return rows


def _opens_entry(text: str) -> bool:
    return text[0].isupper() or is_value(text)


def _wraps(row: list[Cell], level: _Level, padded: bool) -> bool:
    """Whether this level goes on with the row's cells."""
    under = {column: line for column, line in level.items() if row[column]}
    if any(is_value(text_of(row[column])) or line.bold != row[column][-1].bold for column, line in under.items()):
        return False
    if not padded and any(is_value(line.text) for line in level.values()):
        return False
    # One word above another that has a capital is the next entry, far more often than the same one wrapped.
    if under and all(len(row[c][-1].words) == 1 and _opens_entry(line.text) for c, line in under.items()):
        return any(row[column][-1].text.endswith(("-", "/", ",")) for column in under)
    if 0 not in under:
        return padded or len(under) == len(level)
    runs_on = under[0].text[0].islower() and not row[0][0].text[0].islower()
    return runs_on or row[0][-1].text.endswith((",", "-", "/", "&")) or (padded and len(under) < len(row))
