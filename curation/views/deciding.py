"""Take an editor's decisions, and an admin's choice of policy."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from curation import actions, editing
from curation.forms import CandidateForm, ChangesetForm, PolicyForm, cleaned
from curation.models import Candidate, Changeset, Finding, Preset, Resolution, Status
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, member_view
from wiki.models import Answer


@member_view(Role.EDITOR)
@require_POST
def decide_candidate(request: MemberRequest, pk: int) -> HttpResponse:
    changeset, fields = get_object_or_404(Candidate, pk=pk).changeset, cleaned(CandidateForm, request.POST)
    verdict, _, ticked = fields["verdict"].partition("-")
    if ticked and not fields["only"]:
        raise Refusal("Tick at least one item first.")
    common = {"actor": request.actor, "only": fields["only"] if ticked else None, "reason": fields["reason"]}
    if verdict == "reject":
        decided = actions.reject(pk, **common)
    elif verdict == "approve":
        decided = actions.approve(pk, **common)
    else:
        decided = actions.approve(pk, resolution=Resolution(verdict), **common)
    if decided.resolution:
        messages.success(request, f"Resolved: {Resolution(decided.resolution).label.lower()}.")
    else:
        messages.success(request, f"{Status(decided.status).label}: {Truncator(decided.summary).chars(120)}")
    return _onward(request, changeset)


@member_view(Role.EDITOR)
@require_POST
def decide_changeset(request: MemberRequest, pk: int) -> HttpResponse:
    changeset, fields = get_object_or_404(Changeset, pk=pk), cleaned(ChangesetForm, request.POST)
    approving = fields["verdict"] == "approve"
    count = actions.decide_changeset(
        changeset, actor=request.actor, approving=approving, reason=fields["reason"], newest=fields["newest"]
    )
    done = "Approved" if approving else "Rejected"
    messages.success(request, f"{done} {count} candidate{pluralize(count)} in {changeset.title}.")
    return _onward(request, changeset)


@member_view(Role.EDITOR)
@require_POST
def dismiss(request: MemberRequest, pk: int) -> HttpResponse:
    actions.dismiss(get_object_or_404(Finding, pk=pk), actor=request.actor)
    return redirect("review", request.tenant.slug)


@member_view(Role.EDITOR)
@require_POST
def file_answer(request: MemberRequest, pk: int) -> HttpResponse:
    candidate = editing.file_answer(get_object_or_404(Answer, pk=pk), actor=request.actor)
    return redirect("changeset", request.tenant.slug, candidate.changeset_id)


@member_view(Role.ADMIN)
@require_POST
def set_policy(request: MemberRequest) -> HttpResponse:
    policy = actions.set_policy(Preset(cleaned(PolicyForm, request.POST)["preset"]), actor=request.actor)
    messages.success(request, f"The policy is now {policy.preset}.")
    return redirect("review", request.tenant.slug)


def _onward(request: MemberRequest, changeset: Changeset) -> HttpResponse:
    if changeset.candidates.filter(status=Status.APPROVED, applied_at=None).exists():
        messages.info(request, "A large change is published in batches, so its pages will take a moment to fill.")
    if changeset.candidates.filter(status=Status.PENDING).exists():
        return redirect("changeset", request.tenant.slug, changeset.pk)
    return redirect("review", request.tenant.slug)
