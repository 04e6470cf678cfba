"""Apply a revision's operations: publish its statements, and close what they replace."""

import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

from curation import decisions, findings
from curation.apply.homes import homes_for
from curation.compiler.statements import Statement
from curation.desk import Desk
from curation.models import Candidate, Decision, Kind
from curation.operations import KEEPS_ANCHOR, Action, Operation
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
    wordings = _wordings(stated, revision)
    homes = homes_for(revision, {wordings[op].claim: s for op, s in stated.items()}, change, page=changeset.page)
    rows = [
        evidence.Row(
            claim=wordings[op].claim,
            wording=wordings[op].wording,
            page=homes[wordings[op].claim],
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
        for op, statement in stated.items()
    ]
    old_claims = {op.claim for op in operations if op.claim}
    remove([op.claim for op in operations if op.action == Action.CORRECT], candidate, change, desk)
    earlier = Evidence.objects.filter(source=revision.source_id, closed_at=None).exclude(revision=revision)
    if candidate.kind == Kind.REAFFIRM:
        evidence.carry_over(earlier, old_claims, rows, change, during=window)
    else:
        evidence.close(evidence.load(earlier.filter(claim__in=old_claims)), change, during=window)
        evidence.add(rows, change)
    _record_lineage({(wordings[op].claim, op.claim) for op in stated if op.claim}, window, change)
    # A claim that an editor kept is the source's own again, or has been replaced after all.
    kept = Decision.objects.filter(verdict=Decision.Verdict.KEPT, source=revision.source_id)
    kept.filter(pk__in=[pk for pk, claim in kept.values_list("pk", "claim") if claim in old_claims]).update(
        lapsed_by=candidate.pk
    )
    for op, statement in stated.items():
        decisions.remember_resolution(candidate, wordings[op].claim, op.rivals)
        if op.action == Action.REPLACE:
            findings.raise_old_values(op, statement, wordings[op].claim, revision)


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


def _wordings(stated: dict[Operation, Statement], revision: Revision) -> dict[Operation, Stored]:
    """Each statement's wording: the stored one if there is one, otherwise a new one, indexed."""
    digests = {op: digest(revision.source.name, _content(statement, revision)) for op, statement in stated.items()}
    rows = Wording.objects.filter(digest__in=set(digests.values())).values_list("digest", "claim", "pk")
    stored = {key: Stored(claim, pk) for key, claim, pk in rows}
    fresh = {key: op for op, key in digests.items() if key not in stored}
    claim_of = _claims({op: stated[op] for op in fresh.values()}, revision)
    created = []
    for key, statement in ((key, stated[op]) for key, op in fresh.items()):
        wording = Wording(
            claim_id=claim_of[statement.fingerprint],
            digest=key,
            stored_frame=statement.frame.to_json(),
            vector_key=vector_key(indexing.searchable_text(revision.title, statement.section, statement.text)),
            **_content(statement, revision),
        )
        created.append((wording, statement.names))
    Wording.objects.bulk_create([wording for wording, _ in created], batch_size=500)
    indexing.index(created)
    stored |= {wording.digest: Stored(wording.claim_id, wording.pk) for wording, _ in created}
    return {op: stored[key] for op, key in digests.items()}


def _claims(stated: dict[Operation, Statement], revision: Revision) -> dict[str, int]:
    """The claim for each fingerprint. This match is made under the lock, so that no claim gets a twin."""
    known = Wording.objects.filter(fingerprint__in={statement.fingerprint for statement in stated.values()})
    claim_of = dict(known.order_by("-id").values_list("fingerprint", "claim"))
    reworded = {op: statement for op, statement in stated.items() if op.action in KEEPS_ANCHOR}
    others = Evidence.objects.filter(claim__in={op.claim for op in reworded}, closed_at=None)
    # One source's rewording must not put words in the mouth of another that shares the claim.
    shared = set(others.exclude(source=revision.source_id).values_list("claim", flat=True))
    for op, statement in reworded.items():
        if op.claim and op.claim not in shared:
            claim_of.setdefault(statement.fingerprint, op.claim)
    missing = list(dict.fromkeys(s.fingerprint for s in stated.values() if s.fingerprint not in claim_of))
    created = Claim.objects.bulk_create([Claim(anchor=f"claim-{secrets.token_hex(6)}") for _ in missing])
    return claim_of | {fingerprint: claim.pk for fingerprint, claim in zip(missing, created, strict=True)}


def _content(statement: Statement, revision: Revision) -> dict[str, Any]:
    return {
        "fingerprint": statement.fingerprint,
        "text": statement.text,
        "quote": statement.quote,
        "title": revision.title,
        "section": statement.section,
        "shape": statement.shape.value,
        "layout": {name: getattr(statement, name) for name in ("lead", "level", "cells", "columns", "links")},
    }


def _record_lineage(pairs: set[tuple[int, int]], window: Period, change: Change) -> None:
    days = {"valid_from": window.start, "valid_to": Period().end}
    Relation.objects.bulk_create(
        Relation(kind=Relation.Kind.REVISES, claim_id=new, other_id=old, recorded_at=change.at, **days)
        for new, old in sorted(pairs)
        if new != old
    )
