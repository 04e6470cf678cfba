"""Sources that look like the next revision of another."""

from collections.abc import Iterator
from itertools import pairwise

from curation.connectors import successions
from curation.lint.report import Found
from wiki.clocks import Moment


def check(moment: Moment) -> Iterator[Found]:
    for in_order in successions.editions(successions.standing_sources().only("name")):
        for earlier, later in pairwise(in_order):
            summary = f"{later.name} looks like the next revision of {earlier.name}, but is a separate source."
            yield Found((earlier.name,), summary, source=later.pk)
