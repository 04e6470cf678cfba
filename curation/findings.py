"""Say which findings are open, and raise those that show while compiling. Lint raises the rest."""

from collections.abc import Collection
from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.compiler.echoes import lost_values, still_states
from curation.compiler.statements import Statement
from curation.models import DECIDED, Finding
from curation.models import Status as CandidateStatus
from curation.operations import Replace
from curation.planning import matching
from curation.planning.judged import StatedPair
from curation.planning.related import sharing_terms
from sources import audiences
from sources.digests import digest
from sources.language.frames import Frame
from sources.models import Revision, Status
from sources.queries import READY
from tenants import jobs
from tenants.actors import Actor
from wiki import clocks
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, Relation, Wording
from wiki.pages.claims import by_claim, with_citations
from wiki.store.change import Change

SHORTLIST = 200
OWN_DATES = (Revision.DateOrigin.TEXT, Revision.DateOrigin.FRONT_MATTER)
OF_COMPILING = (
    Finding.Kind.OLD_VALUE,
    Finding.Kind.IGNORED_AMENDMENT,
    Finding.Kind.UNCHANGED_DATE,
    Finding.Kind.ACROSS_GROUPS,
)
OF_TWO_CLAIMS = (Finding.Kind.IGNORED_AMENDMENT, Finding.Kind.CONTRADICTION, Finding.Kind.ACROSS_GROUPS)
LINT = Actor("Trail's lint", is_trail=True)  # as the proposer of a fix
LINT_JOB = "curation.lint.running.run"
FIX_WAITS = "Lint only suggests: an editor decides, whatever the policy."
FIX_IS_DECIDED = Q(candidate__status__in=DECIDED, candidate__undone_by=None)


def open_findings() -> QuerySet[Finding]:
    def still_stated(column: str) -> Exists:
        return Exists(clocks.still_stated().filter(claim=OuterRef(column)))

    origins = (*OWN_DATES, Revision.DateOrigin.UNRESOLVED)
    undated = Q(revision__effective_origin__in=origins) & ~Q(revision__status=Status.RETRACTED)
    # Lint deletes what is mended. Between its runs, a decision on the fix or the loss of a claim closes a finding.
    of_lint = ~Q(kind__in=[*OF_COMPILING, Finding.Kind.CONTRADICTION])
    standing = Finding.objects.filter(of_lint | still_stated("claim") | undated, dismissed_by="")
    return standing.exclude(FIX_IS_DECIDED).exclude(~still_stated("other"), kind__in=OF_TWO_CLAIMS)


def dismissed_findings() -> QuerySet[Finding]:
    """Rejecting a finding's fix dismisses it too."""
    return Finding.objects.filter(~Q(dismissed_by="") | FIX_IS_DECIDED & Q(candidate__status=CandidateStatus.REJECTED))


def with_subjects(findings: QuerySet[Finding]) -> QuerySet[Finding]:
    return findings.select_related("claim", "other", "source", "page", "other_page", "candidate")


def forget_lint() -> None:
    """For erasure. A new run raises again what still holds, and what was settled stays so without its text."""
    of_lint = Finding.objects.exclude(kind__in=OF_COMPILING)
    if of_lint.update(summary=""):
        of_lint.filter(dismissed_by="", candidate=None).delete()
        jobs.enqueue(LINT_JOB, 0, lane="lint", priority=-2)


def echoes_of(claim: int, new: Frame, source: int | None) -> list[Evidence]:
    """Evidence in other sources for a value that `claim` has and `new` lacks."""
    wording = Wording.objects.filter(claim=claim).order_by("id").last()
    if not wording or not (lost := lost_values(wording.frame, new)):
        return []
    alike = sharing_terms(set(wording.frame.attribute), in_force(Moment.at()), besides=source, most=SHORTLIST)
    return [row for row in alike if still_states(row.wording.frame, lost, wording.frame)]


def raise_old_values(operation: Replace, statement: Statement, new_claim: int, revision: Revision) -> None:
    disputed = {rival.claim for rival in operation.rivals}  # an editor has seen those side by side
    for row in echoes_of(operation.claim, statement.frame, revision.source_id):
        if row.claim_id not in disputed:
            summary = (
                f"{row.source.name} may still state a value that {revision.source.name} has changed. "
                f'It says: "{row.wording.quote}" The change says: "{statement.quote}"'
            )
            _raise(Finding.Kind.OLD_VALUE, row.claim.anchor, summary, claim_id=row.claim_id, other_id=new_claim)


def raise_doubt(pair: StatedPair) -> None:
    """Lint reports it too, under the same key, for as long as it stands."""
    sides = {"claim_id": pair.earlier.claim_id, "other_id": pair.later.claim_id}
    _raise(Finding.Kind.CONTRADICTION, digest(*pair.anchors), pair.as_a_doubt, **sides)


def raise_across_groups(pairs: Collection[tuple[int, int]]) -> None:
    """Tell those who may read both sides of a conflict that no candidate could show, since it would have leaked one."""
    stated = Evidence.objects.filter(claim__any={claim for pair in pairs for claim in pair}, closed_at=None)
    if not stated.exclude(source__groups=[]).exists():
        return
    rows = by_claim(with_citations(stated).order_by("id"))
    readers = {claim: audiences.of_any(row.source.groups for row in own) for claim, own in rows.items()}
    decided = matching.pair_decisions(rows)
    for pair in sorted({tuple(sorted(pair)) for pair in pairs if rows.keys() >= set(pair)}):
        earlier, later = sorted((rows[claim][0] for claim in pair), key=lambda row: row.pk)
        if frozenset(pair) not in decided and not audiences.covers(readers[earlier.claim_id], readers[later.claim_id]):
            summary = (
                f'{later.source.name} says "{later.wording.quote}", against {earlier.source.name}, which not all of '
                f'its readers may read: "{earlier.wording.quote}" No editor was shown this conflict.'
            )
            key = digest(earlier.claim.anchor, later.claim.anchor)
            _raise(Finding.Kind.ACROSS_GROUPS, key, summary, claim_id=earlier.claim_id, other_id=later.claim_id)


def drop_old_values(claims: Collection[int]) -> None:
    """When the change to one of these claims is undone, the old value is no longer old."""
    gone = ~Exists(clocks.still_stated().filter(claim=OuterRef("other")))
    Finding.objects.filter(gone, kind=Finding.Kind.OLD_VALUE, other__any=claims, dismissed_by="").delete()


def raise_ignored_amendments(change: Change) -> None:
    overruled = Relation.objects.filter(
        kind=Relation.Kind.SUPERSEDES, other__any=change.claims, closed_at=None, valid_to=date.max
    )
    amending = Evidence.objects.filter(~Q(source__amends=None) | Q(revision__compilation__amends__gt=""))
    by_amendments = overruled.filter(Exists(amending.filter(claim=OuterRef("claim"), closed_at=None)))
    for winner, loser in set(by_amendments.values_list("claim", "other")):
        rows = list(
            with_citations(Evidence.objects.filter(claim__in=[winner, loser], closed_at=None, valid_to=date.max))
        )
        origins = matching.origins(row.revision_id for row in rows)
        for amendment, edition in ((a, e) for a in rows for e in rows if (a.claim_id, e.claim_id) == (winner, loser)):
            is_later = amendment.stated_on and edition.stated_on and edition.stated_on > amendment.stated_on
            if is_later and origins[amendment.revision_id].amends(origins[edition.revision_id]):
                summary = (
                    f'The {edition.stated_on} edition of {edition.source.name} says "{edition.wording.quote}", but '
                    f'the earlier amendment {amendment.source.name}, which still wins, says "{amendment.wording.quote}"'
                )
                key = f"{amendment.claim.anchor} {edition.claim.anchor}"
                _raise(Finding.Kind.IGNORED_AMENDMENT, key, summary, claim_id=loser, other_id=winner)


def raise_unchanged_date(revision: Revision) -> None:
    """Real policies keep one "effective" line through years of edits, so only an editor can say when one applies."""
    if revision.original_id:
        return  # Whatever is doubtful about its date was raised when it was uploaded.
    if revision.effective_origin == Revision.DateOrigin.UNRESOLVED:
        summary = (
            f"The effective date of revision {revision.number} of {revision.source.name} can be read in two ways. "
            "Set the date, or have an admin choose a locale."
        )
        _raise(Finding.Kind.UNCHANGED_DATE, digest(revision.source.name, revision.number), summary, revision=revision)
    if revision.effective_origin not in OWN_DATES:
        return
    earlier = revision.source.revisions.filter(number__lt=revision.number, status__in=READY)
    if earlier.filter(stated_on=revision.stated_on).exclude(text_sha256=revision.text_sha256).exists():
        summary = (
            f"Revision {revision.number} of {revision.source.name} changes the text, but still states the effective "
            f"date {revision.effective_on}. Set the date from which it applies."
        )
        _raise(Finding.Kind.UNCHANGED_DATE, digest(revision.source.name, revision.number), summary, revision=revision)


def _raise(kind: Finding.Kind, key: str, summary: str, **about: object) -> None:
    """A key holds no row's id, since ids change when a tenant is imported elsewhere."""
    Finding.objects.get_or_create(kind=kind, key=key, defaults={"summary": summary, **about})
