"""Show why an account screen could not do what was asked. django-allauth's screens expect nothing to go wrong."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, URLResolver
from django.views.generic import FormView
from requests import RequestException

from tenants.errors import Forbidden, Outage, OverQuota, Refusal

Route = URLPattern | URLResolver
STATUSES = {Outage: 503, OverQuota: 429, Forbidden: 403, Refusal: 400}
PROVIDER_IS_DOWN = "The identity provider could not be reached. Try again in a few minutes."


class KeepsRefusedForm(FormView):
    """The form comes back as it was typed, with the cause above it."""

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().post(request, *args, **kwargs)
        except Refusal as refusal:
            self._form.add_error(None, str(refusal))
            return self.render_to_response(self.get_context_data(form=self._form), status=_status(refusal))

    def get_form(self, form_class: type[Form] | None = None) -> Form:
        self._form = super().get_form(form_class)
        return self._form


def explaining(routes: Iterable[Route]) -> list[Route]:
    """The same routes, with a page for any refusal that their views let through."""
    return [
        URLResolver(route.pattern, explaining(route.url_patterns))
        if isinstance(route, URLResolver)
        else URLPattern(route.pattern, _explained(route.callback), route.default_args, route.name)
        for route in routes
    ]


def _explained(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def explained(request: HttpRequest, **arguments: Any) -> Any:
        try:
            return view(request, **arguments)
        except RequestException:
            return _page(request, Outage(PROVIDER_IS_DOWN))
        except Refusal as refusal:
            return _page(request, refusal)

    return explained


def _page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return render(request, "account/refused.html", {"cause": refusal}, status=_status(refusal))


def _status(refusal: Refusal) -> int:
    return next(status for kind, status in STATUSES.items() if isinstance(refusal, kind))
