"""What a revision keeps of how it was read: its dates, and whatever depended on the tenant's locale."""

from datetime import date
from typing import Any

from django.db.models import Q

from sources.dating import MADE, own_date
from sources.document import Document, Doubt
from sources.models import UNRECORDED, Revision
from sources.queries import timeline
from sources.readers import tesseract
from sources.readers.grid import customs
from tenants import days
from tenants.models import Tenant

Origin = Revision.DateOrigin
FORMER_DEFAULT = "en-US"


def settle(revision: Revision, document: Document, text: str) -> dict[str, Any]:
    """The fields to store with a revision's text."""
    locale, uploaded_on = revision.tenant.locale, revision.undated_from
    stated = own_date(document, text, locale)
    notes, doubts = list(document.notes), list(document.doubts)
    effective_on, origin, undated_from = None, "", uploaded_on
    if revision.given_date:
        effective_on, origin = revision.given_date, Origin.UPLOAD.value
    elif stated:
        earlier, later = stated.readings[0], stated.readings[-1]
        if stated.needs_locale:
            doubts.append(Doubt(customs.DATES, ""))
        if stated.origin == MADE:
            origin, undated_from = MADE, min(later, uploaded_on)  # nothing is written after it is uploaded
        elif earlier == later:
            effective_on, origin = earlier, stated.origin
        else:
            # Today it then applies if both readings say so, and not if neither does.
            origin, undated_from = Origin.UNRESOLVED.value, max(earlier, min(later, uploaded_on))
            notes.append(f"With no locale, the effective date in the file can be read as {earlier} or as {later}.")
    elif revision.number > 1:
        undated_from = (doubts and _start_of_last_reading(revision)) or uploaded_on
        _hold_the_day(revision.tenant_id, undated_from)
    return {
        "notes": notes,
        "doubts": doubts,
        "locale": locale,
        "stated_on": stated.readings[0] if stated and len(stated.readings) == 1 else None,
        "effective_on": effective_on,
        "effective_origin": origin,
        "undated_from": undated_from,
    }


def _start_of_last_reading(revision: Revision) -> date | None:
    """A file that is read again under another locale corrects all the days of its earlier reading."""
    earlier = list(Revision.objects.filter(source=revision.source_id, number__lt=revision.number).order_by("number"))
    window = timeline(earlier).get(earlier[-1].pk) if earlier and earlier[-1].sha256 == revision.sha256 else None
    return window.start if window else None


def _hold_the_day(tenant_id: int, day: date) -> None:
    """Were the tenant to move to a zone in which it is still yesterday, the edition before would come back."""
    behind = Q(earliest_day=None) | Q(earliest_day__lt=day)
    Tenant.objects.filter(behind, pk=tenant_id).update(earliest_day=day)


def would_read_differently(revision: Revision) -> bool:
    """Whether OCR can now read more of this file, or the locale gives it or a file in it another reading."""
    if tesseract.would_read_more(revision.notes):
        return True
    if not (locale := days.locale()):
        return False
    within = Revision.objects.filter(source__name__startswith=f"{revision.source.name}/")
    latest = within.order_by("source", "-number").distinct("source").values("pk")
    doubtful = Revision.objects.filter(Q(pk=revision.pk) | Q(pk__in=latest)).exclude(doubts=[])
    return any(
        customs.of_locale(kind, FORMER_DEFAULT if former == UNRECORDED else former) != customs.of_locale(kind, locale)
        for former, doubts in doubtful.values_list("locale", "doubts")
        for kind, *_ in doubts
    )
