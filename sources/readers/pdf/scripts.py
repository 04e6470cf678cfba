"""Raised and lowered characters, which a PDF shows only by their size and height."""

from sources.readers.pdf.runs import Run
from sources.readers.spans import Look

_LONGEST_SCRIPT = 4  # Of characters that are moved without being made smaller.


def mark_scripts(runs: list[Run]) -> None:
    """A script leans on the text before it. The mark that opens a footnote leans on the text after it."""
    for before, run, after in zip([None, *runs], runs, [*runs[1:], None], strict=False):
        base = before and (before.base or before)
        if before and base and _is_near(before, run, 0.6 * base.size) and (look := _shift(run, base, before)):
            run.look, run.base = run.look | look, base
        elif after and _is_near(run, after, after.size) and _opens_note(run, after):
            run.look, run.base = run.look | Look.RAISED, after


def _is_near(first: Run, second: Run, reach: float) -> bool:
    return -0.5 * max(first.size, second.size) < second.left - first.right < reach


def _shift(run: Run, base: Run, before: Run) -> Look:
    rise = (run.baseline - base.baseline) / base.size
    if 0.4 * base.size <= run.size < 0.9 * base.size:
        least_rise, least_drop = 0.12, 0.04
    elif run.size <= base.size < 1.2 * run.size and run.end - run.start <= _LONGEST_SCRIPT:
        # The words over a scan stand at uneven heights, so type of the full size must touch its base.
        if run.left - before.right > 0.1 * base.size or not run.style.colour:
            return Look.PLAIN
        least_rise, least_drop = 0.2, 0.12
    else:
        return Look.PLAIN
    if least_rise < rise < 0.75:
        return Look.RAISED
    return Look.LOWERED if least_drop < -rise < 0.6 and run.style.colour else Look.PLAIN


def _opens_note(run: Run, after: Run) -> bool:
    is_small = 0.4 * after.size <= run.size < 0.9 * after.size and run.end - run.start <= _LONGEST_SCRIPT
    return is_small and 0.15 < (run.baseline - after.baseline) / after.size < 0.75
