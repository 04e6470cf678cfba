"""What is waiting to be derived again."""

from collections.abc import Iterator
from itertools import groupby

from django.db.models import Q

from curation.models import Candidate, Status
from sources import derivation
from sources.language.english.numbers import counted
from sources.models import UNFINISHED, Revision
from sources.models import Status as RevisionStatus
from sources.queries import READY, TIMELINE_FIELDS, timeline
from sources.readers import libreoffice, tesseract
from wiki.store import reindexing

LOOKED_AT_TOGETHER = 200


def in_words() -> str:
    """Such as "40 texts to index and 2 revisions to read again". It is empty if nothing is due."""
    texts, files = reindexing.count_outdated(), sum(1 for _ in revisions())
    parts = [f"{counted(texts, 'text')} to index"] if texts else []
    if files:
        parts.append(f"{counted(files, 'revision')} to read again")
    return " and ".join(parts)


def revisions(*, after: int = 0) -> Iterator[int]:
    """The ids, in order, of the revisions that matter and that Trail might now read differently."""
    is_outdated = Q(version__lt=derivation.VERSION)
    if tesseract.is_available():
        is_outdated |= Q(notes__icontains=tesseract.MISSING) | Q(error__contains=tesseract.MISSING)
    if libreoffice.is_available():
        is_outdated |= Q(notes__icontains=libreoffice.MISSING) | Q(error__contains=libreoffice.MISSING)
    outdated = Revision.objects.filter(is_outdated, status__in=[*READY, RevisionStatus.FAILED]).order_by("pk")
    while batch := dict(outdated.filter(pk__gt=after).values_list("pk", "source")[:LOOKED_AT_TOGETHER]):
        yield from sorted(batch.keys() & _mattering(set(batch.values())))
        after = max(batch)


def is_free(revision: Revision) -> bool:
    """A revision is not read again while editors have yet to decide on it, or on its source as a whole."""
    about_it = Q(changeset__revision=revision) | Q(changeset__revision=None)
    candidates = Candidate.objects.filter(about_it, changeset__source=revision.source_id, applied_at=None)
    if candidates.filter(status__in=[Status.PENDING, Status.APPROVED]).exists():
        return False
    is_underway = revision.readings().filter(status__in=UNFINISHED).exists()
    return not is_underway and revision.pk in _mattering({revision.source_id})


def _mattering(sources: set[int]) -> set[int]:
    """The revisions that apply on some day, and each source's latest upload if it failed."""
    rows = Revision.objects.filter(source__any=sources).only("source", *TIMELINE_FIELDS).order_by("source", "pk")
    found: set[int] = set()
    for _, group in groupby(rows, key=lambda revision: revision.source_id):
        own = list(group)
        found.update(pk for pk, window in timeline(own).items() if window)
        latest = max(own, key=lambda revision: (revision.upload_id, revision.pk))
        if latest.status == RevisionStatus.FAILED:
            found.add(latest.pk)
    return found
