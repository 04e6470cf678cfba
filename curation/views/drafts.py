"""Check a draft against the wiki."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from curation.reports import drafts
from tenants.errors import Refusal
from tenants.models import Role
from tenants.scope import tenant_scope
from tenants.views import MemberRequest, member_view


class _Later(HttpResponse):
    """Django renders a response once its view has returned, and so outside the view's transaction."""

    def __init__(self, respond: Callable[[], HttpResponse]) -> None:
        super().__init__()
        self.render = respond


@member_view(Role.EDITOR)
@require_http_methods(["GET", "HEAD", "POST"])
def check(request: MemberRequest) -> HttpResponse:
    # The form still holds the last text that was pasted, so a file comes before it.
    text = "" if (file := request.FILES.get("file")) else request.POST.get("text", "")

    def screen(*, status: int = 200, **context: Any) -> HttpResponse:
        limits = {"max_statements": drafts.MAX_STATEMENTS, "max_characters": drafts.MAX_CHARACTERS}
        return render(request, "curation/check.html", {"text": text, **limits, **context}, status=status)

    if request.method != "POST":
        return screen()
    try:
        draft = drafts.read(request.tenant, text=text, file=file)
    except Refusal as refusal:  # Shown here, since a redirect would have to keep the text.
        return screen(status=400, refusal=refusal)

    def checked() -> HttpResponse:
        report = drafts.check(draft, request.tenant.pk)
        with tenant_scope(request.tenant.pk):
            conflicting = sum(bool(result.conflicts) for result in report.results)
            doubted = sum(bool(result.suspected) for result in report.results if not result.conflicts)
            return screen(report=report, results=report.results, conflicting=conflicting, doubted=doubted)

    return _Later(checked)
