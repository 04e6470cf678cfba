"""Which verdicts still stand. An undo takes one back, and undoing that undo makes it stand again."""

from collections.abc import Iterator, Sequence

from django.db.models import Q, QuerySet

from curation.models import DECIDED, Candidate, Decision, Kind, Status
from curation.operations import Revert
from tenants.errors import Outdated


def standing() -> QuerySet[Candidate]:
    return Candidate.objects.filter(status__in=DECIDED, undone_by=None)


def undos_of(candidate: int) -> list[tuple[Candidate, Revert]]:
    """The approved ones, oldest first, whether or not they stand."""
    naming = Q(payload__contains=[{"candidate": candidate}]) | Q(payload__contains=[{"along": [candidate]}])
    undos = Candidate.objects.filter(naming, kind=Kind.REVERT, status=Status.APPROVED).order_by("decided_at", "id")
    return [(undo, operation) for undo in undos for operation in reverts_in(undo) if candidate in operation.candidates]


def reverts_in(candidate: Candidate) -> list[Revert]:
    """None if it was rejected, since it has then undone nothing."""
    is_an_undo = candidate.kind == Kind.REVERT and candidate.status == Status.APPROVED
    return [each for each in candidate.operations if isinstance(each, Revert)] if is_an_undo else []


def enactment_of(candidate: Candidate) -> Candidate:
    """The candidate whose rows carry its effect: itself, or the one that brought it back after an undo."""
    redoing = [undo.undone_by for undo, operation in undos_of(candidate.pk) if undo.undone_by and not operation.page]
    return max([candidate, *map(enactment_of, redoing)], key=lambda each: each.pk)


def check_redoing(undo: Candidate) -> None:
    """An undo cannot be taken back once what it returned to the queue has been decided again."""
    if not (undone := [pk for operation in reverts_in(undo) for pk in operation.candidates]):
        return
    awaited = Decision.ever.filter(candidate=undo, verdict=Decision.Verdict.UNDONE).values("lapsed_by")
    proposals = Candidate.objects.filter(pk__in=undone, changeset__revision=None).values("changeset")
    later = standing().filter(Q(pk__in=awaited) & ~Q(kind=Kind.REVERT) | Q(changeset__in=proposals, pk__gt=undo.pk))
    if later.exists():
        raise Outdated("What this returned to the queue has been decided again since. Undo that first.")


def mark(operation: Revert) -> Iterator[Candidate]:
    """Bring up to date the marks on all that an undo bears on. Yields those that fall by it, or stand again."""
    for candidate in Candidate.objects.filter(pk__in=operation.candidates).select_related("changeset").order_by("id"):
        before = (candidate.undone_by_id, candidate.partly_undone_by_id)
        latest = {bool(each.page): undo.pk for undo, each in undos_of(candidate.pk) if not undo.undone_by_id}
        candidate.undone_by_id, candidate.partly_undone_by_id = latest.get(False), latest.get(True)
        if (candidate.undone_by_id, candidate.partly_undone_by_id) != before:
            candidate.save(update_fields=["undone_by", "partly_undone_by"])
            yield candidate
            for earlier in reverts_in(candidate):
                yield from mark(earlier)


def as_one(chosen: Sequence[Candidate]) -> Revert:
    """The undo of some candidates of one changeset that were decided in one moment, and of what followed in it.

    A verdict can free others that the policy then publishes, such as the additions that waited for a change.
    "Correct first" is an approval and a correction. The state before the verdict has none of these.
    """
    first, *rest = sorted(chosen, key=lambda each: (not each.reviewed, -each.pk))
    along, changeset = {each.pk for each in rest}, first.changeset
    is_an_upload = changeset.revision_id and not changeset.page_id
    if first.reviewed or not (is_an_upload or changeset.by_trail):
        beside = standing().filter(decided_at=first.decided_at, changeset__revision__isnull=False)
        along.update(beside.exclude(changeset=changeset, reviewed=True).values_list("pk", flat=True))
    return Revert(candidate=first.pk, along=tuple(sorted(along - {first.pk})))
