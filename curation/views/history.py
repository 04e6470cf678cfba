"""Events: the whole log, one page's timeline, a page as an event left it, and the difference between two points."""

from datetime import date, datetime, timedelta

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render

from curation.models import Candidate
from curation.reports import timeline
from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.clocks import Moment
from wiki.history.differences import PageDiff, state_after, state_of
from wiki.models import Event, Page, Unlogged
from wiki.vault.exporting import download
from wiki.views.citing import page_html
from wiki.views.parameters import Clocks, paginate, typed

EVENTS_SHOWN = 30
DAYS_SHOWN = 20
DIFFERENCES_SHOWN = 100


@screen_view(Role.READER)
def log(request: MemberRequest) -> HttpResponse:
    events = paginate(request, timeline.events())
    context = {"events": events, "steps": timeline.explained(list(events)), "is_behind": Unlogged.objects.exists()}
    return render(request, "curation/log.html", context)


@screen_view(Role.READER)
def page_history(request: MemberRequest, slug: str) -> HttpResponse:
    page = get_object_or_404(Page, slug=slug)
    events = paginate(request, timeline.events(page), EVENTS_SHOWN)
    days: list[date] = timeline.turning_days(page)[:DAYS_SHOWN]
    steps = timeline.explained(list(events))
    rejected = timeline.rejections_among(page, list(events), is_last=not events.has_next())
    entries = [*steps, *((None, candidate) for candidate in rejected)]
    context = {
        "page": page,
        "events": events,
        "steps": sorted(entries, key=_time_of, reverse=True),
        "newest": [step.event.sequence for step in steps[:2]],
        "coming": timeline.coming(page) if events.number == 1 else [],
        "is_behind": Unlogged.objects.filter(page=page).exists(),
        "days": [(day, day - timedelta(days=1)) for day in days],
    }
    return render(request, "curation/history.html", context)


def _time_of(entry: tuple[Event | None, Candidate]) -> datetime:
    event, candidate = entry
    return event.created_at if event else candidate.decided_at or candidate.created_at


@screen_view(Role.READER)
def compare(request: MemberRequest, slug: str) -> HttpResponse:
    page = get_object_or_404(Page, slug=slug)
    before, after = (state_of(page, typed(request, name)) for name in ("before", "after"))
    found = paginate(request, PageDiff(before, after).differences, DIFFERENCES_SHOWN)
    context = {"page": page, "before": before, "after": after, "differences": found}
    return render(request, "curation/compare.html", context)


@screen_view(Role.READER)
def event(request: MemberRequest, sequence: int) -> HttpResponse:
    found = get_object_or_404(Event.objects.select_related("page"), sequence=sequence)
    state, earlier = state_after(found), found.earlier()
    changes = PageDiff(state_after(earlier), state).differences if earlier else []
    clocks = Clocks.showing(Moment(found.created_at, found.valid_on))
    context = {
        "event": found,
        "earlier": earlier,
        "page": found.page,
        "candidate": timeline.explained([found])[0].candidate,
        "then": clocks,
        "rendered": page_html(state.tree, request.tenant.slug, clocks),
        "differences": paginate(request, changes, EVENTS_SHOWN),
        "later": found.page.events.filter(sequence__gt=sequence).order_by("sequence").only("sequence", "page").first(),
    }
    return render(request, "curation/event.html", context)


@screen_view(Role.EDITOR)
def vault(request: MemberRequest) -> FileResponse:
    moment = Clocks.of(request).moment
    return download(moment, timeline.undone_marks(moment), request.tenant.slug, actor=request.actor)
