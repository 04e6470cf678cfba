"""Show the queue: its changesets, their candidates, and each candidate's items."""

from django.db.models import Max, Min, Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from curation.findings import open_findings
from curation.models import Candidate, Changeset, Preset, Resolution, Status
from curation.policy import current_policy
from curation.queries import items_of, tally
from tenants.models import Role
from tenants.views import MemberRequest, member_view
from wiki.views.parameters import paginate

CHANGESETS_SHOWN = 25
CANDIDATES_SHOWN = 20
FINDINGS_SHOWN = 20
ITEMS_PREVIEWED = 10
ITEMS_SHOWN = 100
PRESETS = {
    Preset.MANUAL: "Holds every change for an editor.",
    Preset.BALANCED: "Publishes confident additions. Holds whatever changes, removes or contradicts a claim.",
    Preset.AUTOMATIC: "Publishes everything, and contradictions as disputes.",
}


@member_view(Role.EDITOR)
@require_safe
def queue(request: MemberRequest) -> HttpResponse:
    pending = Candidate.objects.filter(status=Status.PENDING).defer("payload").order_by("rank", "id")
    changesets = (
        Changeset.objects.filter(candidates__status=Status.PENDING)
        .annotate(risk=Min("candidates__rank"))
        .order_by("risk", "id")
        .prefetch_related(Prefetch("candidates", pending, to_attr="waiting"))
    )
    context = {
        "changesets": paginate(request, changesets, CHANGESETS_SHOWN),
        "findings": open_findings().select_related("claim").order_by("id")[:FINDINGS_SHOWN],
        "preset": current_policy().preset,
        "presets": PRESETS,
    }
    return render(request, "curation/review.html", context)


@member_view(Role.EDITOR)
@require_safe
def changeset(request: MemberRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Changeset, pk=pk)
    newest = found.candidates.aggregate(newest=Max("id"))["newest"]
    pending = found.candidates.filter(status=Status.PENDING).order_by("rank", "id")
    waiting = paginate(request, pending, CANDIDATES_SHOWN)
    items = items_of(list(waiting))
    decided = found.candidates.filter(status__in=[Status.APPROVED, Status.REJECTED]).defer("payload")
    context = {
        "changeset": found,
        "tally": tally(found),
        "newest": newest,
        "waiting": waiting,
        "cards": [(one, items[one.pk][:ITEMS_PREVIEWED], len(items[one.pk])) for one in waiting],
        "decided": decided.order_by("-decided_at", "rank", "id"),
        "resolutions": Resolution.choices,
    }
    return render(request, "curation/changeset.html", context)


@member_view(Role.EDITOR)
@require_safe
def candidate(request: MemberRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Candidate, pk=pk)
    context = {
        "candidate": found,
        "changeset": found.changeset,
        "items": paginate(request, items_of([found])[pk], ITEMS_SHOWN),
        "resolutions": Resolution.choices,
    }
    return render(request, "curation/candidate.html", context)
