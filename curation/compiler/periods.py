"""Sets of days, as lists of periods."""

from collections.abc import Iterable

from sources.dating import Period


def joined(periods: Iterable[Period]) -> list[Period]:
    """The same days in order, in as few periods as can hold them."""
    result: list[Period] = []
    for period in sorted(periods):
        if result and period.start <= result[-1].end:
            result[-1] = Period(result[-1].start, max(result[-1].end, period.end))
        else:
            result.append(period)
    return result


def without(period: Period, others: Iterable[Period]) -> list[Period]:
    rest = [period]
    for other in others:
        if other.start < period.end and period.start < other.end:
            rest = [part for piece in rest for part in piece.without(other)]
    return rest
