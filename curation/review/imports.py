"""An import is one person's run of uploads, with no pause in it and no source twice."""

from collections.abc import Sequence
from datetime import timedelta

from curation.models import Candidate, Changeset, Status
from sources.models import UNFINISHED, Revision

IMPORT_GAP = timedelta(minutes=1)
LOOKED_BACK = 100  # uploads


def open_changesets(revisions: Sequence[Revision]) -> None:
    """Give revisions their changesets, each in its import. They must be in the order of upload."""
    changesets: list[Changeset] = []
    for before, revision in zip([None, *revisions], revisions, strict=False):
        batch = changesets[-1].batch_id if before and _follows(revision, before) else _import_of(revision)
        title = f"{revision.source.name}, revision {revision.number}"
        about = {"revision": revision, "source": revision.source, "batch_id": batch}
        changesets.append(Changeset.by(revision.sender, title=title, **about))
    Changeset.objects.bulk_create(changesets)


def is_importing() -> bool:
    """Whether an upload has yet to be compiled, or an approval to be applied."""
    unapplied = Candidate.objects.filter(status=Status.APPROVED, applied_at=None)
    return Revision.objects.filter(status__in=UNFINISHED).exists() or unapplied.exists()


def _follows(revision: Revision, before: Revision) -> bool:
    """True only where that needs no query. A later revision's source may be in the import already."""
    is_soon_after = revision.uploaded_at - before.uploaded_at <= IMPORT_GAP
    return revision.number == 1 and revision.uploaded_by == before.uploaded_by and is_soon_after


def _import_of(revision: Revision) -> int:
    """The id of its import's first revision."""
    earlier = Revision.objects.filter(uploaded_by=revision.uploaded_by, pk__lt=revision.pk).order_by("-pk")
    first, began = revision.pk, revision.uploaded_at
    for pk, uploaded_at, batch in earlier.values_list("pk", "uploaded_at", "changeset__batch")[:LOOKED_BACK]:
        if began - uploaded_at > IMPORT_GAP:
            break
        if batch:
            has_its_source = Changeset.objects.filter(batch=batch, source=revision.source_id).exists()
            return first if has_its_source else batch
        first, began = pk, uploaded_at
    return first
