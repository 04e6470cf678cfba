"""Put candidates to the policy. It publishes some, and the rest wait and flag the claims that they question."""

from collections.abc import Iterator, Mapping, Sequence

from curation.compiler.precedence import Outcome
from curation.inbox.queueing import note_waiting
from curation.models import Candidate, Status
from curation.operations import End, Move, OnClaim, Publish, Retract, rivals_of
from curation.planning.corrections import corrections_of
from curation.planning.desk import Desk
from curation.planning.parts import siblings_of
from curation.policy.rulings import Ruling, current_policy, rule_on
from curation.review.verdicts import Verdict, conclude
from sources.dating import Period
from tenants.viewers import reading_everything
from wiki.answers.computed.waiting import keys_of
from wiki.models import Evidence, Hold


@reading_everything()
def submit(candidates: Sequence[Candidate], desk: Desk) -> None:
    """For candidates that are not a revision's. Those are submitted when they are planned."""
    follow(rule_on(candidates, current_policy()), desk, windows={})


def follow(rulings: Sequence[Ruling], desk: Desk, *, windows: Mapping[int, Period]) -> None:
    """Do as the policy has ruled. `windows` has the days that each revision's changeset is about."""
    new = [ruling for ruling in rulings if ruling.candidate.pk is None]
    for ruling in rulings:
        candidate = ruling.candidate
        if candidate.pk and candidate.reason != ruling.reason:
            Candidate.objects.filter(pk=candidate.pk).update(reason=ruling.reason)
        candidate.reason = ruling.reason
    Candidate.objects.bulk_create([ruling.candidate for ruling in new], batch_size=1000)
    held = [ruling.candidate for ruling in new if not ruling.publishes]
    holds = (hold for each in held for hold in _holds(each, windows.get(each.changeset_id, Period()), desk))
    Hold.objects.bulk_create(holds, batch_size=1000)
    note_waiting(held)
    conclude(
        ((r.candidate, Verdict(Status.APPROVED, r.published_by, r.reason)) for r in rulings if r.published_by), desk
    )


def _holds(candidate: Candidate, window: Period, desk: Desk) -> Iterator[Hold]:
    days = {"valid_from": window.start, "valid_to": window.end}
    for claim, flag in _flags(candidate):
        keys = _waiting_keys(candidate, desk) if flag == Hold.Flag.INCOMPLETE else None
        yield Hold(claim_id=claim, candidate=candidate.pk, flag=flag, keys=keys, recorded_at=desk.at, **days)


def _waiting_keys(candidate: Candidate, desk: Desk) -> list[int] | None:
    if not (revision := candidate.changeset.revision):
        return None
    statements = desk.statements(revision)
    waiting = [statements[each.statement] for each in candidate.operations if isinstance(each, Publish)]
    texts = [revision.title, *(" ".join([*each.section, each.text]) for each in waiting)]
    return keys_of(texts, {each.columns for each in waiting if each.columns})


def _flags(candidate: Candidate) -> set[tuple[int | None, str]]:
    source, revision = candidate.changeset.source_id, candidate.changeset.revision
    is_a_draft = bool(revision and revision.is_draft)
    stale: set[int] = set()
    flags: set[tuple[int | None, str]] = set()
    for operation in candidate.operations:
        if isinstance(operation, Retract):
            leaving = Evidence.objects.filter(source__any=[source, *operation.members], closed_at=None)
            stale.update(leaving.values_list("claim", flat=True))
        elif isinstance(operation, End):
            ending = Evidence.objects.filter(source=source, closed_at=None, valid_to__gt=operation.day)
            stale.update(ending.values_list("claim", flat=True))
        elif isinstance(operation, OnClaim) and not isinstance(operation, Move):
            stale.add(operation.claim)
        elif isinstance(operation, Publish) and not is_a_draft:
            flags.add((None, Hold.Flag.INCOMPLETE))
        for rival in rivals_of(operation):
            if is_a_draft and rival.outcome == Outcome.LOSES:
                continue  # A draft is no reason to doubt an approved text.
            flags.add((rival.claim, Hold.Flag.DISPUTED if rival.outcome == Outcome.DISPUTED else Hold.Flag.STALE))
    stale |= siblings_of(stale, source)
    disputed = {claim for claim, flag in flags if flag == Hold.Flag.DISPUTED}
    stale |= set[int]().union(*corrections_of(stale).values()) - disputed
    return flags | {(claim, Hold.Flag.STALE) for claim in stale}
