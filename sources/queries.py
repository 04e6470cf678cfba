from collections.abc import Iterable
from datetime import date

from sources.dating import MADE, Edition, Period, periods
from sources.models import Revision, Status

READY = (Status.COMPILED, Status.SEARCH_ONLY)
TIMELINE_FIELDS = ("status", "effective_on", "effective_origin", "undated_from")


def timeline(revisions: Iterable[Revision]) -> dict[int, Period]:
    """The days on which each revision of one source applies, by id and earliest first."""
    ready = (revision for revision in revisions if revision.status in READY)
    return periods(Edition(r.pk, r.starts_on, r.undated_from, r.effective_origin == MADE) for r in ready)


def revision_in_force(revisions: Iterable[Revision], day: date) -> int | None:
    """The id of the revision that applies on a day, or failing that of the first that will."""
    return next((revision for revision, period in timeline(revisions).items() if period and day < period.end), None)
