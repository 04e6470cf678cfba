"""Struck text. A PDF has only a line, which is told from an underline or a table's rule by where it runs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from sources.readers.pdf.drawing import Drawing
from sources.readers.pdf.model import Box, DrawnLine
from sources.readers.pdf.rules import Stroke
from sources.readers.pdf.runs import PageText, Run
from sources.readers.spans import Look

# In multiples of the type's size. The first two are heights above the baseline.
_LOWEST, _HIGHEST = 0.14, 0.52
_OVERSHOOT = 1.5
_THICKEST = 0.3
_FEWEST_DOUBTFUL = 15  # Letters. A line across fewer is most often part of a chart.


class Strikes:
    def __init__(self, text: PageText, runs: list[Run], quarters: int) -> None:
        self._text, self._quarters = text, quarters
        self._by_height = sorted(runs, key=_height)
        self._tallest = max((run.size for run in runs), default=0)
        self._struck: dict[Run, list[tuple[float, float]]] = {}
        self.is_doubtful = False

    def draw(self, strokes: list[Stroke], drawing: Drawing) -> list[Stroke]:
        """Note what these lines strike, and return those that strike nothing."""
        spent: set[Stroke] = set()
        for line, parts in _joined([stroke for stroke in strokes if stroke.is_across]):
            crossed = [run for run in self._crossed(line) if _shows_on(parts[0], run, drawing)]
            if not crossed:
                continue
            overshoot = max(min(r.left for r in crossed) - line.start, line.end - max(r.right for r in crossed))
            if overshoot < _OVERSHOOT * max(run.size for run in crossed):
                spent.update(parts)
                for run in crossed:
                    self._struck.setdefault(run, []).append((line.start, line.end))
            elif sum(run.end - run.start for run in crossed) >= _FEWEST_DOUBTFUL:
                self.is_doubtful = True
        return [stroke for stroke in strokes if stroke not in spent]

    def annotate(self, area: Box) -> None:
        """Note the area of a strike-out annotation."""
        area = area.turned(self._quarters)
        for run in self._between(area.bottom - self._tallest, area.top):
            if area.bottom < _height(run) + 0.3 * run.size < area.top:
                self._struck.setdefault(run, []).append((area.left, area.right))

    def marked(self, run: Run) -> list[Run]:
        if not (reaches := self._struck.get(run)):
            return [run]

        def is_struck(index: int) -> bool:
            middle = self._text.letter(index).turned(self._quarters).middle[0]
            return any(start <= middle <= end for start, end in reaches)

        return self._text.marked(run, Look.STRUCK, is_struck)

    def _crossed(self, line: DrawnLine) -> Iterator[Run]:
        for run in self._between(line.at - self._tallest, line.at + self._tallest):
            if run.right <= line.start or line.end <= run.left:
                continue
            # An underline passes through a lowered character, so that is struck only by a line of its own.
            has_own = Look.LOWERED not in run.look or line.end - line.start < run.right - run.left + run.size
            levels = [run.base or run, *[run] * has_own]
            if any(_LOWEST < (line.at - level.baseline) / level.size < _HIGHEST for level in levels):
                yield run

    def _between(self, low: float, high: float) -> list[Run]:
        runs = self._by_height
        return runs[bisect_left(runs, low, key=_height) : bisect_right(runs, high, key=_height)]


def _height(run: Run) -> float:
    return (run.base or run).baseline


def _joined(strokes: list[Stroke]) -> list[tuple[DrawnLine, list[Stroke]]]:
    """A rule that each cell draws for itself is one line, which reaches far past any word."""
    lines: list[tuple[DrawnLine, list[Stroke]]] = []
    for stroke in sorted(strokes, key=lambda stroke: (round(stroke.line.at, 1), stroke.line.start)):
        if lines and abs((last := lines[-1][0]).at - stroke.line.at) < 0.1 and stroke.line.start <= last.end + 0.5:
            lines[-1][1].append(stroke)
            lines[-1] = last._replace(end=max(last.end, stroke.line.end)), lines[-1][1]
        else:
            lines.append((stroke.line, [stroke]))
    return lines


def _shows_on(stroke: Stroke, run: Run, drawing: Drawing) -> bool:
    """A label on a line is given a background of its own, which hides the line."""
    colour = stroke.shape.stroke or stroke.shape.fill
    if not colour or stroke.shape.pen_width > _THICKEST * run.size:
        return False
    if colour.lightness > 0.85 and not (run.style.colour and colour.is_like(run.style.colour)):
        return False
    between = (shape for shape in drawing.shapes if stroke.shape.order < shape.order < run.order)
    return not any(s.fill and s.box.height > 0.5 * run.size and s.box.holds(*run.box.middle) for s in between)
