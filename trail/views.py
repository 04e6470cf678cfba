"""Screens that span the apps, and the answers to requests that go wrong before they reach one."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from tenants.actions import time_zone_names
from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from trail.usage import usage

FOR_PROGRAMS = ("/api/", "/mcp")
SIGN_IN_PAUSE = 300  # the longest that django-allauth's limits hold anyone back


@screen_view(Role.READER)
def organisation(request: MemberRequest) -> HttpResponse:
    context = {"usage": usage(request.tenant), "time_zones": time_zone_names()} if request.is_admin else {}
    return render(request, "tenants/settings.html", context)


@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "tenants/api_docs.html")


@csrf_exempt
def no_such_route(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    if request.path.startswith(FOR_PROGRAMS):
        return JsonResponse({"detail": "There is no such route. /api/v1/docs/ lists them."}, status=404)
    return defaults.page_not_found(request, exception or LookupError())


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith(FOR_PROGRAMS):
        return JsonResponse({"detail": "The request is malformed, or names a host that is not served."}, status=400)
    return defaults.bad_request(request, exception)


def too_many_attempts(request: HttpRequest) -> HttpResponse:
    cause = "There have been too many attempts. Wait a few minutes, and try again."
    response = render(request, "refused.html", {"cause": cause}, status=429)
    response["Retry-After"] = SIGN_IN_PAUSE
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith(FOR_PROGRAMS):
        return JsonResponse({"detail": "Trail failed. Its log has the cause, under this X-Request-ID."}, status=500)
    return defaults.server_error(request)
