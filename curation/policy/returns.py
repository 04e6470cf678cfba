"""What a person has taken out of the wiki comes back only on a person's word, under any policy."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from django.db.models import Q

from curation.models import Candidate, Changeset, Decision, Status
from curation.operations import Publish, Retitle, Withdraw
from curation.planning.extracts import extract_of
from curation.planning.homes import refusal_key
from curation.planning.retractions import retractions_by_people
from sources.models import Revision
from sources.models import Status as RevisionStatus
from tenants import days
from wiki.models import Evidence

WAS_UNDONE = "A decision on it was undone, so an editor decides it again."


class Returns:
    """Says why candidates of some changesets must wait. It reads what it needs for all of them at once."""

    def __init__(self, changesets: Iterable[Changeset]) -> None:
        self.changesets = set(changesets)
        self.revisions = [each.revision for each in self.changesets if each.revision]
        self.fingerprints: dict[int, list[str]] = {}  # By revision.

    def reason(self, candidate: Candidate) -> str:
        revision = candidate.changeset.revision
        if not revision:
            return WAS_UNDONE if candidate.changeset_id in self._undone_proposals else ""
        if undone := self._undone.get(revision.source_id):
            operations, fingerprints = candidate.operations, self._fingerprints(revision)
            stated = (fingerprints[each.statement] for each in operations if isinstance(each, Publish))
            withdrawn = (each.claim for each in operations if isinstance(each, Withdraw))
            titled = [refusal_key(revision.title)] if Retitle() in operations else []
            if not undone.isdisjoint([*stated, *withdrawn, *titled]):
                return WAS_UNDONE
        return self._retracted.get(revision.pk, "")

    def _fingerprints(self, revision: Revision) -> list[str]:
        if revision.pk not in self.fingerprints:
            self.fingerprints[revision.pk] = [statement.fingerprint for statement in extract_of(revision).statements]
        return self.fingerprints[revision.pk]

    @cached_property
    def _undone_proposals(self) -> set[int]:
        undone = Candidate.objects.filter(changeset__in=self.changesets).exclude(undone_by=None, partly_undone_by=None)
        return set(undone.values_list("changeset", flat=True))

    @cached_property
    def _undone(self) -> dict[int, set[str | int]]:
        """By source, the fingerprints and the claims that await an editor."""
        decisions = Decision.objects.filter(
            verdict=Decision.Verdict.UNDONE, source__any={revision.source_id for revision in self.revisions}
        )
        found = defaultdict(set)
        for source, key, claim in decisions.values_list("source", "key", "claim"):
            found[source].add(key or claim)
        return found

    @cached_property
    def _retracted(self) -> dict[int, str]:
        """By revision, what to say of those that would bring back a retracted source."""
        uploads = [each.revision for each in self.changesets if each.revision and not each.page_id]
        alike = Q(source__any={each.source_id for each in uploads}) | Q(sha256__any={each.sha256 for each in uploads})
        found = Revision.objects.filter(alike, status=RevisionStatus.RETRACTED).select_related("source")
        if not (retracted := [each for each in found if not each.source.is_erased]):
            return {}
        retractions = retractions_by_people({old.source_id for old in retracted})
        reasons = {}
        for revision in uploads:
            # Its own source comes last, and so has the last word.
            for old in sorted(retracted, key=lambda each: each.source_id == revision.source_id):
                if (retraction := retractions.get(old.source_id)) and self._brings_back(revision, old, retraction):
                    what = "This source" if old.source_id == revision.source_id else "The same file, by another name,"
                    day = days.today(retraction.applied_at)
                    reasons[revision.pk] = f"{what} had been retracted on {day}. Only an editor can bring it back."
        return reasons

    def _brings_back(self, revision: Revision, old: Revision, retraction: Candidate) -> bool:
        if revision.sha256 != old.sha256:
            if revision.source_id != old.source_id:
                return False
            # A file that was saved again, or a page that was fetched again, is seldom the same to the byte.
            left = Evidence.objects.filter(source=old.source_id, closed_at__gte=retraction.applied_at)
            if not (
                revision.text_sha256 == old.text_sha256
                or left.filter(wording__fingerprint__any=self._fingerprints(revision)).exists()
            ):
                return False
        if not Revision.objects.filter(pk=revision.upload_id, uploaded_at__gt=retraction.applied_at).exists():
            return False
        readmitting = Candidate.objects.filter(
            changeset__source=revision.source_id,
            changeset__revision__isnull=False,
            status=Status.APPROVED,
            reviewed=True,
            undone_by=None,
            decided_at__range=(retraction.applied_at, revision.uploaded_at),
        )
        return not readmitting.exists()
