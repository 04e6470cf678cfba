"""Sources that are editions of one document under different names, such as `policy_v1.docx` and `policy_v2.docx`."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from django.db.models import Exists, OuterRef, QuerySet

from curation.models import Candidate, Kind
from curation.models import Status as CandidateStatus
from curation.review.actions import propose_retraction
from sources.actions import TYPED_TEXT_FOLDER, lock_name, upload
from sources.models import ERASED_FOLDER, Revision, Source
from sources.queries import READY
from sources.versions import FileName
from tenants import auditing
from tenants.actors import Actor
from tenants.errors import Outdated


def standing_sources() -> QuerySet[Source]:
    """Those that have been read, and that are not retracted or about to be."""
    is_read = Exists(Revision.objects.filter(source=OuterRef("pk"), status__in=READY))
    leaving = Candidate.objects.filter(kind=Kind.RETRACT, status=CandidateStatus.PENDING, changeset__revision=None)
    sources = Source.objects.filter(is_read, ~Exists(leaving.filter(changeset__source=OuterRef("pk"))))
    return sources.exclude(name__startswith=f"{TYPED_TEXT_FOLDER}/").exclude(name__startswith=f"{ERASED_FOLDER}/")


def editions(sources: Iterable[Source]) -> list[list[Source]]:
    """The sources of each document that has several, the earliest edition first."""
    by_document = defaultdict(list)
    for source in sources:
        name = FileName.of(source.name)
        by_document[name.document].append((name.order, source.pk, source))
    return [[source for *_, source in sorted(found)] for found in by_document.values() if len(found) > 1]


def named_alike(name: str) -> list[Source]:
    """The standing sources that are, by their names, editions of the same document as this name."""
    document = FileName.of(name).document
    word = max(PurePosixPath(document).stem.split() or [""], key=len)
    candidates = standing_sources().filter(name__icontains=word)
    return [each for each in candidates if FileName.of(each.name).document == document]


def followed_by(source: Source) -> Source | None:
    """The source of which this one looks like the next revision."""
    for in_order in editions(named_alike(source.name)):
        if source in in_order[1:]:
            return in_order[in_order.index(source) - 1]
    return None


def join(source: Source, *, actor: Actor) -> Source:
    """Upload a source's files as revisions of the one that it follows, and propose its retraction."""
    if not (earlier := followed_by(source)):
        raise Outdated(f"{source.name} does not look like the next revision of another source.")
    if source.groups != earlier.groups:
        raise Outdated(f"{source.name} and {earlier.name} are not for the same groups. Make them so first.")
    for name in sorted([source.name, earlier.name]):
        lock_name(name)
    last_readings = {each.upload_id: each for each in source.revisions.filter(status__in=READY).order_by("pk")}
    for _, revision in sorted(last_readings.items()):
        day = revision.effective_on if revision.effective_origin == Revision.DateOrigin.EDITOR else revision.given_date
        with revision.file.open() as file:
            added = upload(
                earlier.name, file, actor=actor, effective_on=day, compile=revision.compile, sent_as=source.name
            )
        marks = {"draft_mark": revision.draft_mark, "stated_version": revision.stated_version}
        Revision.objects.filter(pk=added.pk, text_sha256="").update(**marks)
    auditing.record(actor, auditing.Kind.SOURCE, "joined to its earlier edition", source=source.pk)
    propose_retraction(source, actor=actor)
    return earlier
