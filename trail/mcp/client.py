"""The tools are a client of the API, so an agent has exactly its key's role, tenant and rate limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import httpx2
from asgiref.sync import sync_to_async
from django.core.handlers.wsgi import WSGIHandler
from mcp.server.mcpserver.exceptions import ToolError

PATIENCE = 300  # an answer may wait for a model

_api: ContextVar[httpx2.Client] = ContextVar("api")


@cache
def _application() -> Any:
    return WSGIHandler()


@contextmanager
def connected(url: str, authorization: str, *, in_process: bool) -> Iterator[httpx2.Client]:
    transport = httpx2.WSGITransport(_application()) if in_process else None
    with httpx2.Client(
        base_url=f"{url.rstrip('/')}/api/v1/",
        headers={"Authorization": authorization},
        transport=transport,
        timeout=PATIENCE,
        follow_redirects=True,  # to the page that another was merged into
    ) as client:
        token = _api.set(client)
        try:
            yield client
        finally:
            _api.reset(token)


def send(method: str, path: str, **options: Any) -> dict[str, Any]:
    try:
        response = _api.get().request(method, path, **options)
        reply = response.json()
    except httpx2.HTTPError as error:
        raise ToolError(f"Trail could not be reached ({type(error).__name__}).") from error
    except ValueError as error:
        raise ToolError("What answered at that address is not Trail's API.") from error
    if response.is_error:
        raise ToolError(reply.get("detail", f"Trail answered {response.status_code}."))
    return reply


async def call(method: str, path: str, *, file: bytes | None = None, **fields: Any) -> dict[str, Any]:
    given = {name: value for name, value in fields.items() if value is not None}
    form = {"data": given, "files": {"file": ("upload", file)}}
    options = {"params": given} if method == "GET" else {"json": given} if file is None else form
    # On the thread that serves the request, which has a connection to the database already.
    return await sync_to_async(send)(method, path, **options)
