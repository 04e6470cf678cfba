"""Take an editor's decisions, and take them back."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.text import Truncator

from curation.api.serializers import CorrectedApprovalSerializer, WholeVerdictSerializer
from curation.apply.standing import standing
from curation.models import Candidate, Changeset, Kind, Resolution, Status
from curation.review import actions, bulk, typed_text, undoing
from curation.views.forms import CandidateForm, ChangesetForm, QueueFilterForm
from tenants.api.base import checked
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view


@form_view(Role.EDITOR)
def decide_candidate(request: MemberRequest, pk: int) -> HttpResponse:
    changeset, fields = get_object_or_404(Candidate, pk=pk).changeset, checked(CandidateForm, request.POST)
    verdict, _, which = fields["verdict"].partition("-")
    if which == "ticked" and not fields.get("only"):
        raise Refusal("Tick at least one item first.")
    only = {"ticked": fields.get("only"), "shown": fields["shown"]}.get(which)
    common = {"actor": request.actor, "only": only, "reason": fields["reason"]}
    if verdict == "reject":
        decided = actions.reject(pk, **common)
    elif verdict == "approve":
        decided = actions.approve(pk, **common)
    else:
        decided = actions.approve(pk, resolution=Resolution(verdict), **common)
    if decided.resolution:
        said = f"Resolved: {Resolution(decided.resolution).label.lower()}."
    else:
        said = f"{Status(decided.status).label}: {Truncator(decided.summary).chars(100)}"
    _tell(request, said, undo=reverse("undo-candidate", args=[request.tenant.slug, decided.pk]))
    return _onward(request, changeset)


@form_view(Role.EDITOR)
def correct_item(request: MemberRequest, pk: int, position: int) -> HttpResponse:
    changeset, fields = (
        get_object_or_404(Candidate, pk=pk).changeset,
        checked(CorrectedApprovalSerializer, request.POST),
    )
    typed_text.approve_corrected(pk, position, fields["text"], actor=request.actor, reason=fields["reason"])
    _tell(request, f"Approved in your words: {Truncator(fields['text']).chars(100)}")
    return _onward(request, changeset)


@form_view(Role.EDITOR)
def decide_changeset(request: MemberRequest, pk: int) -> HttpResponse:
    changeset, fields = get_object_or_404(Changeset, pk=pk), checked(ChangesetForm, request.POST)
    approving = fields.pop("verdict") == "approve"
    is_untouched = not standing().filter(changeset=changeset).exclude(kind=Kind.REAFFIRM).exists()
    count = actions.decide_changeset(changeset, actor=request.actor, approving=approving, **fields)
    said = f"{'Approved' if approving else 'Rejected'} {count} candidate{pluralize(count)} in {changeset.title}."
    # Undoing a changeset undoes all of it, so it is offered here only if that is just what was done.
    undo = reverse("undo-changeset", args=[request.tenant.slug, pk]) if is_untouched else ""
    _tell(request, said, undo=undo)
    return _onward(request, changeset)


@form_view(Role.EDITOR)
def decide_selection(request: MemberRequest) -> HttpResponse:
    selection = bulk.Selection(**checked(QueueFilterForm, request.POST))
    fields = checked(WholeVerdictSerializer, request.POST)
    approving = fields.pop("verdict") == "approve"
    decision = bulk.decide_selection(selection, actor=request.actor, approving=approving, **fields)
    if not decision.changesets:
        count = decision.decided
        said = f"{'Approved' if approving else 'Rejected'} {count} candidate{pluralize(count)}."
        left = selection.waiting().count()
        _tell(request, f"{said} {left} still wait{pluralize(left, 's,')}." if left else said)
    return redirect("review", request.tenant.slug)


@form_view(Role.EDITOR)
def undo_candidate(request: MemberRequest, pk: int) -> HttpResponse:
    undone = get_object_or_404(Candidate, pk=pk)
    return _undo(request, undoing.undo_candidate(undone, actor=request.actor), undone.changeset)


@form_view(Role.EDITOR)
def undo_changeset(request: MemberRequest, pk: int) -> HttpResponse:
    changeset = get_object_or_404(Changeset, pk=pk)
    return _undo(request, undoing.undo_changeset(changeset, actor=request.actor), changeset)


def _undo(request: MemberRequest, undo: Candidate, changeset: Changeset) -> HttpResponse:
    if actions.approve_own(undo, actor=request.actor).status == Status.PENDING:
        _tell(request, "The undo is proposed. Another editor must approve it.")
    elif changeset.candidates.filter(status=Status.PENDING, pk__gt=undo.pk).exists():
        _tell(request, "Undone. It is back in the queue.")
    else:
        _tell(request, "Undone.")
    return back(request)


def _tell(request: MemberRequest, said: str, *, undo: str = "") -> None:
    messages.success(request, said, extra_tags=undo)


def _onward(request: MemberRequest, changeset: Changeset) -> HttpResponse:
    if changeset.candidates.filter(status=Status.APPROVED, applied_at=None).exists():
        messages.info(request, "A large change is published in batches, so its pages will take a moment to fill.")
    if not changeset.candidates.filter(status=Status.PENDING).exists():
        return redirect("review", request.tenant.slug)
    address = reverse("changeset", args=[request.tenant.slug, changeset.pk])
    # Someone who is on a later page of the changeset stays there.
    return back(request) if f"{address}?" in request.headers.get("Referer", "") else redirect(address)
