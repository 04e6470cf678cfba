"""Pages that are behind the world, each for a reason that can be named. Age alone is none."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from curation.apply.filed_answers import computed_answers
from curation.lint.reading import RECENT_DAYS, current_revision, recent_answers, revisions_by_source
from curation.lint.report import Found
from curation.models import Candidate, Connection, Status
from sources.language.english.numbers import counted
from sources.models import Revision
from sources.models import Status as RevisionStatus
from sources.queries import READY
from wiki.answers import overtaking
from wiki.clocks import Moment, claims_in_force, in_force
from wiki.models import Filing, Hold

LONG_WAIT = timedelta(days=7)
LONG_FAILURE = timedelta(days=2)
OLD = timedelta(days=365)
RELIED_ON = 3  # recent answers


def check(moment: Moment) -> Iterator[Found]:
    yield from _waiting_changes(moment)
    yield from _unreachable_addresses()
    yield from _overtaken_answers(moment)
    yield from _old_editions(moment)


def _waiting_changes(moment: Moment) -> Iterator[Found]:
    holds = Hold.objects.filter(moment.holds, flag=Hold.Flag.STALE)
    pending = Candidate.objects.filter(status=Status.PENDING, pk__in=holds.values("candidate"))
    # By its changeset, since a candidate is proposed afresh whenever the wiki changes around it.
    since = dict(
        pending.filter(changeset__created_at__lt=timezone.now() - LONG_WAIT).values_list("pk", "changeset__created_at")
    )
    held = {claim: since[pk] for claim, pk in holds.filter(candidate__in=since).values_list("claim", "candidate")}
    by_page = defaultdict(set)
    for claim, page, slug, title in (
        in_force(moment).filter(claim__in=held).values_list("claim", "page", "page__slug", "page__title")
    ):
        by_page[page, slug, title].add(claim)
    for (page, slug, title), claims in sorted(by_page.items()):
        first = min(held[claim] for claim in claims)
        day = timezone.localdate(first)
        summary = f"{title} shows {counted(len(claims), 'claim')} for which a change has awaited review since {day}."
        # A key holds the day in UTC, so that a change of zone does not raise a dismissed finding again.
        yield Found(("waiting", slug, str(first.date())), summary, page=page, claim=min(claims))


def _unreachable_addresses() -> Iterator[Found]:
    is_published = Exists(Revision.objects.filter(source=OuterRef("source"), status__in=READY))
    for address in Connection.addresses().filter(is_published, failing_since__lt=timezone.now() - LONG_FAILURE):
        day = timezone.localdate(address.failing_since)
        summary = f"{address.source} has not been refreshed from its address since {day}. {address.error}"
        yield Found(("address", f"{address.failing_since:%Y-%m-%d}"), summary, source=address.source_id)


def _overtaken_answers(moment: Moment) -> Iterator[Found]:
    filings = list(Filing.objects.filter(closed_at=None).select_related("page").order_by("id"))
    cited = {claim for filing in filings for claim in filing.claims}
    standing = claims_in_force(cited, moment)
    computed = computed_answers()
    for filing in filings:
        if gone := set(filing.claims) - standing:
            cause = f"rests on {counted(len(gone), 'claim')} no longer in force"
        elif filing in computed and (new := claims_in_force(overtaking.arrivals(computed[filing]), moment)):
            cause = f"does not count {counted(len(new), 'claim')} that came later"
        else:
            continue
        summary = f"The filed answer “{filing.page.title}” {cause}. Ask again, and file the new answer."
        yield Found(("answer", filing.page.slug, str(filing.recorded_at.date())), summary, page=filing.page_id)


def _old_editions(moment: Moment) -> Iterator[Found]:
    uses = _answers_by_source(moment)
    for revisions in revisions_by_source():
        latest, source = revisions[-1], revisions[-1].source
        if not (current := current_revision(revisions, moment)):
            continue
        if latest.status == RevisionStatus.FAILED:
            summary = (
                f"The wiki still shows revision {current.number} of {source.name}, "
                f"because revision {latest.number} could not be read. {latest.error}"
            )
            yield Found(("failed", latest.number), summary, source=source.pk)
        elif latest.uploaded_at < timezone.now() - OLD and not source.review_on and uses[source.pk] >= RELIED_ON:
            summary = (
                f"{source.name} was last revised on {timezone.localdate(latest.uploaded_at)} and has no review date, "
                f"yet {counted(uses[source.pk], 'answer')} rested on it in the last {RECENT_DAYS} days."
            )
            yield Found(("old", latest.number), summary, source=source.pk)


def _answers_by_source(moment: Moment) -> Counter[int]:
    answers = list(recent_answers().values_list("claims", flat=True))
    cited = in_force(moment).filter(claim__in={claim for claims in answers for claim in claims})
    source_of = dict(cited.order_by("id").values_list("claim", "source"))
    return Counter(source for claims in answers for source in {source_of[c] for c in claims if c in source_of})
