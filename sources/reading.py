"""What a revision keeps of how it was read: its dates, its version, and whatever depended on the tenant's locale."""

from datetime import date
from typing import Any

from django.db.models import Q

from sources import drafts
from sources.dating import MADE, StatedDate, labelled_days, own_date
from sources.details import version_key
from sources.document import Document, Doubt
from sources.models import IS_DRAFT, NEWEST_UPLOAD_FIRST, NO_DRAFT, UNRECORDED, Revision
from sources.queries import READY
from sources.readers import libreoffice, tesseract
from sources.readers.grid import customs
from sources.versions import FileName, version_in
from tenants import days
from tenants.models import Tenant

Origin = Revision.DateOrigin
FORMER_DEFAULT = "en-US"
IN_THE_NAME = "name"


def locale_of(revision: Revision) -> str:
    """The locale that a revision was read with."""
    return FORMER_DEFAULT if revision.locale == UNRECORDED else revision.locale


def remarks(document: Document, stated: StatedDate | None) -> dict[str, Any]:
    """A revision's notes, holds and doubts: those of its reader, and those about the date that it states."""
    notes, doubts = list(document.notes), list(document.doubts)
    if stated and stated.needs_locale:
        doubts.append(Doubt(customs.DATES, ""))
    if stated and stated.origin != MADE and stated.earliest != stated.latest:
        notes.append(
            f"With no locale, the effective date in the file can be read as {stated.earliest} or as {stated.latest}."
        )
    holds = list(document.holds)
    if stated and stated.origin == Origin.TEXT and len(labelled := labelled_days(document)) > 1:
        holds.append(f"It states two effective dates, {labelled[0]} and {labelled[1]}. Check the date first.")
        notes.append(holds[-1])
    if withdrawal := drafts.withdrawal_in(document):
        holds.append(f"It is marked as {withdrawal}. Check whether it still applies.")
        notes.append(holds[-1])
    return {"notes": notes, "holds": holds, "doubts": doubts}


def marks_in_name(name: str) -> dict[str, str]:
    """The columns that the name under which a file was sent gives its revision, until the file is read."""
    named = FileName.of(name)
    return {"stated_version": named.version, "draft_mark": IN_THE_NAME if named.is_draft else ""}


def marks(document: Document, *, stated_version: str, draft_mark: str) -> dict[str, str]:
    """What the file states comes before what its name does, and an editor's word before either."""
    titles = map(drafts.without_mark, drafts.titles_in(document))
    if draft_mark == IN_THE_NAME and any("draft" in title.lower() and not drafts.is_a_mark(title) for title in titles):
        draft_mark = ""  # It is about a draft.
    if draft_mark != NO_DRAFT:
        draft_mark = drafts.mark_in(document) or draft_mark
    return {"stated_version": version_in(document) or stated_version, "draft_mark": draft_mark}


def settle(revision: Revision, document: Document, text: str) -> dict[str, Any]:
    """The columns to store with the text of a revision that has just been uploaded."""
    locale = revision.tenant.locale
    stated = own_date(document, text, locale)
    columns = remarks(document, None if revision.given_date else stated)
    columns["locale"] = locale
    columns |= marks(document, stated_version=revision.stated_version, draft_mark=revision.draft_mark)
    if not (stated or revision.given_date) and (doubt := _doubt_of_version(revision, columns["stated_version"])):
        columns["notes"].append(doubt)
        columns["holds"].append(doubt)
    columns["stated_on"] = stated.earliest if stated and len(stated.readings) == 1 else None
    if revision.original_id and revision.effective_origin == Origin.EDITOR:
        return columns
    if revision.given_date:
        return columns | {
            "effective_on": revision.given_date,
            "effective_origin": revision.effective_origin or Origin.UPLOAD,
        }
    if stated:
        uploaded_on = days.today(revision.uploaded_at) if revision.original_id else revision.undated_from
        return columns | _dates_from(stated, uploaded_on)
    if revision.number > 1:
        _hold_the_day(revision.tenant_id, revision.undated_from)
    return columns


def _doubt_of_version(revision: Revision, version: str) -> str:
    """With no date, an old edition that is uploaded late would replace the newer one."""
    if not version or revision.number == 1:
        return ""
    earlier = revision.source.revisions.filter(~IS_DRAFT, pk__lt=revision.upload_id, status__in=READY)
    highest = max(earlier.values_list("stated_version", flat=True), key=version_key, default="")
    if version_key(highest) > version_key(version):
        return f"It is version {version}, but version {highest} was uploaded before it. Check which should apply."
    return ""


def _dates_from(stated: StatedDate, uploaded_on: date) -> dict[str, Any]:
    latest_by_now = min(stated.latest, uploaded_on)
    if stated.origin == MADE:  # Nothing is written after it is uploaded.
        return {"effective_on": None, "effective_origin": Origin.MADE, "undated_from": latest_by_now}
    if stated.earliest == stated.latest:
        return {"effective_on": stated.earliest, "effective_origin": stated.origin}
    # It then applies today if both readings say so, and does not if neither does.
    undated_from = max(stated.earliest, latest_by_now)
    return {"effective_on": None, "effective_origin": Origin.UNRESOLVED, "undated_from": undated_from}


def _hold_the_day(tenant_id: int, day: date) -> None:
    """Were the tenant to move to a zone in which it is still yesterday, the edition before would come back."""
    behind = Q(earliest_day=None) | Q(earliest_day__lt=day)
    Tenant.objects.filter(behind, pk=tenant_id).update(earliest_day=day)


def would_read_differently(revision: Revision) -> bool:
    """Whether more of this file can now be read, or the tenant's locale gives it or a file in it another reading."""
    if tesseract.would_read_more(revision.notes) or libreoffice.would_read_more(revision.notes):
        return True
    if not (locale := days.locale()):
        return False
    members = Revision.objects.filter(source__name__startswith=f"{revision.source.name}/")
    latest_members = members.order_by("source", *NEWEST_UPLOAD_FIRST).distinct("source").values("pk")
    doubtful = Revision.objects.filter(Q(pk=revision.pk) | Q(pk__in=latest_members)).exclude(doubts=[])
    return any(
        customs.of_locale(kind, locale_of(each)) != customs.of_locale(kind, locale)
        for each in doubtful.defer(None).only("locale", "doubts")
        for kind, *_ in each.doubts
    )
