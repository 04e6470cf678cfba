from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from tenants import deadlines, turns
from tenants.errors import Busy, Outage
from tenants.sql import DATABASE_OUTAGE, is_outage
from tenants.viewers import NO_GROUPS, viewing_as
from trail import bodies
from trail.views import FOR_PROGRAMS

Handler = Callable[[HttpRequest], HttpResponse]

# data: is for the QR code of a second factor, and the icons of the API's docs.
LOADING = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
CONTENT_SECURITY_POLICY = f"{LOADING}; form-action 'self'"
TO_THE_PROVIDER = "/accounts/oidc/"  # its form is answered by a redirect to the identity provider
TOO_LONG = "This took longer than a request may, and was stopped. Try again, or ask for less at a time."
SILENT_CLIENT_SECONDS = 60


def guard(get_response: Handler) -> Handler:
    """Let pages load nothing from elsewhere."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        policy = LOADING if request.path.startswith(TO_THE_PROVIDER) else CONTENT_SECURITY_POLICY
        response.headers.setdefault("Content-Security-Policy", policy)
        # Plain HTTP gets this far only where the settings allow it, and a Secure cookie would never come back.
        for cookie in () if request.is_secure() else response.cookies.values():
            cookie["secure"] = False
        return response

    return middleware


class Bounds:
    """No request holds its thread without end, and one that meets an outage is told to come again."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if client := request.META.get("gunicorn.socket"):
            client.settimeout(SILENT_CLIENT_SECONDS)
        try:
            seconds = settings.REQUEST_SECONDS
            with bodies.received(request), turns.request(), deadlines.within(seconds), viewing_as(NO_GROUPS):
                response = self.get_response(request)
        except bodies.BadBody as error:
            return _refusal(request, error.status, str(error))
        except deadlines.TimeIsUp:
            return _refusal(request, 503, TOO_LONG)
        if response.streaming:
            connection.close()  # or a slow download would keep it from the pool
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Outage):
            return _refusal(request, error.status, str(error))
        return _refusal(request, 503, DATABASE_OUTAGE) if is_outage(error) else None


def _refusal(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    headers = {"Retry-After": Outage.retry_after} if status in (Busy.status, 503, 507) else {}
    if request.path.startswith(FOR_PROGRAMS) or "application/json" in request.headers.get("Accept", ""):
        return JsonResponse({"detail": cause}, status=status, headers=headers)
    return HttpResponse(render_to_string("unavailable.html", {"cause": cause}), status=status, headers=headers)
