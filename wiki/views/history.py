"""Events: the whole log, one page's history, and a page as an event left it."""

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from tenants.models import Role
from tenants.views import MemberRequest, member_view
from wiki.models import Event, Page
from wiki.views.citing import page_html
from wiki.views.parameters import Clocks, paginate


@member_view(Role.READER)
@require_safe
def log(request: MemberRequest) -> HttpResponse:
    return render(request, "wiki/log.html", {"events": paginate(request, _newest_first(Event.objects.all()))})


@member_view(Role.READER)
@require_safe
def page_history(request: MemberRequest, slug: str) -> HttpResponse:
    page = get_object_or_404(Page, slug=slug)
    events = paginate(request, _newest_first(page.events.all()))
    return render(request, "wiki/log.html", {"page": page, "events": events})


@member_view(Role.READER)
@require_safe
def event(request: MemberRequest, sequence: int) -> HttpResponse:
    found = get_object_or_404(Event.objects.select_related("page"), sequence=sequence)
    sequences = found.page.events.order_by("sequence").values_list("sequence", flat=True)
    context = {
        "event": found,
        "html": page_html(found.markdown, request.tenant.slug, Clocks(as_of=found.created_at)),
        "earlier": sequences.filter(sequence__lt=sequence).last(),
        "later": sequences.filter(sequence__gt=sequence).first(),
    }
    return render(request, "wiki/event.html", context)


def _newest_first(events: QuerySet[Event]) -> QuerySet[Event]:
    return events.select_related("page").defer("markdown").annotate(is_removal=Q(markdown="")).order_by("-sequence")
