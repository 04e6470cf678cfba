"""The screens on which editors ask for acknowledgements and follow them, and members give theirs."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.api.acknowledgements import AskedGroupSerializer
from curation.notices import acknowledging, changes
from sources.language.english.numbers import counted
from sources.models import Revision
from tenants import days
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, screen_view
from wiki.clocks import in_force
from wiki.models import Evidence, Page
from wiki.views.parameters import paginate

PAGES_SHOWN = 30


@screen_view(Role.EDITOR)
def listed(request: MemberRequest) -> HttpResponse:
    page = paginate(request, acknowledging.requests())
    return render(request, "notices/requests.html", {"requests": page, "shown": acknowledging.with_fates(page)})


@form_view(Role.EDITOR)
def ask(request: MemberRequest, pk: int) -> HttpResponse:
    revision = get_object_or_404(Revision, pk=pk)
    group = checked(AskedGroupSerializer, request.POST)["group"]
    asking = acknowledging.ask(revision, group, actor=request.actor, viewer=request.viewer)
    return redirect("acknowledgers", request.tenant.slug, asking.pk)


@screen_view(Role.EDITOR)
def acknowledgers(request: MemberRequest, pk: int) -> HttpResponse:
    asking = get_object_or_404(acknowledging.requests(), pk=pk)
    standings = acknowledging.standings(asking)
    can_remind = any(each.status in (acknowledging.WAITING, acknowledging.NOT_ASKED) for each in standings)
    context = {"asking": asking, "standings": paginate(request, standings), "can_remind": can_remind}
    context["fate"] = acknowledging.fate_of(asking.revision)
    return render(request, "notices/acknowledgers.html", context)


@form_view(Role.EDITOR)
def remind(request: MemberRequest, pk: int) -> HttpResponse:
    count = acknowledging.remind(get_object_or_404(acknowledging.requests(), pk=pk), actor=request.actor)
    messages.success(request, f"Reminded {counted(count, 'member')}.")
    return back(request)


@screen_view(Role.EDITOR)
def export(request: MemberRequest, pk: int) -> HttpResponse:
    return acknowledging.export(get_object_or_404(acknowledging.requests(), pk=pk), actor=request.actor)


@screen_view(Role.READER)
def own(request: MemberRequest, pk: int) -> HttpResponse:
    """What a member is asked to acknowledge. It shows only what is published, since they may be a reader."""
    asked = get_object_or_404(acknowledging.asked_of(request.membership), request=pk)
    revision = asked.request.revision
    moment = changes.moment_of(revision)
    is_withdrawn = not Evidence.objects.filter(revision=revision, closed_at=None).exists()
    changed = changes.Changes() if is_withdrawn else changes.of_revision(revision)
    homes = in_force(moment).filter(source=revision.source_id).values("page")
    context = {
        "asked": asked,
        "revision": revision,
        "fate": acknowledging.fate_of(revision),
        "day": moment.valid_on,
        "today": days.today(),
        "changes": changes.in_words(changed.gravest),
        "more": changed.untold,
        "pages": Page.objects.filter(pk__in=homes).order_by("id")[:PAGES_SHOWN],
    }
    return render(request, "notices/acknowledge.html", context)


@form_view(Role.READER)
def acknowledge(request: MemberRequest, pk: int) -> HttpResponse:
    asked = get_object_or_404(acknowledging.asked_of(request.membership), request=pk)
    acknowledging.acknowledge(asked, request.membership, actor=request.actor)
    return redirect("acknowledgement", request.tenant.slug, pk)
