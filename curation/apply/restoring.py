"""Put a page's own claims back as they stood at an earlier time, with the evidence that they then had."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from curation.apply import corrections, moves, unmerging
from curation.compiler.periods import without
from curation.models import Candidate, Decision, Status
from curation.operations import Restore
from curation.planning.desk import Desk
from sources.dating import Period
from sources.models import Status as RevisionStatus
from tenants.errors import Outdated, Refusal
from wiki.clocks import Moment
from wiki.models import Evidence, Page, Wording
from wiki.pages.addresses import current
from wiki.store import evidence
from wiki.store.change import Change
from wiki.store.evidence import Citing

Verdict = Decision.Verdict


class Differences(NamedTuple):
    closing: dict[int, Citing]
    remaining: list[Citing]  # of the closing rows, the days for which they did stand then
    returning: list[Citing]
    lapsing: list[Decision]  # These two are about corrections, whose evidence follows from them.
    reviving: list[Decision]


def differences(page: int, at: datetime) -> Differences:
    """Only the days that differ: an edition that still says the same keeps its evidence. Retracted text stays out."""
    recorded_then, recorded_now = Moment.at(at).recorded, Q(closed_at=None)
    pairs = set(Evidence.objects.filter(recorded_then | recorded_now, page=page).values_list("source", "claim"))
    rows = Evidence.objects.filter(claim__in={claim for _, claim in pairs}, stands_for=None)
    rows = rows.exclude(revision__status=RevisionStatus.RETRACTED)
    then, now = (
        {pk: row for pk, row in evidence.load(rows.filter(recorded)).items() if (row.source, row.claim) in pairs}
        for recorded in (recorded_then, recorded_now)
    )
    # Beside a clause that comes or goes, the others get their numbers back too.
    differing = {a[pk].source for a, b in ((now, then), (then, now)) for pk in _days_lacking(a, b)}
    extra = _days_lacking(now, then, renumbering=differing)
    return Differences(
        {pk: now[pk] for pk in extra},
        [now[pk].for_days(rest) for pk, days in extra.items() for rest in without(now[pk].period, days)],
        [
            then[pk].for_days(period)
            for pk, days in _days_lacking(then, now, renumbering=differing).items()
            for period in days
        ],
        *_decided_of_corrections({source for source, _ in pairs}, at),
    )


def _decided_of_corrections(sources: set[int], at: datetime) -> tuple[list[Decision], list[Decision]]:
    """The decisions on corrections among these sources that stand now and did not then, and the other way round."""
    typed = Decision.ever.filter(verdict=Verdict.CORRECTED, source__any=sources).values("source")
    decisions = Decision.ever.filter(source__in=typed, candidate__status=Status.APPROVED)
    earlier = Candidate.objects.filter(applied_at__lte=at).values("pk")
    then, now = (
        {(each.source_id, each.key, each.other_id): each for each in found}
        for found in (
            decisions.filter(candidate__in=earlier).exclude(lapsed_by__in=earlier),
            decisions.filter(lapsed_by=None),
        )
    )
    return [now[key] for key in now if key not in then], [then[key] for key in then if key not in now]


def check(operation: Restore, proposed_at: datetime) -> None:
    on_the_page = Evidence.objects.filter(page=operation.page)
    then, now = (evidence.load(on_the_page.filter(at)) for at in (Moment.at(proposed_at).recorded, Q(closed_at=None)))
    if set(then.values()) != set(now.values()):  # A change that has been undone again is none.
        raise Outdated("The page has changed since. Compare it again before you restore it.")
    if not any(differences(operation.page, operation.at)):
        raise Refusal(
            "There is nothing to restore: this page's own claims are as they were then, or their source is retracted."
        )


def restore(operation: Restore, change: Change, desk: Desk) -> None:
    """It is remembered, so that the sources do not propose their changes again."""
    homes = {row.page for row in differences(operation.page, operation.at).returning}
    for page in Page.objects.filter(pk__any=homes).order_by("id"):
        desk.reopened |= unmerging.bring_back(page, change)
    closing, remaining, reopening, lapsing, reviving = differences(operation.page, operation.at)
    corrections.rewind(lapsing, reviving, change)
    evidence.close(closing, change)
    evidence.add([*remaining, *reopening], change)

    wordings = Wording.objects.filter(pk__in={row.wording for row in (*closing.values(), *reopening)})
    fingerprint = dict(wordings.values_list("pk", "fingerprint"))
    gone, back = ({(row.source, fingerprint[row.wording]) for row in rows} for rows in (closing.values(), reopening))
    refusals = Decision.objects.filter(verdict=Verdict.REJECTED, key__in={key for _, key in back})
    ended = [decision.pk for decision in refusals if (decision.source_id, decision.key) in back]
    Decision.objects.filter(pk__in=ended).update(lapsed_by=change.candidate)
    stated = defaultdict(list)
    for row in closing.values():
        stated[row.wording, row.page].append(row.period)
    kept = {(row.source, row.claim) for row in reopening if without(row.period, stated[row.wording, row.page])}
    made = [
        *(Decision(verdict=Verdict.REJECTED, source_id=source, key=key) for source, key in gone - back),
        *(Decision(verdict=Verdict.KEPT, source_id=source, claim_id=claim) for source, claim in kept),
        *_moves_back(closing.values(), reopening),
    ]
    for decision in made:
        decision.candidate_id = change.candidate
    Decision.objects.bulk_create(made, batch_size=1000)
    desk.reopened.update(source for source, _ in gone | back)


def _moves_back(closing: Iterable[Citing], reopening: Iterable[Citing]) -> Iterator[Decision]:
    """Unsaved. They keep claims on the pages to which they return."""
    homes = {(row.source, row.claim): row.page for row in reopening}
    left = {(row.source, row.claim): row.page for row in closing}
    moved = {source: moves.moves_of(source) for source in {source for source, _ in homes}}
    for (source, claim), page in homes.items():
        move = moved[source].get(claim)
        if (current(move.page).pk if move and move.page else left.get((source, claim), page)) != page:
            yield Decision(verdict=Verdict.MOVED, source_id=source, claim_id=claim, page_id=page)


def _days_lacking(
    rows: Mapping[int, Citing], others: Mapping[int, Citing], *, renumbering: Collection[int] = ()
) -> dict[int, list[Period]]:
    """By row, any days on which none of the others has its wording on its page, and in some sources its number."""

    def shown(row: Citing) -> tuple[object, ...]:
        return row.wording, row.page, row.source in renumbering and (row.label, row.clause)

    covered = defaultdict(list)
    for other in others.values():
        covered[shown(other)].append(other.period)
    return {pk: days for pk, row in rows.items() if (days := without(row.period, covered[shown(row)]))}
