"""What an editor should look at, where nothing is proposed: findings, and answers that events overtook."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from curation import actions
from curation.findings import open_findings
from curation.models import Finding
from tenants.models import Role
from tenants.views import MemberRequest, back, member_view
from wiki import history
from wiki.views.parameters import paginate, typed
from wiki.views.posting import form_view

SHOWN = 25


@member_view(Role.EDITOR)
@require_safe
def findings(request: MemberRequest) -> HttpResponse:
    kind, counts = typed(request, "kind"), dict(open_findings().values_list("kind").annotate(Count("pk")))
    found = (open_findings().filter(kind=kind) if kind else open_findings()).select_related("claim", "other")
    context = {
        "findings": paginate(request, found.order_by("id"), SHOWN),
        "kind": kind,
        "kinds": [(value, label, counts[value]) for value, label in Finding.Kind.choices if value in counts],
        "total": sum(counts.values()),
    }
    return render(request, "curation/findings.html", context)


@form_view(Role.EDITOR)
def dismiss(request: MemberRequest, pk: int) -> HttpResponse:
    actions.dismiss(get_object_or_404(Finding, pk=pk), actor=request.actor)
    messages.success(request, "Dismissed. It will not be raised again.")
    return back(request)


@member_view(Role.EDITOR)
@require_safe
def overtaken(request: MemberRequest) -> HttpResponse:
    answers = paginate(request, history.overtaken_answers().order_by("-id"), SHOWN)
    changes = history.replacements(list(answers))
    context = {"answers": answers, "rows": [(answer, changes[answer.pk]) for answer in answers]}
    return render(request, "curation/overtaken.html", context)
