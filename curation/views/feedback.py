"""What readers said of answers, and the team's own checks."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.api.feedback import TeamCheckSerializer
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, screen_view
from wiki.answers import feedback, team_checks
from wiki.clocks import Moment
from wiki.models import Claim, Feedback, TeamCheck
from wiki.search.searching import search
from wiki.views.parameters import paginate, typed

FEEDBACK_SHOWN = 25
CHECKS_SHOWN = 10  # each is asked again when it is shown
CLAIMS_OFFERED = 8


@screen_view(Role.EDITOR)
def listed(request: MemberRequest) -> HttpResponse:
    context = {
        "rows": paginate(request, feedback.unsettled().order_by("-verdict", "-given_at"), FEEDBACK_SHOWN),
        "counts": dict(Feedback.objects.values_list("verdict").annotate(Count("pk"))),
    }
    return render(request, "curation/feedback.html", context)


@form_view(Role.EDITOR)
def settle(request: MemberRequest, pk: int) -> HttpResponse:
    feedback.settle(get_object_or_404(Feedback, pk=pk))
    return back(request)


@screen_view(Role.EDITOR)
def checks(request: MemberRequest) -> HttpResponse:
    rows = paginate(request, TeamCheck.objects.select_related("claim").order_by("-id"), CHECKS_SHOWN)
    return render(request, "curation/team_checks.html", {"rows": rows, "results": map(team_checks.run, rows)})


@screen_view(Role.EDITOR)
def choose_claim(request: MemberRequest) -> HttpResponse:
    """The claims that could be a question's right answer. Other words find one that the question does not."""
    question, words = typed(request, "question"), typed(request, "q")
    offered = search(words or question, Moment.at(), limit=CLAIMS_OFFERED) if words or question else []
    return render(request, "curation/new_team_check.html", {"question": question, "q": words, "offered": offered})


@form_view(Role.EDITOR)
def keep(request: MemberRequest) -> HttpResponse:
    fields = checked(TeamCheckSerializer, request.POST)
    claim = get_object_or_404(Claim, anchor=fields["claim"]["anchor"])
    team_checks.keep(fields["question"], claim, actor=request.actor)
    messages.success(request, "Kept. A changeset that would change this answer will say so.")
    return redirect("team-checks", request.tenant.slug)


@form_view(Role.EDITOR)
def remove(request: MemberRequest, pk: int) -> HttpResponse:
    get_object_or_404(TeamCheck, pk=pk).delete()
    return back(request)
