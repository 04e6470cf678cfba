"""Apply a revision's operations: publish its statements, and close what they replace."""

from collections.abc import Collection, Container, Sequence

from curation import findings
from curation.apply import decisions, homes, wordings
from curation.apply.wordings import Stored
from curation.compiler.statements import Statement
from curation.models import Candidate, Decision, Kind, Resolution
from curation.operations import Action, Operation
from curation.planning import parts
from curation.planning.desk import Desk
from curation.planning.parts import Arrival
from curation.planning.rivals import every_rival, stated_on
from sources.dating import Period, first_period
from sources.models import Revision
from sources.queries import timeline
from wiki.models import Evidence, Relation
from wiki.store import evidence
from wiki.store.change import Change
from wiki.store.evidence import Row


class FalseCitation(Exception):
    """A statement's range does not hold its quote. Nothing of the candidate is applied."""


def publish(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    changeset = candidate.changeset
    revision = Revision.objects.defer(None).select_related("source").get(changeset=changeset)
    # Worked out now, because another revision may have arrived since the plan was made.
    if not (window := timeline(revision.source.revisions.all()).get(revision.pk)):
        return
    statements = desk.statements(revision)
    stated = {op: statements[op.statement] for op in operations if op.statement is not None}
    stated = {op: statement for op, statement in stated.items() if window & statement.period}
    _check_quotes(stated.values(), revision)
    # A choice between claims holds for the rivals that were too many to list as well.
    is_chosen = candidate.reviewed and candidate.resolution not in ("", Resolution.DISPUTE)
    unlisted = {op: every_rival(op, revision, window, desk) for op in stated if op.more_rivals and is_chosen}
    earlier = Evidence.objects.filter(source=revision.source_id, closed_at=None).exclude(revision=revision)
    siblings = parts.siblings(earlier.filter(valid_from__lt=window.end, valid_to__gt=window.start))
    arriving = parts.arriving(stated, siblings, revision)
    published = list(zip(arriving, wordings.store([(arrival, revision) for arrival in arriving]), strict=True))
    claimed = {stored.claim: arrival.statement for arrival, stored in published}
    home_of = homes.homes_for(revision, claimed, change, page=changeset.page)
    rows = [_row(a.statement, stored, home_of[stored.claim], revision, window, change) for a, stored in published]
    before = {op: {*siblings.get(op.claim, [op.claim])} for op in operations if op.claim}
    old_claims = set().union(*before.values())
    remove([op.claim for op in operations if op.action == Action.CORRECT], candidate, change, desk)
    if candidate.kind == Kind.REAFFIRM:
        evidence.carry_over(earlier, old_claims, rows, change, during=window)
    else:
        evidence.close(evidence.load(earlier.filter(claim__in=old_claims)), change, during=window)
        evidence.add(rows, change)
    after: dict[Operation, set[int]] = {}
    for arrival, stored in published:
        after.setdefault(arrival.operation, set()).add(stored.claim)
    _record_lineage(before, after, window, change)
    # A claim that an editor kept is the source's own again, or has been replaced after all.
    kept = Decision.objects.filter(verdict=Decision.Verdict.KEPT, source=revision.source_id)
    kept.filter(pk__in=[pk for pk, claim in kept.values_list("pk", "claim") if claim in old_claims]).update(
        lapsed_by=candidate.pk
    )
    for op, claims in after.items():
        for claim in sorted(claims):
            decisions.remember_resolution(candidate, claim, unlisted.get(op, op.rivals))
        if op.action == Action.REPLACE:
            findings.raise_old_values(op, stated[op], min(claims - before[op] or claims), revision)


def publish_newcomers(
    candidates: Sequence[Candidate], change: Change, desk: Desk, contested: Container[str] = ()
) -> None:
    """Publish parts of first revisions. They replace nothing, so all their wordings can be stored at once."""
    ids = [candidate.changeset.revision_id or 0 for candidate in candidates]
    revisions = Revision.objects.defer(None).defer("marks", "parts").select_related("source").in_bulk(ids)
    arriving: list[list[Arrival]] = []
    for candidate, pk in zip(candidates, ids, strict=True):
        statements = desk.statements(revisions[pk])
        arriving.append([Arrival(op, statements[op.statement or 0], {}, None) for op in candidate.operations])
        _check_quotes([arrival.statement for arrival in arriving[-1]], revisions[pk])
    homes.prepare(revisions.values(), change)
    wanted = [(arrival, revisions[pk]) for pk, own in zip(ids, arriving, strict=True) for arrival in own]
    everything = wordings.store(wanted, change.aliases)
    moved, in_turn = homes.chosen_homes({stored.claim for stored in everything}), iter(everything)
    for candidate, pk, own in zip(candidates, ids, arriving, strict=True):
        change.candidate, change.actors[candidate.pk] = candidate.pk, candidate.decided_by
        revision, published = revisions[pk], [(arrival.statement, next(in_turn)) for arrival in own]
        change.unopposed.update(new.claim for s, new in published if new.is_new and s.fingerprint not in contested)
        home_of = homes.own_homes(revision, {stored.claim: s for s, stored in published}, change) | moved
        window = first_period(revision.starts_on)
        rows = [_row(s, stored, home_of[stored.claim], revision, window, change) for s, stored in published]
        evidence.add(rows, change)
        change.authors.update((row.page, candidate.pk) for row in rows)


def remove(claim_ids: Collection[int | None], candidate: Candidate, change: Change, desk: Desk) -> None:
    """Take claims out, and keep the sources that state them from bringing them back."""
    if not claim_ids:
        return
    supporting = Evidence.objects.filter(claim__in=claim_ids, closed_at=None)
    for source, fingerprint in set(supporting.values_list("source", "wording__fingerprint")):
        Decision.objects.create(
            verdict=Decision.Verdict.REJECTED, candidate=candidate, source_id=source, key=fingerprint
        )
        desk.unsettled.add(source)
    evidence.close(evidence.load(supporting), change)


def _check_quotes(statements: Collection[Statement], revision: Revision) -> None:
    text = revision.text.encode()
    for statement in statements:
        if text[statement.start : statement.end] != statement.quote.encode():
            raise FalseCitation(f"Bytes {statement.start} to {statement.end} of revision {revision.pk}")


def _row(statement: Statement, stored: Stored, home: int, revision: Revision, window: Period, change: Change) -> Row:
    days = window & statement.period
    return Row(
        claim=stored.claim,
        wording=stored.wording,
        page=home,
        source=revision.source_id,
        revision=revision.pk,
        start=statement.start,
        end=statement.end,
        block=statement.block,
        ordinal=statement.ordinal,
        stated_on=stated_on(statement, revision),
        reviewed=change.reviewed,
        valid_from=days.start,
        valid_to=days.end,
    )


def _record_lineage(
    before: dict[Operation, set[int]], after: dict[Operation, set[int]], window: Period, change: Change
) -> None:
    pairs = {
        (new, old)
        for op in before.keys() & after.keys()
        for old in before[op] - after[op]
        for new in after[op] - before[op] or after[op]
    }
    days = {"valid_from": window.start, "valid_to": Period().end}
    Relation.objects.bulk_create(
        Relation(kind=Relation.Kind.REVISES, claim_id=new, other_id=old, recorded_at=change.at, **days)
        for new, old in sorted(pairs)
    )
