"""Undo a verdict: close what it added, add again what it closed, and end the decisions that it made."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from curation import findings
from curation.apply import articles, corrections, decisions, homecoming, sources, standing, written
from curation.compiler.periods import joined, without
from curation.models import DECIDED, Candidate, Decision, Kind, Status
from curation.operations import Conceal, Configure, Erase, Redate, Retitle, Retract, Revert
from curation.planning.desk import Desk
from curation.planning.retractions import retracted_by, retractions_of
from sources.dating import Period
from sources.models import Revision, Source
from sources.models import Status as RevisionStatus
from tenants.errors import Outdated, Refusal
from wiki.clocks import Moment, page_names
from wiki.models import Alias, Evidence, Filing, Mention, Relation, Wording
from wiki.store import evidence, pages
from wiki.store.change import Change
from wiki.store.evidence import Citing

CHANGED_SINCE = "These claims have changed since. Undo the later changes first, or correct the claims."
# A correction's rows follow those of the claim that it corrects, so they are never put back by hand.
STATED = Evidence.objects.filter(stands_for=None)


@dataclass
class Reversal:
    undone: Candidate
    members: list[Candidate]  # The undone candidate, and those that are taken back with it.
    enactments: list[Candidate]  # For each member, the candidate whose rows carry its effect.
    closing: dict[int, Citing] = field(default_factory=dict)
    remaining: list[Citing] = field(default_factory=list)  # Of the closing rows, the days that stay.
    reopening: list[Citing] = field(default_factory=list)
    named: list[Alias] = field(default_factory=list)
    unnamed: list[Alias] = field(default_factory=list)
    claims: set[int] | None = None  # Set when only some of the candidate's are meant.
    is_partial: bool = False

    @property
    def has_effect(self) -> bool:
        if self.undone.undone_by_id:
            return False
        return not self.is_partial or bool(self.closing or self.reopening or self.named)


def reversal_of(operation: Revert) -> Reversal:
    """What undoing takes. It is refused if anything has been built on the candidate since."""
    found = Candidate.objects.select_related("changeset").in_bulk(operation.candidates)
    undone, members = found[operation.candidate], [found[pk] for pk in operation.candidates]
    _check_decided(undone, members)
    if undone.undone_by_id:
        return Reversal(undone, members, members)
    if any(member.undone_by_id for member in members):
        raise Outdated("Part of this has been undone since.")
    standing.check_redoing(undone)
    for member in members:
        corrections.check_undoing(member, together=operation.candidates)
    reversal = Reversal(undone, members, [standing.enactment_of(member) for member in members])
    articles.check_undoing(reversal.enactments)
    _find_evidence(reversal, operation.page)
    _check_sources(undone, reversal.reopening)
    sources.check_settings(undone)
    _find_names(reversal, operation.page)
    return reversal


def revert(operation: Revert, change: Change, desk: Desk) -> None:
    reversal = reversal_of(operation)
    undone, enactment = reversal.undone, reversal.enactments[0]
    evidence.close(reversal.closing, change)
    evidence.add([*reversal.remaining, *reversal.reopening], change)
    _restore_lineage(reversal, change)
    _restore_pages(reversal, change, desk)
    _restore_filings(enactment, change)
    written.undo(enactment, change)
    articles.undo(reversal.enactments, change)
    sources.put_back_settings(undone, change, desk)
    _restore_decisions(reversal, change, desk)
    findings.drop_old_values({row.claim for row in reversal.closing.values()})
    desk.undone += standing.mark(operation)
    if retraction := _retraction_behind(undone):
        _restore_revisions(*retraction, desk)
    desk.reopened.update(row.source for row in (*reversal.closing.values(), *reversal.reopening))
    desk.reopened.update(filter(None, (member.changeset.source_id for member in reversal.members)))


def _check_decided(undone: Candidate, members: Sequence[Candidate]) -> None:
    operations = [operation for member in members for operation in member.operations]
    if any(isinstance(each, Erase | Conceal) for each in operations):
        raise Refusal("This was about a source that has been erased, and an erasure cannot be undone.")
    if undone.status not in DECIDED:
        raise Refusal("Only a candidate that has been approved or rejected can be undone.")
    if any(member.status == Status.APPROVED and not member.applied_at for member in members):
        raise Outdated("This is still being published. Undo it when that has finished.")
    if undone.kind == Kind.REAFFIRM:
        raise Refusal("This changed no claim's content, so there is nothing to undo.")
    if undone.applied_at and not undone.overwrote and isinstance(operations[0], Configure | Redate):
        raise Refusal("The value that this replaced is not on record. Set the value again instead.")


def _find_evidence(reversal: Reversal, page: int | None) -> None:
    fixed = [member for member in reversal.members if not homecoming.only_moves_claims(member)]
    applied = {member.pk: member.applied_at for member in fixed if member.applied_at}
    if not applied:
        return
    opened, closed = (evidence.load(STATED.filter(**{f"{by}__any": applied})) for by in ("opened_by", "closed_by"))
    # What one of them added and another closed was never read.
    made, ended = ([row for pk, row in a.items() if pk not in b] for a, b in ((opened, closed), (closed, opened)))
    changeset = reversal.undone.changeset
    if changeset.revision_id and not changeset.page_id:
        page = None if _is_about_pages(reversal.undone) else page
        claims = {row.claim for row in (*made, *ended)} - _claims_undone(reversal.members)
        chosen = _claims_on(page, [*made, *ended]) if page else claims
        reversal.is_partial = bool(page) and not (claims and claims <= chosen)
        if reversal.is_partial or any(member.partly_undone_by_id for member in reversal.members):
            reversal.claims = claims & chosen
            made, ended = ([row for row in rows if row.claim in reversal.claims] for rows in (made, ended))

    touched = {(row.source, row.claim) for row in (*made, *ended)}
    related = STATED.filter(claim__in={claim for _, claim in touched})
    then, now = (
        {pk: row for pk, row in evidence.load(rows).items() if (row.source, row.claim) in touched}
        for rows in (related.filter(Moment.at(max(applied.values())).recorded), related.filter(closed_at=None))
    )
    still_open, reversal.reopening = set(made), ended
    if not still_open <= set(then.values()):
        raise Outdated(CHANGED_SINCE)
    if Counter(then.values()) == Counter(now.values()):
        reversal.closing = {pk: row for pk, row in now.items() if row in still_open}
    elif not reversal.undone.overwrote and _what_is_said(then.values()) == _what_is_said(now.values()):
        _find_carried_over(reversal, made, now)
    else:
        raise Outdated(CHANGED_SINCE)


def _what_is_said(rows: Collection[Citing]) -> dict[tuple[int, int, int, str], list[Period]]:
    """The days of each statement, whichever revision is cited for it."""
    fingerprints = dict(Wording.objects.filter(pk__any={row.wording for row in rows}).values_list("pk", "fingerprint"))
    periods = defaultdict(list)
    for row in rows:
        periods[row.source, row.claim, row.page, fingerprints[row.wording]].append(row.period)
    return {statement: joined(found) for statement, found in periods.items()}


def _find_carried_over(reversal: Reversal, made: Iterable[Citing], now: dict[int, Citing]) -> None:
    """Later editions have only said the same again. They lose those days too, and then propose them afresh."""
    days = defaultdict(list)
    for row in made:
        days[row.source, row.claim].append(row.period)
    for pk, row in now.items():
        if (rest := without(row.period, days[row.source, row.claim])) != [row.period]:
            reversal.closing[pk] = row
            reversal.remaining += map(row.for_days, rest)


def _claims_undone(members: Iterable[Candidate]) -> set[int]:
    """Those that undos of single pages have taken back already."""
    partial = {
        standing.enactment_of(undo).pk
        for member in members
        if member.partly_undone_by_id
        for undo, operation in standing.undos_of(member.pk)
        if operation.page and undo.applied_at and not undo.undone_by_id
    }
    rows = Evidence.objects.filter(Q(opened_by__in=partial) | Q(closed_by__in=partial))
    return set(rows.values_list("claim", flat=True)) if partial else set()


def _find_names(reversal: Reversal, page: int | None) -> None:
    undone = reversal.undone
    naming = [enactment.pk for member, enactment in _about_pages(reversal) if not homecoming.is_a_merge(member)]
    named = list(Alias.objects.filter(opened_by__in=naming).exclude(closed_by__in=naming))
    unnamed = list(Alias.objects.filter(closed_by__in=naming).exclude(opened_by__in=naming))
    if undone.kind == Kind.TOPIC:
        earlier = {undo.pk for undo, operation in standing.undos_of(undone.pk) if operation.page}
        # The names that Trail has dropped since need no undoing.
        closing = Candidate.objects.filter(pk__any={alias.closed_by for alias in named if alias.closed_by})
        earlier.update(closing.filter(kind=Kind.TOPIC).values_list("pk", flat=True))
        named = [alias for alias in named if alias.closed_by not in earlier]
        if page and {alias.page_id for alias in (*named, *unnamed)} != {page}:
            reversal.is_partial = True
            named, unnamed = ([alias for alias in aliases if alias.page_id == page] for aliases in (named, unnamed))
    if any(alias.closed_at for alias in named):
        raise Outdated("These pages have been renamed or merged since. Undo that first.")
    reversal.named, reversal.unnamed = named, unnamed


def _is_about_pages(candidate: Candidate) -> bool:
    """The names that come with a source's claims stay, since they only say where those belong."""
    return not candidate.changeset.revision_id or Retitle() in candidate.operations


def _about_pages(reversal: Reversal) -> list[tuple[Candidate, Candidate]]:
    """Each such member with its enactment."""
    return [pair for pair in zip(reversal.members, reversal.enactments, strict=True) if _is_about_pages(pair[0])]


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
    if undone.status != Status.APPROVED:
        return None
    if isinstance(first, Retract):
        return undone, True
    if isinstance(first, Revert) and (behind := _retraction_behind(Candidate.objects.get(pk=first.candidate))):
        return behind[0], not behind[1]
    return None


def _check_sources(undone: Candidate, reopening: list[Citing]) -> None:
    if retraction := _retraction_behind(undone):
        uploads = Revision.objects.filter(source__in=retracted_by(retraction[0]))
        uploads = uploads.exclude(compile=False, status=RevisionStatus.RETRACTED)  # These have waited for this undo.
        if uploads.filter(uploaded_at__gt=retraction[0].applied_at).exists():
            raise Outdated("The source has been uploaded again since.")
    elif Revision.objects.filter(pk__in={row.revision for row in reopening}, status=RevisionStatus.RETRACTED).exists():
        raise Outdated("The source has been retracted or erased since. A retraction can be undone first.")


def _restore_revisions(retraction: Candidate, restoring: bool, desk: Desk) -> None:
    """Call it once the retraction is marked. What another retraction took out stays out, unless that is undone too."""
    affected = [source.pk for source in Source.objects.filter(pk__in=retracted_by(retraction)) if not source.is_erased]
    desk.reopened.update(affected)
    revisions = Revision.objects.filter(source__any=affected)
    if not restoring:
        revisions.update(status=RevisionStatus.RETRACTED)
        return
    for source, other in retractions_of(affected).items():
        revisions = revisions.exclude(source=source, uploaded_at__lt=other.applied_at)
    revisions.filter(compilation=None).update(status=RevisionStatus.FAILED)
    revisions.filter(compilation__isnull=False, compile=True).update(status=RevisionStatus.COMPILED)
    revisions.filter(compilation__isnull=False, compile=False).update(status=RevisionStatus.SEARCH_ONLY)


def _restore_lineage(reversal: Reversal, change: Change) -> None:
    """A claim whose change is undone has no successor."""
    claims = {row.claim for row in (*reversal.closing.values(), *reversal.reopening)}
    times = {each.applied_at for each in reversal.enactments if each.applied_at}
    lineage = Relation.objects.filter(kind=Relation.Kind.REVISES, claim__any=claims)
    lineage.filter(recorded_at__in=times, closed_at=None).update(closed_at=change.at)
    ended = lineage.filter(closed_at__in=times).values("kind", "claim_id", "other_id", "valid_from", "valid_to")
    Relation.objects.bulk_create([Relation(recorded_at=change.at, **fields) for fields in ended])


def _restore_pages(reversal: Reversal, change: Change, desk: Desk) -> None:
    for alias in reversal.named:
        pages.drop_alias(alias, change)
    for alias in reversal.unnamed:
        pages.move_alias(alias, alias.page, change)
    for member, enactment in _about_pages(reversal):
        desk.reopened |= homecoming.take_back(member, enactment, change)
    homecoming.settle(change)


def _restore_filings(undone: Candidate, change: Change) -> None:
    for filing in Filing.objects.filter(opened_by=undone.pk, closed_at=None).select_related("page"):
        pages.refile(filing.page, None, change)
    for filing in Filing.objects.filter(closed_by=undone.pk).select_related("page"):
        pages.refile(filing.page, filing, change)


def _restore_decisions(reversal: Reversal, change: Change, desk: Desk) -> None:
    members, enactments = ({each.pk for each in found} for found in (reversal.members, reversal.enactments))
    # Another candidate may have brought back more than these, so the decisions are told by what they say.
    own = set(Decision.ever.filter(candidate__in=members).values_list(*decisions.SAID))
    made = [each for each in Decision.objects.filter(candidate__in=members | enactments) if decisions.said(each) in own]
    ended = list(Decision.ever.filter(lapsed_by__in=members).exclude(candidate__in=members))
    if reversal.is_partial:
        made, ended = ([each for each in found if each.claim_id in (reversal.claims or ())] for found in (made, ended))
    for decision in (*made, *ended):
        change.claims.update(filter(None, [decision.claim_id, decision.other_id]))
        desk.reopened.update(filter(None, [decision.source_id]))
    Decision.objects.filter(pk__any=[each.pk for each in made]).update(lapsed_by=change.candidate)
    again = [Decision(**dict(zip(decisions.SAID, decisions.said(each), strict=True))) for each in ended]
    for member in reversal.members:
        if member.changeset.page_id and not member.has_waited:  # Nothing waited before an editor typed it.
            again += decisions.refusals(member, desk)
        elif _is_for_an_editor(member, reversal.undone):
            again += decisions.awaiting_an_editor(member, desk, only=reversal.claims)
    for decision in again:
        decision.candidate_id = change.candidate
    Decision.objects.bulk_create(again, batch_size=1000)


def _is_for_an_editor(member: Candidate, undone: Candidate) -> bool:
    """What the policy published only because of the undone verdict goes back to the policy."""
    was_chosen = not undone.reviewed and member.changeset_id == undone.changeset_id
    return member.kind != Kind.REAFFIRM and (member.reviewed or was_chosen or bool(member.changeset.page_id))
