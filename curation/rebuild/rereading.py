"""Read and compile a stored file again. If anything comes out differently, that becomes a further revision.

The further revision takes the place of the first on its source's timeline. It is compiled, planned and reviewed like
any upload, so it keeps anchors and editors' decisions as any upload does.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from curation.compiler.statements import Statement
from curation.models import Changeset
from curation.planning import extracts
from curation.planning.desk import Desk
from curation.planning.parts import SENTENCE
from curation.rebuild import due
from curation.review.editing import redate_revision
from sources import actions, derivation, reading
from sources.dating import MADE, own_date
from sources.document import Unreadable
from sources.models import Revision, Status
from sources.queries import revision_in_force, timeline
from sources.readers import libreoffice, tesseract
from sources.tasks import read_file
from sources.texts import RevisionText
from sources.titles import title_of
from tenants import jobs
from tenants.actors import TRAIL
from tenants.batches import batched
from tenants.days import today
from tenants.llm.setup import compile_model
from tenants.scope import tenant_scope
from wiki.models import Evidence
from wiki.store import indexing

NOT_READ_AGAIN = "Trail could not read this file again, and keeps the text that it had"
WORDINGS_AT_ONCE = 2000
COMPILING_PRIORITY = -2  # It comes after all that people are waiting for, and before the next file is read again.


@dataclass(frozen=True)
class Rereading:
    text: RevisionText
    remarks: dict[str, Any]  # Its notes, doubts and marks.
    differs: bool
    stated_on: date | None = None  # The effective date that the file states.


def read_again(revision: Revision) -> Rereading:
    """This is slow and writes nothing, so call it outside a transaction."""
    with tenant_scope(revision.tenant_id):
        stored, name = RevisionText.of_revision(revision), _name_when_uploaded(revision)
        is_first = (revision.original or revision).number == 1
        is_typed = bool(_page_typed_for(revision))
    text, stated_on = stored, None
    remarks = {"notes": revision.notes, "doubts": revision.doubts, "draft_mark": revision.draft_mark}
    try:
        if not is_typed:
            text, remarks, stated_on = _read(revision, name, is_first=is_first)
    except (Unreadable, FileNotFoundError) as cause:
        remarks["notes"] = with_failure(revision.notes, str(cause) if isinstance(cause, Unreadable) else "It is gone.")
    differs = text.columns != stored.columns or remarks["draft_mark"] != revision.draft_mark
    return Rereading(text, remarks, differs or _compiles_differently(revision, text), stated_on)


def take_in(revision: Revision, rereading: Rereading) -> None:
    actions.lock_name(revision.source.name)
    Desk.take()
    revision.refresh_from_db()
    if revision.source.is_erased or not due.is_free(revision):
        return
    _store(revision, rereading)
    if rereading.stated_on and revision.effective_origin in ("", MADE):  # The date was missed until now.
        redate_revision(revision, rereading.stated_on, actor=TRAIL, why=_why_redated(revision, rereading.stated_on))


def _why_redated(revision: Revision, day: date) -> str:
    """A date can put another edition in force, which nobody should approve unawares."""
    revisions = list(revision.source.revisions.all())
    uploads = {each.pk: each.original or each for each in revisions}
    before = uploads.get(revision_in_force(revisions, today()) or 0)
    for each in revisions:
        if each.upload_id == revision.upload_id:
            each.effective_on, each.effective_origin = day, Revision.DateOrigin.EDITOR
    after = uploads.get(revision_in_force(revisions, today()) or 0)
    why = ", as its file states"
    if before and after and before != after:
        why += f". Today's wiki will then follow revision {after.number}, and no longer revision {before.number}"
    return why


def _store(revision: Revision, rereading: Rereading) -> None:
    page = _page_typed_for(revision)
    # What an editor typed and never got published is not to be proposed a second time, and nor is a correction.
    is_unpublished = page and not Evidence.objects.filter(revision=revision, closed_at=None).exists()
    standing = Revision.objects.filter(pk=revision.pk)
    is_a_correction = page and Changeset.objects.filter(revision=revision).exclude(corrects=None).exists()
    if is_unpublished or is_a_correction or not rereading.differs:
        standing.update(version=derivation.VERSION, **rereading.remarks)
        return
    standing.update(version=derivation.VERSION)
    _compile_again(revision, rereading.text, page, rereading.remarks)
    for approved in _regaining_days(revision, rereading.remarks["draft_mark"]):
        _compile_again(approved, RevisionText.of_revision(approved), None, {"version": approved.version})


def _compile_again(revision: Revision, text: RevisionText, page: int | None, columns: dict[str, Any]) -> None:
    again = actions.add_reading(revision, actor=TRAIL, status=Status.COMPILING, **columns)
    text.store(again)
    if page:
        title = f"{revision.source.name}, read again"
        Changeset.by(TRAIL, revision=again, source=again.source, page_id=page, title=title).save()
    jobs.enqueue_all(
        [actions.compiling_step(again, text, priority=COMPILING_PRIORITY, has_model=bool(compile_model()))]
    )


def _regaining_days(revision: Revision, draft_mark: str) -> list[Revision]:
    """The revisions that this one had replaced before it was known to be a draft."""
    if draft_mark == revision.draft_mark:
        return []
    revisions = revision.source.revisions.in_bulk()
    before = timeline(revisions.values())
    revisions[revision.pk].draft_mark = draft_mark
    return [revisions[pk] for pk, days in timeline(revisions.values()).items() if days and days != days & before[pk]]


def with_failure(notes: list[str], cause: str) -> list[str]:
    return [*(note for note in notes if not note.startswith(NOT_READ_AGAIN)), f"{NOT_READ_AGAIN}. {cause}"]


def _read(revision: Revision, name: str, *, is_first: bool) -> tuple[RevisionText, dict[str, Any], date | None]:
    locale = reading.locale_of(revision)
    document = read_file(revision, name, locale)
    own_notes = [note for note in revision.notes if not note.startswith(NOT_READ_AGAIN)]
    if tesseract.was_missing(document.notes) and not tesseract.was_missing(own_notes):
        raise Unreadable(tesseract.MISSING)  # Otherwise all that OCR once read would be withdrawn.
    if libreoffice.was_missing(document.notes) and not libreoffice.was_missing(own_notes):
        raise Unreadable(f"{libreoffice.MISSING}.")  # The same goes for an attachment that it once converted.
    text = RevisionText.of_document(document, title_of(document, name))
    stated = None if revision.given_date else own_date(document, text.whole, locale)
    # Only a source's first file is sure to have been sent under the source's name.
    by_name = reading.marks_in_name(name if is_first else "")
    known = {column: getattr(revision, column) or value for column, value in by_name.items()}
    remarks = reading.remarks(document, stated) | reading.marks(document, **known)
    if document.members:  # They are sources of their own, and the notes say which were refused on uploading.
        remarks["notes"] = list(dict.fromkeys([*remarks["notes"], *own_notes]))
    is_effective = stated and stated.origin != MADE and len(stated.readings) == 1
    return text, remarks, stated.earliest if stated and is_effective else None


def _compiles_differently(revision: Revision, text: RevisionText) -> bool:
    extract, amends = extracts.compile_afresh(text, revision.source.name)
    with tenant_scope(revision.tenant_id):
        if (extract, amends) != (extracts.unannotated_extract_of(revision), revision.compilation.amends):
            return True
        # Today's code has joined the stored extract's passages too, so only the wiki shows a change in how it does so.
        published = Evidence.objects.filter(revision=revision, closed_at=None)
        if not set(published.values_list(SENTENCE, flat=True)) <= {each.fingerprint for each in extract.statements}:
            return True
        return _ranks_differently(set(published.values_list("wording", flat=True)), extract.statements)


def _ranks_differently(wordings: set[int], statements: Sequence[Statement]) -> bool:
    """Whether Trail now judges otherwise how far the claims are about their names. A model's say does not change."""
    names = defaultdict(list)
    for statement in statements:
        names[statement.fingerprint, statement.section].append(statement.names)
    for some in batched(wordings, WORDINGS_AT_ONCE):
        for analysis in indexing.analyses_of(some).values():
            wording = analysis.wording
            found = () if wording.read_annotation else names[wording.fingerprint, tuple(wording.section)]
            if found and not any(map(analysis.ranks, found)):
                return True
    return False


def _name_when_uploaded(revision: Revision) -> str:
    """A file's name can be its title, and renaming a source does not change that."""
    uploaded_at = (revision.original or revision).uploaded_at
    earlier = revision.source.history.filter(history_date__lte=uploaded_at).order_by("history_date").last()
    return earlier.name if earlier else revision.source.name


def _page_typed_for(revision: Revision) -> int | None:
    return Changeset.objects.filter(revision=revision).values_list("page", flat=True).first()
