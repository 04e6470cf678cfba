"""The lines of a log, each of which stands alone though none ends as a sentence does."""

import re
from collections.abc import Sequence

from sources.readers.prose import is_labelled

_LEVEL = r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL)\b"
_ENTRY = re.compile(rf".{{0,60}}?(?:\d\d:\d\d:\d\d|{_LEVEL})|\[ *\d+\.\d{{3,}}\]")
_FEWEST_ENTRIES = 4


def entries_of(lines: Sequence[str]) -> list[range]:
    """The lines of each entry, with any trace below it. There are none unless this run of lines is a log."""
    starts = [at for at, line in enumerate(lines) if _ENTRY.match(line)]
    if len(starts) < _FEWEST_ENTRIES or starts[0]:
        return []
    # A transcript has times too, and prose may speak of times and errors.
    spoken = sum(is_labelled(lines[at]) and not re.search(_LEVEL, lines[at][:80]) for at in starts)
    is_regular = 2 * len(starts) > len(lines) or not any(lines[at][0].isalpha() for at in starts)
    if 2 * spoken > len(starts) or not is_regular:
        return []
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]
