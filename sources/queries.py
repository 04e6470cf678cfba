from collections.abc import Iterable
from datetime import date

from sources.dating import Edition, Period, periods
from sources.models import Revision, Status

READY = (Status.COMPILED, Status.SEARCH_ONLY)


def timeline(revisions: Iterable[Revision]) -> dict[int, Period]:
    """The days on which each revision of one source applies, by id and earliest first."""
    return periods(Edition(r.pk, r.effective_on, r.uploaded_at.date()) for r in revisions if r.status in READY)


def revision_in_force(revisions: Iterable[Revision], day: date) -> int | None:
    """The id of the revision that applies on a day, or failing that of the first that will."""
    return next((revision for revision, period in timeline(revisions).items() if period and day < period.end), None)
