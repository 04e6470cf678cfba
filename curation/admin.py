"""The operator's view of the queue. Its actions are an editor's, and so go through the same door."""

from collections.abc import Callable

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from curation.models import Candidate, Changeset
from curation.review import actions
from tenants.actors import Actor
from tenants.errors import Refusal
from wiki.admin import ScopedAdmin


@admin.register(Changeset)
class ChangesetAdmin(ScopedAdmin):
    list_display = ["id", "title", "proposed_by", "created_at"]
    search_fields = ["title"]


@admin.register(Candidate)
class CandidateAdmin(ScopedAdmin):
    list_display = ["id", "changeset__title", "kind", "summary", "status", "decided_by", "created_at"]
    list_filter = ["status", "kind"]
    list_select_related = ["changeset"]
    search_fields = ["summary", "changeset__title"]
    actions = ["approve", "reject"]

    def has_decide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("curation.change_candidate")

    @admin.action(description="Approve (contradictions as proposed, or as disputes)", permissions=["decide"])
    def approve(self, request: HttpRequest, queryset: QuerySet[Candidate]) -> None:
        _decide(request, queryset, actions.approve, "Approved")

    @admin.action(description="Reject", permissions=["decide"])
    def reject(self, request: HttpRequest, queryset: QuerySet[Candidate]) -> None:
        _decide(request, queryset, actions.reject, "Rejected")


def _decide(request: HttpRequest, chosen: QuerySet[Candidate], decide: Callable[..., Candidate], done: str) -> None:
    ids, refusals = list(chosen.order_by("changeset", "rank", "id").values_list("pk", flat=True)), []
    for pk in ids:
        try:
            with transaction.atomic():
                decide(pk, actor=Actor.operator(request.user))
        except Refusal as refusal:
            refusals.append(f"Candidate {pk}: {refusal}")
    messages.info(request, f"{done} {len(ids) - len(refusals)} of {len(ids)}.")
    for cause in refusals[:5]:
        messages.warning(request, cause)
