"""Show the queue: its changesets, their candidates, and each candidate's items."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, Func, IntegerField, Max, Min, Q, QuerySet, Sum
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from curation.models import DECIDED, UNDOS, BulkDecision, Candidate, Changeset, Kind, Resolution, Status
from curation.policy.rulings import current_policy, may_approve
from curation.reports import cards
from curation.reports.articles import pages_improved
from curation.reports.queries import ReviewItem, items_of, tally
from curation.reports.team_checks import threatened_by
from curation.review.bulk import Selection
from curation.review.substitutions import shared_in, substitutions_in
from curation.views.forms import QueueFilterForm
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.models import Evidence
from wiki.views.parameters import paginate

CHANGESETS_SHOWN = 25
SUMMARIES_SHOWN = 3
IMPORTS_SHOWN = 8
SUBSTITUTIONS_SHOWN = 8
CANDIDATES_SHOWN = 25
ITEMS_SHOWN = 100
ITEM_COUNT = Func("payload", function="jsonb_array_length", output_field=IntegerField())
BECOMES_A_DISPUTE = Q(kind=Kind.CONTRADICTION) & ~Q(payload__0__has_key="resolution")  # When approved with others.


@screen_view(Role.EDITOR)
def queue(request: MemberRequest) -> HttpResponse:
    selection = Selection(**checked(QueueFilterForm, request.GET))
    waiting = selection.waiting()
    by_risk = waiting.values_list("changeset").annotate(risk=Min("rank")).order_by("risk", "changeset")
    listed = paginate(request, by_risk, CHANGESETS_SHOWN)
    counts = dict(Selection("", selection.batch, selection.name).waiting().values_list("kind").annotate(Count("pk")))
    imports = (
        Selection()
        .waiting()
        .exclude(changeset__batch=None)
        .values("changeset__batch", "changeset__batch__uploaded_at", "changeset__proposed_by")
        .annotate(sources=Count("changeset", distinct=True), candidates=Count("pk"))
    )
    context = {
        "selection": selection,
        "listed": listed,
        "rows": _rows([pk for pk, _ in listed], waiting),
        "kinds": [(kind, counts[kind]) for kind in Kind.values if kind in counts],
        "every_kind": sum(counts.values()),
        "imports": imports.order_by("-changeset__batch")[:IMPORTS_SHOWN],
        "totals": waiting.aggregate(count=Count("pk"), newest=Max("pk")),
        "approvable": selection.approvable(request.actor).aggregate(
            count=Count("pk"), contradictions=Count("pk", filter=BECOMES_A_DISPUTE)
        ),
        "substitutions": shared_in(Selection("", selection.batch, selection.name).waiting())[:SUBSTITUTIONS_SHOWN],
        "underway": BulkDecision.objects.order_by("id"),
    }
    if selection.substitution and (shared := substitutions_in(waiting).get(selection.substitution)):
        rows = Evidence.objects.filter(claim__any=shared.claims, closed_at=None).select_related("wording", "source")
        context |= {"shared": shared, "places": rows.order_by("claim", "-id").distinct("claim")}
    return render(request, "curation/review.html", context)


def _rows(changeset_ids: list[int], waiting: QuerySet[Candidate]) -> list[dict[str, Any]]:
    summaries = defaultdict(list)
    of_these = waiting.filter(changeset__in=changeset_ids).order_by("rank", "id")
    for pk, kind, summary in of_these.values_list("changeset", "kind", "summary"):
        summaries[pk].append((kind, summary))
    changesets = Changeset.objects.in_bulk(changeset_ids)
    return [
        {
            "changeset": changesets[pk],
            "summaries": summaries[pk][:SUMMARIES_SHOWN],
            "more": len(summaries[pk][SUMMARIES_SHOWN:]),
        }
        for pk in changeset_ids
    ]


@screen_view(Role.EDITOR)
def decided(request: MemberRequest) -> HttpResponse:
    found = Candidate.objects.filter(status__in=DECIDED).exclude(kind=Kind.REAFFIRM)
    if not (everything := "all" in request.GET):
        found = found.filter(reviewed=True)
    found = found.select_related("changeset", *UNDOS).defer("payload").order_by("-decided_at", "-id")
    return render(request, "curation/decided.html", {"candidates": paginate(request, found), "everything": everything})


@screen_view(Role.EDITOR)
def changeset(request: MemberRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Changeset.objects.select_related("source"), pk=pk)
    is_decided = Q(status__in=DECIDED) & ~Q(kind=Kind.REAFFIRM)
    counts = found.candidates.aggregate(
        newest=Max("id"),
        items=Sum(ITEM_COUNT, filter=Q(status=Status.PENDING), default=0),
        waiting=Count("pk", filter=Q(status=Status.PENDING)),
        contradictions=Count("pk", filter=Q(status=Status.PENDING) & BECOMES_A_DISPUTE),
        decided=Count("pk", filter=is_decided),
        standing=Count("pk", filter=is_decided & Q(undone_by=None)),
    )
    shows_decided = "decided" in request.GET or not counts["waiting"]
    chosen = found.candidates.filter(is_decided if shows_decided else Q(status=Status.PENDING))
    listed = paginate(request, chosen.select_related(*UNDOS).order_by("rank", "id"), CANDIDATES_SHOWN)
    laid_out = cards.lay_out(found, list(listed), items_of(list(listed)), slice(ITEMS_SHOWN))
    seen = sum(len(card.items) for card in laid_out)
    unseen = 0 if shows_decided else counts["items"] - seen
    context = {
        "tally": tally(found),
        "improved": pages_improved(found),
        "counts": counts,
        "shows_decided": shows_decided,
        "listed": listed,
        "cards": laid_out,
        "threatened": [] if shows_decided else threatened_by(found),
        "seen": seen,
        "unseen": unseen,
        "is_the_changeset": counts["waiting"] == 1 and not unseen,  # Its one card then takes the changeset's keys.
    }
    return render(request, "curation/changeset.html", context | _about(found, request))


@screen_view(Role.EDITOR)
def candidate(request: MemberRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Candidate, pk=pk)
    items = items_of([found])
    listed = paginate(request, items[pk], ITEMS_SHOWN)
    (card,) = cards.lay_out(found.changeset, [found], items, slice(listed.start_index() - 1, listed.end_index()))
    context = {"card": card, "listed": listed, "is_whole": True}
    return render(request, "curation/candidate.html", context | _about(found.changeset, request))


@screen_view(Role.EDITOR)
def item(request: MemberRequest, pk: int, position: int) -> HttpResponse:
    """One item, with the form that corrects it."""
    found, items = _items(pk, position)
    (card,) = cards.lay_out(found.changeset, [found], {pk: items}, slice(position, position + 1))
    context = {"card": card, "candidate": found, "shown": card.items[0], "item": items[position]}
    return render(request, "curation/correct.html", context | _about(found.changeset, request))


@screen_view(Role.EDITOR)
def echoes(request: MemberRequest, pk: int, position: int) -> HttpResponse:
    """Each item takes a search of its own, so a card fetches these as it comes into view."""
    return render(request, "curation/echoes.html", {"echoes": _items(pk, position)[1][position].echoes})


def _items(pk: int, position: int) -> tuple[Candidate, list[ReviewItem]]:
    found = get_object_or_404(Candidate, pk=pk)
    if position >= len(found.payload):
        raise Http404
    return found, items_of([found])[pk]


def _about(changeset: Changeset, request: MemberRequest) -> dict[str, Any]:
    policy = current_policy()
    return {
        "changeset": changeset,
        "resolutions": Resolution.choices,
        "may_approve": may_approve(changeset, request.actor, policy),
        "may_correct": not policy.second_editor,
    }
