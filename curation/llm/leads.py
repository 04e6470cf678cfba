"""Have a model write leads. It sees a page's claims and never its earlier lead, so no error is built on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.conf import settings

from curation.annotations.models import Progress
from curation.llm.guidance import guidance
from curation.models import Candidate, Changeset, Kind, Status
from curation.operations import SetLead
from curation.planning.candidates import draft
from curation.planning.desk import Desk
from curation.review.submitting import submit
from curation.review.verdicts import conclude, obsolete
from sources.digests import digest
from sources.models import Source
from tenants.actors import Actor
from tenants.llm import calling
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import Prompt, Request
from tenants.llm.setup import Model
from tenants.scope import tenant_scope
from wiki.answers.written.prose import Checked, check, listed
from wiki.clocks import Moment
from wiki.models import Draft, Event, Evidence, Page
from wiki.pages import showing

PROMPT = Prompt("curation.llm", "lead.v1.txt", Purpose.LEAD)
EVENTS_A_JOB = 12
MIN_CLAIMS = 5  # a shorter page is its own summary
MAX_CLAIMS = 24
MAX_CLAIM_LENGTH = 400
MAX_SENTENCES = 4


@dataclass(frozen=True)
class Brief:
    page: Page
    rows: list[Evidence]
    sources: tuple[str, ...]  # the names of those behind the rows

    @property
    def key(self) -> str:
        return digest(self.page.slug, sorted(row.wording.digest for row in self.rows))


@dataclass
class Written:
    through: int | None = None  # the last event dealt with
    overtaken: list[int] = field(default_factory=list)  # candidates whose claims have changed while they waited
    leads: list[tuple[Brief, Checked]] = field(default_factory=list)
    has_more: bool = False  # There was work, so another job must look for more.


def write_some(model: Model) -> Written:
    with tenant_scope(model.tenant_id):
        if not model.endpoint.writes_leads or not (progress := Progress.objects.first()):
            return Written()
        later = Event.objects.filter(sequence__gt=progress.led_through).order_by("sequence")
        events = list(later.values_list("sequence", "page")[:EVENTS_A_JOB])
        briefs, overtaken = _briefs({page for _, page in events})
        while len(briefs) > settings.MODEL_CONCURRENCY:  # One round of calls is work enough for a job.
            events.pop()
            briefs = [brief for brief in briefs if brief.page.pk in {page for _, page in events}]
    written = Written(events[-1][0] if events else None, overtaken, has_more=bool(events))
    for (brief,), result in calling.work_through(model, [[b] for b in briefs], lambda one: _request(one[0], model)):
        if not isinstance(result, Fault):
            written.leads.append((brief, result))
        elif result.stops_work:
            written.through = None
    return written


def propose(written: Written, model: Model, desk: Desk) -> None:
    if written.through:
        Progress.objects.update(led_through=written.through)
    overtaken = Candidate.objects.filter(pk__in=written.overtaken, status=Status.PENDING)
    conclude(((candidate, obsolete("A claim under it has changed since.")) for candidate in overtaken), desk)
    shown = showing.show_all([brief.page for brief, _ in written.leads], Moment.at()) if written.leads else {}
    sound = []
    for brief, checked in written.leads:
        sentences = checked.sentences[:MAX_SENTENCES]
        lead = Draft(
            page=brief.page,
            key=brief.key,
            sentences=[{"text": s.text, "anchors": [brief.rows[at].claim.anchor for at in s.cites]} for s in sentences],
            wordings=sorted({brief.rows[at].wording.digest for sentence in sentences for at in sentence.cites}),
        )
        if sentences and showing.bears_out(shown[brief.page.pk].entries, lead):  # or it changed while the model wrote
            lead.save()
            sound.append((lead, len(checked.sentences) / (len(checked.sentences) + checked.removed)))
    if not sound:
        return
    title = f"Leads for {len(sound)} page{'s' * (len(sound) > 1)}"
    changeset = Changeset.by(Actor.model(model.name), title=title, created_at=desk.at)
    changeset.save()
    for lead, share_supported in sound:
        candidate = draft(changeset, Kind.LEAD, [SetLead(page=lead.page_id, draft=lead.key)])
        candidate.summary, candidate.confidence = f"A lead for {lead.page.title}", round(share_supported, 2)
        submit([candidate], desk)


def _briefs(page_ids: set[int]) -> tuple[list[Brief], list[int]]:
    """For the pages that need a lead, and the ids of the waiting candidates that no longer give them one."""
    waiting = Candidate.objects.filter(kind=Kind.LEAD, status=Status.PENDING, payload__0__page__in=page_ids)
    proposed = {candidate.payload[0]["draft"]: candidate.pk for candidate in waiting}
    drafts = {found.page_id: found for found in Draft.objects.filter(key__in=proposed)}
    briefs, overtaken = [], []
    for pk, shown in showing.show_all(list(Page.objects.filter(pk__in=page_ids).order_by("id")), Moment.at()).items():
        if pk in drafts and drafts[pk].sentences and showing.bears_out(shown.entries, drafts[pk]):
            continue
        overtaken += [proposed[drafts[pk].key]] if pk in drafts else []
        usable = {e.evidence.claim_id: e.evidence for e in shown.entries if not e.disputed and _can_lead(e.evidence)}
        if not shown.has_lead and len(usable) >= MIN_CLAIMS:
            rows = _most_telling(list(usable.values()), shown.page)
            sources = Source.objects.in_bulk({row.source_id for row in rows})
            briefs.append(Brief(shown.page, rows, tuple(sources[row.source_id].name for row in rows)))
    asked = set(Draft.objects.filter(key__in=[brief.key for brief in briefs]).values_list("key", flat=True))
    return [brief for brief in briefs if brief.key not in asked], overtaken


def _can_lead(row: Evidence) -> bool:
    is_prose = row.wording.shape in ("sentence", "item") and row.ordinal is None
    return is_prose and len(row.wording.text) <= MAX_CLAIM_LENGTH


def _most_telling(rows: Sequence[Evidence], page: Page) -> list[Evidence]:
    """The page's own claims, taking each section's first before any's second. Then what other pages say."""
    own = sorted((row for row in rows if row.page_id == page.pk), key=lambda row: (row.source_id, row.start))
    sections: dict[tuple[str, ...], list[Evidence]] = {}
    for row in own:
        sections.setdefault(tuple(row.wording.section), []).append(row)
    place = {row.pk: at for found in sections.values() for at, row in enumerate(found)}
    return [*sorted(own, key=lambda row: place[row.pk]), *(row for row in rows if row.pk not in place)][:MAX_CLAIMS]


def _request(brief: Brief, model: Model) -> Request[Checked]:
    wordings = [row.wording for row in brief.rows]

    def read(reply: str) -> Checked:
        if not (checked := check(reply, wordings)).sentences and not checked.removed:
            raise Fault(Cause.MALFORMED)
        return checked

    about = guidance(model.endpoint, [wording.text for wording in wordings])
    data = {**about, "page": brief.page.title, "claims": listed(wordings)}
    return Request(PROMPT, data, read, max_tokens=400, quotes=brief.sources, source=brief.sources[0])
