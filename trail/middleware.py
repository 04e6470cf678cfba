from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

from sources.limits import MAX_REQUEST_BYTES, megabytes

CONTENT_SECURITY_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'"


def guard(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Refuse an oversized request before reading it, and let pages load nothing from elsewhere."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            return JsonResponse({"detail": f"A request may hold at most {megabytes(MAX_REQUEST_BYTES)}."}, status=413)
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return middleware
