"""Tables whose cells are drawn."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from sources.readers.grid.values import is_value
from sources.readers.pdf.model import Cell, DrawnLine, PdfLine, PdfWord, Rules, as_rows, text_of
from sources.readers.pdf.paragraphs import is_legible, split_at_gaps

_REACH = 4  # by which a rule may fall short of another and still meet it
_LONGEST_CELL = 1500  # longer text in a box is a page's layout, not a value
_MOST_RULES = 400


def take_ruled_tables(lines: list[PdfLine], rules: Rules) -> list[PdfLine]:
    """Replaces the lines of each table by one line a row, where the first of them stood."""
    if len(rules.across) + len(rules.down) > _MOST_RULES:
        return lines
    for frame in _frames(rules):
        grid = _Grid(frame)
        inside = {line: words for line in lines if not line.cells and (words := [*filter(grid.holds, line.words)])}
        if not inside or not (rows := grid.rows(inside)):
            continue
        first, result = next(iter(inside)), []
        for line in lines:
            result += as_rows(rows, ruled=True) if line is first else []
            if line not in inside:
                result.append(line)
            elif rest := [word for word in line.words if not grid.holds(word)]:
                result.append(PdfLine(line.page, rest))
        lines = result
    return lines


def _frames(rules: Rules) -> Iterator[Rules]:
    """The sets of rules that touch each other."""
    meets = {down: {across for across in rules.across if _meet(across, down)} for down in rules.down}
    while meets:
        down, across = meets.popitem()
        downs = [down]
        while joining := [other for other, met in meets.items() if met & across]:
            across = across.union(*(meets.pop(other) for other in joining))
            downs += joining
        if len(across) > 1:
            yield Rules(sorted(across), downs)


def _meet(across: DrawnLine, down: DrawnLine) -> bool:
    return _covers(across, down.at, _REACH) and _covers(down, across.at, _REACH)


def _covers(rule: DrawnLine, position: float, reach: float = 0) -> bool:
    return rule.start - reach <= position <= rule.end + reach


def _borders(rules: list[DrawnLine], crossing: list[DrawnLine]) -> list[float]:
    """The positions of the rules, and of the table's outer edges, which are often left undrawn."""
    borders = sorted({rule.at for rule in rules})
    low, high = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [low] * (low < borders[0] - _REACH) + borders + [high] * (high > borders[-1] + _REACH)


def _middle(word: PdfWord) -> tuple[float, float]:
    return (word.left + word.right) / 2, word.baseline + 0.3 * word.size


class _Grid:
    def __init__(self, frame: Rules) -> None:
        self.xs, self.ys = _borders(frame.down, frame.across), _borders(frame.across, frame.down)
        self.owners: dict[tuple[int, int], tuple[int, int]] = {}  # for each place, where its merged cell starts
        for row, (top, bottom) in enumerate(pairwise(reversed(self.ys))):
            walls = {rule.at for rule in frame.down if _covers(rule, (top + bottom) / 2)}
            roofs = [rule for rule in frame.across if rule.at == top]
            for column, (left, right) in enumerate(pairwise(self.xs)):
                if column and left not in walls:
                    self.owners[row, column] = self.owners[row, column - 1]
                elif row and not any(_covers(rule, (left + right) / 2) for rule in roofs):
                    self.owners[row, column] = self.owners[row - 1, column]
                else:
                    self.owners[row, column] = row, column

    def holds(self, word: PdfWord) -> bool:
        x, y = _middle(word)
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < y < self.ys[-1]

    def rows(self, inside: dict[PdfLine, list[PdfWord]]) -> list[list[Cell]]:
        """The rows inside the rules. A figure or a page's frame has none."""
        cells: dict[tuple[int, int], Cell] = {}
        for line, words in inside.items():
            pieces: dict[tuple[int, int], list[PdfWord]] = {}
            for word in words:
                x, y = _middle(word)
                place = len(self.ys) - 1 - bisect_right(self.ys, y), bisect_right(self.xs, x) - 1
                pieces.setdefault(self.owners[place], []).append(word)
            for owner, piece in pieces.items():
                cells.setdefault(owner, []).append(PdfLine(line.page, piece))
        if 3 * len(cells) < len(set(self.owners.values())) or not all(map(_is_one_value, cells.values())):
            return []
        if not is_legible([line for cell in cells.values() for line in cell]):
            return []
        used = sorted({column for _, column in cells})
        rows: list[list[Cell]] = []
        for row in sorted({row for row, _ in cells}):
            # A merged cell is the same list in every place that it covers.
            rows += _unstack([cells.get(self.owners[row, column], []) for column in used])
        return rows if sum(len({id(cell) for cell in row if cell}) > 1 for row in rows) > 1 else []


def _is_one_value(cell: Cell) -> bool:
    """A box that holds columns of its own is a part of a form, whose rules do not show its cells."""
    spread = sum(len(split_at_gaps(line)) > 1 for line in cell)
    return len(text_of(cell)) <= _LONGEST_CELL and (spread < 2 or 3 * spread < len(cell))


def _unstack(row: list[Cell]) -> list[list[Cell]]:
    """Where only the columns are ruled, one box holds many rows: each begins at a line of a column of values."""
    stacks = [cell for cell in row if len(cell) > 1 and all(is_value(line.text) for line in cell)]
    if not stacks or len(row[0]) < 2:
        return [row]
    tops = sorted(-line.baseline - 0.5 * line.size for line in max(stacks, key=len))
    return [
        [[line for line in cell if max(0, bisect_right(tops, -line.baseline) - 1) == at] for cell in row]
        for at in range(len(tops))
    ]
