"""The wiki at a glance: how healthy it is, how it has grown, what changed last, and what waits for someone."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime
from itertools import accumulate
from typing import NamedTuple

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from curation.findings import open_findings
from curation.models import Candidate, Changeset, Kind, Status
from curation.policy.rulings import current_policy
from sources.models import NEWEST_UPLOAD_FIRST, Revision, Source
from sources.models import Status as RevisionStatus
from tenants.actors import Actor
from wiki.clocks import Moment, has_a_first, in_force
from wiki.models import Event, Evidence, Hold, Relation
from wiki.pages import graph

RECENT = 8
PAGES_NAMED = 3
PAGES_COUNTED = 12  # One change may touch thousands, and each event is tested against the viewer's access.
# A new topic changes the links of many documents, and only its own first event is worth naming.
SOME_EVENTS = """
SELECT some_of.* FROM unnest(%s::bigint[]) AS wanted, LATERAL (
    SELECT id, candidate, sequence, title FROM wiki_event
    WHERE candidate = wanted AND (previous_id IS NULL OR wanted <> ALL(%s::bigint[])) LIMIT %s
) AS some_of ORDER BY sequence
"""


@dataclass(frozen=True)
class Health:
    pages: int
    claims: int
    sources: int
    stale: int
    disputed: int
    orphans: int


def health() -> Health:
    moment = Moment.at()
    pages, orphans = graph.count_pages_and_orphans()
    counts = in_force(moment).aggregate(claims=Count("claim", distinct=True), sources=Count("source", distinct=True))
    flagged = {flag: len(ids) for flag, ids in flagged_claims(moment).items()}
    return Health(pages, **counts, **flagged, orphans=orphans)


def flagged_claims(moment: Moment) -> dict[str, set[int]]:
    """The claims in force that are stale, and those that are disputed."""
    stands = Exists(in_force(moment).filter(claim=OuterRef("claim")))
    disputes = Relation.objects.filter(moment.holds, kind=Relation.Kind.DISPUTES)
    # A dispute is stored in both directions, so one side is enough to find every party that has left force.
    gone = set(disputes.filter(~stands).values_list("claim", flat=True))
    open_disputes = disputes.exclude(claim__any=gone).exclude(other__any=gone)
    flagged = {"stale": set[int](), "disputed": set(open_disputes.values_list("claim", flat=True).distinct())}
    for claim, flag in Hold.objects.filter(moment.holds, stands).values_list("claim", "flag"):
        flagged[flag].add(claim)
    return flagged


def growth() -> list[tuple[date, int]]:
    """For each day of change, how many quotes with no end date the wiki held at its close."""
    steps: Counter[date] = Counter()
    # The rows of one apply share a time, so the groups are few.
    spans = Evidence.objects.filter(valid_to=date.max).values_list("recorded_at", "closed_at").annotate(Count("pk"))
    zone = timezone.get_current_timezone()
    for recorded_at, closed_at, count in spans:
        steps[recorded_at.astimezone(zone).date()] += count
        if closed_at:
            steps[closed_at.astimezone(zone).date()] -= count
    days = sorted(steps)
    return list(zip(days, accumulate(steps[day] for day in days), strict=True))


class RecentChange(NamedTuple):
    candidate: Candidate
    at: datetime
    events: list[Event]  # Only the first few.
    counted: int

    @property
    def others(self) -> str:
        """Such as "4 more". It is empty if there are none."""
        if self.counted == PAGES_COUNTED:
            return "many more"
        return f"{self.counted - len(self.events)} more" if self.counted > len(self.events) else ""


def recent_changes() -> list[RecentChange]:
    times = _latest_changes()
    found = Candidate.objects.select_related("changeset").defer("payload").in_bulk(times)
    events = defaultdict(list)
    of_topics = [pk for pk, candidate in found.items() if candidate.kind == Kind.TOPIC]
    for event in Event.objects.raw(SOME_EVENTS, [list(times), of_topics, PAGES_COUNTED]):
        events[event.candidate].append(event)
    return [RecentChange(found[pk], at, events[pk][:PAGES_NAMED], len(events[pk])) for pk, at in times.items()]


def _latest_changes() -> dict[int, datetime]:
    """The candidates that last changed a page, each with when it was approved, or later took effect or lapsed."""
    changed_a_page = has_a_first(Event.objects.filter(candidate=OuterRef("pk")))
    approved = Candidate.objects.filter(changed_a_page, status=Status.APPROVED).exclude(kind=Kind.REAFFIRM)
    decided = approved.order_by("-decided_at", "-id").values_list("pk", "decided_at")
    latest = {pk: at for pk, at in decided[:RECENT] if at}
    by_date = Event.objects.filter(by_date=True).order_by("-sequence").values_list("candidate", "created_at")
    latest.update(reversed(by_date[: RECENT * PAGES_COUNTED]))
    return dict(sorted(latest.items(), key=lambda pair: pair[1], reverse=True)[:RECENT])


def sources_with_status() -> QuerySet[Source]:
    """Each source has the id of its `latest` upload, and that upload's `status`."""
    newest = Revision.objects.filter(source=OuterRef("pk")).order_by(*NEWEST_UPLOAD_FIRST)[:1]
    return Source.objects.annotate(latest=Subquery(newest.values("pk")), status=Subquery(newest.values("status")))


def failed(sources: QuerySet[Source]) -> QuerySet[Source]:
    # The first condition spares looking up the latest upload of every source.
    ever_failed = Revision.objects.filter(status=RevisionStatus.FAILED).values_list("source", flat=True)
    return sources.filter(Q(pk__any=set(ever_failed)), Q(status=RevisionStatus.FAILED))


def due_for_review(sources: QuerySet[Source]) -> QuerySet[Source]:
    return sources.filter(~Q(status=RevisionStatus.RETRACTED), review_on__lte=Moment.at().valid_on)


@dataclass(frozen=True)
class Waiting:
    changesets: list[Changeset]  # The first few that this person may approve, those of their own sources first.
    changeset_count: int
    due: list[Source]  # The first few, their own first.
    due_count: int
    failed: int
    findings: int


def waiting_for(actor: Actor) -> Waiting:
    changesets = Changeset.objects.filter(candidates__status=Status.PENDING)
    if current_policy().second_editor:
        changesets = changesets.exclude(proposer=actor.user_id)
    changesets = changesets.annotate(risk=Min("candidates__rank"), count=Count("candidates"))
    mine = Exists(Source.objects.filter(pk=OuterRef("source"), owner__iexact=actor.name))
    due = due_for_review(sources_with_status())
    return Waiting(
        list(changesets.annotate(is_mine=mine).order_by("-is_mine", "risk", "id")[:5]),
        changesets.count(),
        list(due.annotate(is_mine=Q(owner__iexact=actor.name)).order_by("-is_mine", "review_on")[:5]),
        due.count(),
        failed(sources_with_status()).count(),
        open_findings().count(),
    )
