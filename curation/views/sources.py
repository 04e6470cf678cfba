"""Upload sources, and see what became of them."""

from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from curation import actions, queries
from curation.coverage import coverage_of
from curation.forms import UploadForm, cleaned
from curation.models import Changeset, Status
from sources import actions as source_actions
from sources.models import Revision, Source
from sources.models import Status as RevisionStatus
from sources.readers.formats import FORMATS
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, member_view
from wiki.views.parameters import paginate

MAX_REFUSALS_SHOWN = 5  # messages travel in a cookie
WAITING = Count("changesets__candidates", filter=Q(changesets__candidates__status=Status.PENDING))


@member_view(Role.EDITOR)
@require_safe
def source_list(request: MemberRequest) -> HttpResponse:
    # Asked first: a job that ends while the list is read must still cause one more refresh.
    active_jobs = queries.status()["active_jobs"]
    sources = paginate(request, Source.objects.annotate(latest=Max("revisions")).order_by("-latest"))
    latest = Revision.objects.in_bulk([source.latest for source in sources])
    waiting = dict(Source.objects.filter(pk__in=[s.pk for s in sources]).annotate(n=WAITING).values_list("pk", "n"))
    context = {
        "sources": sources,
        "rows": [(source, latest[source.latest], waiting[source.pk]) for source in sources],
        "active_jobs": active_jobs,
        "formats": [format_.name for format_ in FORMATS],
    }
    return render(request, "curation/sources.html", context)


@member_view(Role.EDITOR)
@require_POST
def upload(request: MemberRequest) -> HttpResponse:
    fields, files = cleaned(UploadForm, request.POST), request.FILES.getlist("files")
    if not files:
        raise Refusal("Choose at least one file.")
    if fields["name"] and len(files) > 1:
        raise Refusal("A name is for a single file. Leave it empty to upload several.")
    began, queued, refusals = timezone.now(), 0, []
    # In order of name, since each takes its name's lock and two uploads must not wait for each other.
    for file in sorted(files, key=lambda file: file.name or ""):
        name = fields["name"] or file.name or ""
        try:
            stored = source_actions.upload(name, file, actor=request.actor, effective_on=fields["effective_on"])
        except Refusal as refusal:
            refusals.append(str(refusal) if name in str(refusal) else f"{name[:80]}: {refusal}")
        else:
            queued += stored.uploaded_at >= began or stored.status == RevisionStatus.QUEUED
    _report(request, queued, len(files) - queued - len(refusals), refusals)
    return redirect("sources", request.tenant.slug)


def _report(request: MemberRequest, queued: int, unchanged: int, refusals: list[str]) -> None:
    if queued:
        messages.success(request, f"Uploaded {queued} file{pluralize(queued)}.")
    if unchanged:
        messages.info(request, f"{unchanged} file{pluralize(unchanged, ' is,s are')} unchanged since the last upload.")
    for refusal in refusals[:MAX_REFUSALS_SHOWN]:
        messages.error(request, refusal)
    if more := len(refusals[MAX_REFUSALS_SHOWN:]):
        messages.error(request, f"{more} more file{pluralize(more, ' was,s were')} refused.")


@member_view(Role.EDITOR)
@require_safe
def source(request: MemberRequest, pk: int) -> HttpResponse:
    return _source_page(request, get_object_or_404(Source, pk=pk))


@member_view(Role.EDITOR)
@require_safe
def revision(request: MemberRequest, pk: int) -> HttpResponse:
    chosen = get_object_or_404(Revision, pk=pk)
    return _source_page(request, chosen.source, chosen)


def _source_page(request: MemberRequest, source: Source, chosen: Revision | None = None) -> HttpResponse:
    """A source, with the notes and coverage of one revision: by default the latest."""
    (shown,) = queries.show_sources([source])
    chosen = chosen or shown.latest
    changesets = list(Changeset.objects.filter(source=source).prefetch_related("candidates").order_by("id"))
    diffs = {changeset.revision_id: (changeset, queries.tally(changeset)) for changeset in changesets}
    coverage = coverage_of(chosen)
    context = {
        "shown": shown,
        "revisions": [(r, *diffs.get(r.pk, (None, ""))) for r in reversed(shown.revisions)],
        "waiting": [c for c in changesets if any(one.status == Status.PENDING for one in c.candidates.all())],
        "revision": chosen,
        "today": timezone.localdate(),
        "coverage": coverage,
        "skipped": paginate(request, coverage.skipped),
        "is_busy": shown.latest.status in (RevisionStatus.QUEUED, RevisionStatus.COMPILING),
        "is_retracted": all(r.status == RevisionStatus.RETRACTED for r in shown.revisions),
    }
    return render(request, "curation/source.html", context)


@member_view(Role.EDITOR)
@require_POST
def retract(request: MemberRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=pk)
    candidate = actions.propose_retraction(source, actor=request.actor)
    if candidate.status == Status.PENDING:
        messages.success(request, "The retraction is proposed. Nothing leaves the wiki until it is approved.")
        return redirect("changeset", request.tenant.slug, candidate.changeset_id)
    messages.success(request, f"Retracted {source.name}.")
    return redirect("source", request.tenant.slug, pk)
