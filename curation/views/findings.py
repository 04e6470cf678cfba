"""What an editor should look at: findings, and answers that events overtook."""

from django.contrib import messages
from django.db.models import Case, Count, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from curation.findings import dismissed_findings, open_findings, with_subjects
from curation.lint import dismissals
from curation.lint.running import request_run, runs
from curation.models import Finding
from tenants import auditing
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, screen_view
from wiki.history import lineage
from wiki.views.parameters import paginate, typed

SHOWN = 25
BY_KIND = Case(*(When(kind=kind, then=place) for place, kind in enumerate(Finding.Kind.values)))


@screen_view(Role.EDITOR)
def findings(request: MemberRequest) -> HttpResponse:
    run = runs().last()  # asked first: a run that ends while the list is read must cause one more refresh
    listed = dismissed_findings() if (shows_dismissed := "dismissed" in request.GET) else open_findings()
    kind, counts = typed(request, "kind"), dict(listed.values_list("kind").annotate(Count("pk")))
    found = with_subjects(listed.filter(kind=kind) if kind else listed)
    context = {
        "findings": paginate(request, found.order_by(BY_KIND, "id"), SHOWN),
        "kind": kind,
        "run": run,
        "shows_dismissed": shows_dismissed,
        "kinds": [(value, label, counts[value]) for value, label in Finding.Kind.choices if value in counts],
        "total": sum(counts.values()),
    }
    return render(request, "curation/findings.html", context)


@form_view(Role.EDITOR)
def lint(request: MemberRequest) -> HttpResponse:
    request_run()
    auditing.record(request.actor, auditing.Kind.LINT, "requested")
    return back(request)


@form_view(Role.EDITOR)
def dismiss(request: MemberRequest, pk: int) -> HttpResponse:
    dismissals.dismiss(get_object_or_404(Finding, pk=pk), actor=request.actor)
    messages.success(request, "Dismissed. It will not be raised again, and is listed under Dismissed.")
    return back(request)


@form_view(Role.EDITOR)
def reopen(request: MemberRequest, pk: int) -> HttpResponse:
    finding = dismissals.reopen(get_object_or_404(Finding, pk=pk), actor=request.actor)
    is_waiting = dismissed_findings().contains(finding)
    messages.success(request, "The undo is proposed. Another editor must approve it." if is_waiting else "Reopened.")
    return back(request)


@screen_view(Role.EDITOR)
def overtaken(request: MemberRequest) -> HttpResponse:
    answers = paginate(request, lineage.overtaken_answers().order_by("-id"), SHOWN)
    changes, arrived = lineage.changes_since(list(answers)), lineage.arrived_since(list(answers))
    context = {"answers": answers, "rows": [(each, changes[each.pk], arrived[each.pk]) for each in answers]}
    return render(request, "curation/overtaken.html", context)
