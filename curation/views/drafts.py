"""Check a draft against the wiki."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from curation.reports import drafts
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, member_view


@member_view(Role.EDITOR)
@require_http_methods(["GET", "HEAD", "POST"])
def check(request: MemberRequest) -> HttpResponse:
    # The form still holds the last text that was pasted, so a file comes before it.
    text = "" if (file := request.FILES.get("file")) else request.POST.get("text", "")
    context: dict[str, Any] = {
        "text": text,
        "method": drafts.METHOD,
        "max_statements": drafts.MAX_STATEMENTS,
        "max_characters": drafts.MAX_CHARACTERS,
    }
    if request.method == "POST":
        try:
            results = drafts.check(drafts.read(request.tenant, text=text, file=file))
        except Refusal as refusal:  # Shown here, since a redirect would have to keep the text.
            return render(request, "curation/check.html", context | {"refusal": refusal}, status=400)
        context |= {"results": results, "conflicting": sum(bool(result.conflicts) for result in results)}
    return render(request, "curation/check.html", context)
