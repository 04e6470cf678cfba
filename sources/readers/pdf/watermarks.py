"""Words that are stamped across a page, and are no part of its text."""

from collections import Counter
from itertools import groupby

from sources.readers.pdf.model import Box
from sources.readers.pdf.runs import Run
from sources.readers.spans import Look

_USUAL_SIZE = 11
_PALE = 0.6
_LARGEST_TITLE = 36
_MOST_WORDS = 12  # In a level watermark.


def mark_watermarks(runs: list[Run], edges: Box) -> None:
    sizes = Counter(run.size for run in runs if not (run.style.is_slanted or _is_pale(run)))
    body = min(sizes.most_common(1)[0][0], 2 * _USUAL_SIZE) if sizes else _USUAL_SIZE
    for style, group in groupby(runs, lambda run: run.style):
        phrase = list(group)
        if style.is_slanted:
            is_mark = _is_pale(phrase[0]) or style.size > 1.5 * body
        else:
            is_mark = style.size >= 2 * body and len(phrase) <= _MOST_WORDS and _lies_across(phrase, runs, edges)
        if is_mark or style.is_called_watermark:
            for run in phrase:
                run.look |= Look.WATERMARK


def _is_pale(run: Run) -> bool:
    """White letters are meant to be read, on something dark."""
    colour = run.style.colour
    return bool(colour and (colour.alpha < 200 or _PALE < colour.lightness < 0.98))


def _lies_across(phrase: list[Run], runs: list[Run], edges: Box) -> bool:
    """A title is large too, and may be pale, but it has room of its own and stands above its text."""
    first, quarters = phrase[0], phrase[0].style.quarters
    if not first.style.colour:
        return False
    bodies = [Box(run.left, run.baseline, run.right, run.baseline + 0.6 * run.size) for run in phrase]
    others = [run.box.turned(quarters).middle for run in runs if run.size < 0.6 * first.size and not run.base]
    if sum(body.holds(*middle) for body in bodies for middle in others) > (0 if _is_pale(first) else 2):
        return True
    if not _is_pale(first) or sum(run.end - run.start for run in phrase) < 3:
        return False
    page = edges.turned(quarters)
    is_central = abs(bodies[len(bodies) // 2].middle[1] - page.middle[1]) < 0.2 * page.height
    is_below_text = any(y > first.baseline + first.size for _, y in others)
    return is_central and first.size > _LARGEST_TITLE and (is_below_text or not others or first.size > 48)
