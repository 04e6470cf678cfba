"""What an operator's tools ask: is it alive, is it ready, and how is it doing."""

import logging
import secrets
import time

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare

from tenants.sql import rows
from trail.metrics import count_request, exposition
from trail.middleware import Handler
from trail.runtime.logs import route_of
from trail.runtime.schema import all_applied

METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}

log = logging.getLogger(__name__)


def health(request: HttpRequest) -> HttpResponse:
    try:
        rows("SELECT 1", [])
    except DatabaseError:
        return JsonResponse({"detail": "The database does not answer."}, status=503)
    return JsonResponse({"status": "ok"})


def readiness(request: HttpRequest) -> HttpResponse:
    try:
        if not all_applied():
            return JsonResponse({"detail": "The database lacks this version's migrations."}, status=503)
    except DatabaseError:
        return JsonResponse({"detail": "The database does not answer."}, status=503)
    try:
        default_storage.listdir("ready")  # no such folder: a missing bucket fails this, and would pass exists()
    except FileNotFoundError:
        pass
    except Exception:
        log.exception("The file storage does not answer")
        return JsonResponse({"detail": "The file storage does not answer."}, status=503)
    return JsonResponse({"status": "ready"})


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return JsonResponse({"detail": "Metrics are off until TRAIL_METRICS_TOKEN is set."}, status=404)
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        detail = "Send TRAIL_METRICS_TOKEN as 'Authorization: Bearer TOKEN'."
        return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")


PROBES: dict[str, Handler] = {"healthz": health, "readyz": readiness, "metrics": metrics}


def observe(get_response: Handler) -> Handler:
    """Log and count each request. Probes are answered first, since they come by address and over plain HTTP."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if probe := PROBES.get(request.path_info[1:]):
            return probe(request)
        began, request_id = time.monotonic(), secrets.token_hex(8)
        request.id = request_id  # type: ignore[attr-defined]
        response = get_response(request)
        response["X-Request-ID"] = request_id
        seconds, tenant = time.monotonic() - began, getattr(request, "tenant", None)
        method, route = request.method if request.method in METHODS else "other", route_of(request)
        about = {"method": method, "route": route, "status": response.status_code, "ms": round(1000 * seconds)}
        log.info("Answered", extra={**about, "request_id": request_id, "tenant": tenant and tenant.pk})
        if settings.METRICS_TOKEN:
            count_request(method, route, response.status_code, seconds)
        return response

    return middleware
