"""Carry out revisions' operations: publish their statements, and close what those replace."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from curation import findings
from curation.apply import corrections, decisions, homes, retitling, wordings
from curation.apply.wordings import Stored
from curation.compiler.statements import Statement
from curation.models import Candidate, Decision, Kind, Resolution
from curation.operations import Correct, OnClaim, Operation, Publish, Reaffirm, Replace, Retitle, Rival
from curation.planning import parts
from curation.planning.corrections import corrections_of
from curation.planning.desk import Desk
from curation.planning.editions import Edition, editions_of
from curation.planning.parts import Arrival
from curation.planning.rivals import every_rival
from sources.dating import Period
from sources.models import Revision
from wiki.models import Evidence, Relation
from wiki.store import evidence
from wiki.store.change import Change
from wiki.store.evidence import Citing


class FalseCitation(Exception):
    """A statement's range does not hold its quote. Nothing of the candidate is applied."""


@dataclass(frozen=True)
class Publication:
    """What one candidate publishes, worked out before anything is written."""

    candidate: Candidate
    edition: Edition
    arrivals: list[Arrival]
    leaving: dict[OnClaim, set[int]]  # For each operation, the claims of the sentence that it changes.
    rivals: dict[Publish, Sequence[Rival]]


def publish(portions: Sequence[tuple[Candidate, list[Operation]]], change: Change, desk: Desk) -> None:
    # Their days are worked out now, because another revision may have arrived since the plan was made.
    editions = {each.changeset.pk: each for each in editions_of({candidate.changeset for candidate, _ in portions})}
    publications = [
        _prepare(candidate, edition, operations, desk)
        for candidate, operations in portions
        if (edition := editions[candidate.changeset_id]).window
    ]
    arriving = [(arrival, each.edition.revision) for each in publications for arrival in each.arrivals]
    _check_quotes(arriving)
    coming_keys = {key for each in publications for key in homes.keys_of(each.edition.revision)}
    stored = wordings.store(arriving, coming_keys)
    for (arrival, _), each in zip(arriving, stored, strict=True):
        if isinstance(arrival.operation, Reaffirm) and arrival.heir_to and arrival.heir_to != each.claim:
            decisions.share(arrival.heir_to, each.claim)
    if publications:
        _write(publications, stored, change, desk)
    for candidate, operations in portions:
        if Retitle() in operations and (edition := editions[candidate.changeset_id]).window:
            change.candidate = candidate.pk
            retitling.retitle(edition, change)


def remove(claims: Collection[int], change: Change, desk: Desk) -> None:
    """Take claims out, and keep the sources that state them from bringing them back."""
    supporting = Evidence.objects.filter(claim__any=corrections.before_removing(claims, change), closed_at=None)
    for source, fingerprint in set(supporting.values_list("source", "wording__fingerprint")):
        refusal = {"verdict": Decision.Verdict.REJECTED, "source_id": source, "key": fingerprint}
        Decision.objects.create(candidate_id=change.candidate, **refusal)
        desk.unsettled.add(source)
    evidence.close(evidence.load(supporting), change)


def _prepare(candidate: Candidate, edition: Edition, operations: list[Operation], desk: Desk) -> Publication:
    statements = desk.statements(edition.revision)
    stated = {op: statements[op.statement] for op in operations if isinstance(op, Publish)}
    stated = {op: statement for op, statement in stated.items() if edition.days_of(statement)}
    changing = [op for op in operations if isinstance(op, OnClaim)]
    siblings = parts.siblings(_earlier(edition).filter(edition.overlapping)) if changing else {}
    # An editor's choice between claims holds for the rivals that were too many to list as well.
    is_chosen = candidate.reviewed and candidate.resolution not in ("", Resolution.DISPUTE)
    return Publication(
        candidate,
        edition,
        parts.arriving(stated, siblings),
        leaving={op: set(siblings.get(op.claim, [op.claim])) for op in changing},
        rivals={op: every_rival(op, edition, desk) if op.more_rivals and is_chosen else op.rivals for op in stated},
    )


def _earlier(edition: Edition) -> QuerySet[Evidence]:
    """The standing evidence of the source's other revisions."""
    revision = edition.revision
    return Evidence.objects.filter(source=revision.source_id, closed_at=None).exclude(revision=revision)


def _check_quotes(arriving: Collection[tuple[Arrival, Revision]]) -> None:
    revisions = Revision.objects.filter(pk__any={revision.pk for _, revision in arriving})
    texts = {pk: text.encode() for pk, text in revisions.values_list("pk", "text")}
    for arrival, revision in arriving:
        statement = arrival.statement
        if texts[revision.pk][statement.start : statement.end] != statement.quote.encode():
            raise FalseCitation(f"Bytes {statement.start} to {statement.end} of revision {revision.pk}")


def _write(publications: Sequence[Publication], stored: Sequence[Stored], change: Change, desk: Desk) -> None:
    places = homes.Homes([each.edition for each in publications], {each.claim for each in stored}, change)
    in_turn = iter(stored)
    for publication in publications:
        change.candidate = publication.candidate.pk
        published = [(arrival, next(in_turn)) for arrival in publication.arrivals]
        _write_evidence(publication, published, places, change, desk)
        _record_succession(publication, published, change)


def _write_evidence(
    publication: Publication,
    published: list[tuple[Arrival, Stored]],
    places: homes.Homes,
    change: Change,
    desk: Desk,
) -> None:
    candidate, edition = publication.candidate, publication.edition
    statements = {stored.claim: arrival.statement for arrival, stored in published}
    predecessors = {stored.claim: a.operation.claim for a, stored in published if isinstance(a.operation, OnClaim)}
    home_of = places.of(edition, statements, predecessors, desk.statements(edition.revision))
    rows = [_citing(a.statement, stored, home_of[stored.claim], edition, candidate) for a, stored in published]
    if corrected := [operation.claim for operation in publication.leaving if isinstance(operation, Correct)]:
        corrections.publish(rows, corrected[0], change)
        return
    if not publication.leaving:
        evidence.add(rows, change)
        return
    old_claims = set[int]().union(*publication.leaving.values())
    if candidate.resolution != Resolution.REPLACE:
        for arrival, stored in published:
            corrections.stay_beside(stored.claim, arrival.operation, change)
    old = evidence.load(_earlier(edition).filter(edition.overlapping, claim__any=old_claims))
    if candidate.kind == Kind.REAFFIRM:
        evidence.carry_over(old, rows, change, during=edition.window)
    else:
        evidence.close(old, change, during=edition.window)
        evidence.add(rows, change)
    # A claim that an editor kept is the source's own again or has been replaced, unless a later edition still needs it.
    carried_on = _earlier(edition).filter(claim__any=old_claims, valid_to__gt=edition.window.end)
    kept = Decision.objects.filter(verdict=Decision.Verdict.KEPT, source=edition.source, claim__any=old_claims)
    kept.exclude(claim__in=carried_on.values("claim")).update(lapsed_by=candidate.pk)


def _citing(statement: Statement, stored: Stored, home: int, edition: Edition, candidate: Candidate) -> Citing:
    days = edition.days_of(statement)
    return Citing(
        claim=stored.claim,
        wording=stored.wording,
        page=home,
        source=edition.revision.source_id,
        revision=edition.revision.pk,
        start=statement.start,
        end=statement.end,
        block=statement.block,
        ordinal=statement.ordinal,
        label=statement.label,
        clause=statement.clause,
        stated_on=edition.stated_on(statement),
        reviewed=candidate.reviewed,
        valid_from=days.start,
        valid_to=days.end,
    )


def _record_succession(publication: Publication, published: Iterable[tuple[Arrival, Stored]], change: Change) -> None:
    """Note which claims revise which, how conflicts were resolved, and where an old value is still stated."""
    arrived: dict[Publish, set[int]] = defaultdict(set)
    statements = {}
    for arrival, stored in published:
        arrived[arrival.operation].add(stored.claim)
        statements[arrival.operation] = arrival.statement
    lineage = set()
    for operation, after in arrived.items():
        for claim in sorted(after):
            decisions.remember_resolution(publication.candidate, claim, publication.rivals[operation])
        if isinstance(operation, OnClaim):
            before = publication.leaving[operation]
            successors = after - before or after
            lineage |= {(new, old) for new in successors for old in before - after}
            if publication.candidate.resolution in ("", Resolution.REPLACE) and isinstance(operation, Replace):
                ended = corrections_of(before).get(operation.claim, ())
                lineage |= {(new, old) for new in successors for old in ended if old not in after}
            if isinstance(operation, Replace):
                findings.raise_old_values(
                    operation, statements[operation], min(successors), publication.edition.revision
                )
    days = {"valid_from": publication.edition.window.start, "valid_to": Period().end}
    Relation.objects.bulk_create(
        Relation(kind=Relation.Kind.REVISES, claim_id=new, other_id=old, recorded_at=change.at, **days)
        for new, old in sorted(lineage)
    )
