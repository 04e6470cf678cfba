from collections.abc import Iterable
from datetime import date

from django.db.models import QuerySet

from sources.dating import MADE, NO_DAYS, DatedUpload, Period, periods
from sources.document import HIDDEN
from sources.models import IS_DRAFT, Revision, Status

READY = (Status.COMPILED, Status.SEARCH_ONLY)
TIMELINE_FIELDS = ("status", "original", "effective_on", "effective_origin", "undated_from", "draft_mark", "ends_on")


def timeline(revisions: Iterable[Revision]) -> dict[int, Period]:
    """The days on which each revision of one source applies, by id and earliest first.

    The last reading of an upload gets all of that upload's days, and its earlier readings get none.
    """
    ready = sorted((revision for revision in revisions if revision.status in READY), key=lambda revision: revision.pk)
    last_readings = {revision.upload_id: revision for revision in ready}
    windows = periods(
        DatedUpload(upload, last.starts_on, last.undated_from, last.effective_origin == MADE, last.is_draft)
        for upload, last in last_readings.items()
    )
    end = date.max
    for upload in sorted(windows, reverse=True):  # When a file goes, its earlier editions do not come back.
        end = min(end, last_readings[upload].ends_on or end)
        if end < windows[upload].end:
            windows[upload] = Period(windows[upload].start, end) or NO_DAYS
    replaced = {each.pk: NO_DAYS for each in ready if each != last_readings[each.upload_id]}
    return replaced | {last_readings[upload].pk: window for upload, window in windows.items()}


def drafts() -> QuerySet[Revision]:
    return Revision.objects.filter(IS_DRAFT)


def leaves_out_hidden_text(revision: Revision) -> bool:
    return revision.chunks.filter(blocks__contains=[{"reason": HIDDEN}]).exists()


def revision_in_force(revisions: Iterable[Revision], day: date) -> int | None:
    """The id of the revision that applies on a day, or failing that of the first that will."""
    return next((revision for revision, period in timeline(revisions).items() if period and day < period.end), None)
