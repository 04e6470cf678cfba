"""Apply a revision's operations: publish its statements, and close what they replace."""

import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

from curation import decisions, findings, parts
from curation.apply.homes import homes_for
from curation.compiler.statements import Statement
from curation.desk import Desk
from curation.models import Candidate, Decision, Kind
from curation.operations import Action, Operation
from curation.parts import Arrival
from curation.planning import stated_on
from sources.dating import Period
from sources.digests import digest
from sources.models import Revision
from sources.queries import timeline
from sources.vectors import vector_key
from wiki.models import Claim, Evidence, Relation, Wording
from wiki.writing import evidence, indexing
from wiki.writing.change import Change


class Stored(NamedTuple):
    claim: int
    wording: int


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
    earlier = Evidence.objects.filter(source=revision.source_id, closed_at=None).exclude(revision=revision)
    siblings = parts.siblings(earlier.filter(valid_from__lt=window.end, valid_to__gt=window.start))
    arriving = parts.arriving(stated, siblings, revision)
    published = list(zip(arriving, _wordings(arriving, revision), strict=True))
    homes = homes_for(revision, {stored.claim: a.statement for a, stored in published}, change, page=changeset.page)
    rows = [
        evidence.Row(
            claim=stored.claim,
            wording=stored.wording,
            page=homes[stored.claim],
            source=revision.source_id,
            revision=revision.pk,
            start=statement.start,
            end=statement.end,
            block=statement.block,
            ordinal=statement.ordinal,
            stated_on=stated_on(statement, revision),
            reviewed=change.reviewed,
            valid_from=max(window.start, statement.period.start),
            valid_to=min(window.end, statement.period.end),
        )
        for (_, statement, *_), stored in published
    ]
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
            decisions.remember_resolution(candidate, claim, op.rivals)
        if op.action == Action.REPLACE:
            findings.raise_old_values(op, stated[op], min(claims - before[op] or claims), revision)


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


def _wordings(arriving: list[Arrival], revision: Revision) -> list[Stored]:
    """Each claim's wording: the stored one if there is one, otherwise a new one, indexed."""
    digests = [digest(revision.source.name, _content(arrival, revision)) for arrival in arriving]
    rows = Wording.objects.filter(digest__in=set(digests)).values_list("digest", "claim", "pk")
    stored = {key: Stored(claim, pk) for key, claim, pk in rows}
    fresh = {key: arrival for key, arrival in zip(digests, arriving, strict=True) if key not in stored}
    claim_of = _claims(fresh.values(), revision)
    created = []
    for key, arrival in fresh.items():
        statement = arrival.statement
        wording = Wording(
            claim_id=claim_of[statement.fingerprint],
            digest=key,
            stored_frame=statement.frame.to_json(),
            vector_key=vector_key(indexing.searchable_text(revision.title, statement.section, statement.text)),
            **_content(arrival, revision),
        )
        created.append((wording, statement.names))
    Wording.objects.bulk_create([wording for wording, _ in created], batch_size=500)
    indexing.index(created)
    stored |= {wording.digest: Stored(wording.claim_id, wording.pk) for wording, _ in created}
    return [stored[key] for key in digests]


def _claims(arriving: Collection[Arrival], revision: Revision) -> dict[str, int]:
    """The claim for each fingerprint. This match is made under the lock, so that no claim gets a twin."""
    fingerprints = [arrival.statement.fingerprint for arrival in arriving]
    known = Wording.objects.filter(fingerprint__in=set(fingerprints))
    claim_of = dict(known.order_by("-id").values_list("fingerprint", "claim"))
    others = Evidence.objects.filter(claim__in={a.heir_to for a in arriving if a.heir_to}, closed_at=None)
    # One source's rewording must not put words in the mouth of another that shares the claim.
    shared = others.exclude(source=revision.source_id).values_list("claim", parts.SENTENCE)
    said_by_others: dict[int, set[str]] = {}
    for claim, sentence in shared:
        said_by_others.setdefault(claim, set()).add(sentence)
    for arrival in arriving:
        if arrival.heir_to and said_by_others.get(arrival.heir_to, set()) <= {arrival.layout.get("sentence")}:
            claim_of.setdefault(arrival.statement.fingerprint, arrival.heir_to)
    missing = list(dict.fromkeys(key for key in fingerprints if key not in claim_of))
    created = Claim.objects.bulk_create([Claim(anchor=f"claim-{secrets.token_hex(6)}") for _ in missing])
    return claim_of | {fingerprint: claim.pk for fingerprint, claim in zip(missing, created, strict=True)}


def _content(arrival: Arrival, revision: Revision) -> dict[str, Any]:
    statement = arrival.statement
    layout = {name: getattr(statement, name) for name in ("lead", "level", "cells", "columns", "links")}
    return {
        "fingerprint": statement.fingerprint,
        "text": statement.text,
        "quote": statement.quote,
        "title": revision.title,
        "section": statement.section,
        "shape": statement.shape.value,
        "layout": layout | arrival.layout,
    }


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
