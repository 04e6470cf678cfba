"""Forms by which editors propose changes to claims and pages."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from curation.api.editing import (
    AdditionSerializer,
    DestinationSerializer,
    SettlementSerializer,
    SplitSerializer,
    TextSerializer,
    TitleSerializer,
)
from curation.models import Candidate, Resolution, Status
from curation.policy.pages import is_protected
from curation.policy.rulings import current_policy
from curation.review import editing, typed_text, undoing
from sources.limits import MAX_TYPED_LENGTH
from tenants.api.base import checked
from tenants.errors import Outdated, Refusal
from tenants.models import Role
from tenants.views import MemberRequest, form_view, screen_view
from wiki.clocks import Moment, first_moment_of, in_force
from wiki.history.lineage import lineage_of
from wiki.models import Answer, Claim, Event, Page
from wiki.pages.addresses import destination
from wiki.search.lookup import pages_called
from wiki.views.citing import cited
from wiki.views.parameters import paginate

SECTION_MARK = " › "
CLAIMS_SHOWN = 200


@screen_view(Role.EDITOR)
def edit_page(request: MemberRequest, slug: str) -> HttpResponse:
    page = get_object_or_404(Page, slug=slug)
    if elsewhere := destination(page, Moment.at()):
        return redirect("edit-page", request.tenant.slug, elsewhere.slug)
    own = in_force(Moment.at()).filter(page=page).order_by("source", "start")
    rows = list(own.values_list("claim__anchor", "wording__text", "wording__section"))
    context = {
        "page": page,
        "own": paginate(request, list({anchor: text for anchor, text, _ in rows}.items()), CLAIMS_SHOWN),
        "sections": dict.fromkeys(SECTION_MARK.join(section) for _, _, section in rows if section),
        "is_protected": is_protected(page, current_policy()),
        "has_article": page.article_sections.filter(closed_at=None).exists(),
        "max_length": MAX_TYPED_LENGTH,
    }
    return render(request, "curation/edit_page.html", context)


@screen_view(Role.EDITOR)
def edit_claim(request: MemberRequest, anchor: str) -> HttpResponse:
    wanted = get_object_or_404(Claim, anchor=anchor)
    moment = first_moment_of(wanted.pk)
    lineage = lineage_of(wanted, moment)
    if not (lineage and lineage.in_force):
        raise Outdated("This claim is not in force, so it cannot be changed.")
    claim, *rivals = cited([lineage.claim, *lineage.rivals])
    starts_on = None if moment == Moment.at() else moment.valid_on
    context = {
        "cited": claim,
        "rivals": [] if starts_on else rivals,
        "starts_on": starts_on,
        "max_length": MAX_TYPED_LENGTH,
    }
    return render(request, "curation/edit_claim.html", context)


@form_view(Role.EDITOR)
def add_claim(request: MemberRequest, slug: str) -> HttpResponse:
    page = get_object_or_404(Page, slug=slug)
    headings = [heading for heading in request.POST.get("section", "").split(SECTION_MARK.strip()) if heading.strip()]
    fields = checked(AdditionSerializer, {"text": request.POST.get("text", ""), "section": headings})
    return proposed(request, typed_text.add_claim(page, actor=request.actor, **fields), page)


@form_view(Role.EDITOR)
def rename_page(request: MemberRequest, slug: str) -> HttpResponse:
    page, title = get_object_or_404(Page, slug=slug), checked(TitleSerializer, request.POST)["title"]
    return proposed(request, editing.rename_page(page, title, actor=request.actor), page)


@form_view(Role.EDITOR)
def merge_page(request: MemberRequest, slug: str) -> HttpResponse:
    page, into = get_object_or_404(Page, slug=slug), _destination(request)
    return proposed(request, editing.merge_pages(page, into, actor=request.actor), into)


@form_view(Role.EDITOR)
def split_page(request: MemberRequest, slug: str) -> HttpResponse:
    page = get_object_or_404(Page, slug=slug)
    if "claims" not in request.POST:
        raise Refusal("Tick at least one claim.")
    fields = checked(SplitSerializer, request.POST)
    moving = [get_object_or_404(Claim, anchor=anchor) for anchor in dict.fromkeys(fields["claims"])]
    return proposed(request, editing.split_page(page, fields["title"], moving, actor=request.actor), page)


@form_view(Role.EDITOR)
def restore_page(request: MemberRequest, sequence: int) -> HttpResponse:
    event = get_object_or_404(Event, sequence=sequence)
    return proposed(request, editing.restore_page(event.page, event.created_at, actor=request.actor), event.page)


@form_view(Role.EDITOR)
def undo_event(request: MemberRequest, sequence: int) -> HttpResponse:
    event = get_object_or_404(Event, sequence=sequence)
    return proposed(request, undoing.undo_event(event, actor=request.actor), event.page)


@form_view(Role.EDITOR)
def correct_claim(request: MemberRequest, anchor: str) -> HttpResponse:
    claim, text = get_object_or_404(Claim, anchor=anchor), checked(TextSerializer, request.POST)["text"]
    candidate = typed_text.correct_claim(claim, text, actor=request.actor)
    return proposed(request, candidate, candidate.changeset.page)


@form_view(Role.EDITOR)
def move_claim(request: MemberRequest, anchor: str) -> HttpResponse:
    claim, page = get_object_or_404(Claim, anchor=anchor), _destination(request)
    return proposed(request, editing.move_claim(claim, page, actor=request.actor), page)


@form_view(Role.EDITOR)
def remove_claim(request: MemberRequest, anchor: str) -> HttpResponse:
    candidate = editing.remove_claim(get_object_or_404(Claim, anchor=anchor), actor=request.actor)
    return proposed(request, candidate, reverse("claim", args=[request.tenant.slug, anchor]))


@form_view(Role.EDITOR)
def resolve_dispute(request: MemberRequest, anchor: str) -> HttpResponse:
    claim, fields = get_object_or_404(Claim, anchor=anchor), checked(SettlementSerializer, request.POST)
    other = get_object_or_404(Claim, anchor=fields["other"])
    candidate = editing.resolve_dispute(claim, other, Resolution(fields["resolution"]), actor=request.actor)
    return proposed(request, candidate, reverse("claim", args=[request.tenant.slug, anchor]))


@form_view(Role.EDITOR)
def file_answer(request: MemberRequest, pk: int) -> HttpResponse:
    candidate = editing.file_answer(get_object_or_404(Answer, pk=pk), actor=request.actor)
    filed = Page.objects.filter(filings__opened_by=candidate.pk).first()
    return proposed(request, candidate, filed)


def proposed(request: MemberRequest, candidate: Candidate, result: Page | str | None) -> HttpResponse:
    """Lead to the proposal if it waits, and otherwise to its result: a page or an address."""
    if candidate.status != Status.APPROVED or not result:
        if candidate.status == Status.PENDING:
            messages.success(request, "Proposed. Nothing changes until it is approved.")
        return redirect("changeset", request.tenant.slug, candidate.changeset_id)
    messages.success(request, "Published.")
    return redirect(result) if isinstance(result, str) else redirect("page", request.tenant.slug, result.slug)


def _destination(request: MemberRequest) -> Page:
    name = checked(DestinationSerializer, request.POST)["page"]
    return pages_called([name])[name]
