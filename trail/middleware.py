from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

from sources.limits import MAX_REQUEST_BYTES, megabytes

# data: is for the QR code of a second factor, and the icons of the API's docs.
LOADING = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
CONTENT_SECURITY_POLICY = f"{LOADING}; form-action 'self'"
TO_THE_PROVIDER = "/accounts/oidc/"  # its form is answered by a redirect to the identity provider


def guard(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Refuse an oversized request before reading it, and let pages load nothing from elsewhere."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            return JsonResponse({"detail": f"A request may hold at most {megabytes(MAX_REQUEST_BYTES)}."}, status=413)
        response = get_response(request)
        policy = LOADING if request.path.startswith(TO_THE_PROVIDER) else CONTENT_SECURITY_POLICY
        response.headers.setdefault("Content-Security-Policy", policy)
        # Plain HTTP gets this far only where the settings allow it, and a Secure cookie would never come back.
        for cookie in () if request.is_secure() else response.cookies.values():
            cookie["secure"] = False
        return response

    return middleware
