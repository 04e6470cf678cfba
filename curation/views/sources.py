"""See what became of sources, and look after them."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Count, Min, Q, QuerySet, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from curation.api.serializers import AssignmentSerializer, EffectiveDateSerializer, HiddenPartsSerializer
from curation.connectors import successions
from curation.models import Candidate, Changeset, Status
from curation.notices.followers import follows_of
from curation.rebuild import due
from curation.reports import effects, overview, queries
from curation.reports.briefings import briefing_of
from curation.reports.checking import checking_of
from curation.reports.coverage import coverage_of
from curation.review import actions, editing, upkeep
from curation.review.imports import IMPORT_GAP
from curation.views.editing import proposed
from curation.views.forms import SourceFilterForm, StandingForm
from sources.archives import files_of
from sources.limits import MAX_FILE_BYTES
from sources.models import UNFINISHED, Revision, Source
from sources.models import Status as RevisionStatus
from sources.queries import leaves_out_hidden_text
from sources.readers.formats import FORMATS
from tenants import auditing, days, groups
from tenants.api.base import checked
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, screen_view
from wiki.clocks import Moment
from wiki.pages import claims
from wiki.views.parameters import paginate

REVISIONS_SHOWN = 15
PAGES_SHOWN = 30
FILES_SHOWN = 50
CHANGES_SHOWN = 4


@screen_view(Role.EDITOR)
def source_list(request: MemberRequest) -> HttpResponse:
    # Asked first: a job that ends while the list is read must still cause one more refresh.
    active_jobs = queries.status()["active_jobs"]
    filters, views = checked(SourceFilterForm, request.GET), _views(request)
    found = views[filters["show"]].filter(name__icontains=filters["name"])
    group = get_object_or_404(groups.within_reach(request.viewer), pk=filters["group"]) if filters["group"] else None
    if group:
        found = found.filter(groups__contains=[group.pk])
    sources = paginate(request, found.order_by("-latest"))
    latest = Revision.objects.in_bulk([source.latest for source in sources])
    pending = Candidate.objects.filter(status=Status.PENDING, changeset__source__in=[s.pk for s in sources])
    waiting = pending.values_list("changeset__source").annotate(count=Count("pk"), first=Min("changeset"))
    to_review = {source: {"count": count, "changeset": first} for source, count, first in waiting}
    shows_rebuild = Role(request.membership.role).includes(Role.ADMIN) and not request.htmx
    context = {
        "filters": filters,
        "group": group,
        "counts": {name or "all": rows.count() for name, rows in views.items()},
        "sources": sources,
        "rows": [(source, latest[source.latest], to_review.get(source.pk)) for source in sources],
        "active_jobs": active_jobs,
        "to_rebuild": due.in_words() if shows_rebuild else "",
        "progress": _progress() if active_jobs else None,
        "formats": [format_.name for format_ in FORMATS],
        "max_file_bytes": MAX_FILE_BYTES,
        "today": days.today(),
    }
    return render(request, "curation/sources.html", context)


def _views(request: MemberRequest) -> dict[str, QuerySet[Any]]:
    sources, pending = overview.sources_with_status(), Changeset.objects.filter(candidates__status=Status.PENDING)
    return {
        "": sources,
        "waiting": sources.filter(pk__in=pending.values("source")),
        "failed": overview.failed(sources),
        "due": overview.due_for_review(sources),
        "mine": sources.filter(owner__iexact=request.actor.name),
    }


def _progress() -> dict[str, int] | None:
    """Of the uploads that came with the oldest unfinished one, or after it."""
    if not (oldest := Revision.objects.filter(status__in=UNFINISHED).aggregate(at=Min("uploaded_at"))["at"]):
        return None
    recent = Revision.objects.filter(uploaded_at__gte=oldest - IMPORT_GAP)
    counts = recent.aggregate(
        total=Count("pk"),
        done=Count("pk", filter=~Q(status__in=UNFINISHED)),
        failed=Count("pk", filter=Q(status=RevisionStatus.FAILED)),
    )
    return counts | {"compiled": counts["done"] - counts["failed"]}


@screen_view(Role.EDITOR)
def source(request: MemberRequest, pk: int) -> HttpResponse:
    own_follow = Subquery(follows_of(request.membership).filter(source=pk).values("pk"))
    sources = Source.objects.select_related("amends").annotate(own_follow=own_follow)
    (shown,) = queries.show_sources([get_object_or_404(sources, pk=pk)])
    revisions = paginate(request, shown.revisions[::-1], REVISIONS_SHOWN)
    files = overview.sources_with_status().filter(pk__in=files_of(shown.source)).order_by("name")
    context = {
        "shown": shown,
        "source": shown.source,
        "revisions": revisions,
        "rows": _with_diffs(list(revisions)),
        "pages": shown.pages[:PAGES_SHOWN],
        "more_pages": len(shown.pages[PAGES_SHOWN:]),
        "files": files[:FILES_SHOWN],
        "file_count": files.count(),
        "waiting": Changeset.objects.filter(source=pk, candidates__status=Status.PENDING).distinct().order_by("id"),
        "today": days.today(),
        "coverage": coverage_of(shown.latest),
        "checking": checking_of(shown.source),
        "follows": successions.followed_by(shown.source),
        "has_hidden_text": leaves_out_hidden_text(shown.latest),
        "is_busy": shown.latest.status in UNFINISHED,
        "is_retracted": all(r.status == RevisionStatus.RETRACTED for r in shown.revisions),
    }
    return render(request, "curation/source.html", context)


def _with_diffs(revisions: Sequence[Revision]) -> list[tuple[Any, ...]]:
    changesets = Changeset.objects.filter(revision__in=revisions).prefetch_related("candidates")
    diffs = {changeset.revision_id: (changeset, queries.tally(changeset)) for changeset in changesets}
    return [(revision, *diffs.get(revision.pk, (None, ""))) for revision in revisions]


@screen_view(Role.EDITOR)
def revision(request: MemberRequest, pk: int) -> HttpResponse:
    ((found, changeset, tally),) = _with_diffs([get_object_or_404(Revision.objects.defer(None), pk=pk)])
    coverage = coverage_of(found)
    context = {
        "revision": found,
        "source": found.source,
        "changeset": changeset,
        "tally": tally,
        "coverage": coverage,
        "skipped": paginate(request, coverage.skipped),
    }
    return render(request, "curation/revision.html", context)


@screen_view(Role.EDITOR)
def briefing(request: MemberRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Revision, pk=pk)
    told = briefing_of(found, most=CHANGES_SHOWN) if "brief" in request.GET else briefing_of(found)
    return render(request, "curation/briefing.html", {"revision": found, "briefing": told})


@screen_view(Role.EDITOR)
def retraction(request: MemberRequest, pk: int) -> HttpResponse:
    effect = effects.of_retracting(source := get_object_or_404(Source, pk=pk))
    leaving = paginate(request, effect.leaving)
    context = {
        "source": source,
        "effect": effect,
        "leaving": leaving,
        "claims": claims.show(list(leaving), Moment.at()),
    }
    return render(request, "curation/retraction.html", context)


@form_view(Role.EDITOR)
def retract(request: MemberRequest, pk: int) -> HttpResponse:
    candidate = actions.propose_retraction(get_object_or_404(Source, pk=pk), actor=request.actor)
    return proposed(request, candidate, reverse("source", args=[request.tenant.slug, pk]))


@form_view(Role.EDITOR)
def retry(request: MemberRequest, pk: int) -> HttpResponse:
    upkeep.retry(source := get_object_or_404(Source, pk=pk), actor=request.actor)
    messages.success(request, f"Reading {source.name} again.")
    return back(request)


@form_view(Role.EDITOR)
def hidden_parts(request: MemberRequest, pk: int) -> HttpResponse:
    source, include = get_object_or_404(Source, pk=pk), checked(HiddenPartsSerializer, request.POST)["include"]
    upkeep.read_hidden_parts(source, actor=request.actor, include=include)
    messages.success(request, f"Reading {source.name} again, {'with' if include else 'without'} its hidden parts.")
    return redirect("source", request.tenant.slug, pk)


@form_view(Role.EDITOR)
def approve_draft(request: MemberRequest, pk: int) -> HttpResponse:
    upkeep.approve_draft(source := get_object_or_404(Source, pk=pk), actor=request.actor)
    messages.success(request, f"Reading {source.name} again, as an approved text.")
    return redirect("source", request.tenant.slug, pk)


@form_view(Role.EDITOR)
def join(request: MemberRequest, pk: int) -> HttpResponse:
    earlier = successions.join(source := get_object_or_404(Source, pk=pk), actor=request.actor)
    messages.success(request, f"{source.name} is now the next revision of this source. Its retraction is proposed.")
    return redirect("source", request.tenant.slug, earlier.pk)


@form_view(Role.ADMIN)
def promote(request: MemberRequest, pk: int) -> HttpResponse:
    upkeep.promote(get_object_or_404(Source, pk=pk))
    auditing.record(request.actor, auditing.Kind.SOURCE, "promoted", source=pk)
    messages.success(request, "Compiled. Its claims have gone to the policy.")
    return redirect("source", request.tenant.slug, pk)


@form_view(Role.EDITOR)
def assign(request: MemberRequest, pk: int) -> HttpResponse:
    source, fields = get_object_or_404(Source, pk=pk), checked(AssignmentSerializer, request.POST)
    upkeep.assign_source(source, actor=request.actor, owner=fields.get("owner", ""), review_on=fields.get("review_on"))
    messages.success(request, "Saved.")
    return redirect("source", request.tenant.slug, pk)


@form_view(Role.EDITOR)
def configure(request: MemberRequest, pk: int) -> HttpResponse:
    source, fields = get_object_or_404(Source, pk=pk), checked(StandingForm, request.POST)
    amends = Source.objects.filter(name=fields["amends"]).first()
    if fields["amends"] and not amends:
        raise Refusal(f"There is no source called '{fields['amends']}'. Give its whole name, folders included.")
    authority = fields.get("authority", source.authority)
    amended = Source.objects.filter(amendments=source).first()  # It may be hidden, and then it stays.
    if (authority, amends) == (source.authority, amended):
        raise Refusal("That is how the source stands already.")
    candidate = editing.configure_source(
        source,
        actor=request.actor,
        authority=None if authority == source.authority else authority,
        amends=None if amends == amended else amends,
        amends_none=bool(amended and not amends),
    )
    return proposed(request, candidate, reverse("source", args=[request.tenant.slug, pk]))


@form_view(Role.EDITOR)
def redate(request: MemberRequest, pk: int) -> HttpResponse:
    found, day = get_object_or_404(Revision, pk=pk), checked(EffectiveDateSerializer, request.POST)["effective_on"]
    candidate = editing.redate_revision(found, day, actor=request.actor)
    return proposed(request, candidate, reverse("revision", args=[request.tenant.slug, pk]))
