"""The admin's screens for the model and its cost."""

from collections.abc import Generator, Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from curation.api.model_serializers import SettingsSerializer
from curation.llm import recompiling, reports
from tenants.api.base import checked
from tenants.llm import actions, ledger
from tenants.llm.models import Purpose
from tenants.llm.providers import PROVIDERS
from tenants.llm.setup import compile_model
from tenants.models import Role
from tenants.views import MemberRequest, form_view, screen_view
from wiki.views.streaming import bounded

TEXT_FIELDS = ("base_url", "compile_model", "answer_model", "purpose", "page_types", "glossary")
TRY_AGAIN = "Trail is too busy to test the connection now. Try again."


@screen_view(Role.ADMIN)
def model(request: MemberRequest) -> HttpResponse:
    return render(request, "llm/model.html", {"endpoint": reports.described(), "providers": PROVIDERS})


@form_view(Role.ADMIN)
def configure(request: MemberRequest) -> HttpResponse:
    if actions.configure(actor=request.actor, **_typed(request)):
        messages.warning(request, f"Saved. {actions.KEY_DROPPED}")
    else:
        messages.success(request, "Saved.")
    return redirect("model", request.tenant.slug)


@form_view(Role.ADMIN)
def test(request: MemberRequest) -> Any:
    """The body is made once the view's transaction has ended."""
    typed = _typed(request) if "base_url" in request.POST else {}
    # A test sends no document, so it may come before the model is turned on.
    planned = actions.plan_test(actor=request.actor, **{**typed, "enabled": True})

    def trials() -> Generator[str, None, None]:
        found = actions.test_connection(planned)
        context = {"trials": found, "all_work": all(trial.works for trial in found), "is_of_saved": planned.is_of_saved}
        yield render_to_string("llm/trials.html", context)

    return StreamingHttpResponse(bounded(request, trials(), otherwise=TRY_AGAIN))


def _typed(request: MemberRequest) -> Mapping[str, Any]:
    posted = request.POST
    given: dict[str, Any] = {name: posted.get(name, "") for name in TEXT_FIELDS}
    given |= {name: name in posted for name in ("enabled", "writes_articles", "quotes_only")}
    given["monthly_budget"] = posted.get("monthly_budget") or None
    if posted.get("key") or "remove_key" in posted:
        given["key"] = posted.get("key", "")
    return checked(SettingsSerializer, given)


@form_view(Role.ADMIN)
def recompile(request: MemberRequest) -> HttpResponse:
    recompiling.recompile(actor=request.actor)
    messages.success(request, "The model has started. What it proposes will appear under Review.")
    return redirect("model", request.tenant.slug)


@screen_view(Role.ADMIN)
def usage(request: MemberRequest) -> HttpResponse:
    summary = ledger.summary(compile_model())
    by_purpose = [line._replace(name=Purpose(line.name).label) for line in summary["by_purpose"]]
    tables = {
        "Work": by_purpose,
        "Costliest sources": summary["by_source"],
        "Costliest questions": summary["by_question"],
        "Calls that failed": summary["by_fault"],
    }
    return render(request, "llm/usage.html", summary | {"tables": tables})
