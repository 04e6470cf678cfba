"""Put a page's own claims back as they stood at an earlier time, with the evidence that they then had."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from django.db.models import Q

from curation.desk import Desk
from curation.models import Candidate, Decision
from curation.operations import Operation
from sources.models import Status as RevisionStatus
from tenants.errors import Outdated
from wiki.clocks import Moment
from wiki.models import Event, Evidence, Wording
from wiki.writing import evidence
from wiki.writing.change import Change
from wiki.writing.evidence import Row

Verdict = Decision.Verdict


def differences(page: int, at: datetime) -> tuple[dict[int, Row], list[Row]]:
    """The evidence to close, and the evidence to add again. What a retracted source said stays out."""
    recorded_then, recorded_now = Moment.at(at).recorded, Q(closed_at=None)
    pairs = set(Evidence.objects.filter(recorded_then | recorded_now, page=page).values_list("source", "claim"))
    rows = Evidence.objects.filter(claim__in={claim for _, claim in pairs})
    rows = rows.exclude(revision__status=RevisionStatus.RETRACTED)
    then, now = evidence.load(rows.filter(recorded_then)), evidence.load(rows.filter(recorded_now))
    before, after = _said(then.values()), _said(now.values())
    changed = {pair for pair in pairs if before[pair] != after[pair]}
    return (
        {pk: row for pk, row in now.items() if (row.source, row.claim) in changed},
        [row for row in then.values() if (row.source, row.claim) in changed],
    )


def last_change(page: int | None) -> int | None:
    """The candidate behind a page's latest event."""
    return Event.objects.filter(page=page or 0).order_by("sequence").values_list("candidate", flat=True).last()


def check(operation: Operation) -> None:
    if last_change(operation.page) != operation.candidate:
        raise Outdated("The page has changed since. Compare it again before you restore it.")


def restore(candidate: Candidate, operations: list[Operation], change: Change, desk: Desk) -> None:
    """The step that the door takes. It is remembered, so that the sources do not propose their changes again."""
    (operation,) = operations
    closing, reopening = differences(operation.page or 0, datetime.fromisoformat(operation.day))
    evidence.close(closing, change)
    evidence.add(reopening, change)

    wordings = Wording.objects.filter(pk__in={row.wording for row in (*closing.values(), *reopening)})
    fingerprint = dict(wordings.values_list("pk", "fingerprint"))
    gone, back = ({(row.source, fingerprint[row.wording]) for row in rows} for rows in (closing.values(), reopening))
    refusals = Decision.objects.filter(verdict=Verdict.REJECTED, key__in={key for _, key in back})
    ended = [decision.pk for decision in refusals if (decision.source_id, decision.key) in back]
    homes = {row.claim: row.page for row in reopening}
    Decision.objects.filter(Q(pk__in=ended) | Q(verdict=Verdict.MOVED, claim__in=homes)).update(lapsed_by=candidate.pk)
    kept = {(row.source, row.claim) for row in reopening}
    moved = {row.claim for row in closing.values() if homes.get(row.claim, row.page) != row.page}
    made = [
        *(Decision(verdict=Verdict.REJECTED, source_id=source, key=key) for source, key in gone - back),
        *(Decision(verdict=Verdict.KEPT, source_id=source, claim_id=claim) for source, claim in kept),
        *(Decision(verdict=Verdict.MOVED, claim_id=claim, page_id=homes[claim]) for claim in moved),
    ]
    for decision in made:
        decision.candidate = candidate
    Decision.objects.bulk_create(made, batch_size=1000)
    desk.reopened.update(source for source, _ in gone | back)


def _said(rows: Iterable[Row]) -> defaultdict[tuple[int, int], set[tuple[int, int, date]]]:
    """By source and claim: the days on which each wording starts or stops. Where editions meet, they cancel out."""
    said: defaultdict[tuple[int, int], set[tuple[int, int, date]]] = defaultdict(set)
    for row in {row._replace(start=0, end=0, block=0, ordinal=None, reviewed=False) for row in rows}:
        said[row.source, row.claim] ^= {(row.wording, row.page, row.valid_from), (row.wording, row.page, row.valid_to)}
    return said
