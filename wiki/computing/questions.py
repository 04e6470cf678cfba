"""Compute the answer to a question, if all of the question is understood."""

from wiki.clocks import Moment
from wiki.computing.results import Computation


def compute(question: str, moment: Moment, *, unreviewed_changes: bool = False) -> Computation | None:
    return None
