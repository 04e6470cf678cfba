"""Apply a revision's operations, or a source's retraction."""

import secrets
from collections.abc import Collection

from curation import decisions
from curation.apply.homes import homes_for
from curation.compiler.statements import Statement
from curation.desk import Desk
from curation.models import Candidate, Decision
from curation.operations import Action, Operation
from curation.planning import stated_on
from sources.dating import Period
from sources.digests import digest
from sources.models import Revision, Status
from sources.queries import timeline
from sources.vectors import vector_key
from wiki.models import Claim, Evidence, Relation, Wording
from wiki.writing import evidence, indexing
from wiki.writing.change import Change


class FalseCitation(Exception):
    """A statement's range does not hold its quote. Nothing of the candidate is applied."""


def publish(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    revision = Revision.objects.defer(None).select_related("source").get(changeset=candidate.changeset_id)
    # Worked out now, because another revision may have arrived since the plan was made.
    if not (window := timeline(revision.source.revisions.all()).get(revision.pk)):
        return
    statements = desk.statements(revision)
    stated = {op: statements[op.statement] for op in operations if op.statement is not None}
    stated = {op: statement for op, statement in stated.items() if window & statement.period}
    _check_quotes(stated.values(), revision)
    wordings = _wordings(stated, revision)
    homes = homes_for(revision, {wordings[op].claim_id: statement for op, statement in stated.items()}, change)

    old_claims = {op.claim for op in operations}
    earlier = Evidence.objects.filter(source=revision.source_id, closed_at=None, claim__in=old_claims)
    evidence.close(earlier.exclude(revision=revision), change, during=window)
    rows = [
        Evidence(
            claim_id=wordings[op].claim_id,
            wording=wordings[op],
            page_id=homes[wordings[op].claim_id],
            source_id=revision.source_id,
            revision=revision,
            start=statement.start,
            end=statement.end,
            block=statement.block,
            ordinal=statement.ordinal,
            stated_on=stated_on(statement, revision),
            reviewed=change.reviewed,
            valid_from=(window & statement.period).start,
            valid_to=(window & statement.period).end,
        )
        for op, statement in stated.items()
    ]
    evidence.add(rows, change)
    _record_lineage({(wordings[op].claim_id, op.claim) for op in stated if op.claim}, window, change)
    # A claim that an editor kept is the source's own again, or has been replaced after all.
    Decision.objects.filter(verdict=Decision.Verdict.KEPT, source=revision.source_id, claim__in=old_claims).delete()
    for op in stated:
        decisions.remember_resolution(candidate, wordings[op].claim_id, op.rivals)


def retract(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    source = candidate.changeset.source_id
    evidence.close(Evidence.objects.filter(source=source, closed_at=None), change)
    Revision.objects.filter(source=source).update(status=Status.RETRACTED)
    desk.unsettled.add(source or 0)


def _check_quotes(statements: Collection[Statement], revision: Revision) -> None:
    text = revision.text.encode()
    for statement in statements:
        if text[statement.start : statement.end] != statement.quote.encode():
            raise FalseCitation(f"Bytes {statement.start} to {statement.end} of revision {revision.pk}")


def _wordings(stated: dict[Operation, Statement], revision: Revision) -> dict[Operation, Wording]:
    """Each statement's wording: the stored one if there is one, otherwise a new one, indexed."""
    drafts = {op: _wording(statement, revision) for op, statement in stated.items()}
    stored = Wording.objects.filter(digest__in={draft.digest for draft in drafts.values()}).only("digest", "claim")
    by_digest = {wording.digest: wording for wording in stored}
    fresh = {draft.digest: op for op, draft in drafts.items() if draft.digest not in by_digest}
    claim_of = _claims({op: stated[op] for op in fresh.values()}, revision)
    for op in fresh.values():
        drafts[op].claim_id = claim_of[stated[op].fingerprint]
        by_digest[drafts[op].digest] = drafts[op]
    Wording.objects.bulk_create([drafts[op] for op in fresh.values()], batch_size=500)
    indexing.index([(drafts[op], stated[op].names) for op in fresh.values()])
    return {op: by_digest[draft.digest] for op, draft in drafts.items()}


def _claims(stated: dict[Operation, Statement], revision: Revision) -> dict[str, int]:
    """The claim for each fingerprint. This match is made under the lock, so that no claim gets a twin."""
    known = Wording.objects.filter(fingerprint__in={statement.fingerprint for statement in stated.values()})
    claim_of = dict(known.order_by("-id").values_list("fingerprint", "claim"))
    reworded = {op: statement for op, statement in stated.items() if op.action == Action.REWORD}
    others = Evidence.objects.filter(claim__in={op.claim for op in reworded}, closed_at=None)
    # One source's rewording must not put words in the mouth of another that shares the claim.
    shared = set(others.exclude(source=revision.source_id).values_list("claim", flat=True))
    for op, statement in reworded.items():
        if op.claim and op.claim not in shared:
            claim_of.setdefault(statement.fingerprint, op.claim)
    missing = list(dict.fromkeys(s.fingerprint for s in stated.values() if s.fingerprint not in claim_of))
    created = Claim.objects.bulk_create([Claim(anchor=f"claim-{secrets.token_hex(6)}") for _ in missing])
    return claim_of | {fingerprint: claim.pk for fingerprint, claim in zip(missing, created, strict=True)}


def _wording(statement: Statement, revision: Revision) -> Wording:
    layout = {name: getattr(statement, name) for name in ("lead", "level", "cells", "columns", "links")}
    content = {
        "fingerprint": statement.fingerprint,
        "text": statement.text,
        "quote": statement.quote,
        "title": revision.title,
        "section": statement.section,
        "shape": statement.shape.value,
        "layout": layout,
    }
    return Wording(
        digest=digest(revision.source_id, content),
        stored_frame=statement.frame.to_json(),
        vector_key=vector_key(indexing.searchable_text(revision.title, statement.section, statement.text)),
        **content,
    )


def _record_lineage(pairs: set[tuple[int, int]], window: Period, change: Change) -> None:
    days = {"valid_from": window.start, "valid_to": Period().end}
    Relation.objects.bulk_create(
        Relation(kind=Relation.Kind.REVISES, claim_id=new, other_id=old, recorded_at=change.at, **days)
        for new, old in sorted(pairs)
        if new != old
    )
