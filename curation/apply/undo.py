"""Undo an apply: close what it added, add again what it closed, and remember that as a decision."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q

from curation.apply import corrections, standing, written
from curation.models import Candidate, Decision, Kind, Status
from curation.operations import Conceal, Configure, Erase, File, MarkRepeat, Redate, Rename, Retract, Revert, SetLead
from curation.planning.desk import Desk
from sources.models import Revision
from sources.models import Status as RevisionStatus
from tenants.errors import Outdated, Refusal
from wiki.clocks import Moment, page_names
from wiki.models import Alias, Evidence, Filing, FormerTitle, Mention, Relation
from wiki.store import evidence, pages
from wiki.store.change import Change
from wiki.store.evidence import Citing

ALWAYS_FELT = (Retract, Revert, File, SetLead, MarkRepeat)
SET_AGAIN = (Configure, Redate)
# A correction's rows follow those of the claim that it corrects, so they are never put back by hand.
STATED = Evidence.objects.filter(stands_for=None)


@dataclass(frozen=True)
class Reversal:
    undone: Candidate
    closing: dict[int, Citing]
    reopening: list[Citing]
    named: list[Alias]
    unnamed: list[Alias]
    claims: set[int] | None  # when only some of the candidate's are meant

    @property
    def has_effect(self) -> bool:
        renames = any(isinstance(operation, Rename) for operation in self.undone.operations)
        decided = self.claims is None and Decision.objects.filter(candidate=self.undone).exists()
        retracts = isinstance(self.undone.operations[0], ALWAYS_FELT)
        return bool(self.closing or self.reopening or self.named or self.unnamed or renames or decided or retracts)


def reversal_of(operation: Revert) -> Reversal:
    """What undoing takes. It is refused if anything has been built on the candidate since."""
    undone = Candidate.objects.select_related("changeset").get(pk=operation.candidate)
    if any(isinstance(each, Erase | Conceal) for each in undone.operations):
        raise Refusal("This was about a source that has been erased, and an erasure cannot be undone.")
    if undone.status == Status.REJECTED:
        return Reversal(undone, {}, [], [], [], None)
    if undone.status == Status.APPROVED and not undone.applied_at:
        raise Outdated("This is still being published. Undo it when that has finished.")
    if not undone.applied_at:
        raise Refusal("Only a candidate that has been applied or rejected can be undone.")
    if undone.kind == Kind.REAFFIRM or any(isinstance(op, SET_AGAIN) for op in undone.operations):
        raise Refusal("This changed no claim's content, so there is nothing to undo. Set the value again instead.")
    opened, closed = (evidence.load(STATED.filter(**{by: undone.pk})) for by in ("opened_by", "closed_by"))
    claims = None
    if operation.page and undone.changeset.revision_id and not undone.changeset.page_id:
        claims = _claims_on(operation.page, [*opened.values(), *closed.values()])
    made, ended = ([r for r in rows.values() if claims is None or r.claim in claims] for rows in (opened, closed))

    touched = {(row.source, row.claim) for row in (*made, *ended)}
    related = STATED.filter(claim__in={claim for _, claim in touched})
    then, now = (
        {pk: row for pk, row in evidence.load(rows).items() if (row.source, row.claim) in touched}
        for rows in (
            related.filter(Moment.at(undone.applied_at).recorded),
            related.filter(closed_at=None),
        )
    )
    if Counter(then.values()) != Counter(now.values()) or not set(made) <= set(now.values()):
        raise Outdated("These claims have changed since. Undo the later changes first, or correct the claims.")
    _check_sources(undone, ended)
    corrections.check_undoing(undone)
    # A source's names stay, since they only say where its claims belong.
    aliases = Alias.objects.none() if undone.changeset.revision_id else Alias.objects.all()
    if operation.page and undone.kind == Kind.TOPIC:
        aliases = aliases.filter(page=operation.page)
    named = list(aliases.filter(opened_by=undone.pk))
    if any(alias.closed_at for alias in named):
        raise Outdated("These pages have been renamed or merged since. Undo that first.")
    still_open = set(made)
    closing = {pk: row for pk, row in now.items() if row in still_open}
    return Reversal(undone, closing, ended, named, list(aliases.filter(closed_by=undone.pk)), claims)


def revert(operation: Revert, change: Change, desk: Desk) -> None:
    reversal = reversal_of(operation)
    evidence.close(reversal.closing, change)
    evidence.add(reversal.reopening, change)
    _restore_names(reversal, change)
    _restore_filings(reversal.undone, change)
    written.undo(reversal.undone, change)
    _restore_decisions(reversal, change, desk)
    if retraction := _retraction_behind(reversal.undone):
        _restore_revisions(*retraction)
    list(standing.mark(operation))
    desk.reopened.update(row.source for row in (*reversal.closing.values(), *reversal.reopening))
    desk.reopened.update(filter(None, [reversal.undone.changeset.source_id]))


def _claims_on(page: int, rows: list[Citing]) -> set[int]:
    """Those of the claims that a page shows, with the claims that they replaced or were replaced by."""
    keys = page_names(Moment.at()).filter(page=page).values("key")
    mentioning = Mention.objects.filter(wording__in={row.wording for row in rows}, key__in=keys)
    gathered = set(mentioning.values_list("wording", flat=True))
    claims = {row.claim for row in rows if row.page == page or row.wording in gathered}
    lineage = Relation.objects.filter(Q(claim__in=claims) | Q(other__in=claims), kind=Relation.Kind.REVISES)
    return claims | {claim for pair in lineage.values_list("claim", "other") for claim in pair}


def _retraction_behind(undone: Candidate) -> tuple[Candidate, bool] | None:
    """The retraction of a source that this undoes (True) or, being the undo of an undo, does again (False)."""
    first = undone.operations[0]
    if isinstance(first, Retract) and undone.status == Status.APPROVED:
        return undone, True
    if isinstance(first, Revert) and (behind := _retraction_behind(Candidate.objects.get(pk=first.candidate))):
        return behind[0], not behind[1]
    return None


def _check_sources(undone: Candidate, reopening: list[Citing]) -> None:
    if retraction := _retraction_behind(undone):
        uploads = Revision.objects.filter(source=retraction[0].changeset.source_id)
        if uploads.filter(uploaded_at__gt=retraction[0].applied_at).exists():
            raise Outdated("The source has been uploaded again since.")
    elif Revision.objects.filter(pk__in={row.revision for row in reopening}, status=RevisionStatus.RETRACTED).exists():
        raise Outdated("The source has been retracted or erased since. A retraction can be undone first.")


def _restore_revisions(retraction: Candidate, restoring: bool) -> None:
    revisions = Revision.objects.filter(source=retraction.changeset.source_id)
    if not restoring:
        revisions.update(status=RevisionStatus.RETRACTED)
        return
    earlier = Candidate.objects.filter(
        changeset__source=retraction.changeset.source_id,
        payload=retraction.payload,
        applied_at__lt=retraction.applied_at,
    )
    # Revisions that an earlier retraction took out stay out, unless that one was undone too.
    for taken_out in (found.applied_at for found in earlier if not _stands_undone(found)):
        revisions = revisions.filter(uploaded_at__gt=taken_out)
    revisions.filter(compilation=None).update(status=RevisionStatus.FAILED)
    revisions.filter(compilation__isnull=False, compile=True).update(status=RevisionStatus.COMPILED)
    revisions.filter(compilation__isnull=False, compile=False).update(status=RevisionStatus.SEARCH_ONLY)


def _stands_undone(candidate: Candidate) -> bool:
    undoing = Candidate.objects.filter(
        kind=Kind.REVERT, applied_at__isnull=False, payload__contains=[{"candidate": candidate.pk}]
    )
    return any(not _stands_undone(undo) for undo in undoing)


def _restore_names(reversal: Reversal, change: Change) -> None:
    for alias in reversal.named:
        pages.drop_alias(alias, change)
    for alias in reversal.unnamed:
        pages.add_alias(alias.page, alias.key, change, take_over=True, is_title=alias.is_title)
    if reversal.undone.changeset.revision_id:
        return
    for former in FormerTitle.objects.filter(closed_by=reversal.undone.pk).select_related("page"):
        later = former.page.former_titles.filter(pk__gt=former.pk).order_by("id").first()
        if not later or later.title == former.page.title:  # The page still has the title that it was given then.
            pages.retitle(former.page, former.title, change)


def _restore_filings(undone: Candidate, change: Change) -> None:
    for filing in Filing.objects.filter(opened_by=undone.pk, closed_at=None).select_related("page"):
        pages.refile(filing.page, None, change)
    for filing in Filing.objects.filter(closed_by=undone.pk).select_related("page"):
        pages.refile(filing.page, filing, change)


def _restore_decisions(reversal: Reversal, change: Change, desk: Desk) -> None:
    undone, verdicts = reversal.undone, Decision.Verdict
    made, ended = Decision.objects.filter(candidate=undone), Decision.ever.filter(lapsed_by=undone.pk)
    if reversal.claims is not None:
        made, ended = made.filter(claim__in=reversal.claims), ended.filter(claim__in=reversal.claims)
    for decision in (*made, *ended):
        change.claims.update(filter(None, [decision.claim_id]))
        desk.reopened.update(filter(None, [decision.source_id]))
    made.update(lapsed_by=change.candidate)
    again = [
        {name: getattr(d, name) for name in ("verdict", "source_id", "key", "claim_id", "other_id", "page_id")}
        for d in ended
    ]

    # What came from a source would be proposed again at once, so it now counts as rejected.
    if revision := undone.changeset.revision if undone.status == Status.APPROVED else None:
        own = {row.start for row in reversal.closing.values() if row.revision == revision.pk}
        refused = {statement.fingerprint for statement in desk.statements(revision) if statement.start in own}
        kept = {row.claim for row in reversal.reopening if row.source == revision.source_id}
        again += [{"verdict": verdicts.REJECTED, "source_id": revision.source_id, "key": key} for key in refused]
        again += [{"verdict": verdicts.KEPT, "source_id": revision.source_id, "claim_id": claim} for claim in kept]
    if undone.kind == Kind.TOPIC:
        again += [{"verdict": verdicts.NO_TOPIC, "key": alias.key} for alias in reversal.named]
    Decision.objects.bulk_create(
        (Decision(candidate_id=change.candidate, **fields) for fields in again), batch_size=1000
    )
