"""MCP over HTTP, at /mcp of every web process. It keeps no sessions, so any host can take any request."""

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import APIException

from sources.limits import MAX_FILE_BYTES, megabytes
from tenants.api.defaults import key_in

MAX_MESSAGE_BYTES = MAX_FILE_BYTES * 3 // 2  # a file in base64


@csrf_exempt
def serve(request: HttpRequest) -> HttpResponse:
    try:
        request.tenant = key_in(request.headers.get("Authorization", "")).tenant  # type: ignore[attr-defined]
    except APIException as error:
        return JsonResponse({"detail": error.detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
    if request.method != "POST":
        return JsonResponse({"detail": "Send MCP messages with POST."}, status=405, headers={"Allow": "POST"})
    if len(message := request.read(MAX_MESSAGE_BYTES + 1)) > MAX_MESSAGE_BYTES:
        return JsonResponse({"detail": f"A message may hold at most {megabytes(MAX_MESSAGE_BYTES)}."}, status=413)
    from trail.mcp.client import connected

    with connected(request.build_absolute_uri("/"), request.headers["Authorization"], in_process=True):
        return async_to_sync(_answer)(request, message)


async def _answer(request: HttpRequest, message: bytes) -> HttpResponse:
    import httpx2
    from mcp.server.transport_security import TransportSecuritySettings

    from trail.mcp.tools import server

    app = server().streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=MAX_MESSAGE_BYTES,
        # Django has checked the host, and a page that rebinds a name has no key to send.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    headers = {
        name.encode(): value.encode("latin-1")
        for name, value in request.headers.items()
        if name.lower().startswith(("mcp-", "accept", "content-type"))
    }
    async with app.router.lifespan_context(app), httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as inner:
        reply = await inner.post("http://localhost/mcp", content=message, headers=headers)
    return HttpResponse(reply.content, status=reply.status_code, content_type=reply.headers.get("Content-Type"))
