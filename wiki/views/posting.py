from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.views.decorators.http import require_POST

from tenants.errors import Outdated, Refusal
from tenants.models import Role
from tenants.views import MemberRequest, View, member_view


def form_view(needed: Role) -> Callable[[View], View]:
    """A view that takes a form. A script that sent it gets a refusal's cause alone, so what was typed stays put."""

    def decorate(view: View) -> View:
        @wraps(view)
        def answering(request: MemberRequest, **arguments: Any) -> HttpResponseBase:
            try:
                with transaction.atomic():
                    return view(request, **arguments)
            except Refusal as refusal:
                # When someone else got there first, the screen itself is out of date and must be shown again.
                if not request.htmx or isinstance(refusal, Outdated):
                    raise
                return HttpResponse(str(refusal), status=422, content_type="text/plain; charset=utf-8")

        return member_view(needed)(require_POST(answering))

    return decorate
