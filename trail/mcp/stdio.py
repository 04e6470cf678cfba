"""MCP over the standard streams, for a client that starts its servers itself."""

import threading
import time

from mcp.server.mcpserver.exceptions import ToolError

from tenants.errors import Refusal
from trail.mcp.client import connected, send
from trail.mcp.tools import server

POLL_SECONDS = 1


def serve(key: str, url: str | None) -> None:
    """With no `url`, on this machine's own database, which must have been started."""
    with connected(url or _own_address(), f"Bearer {key}", in_process=not url):
        try:
            tenant = send("GET", "me/")["tenant"]
        except ToolError as error:
            raise Refusal(str(error)) from error
        if not url:
            threading.Thread(target=_work_for, args=[tenant], daemon=True).start()
        server().run("stdio")


def _own_address() -> str:
    from django.conf import settings

    return "https://localhost" if settings.SECURE_PROXY_SSL_HEADER else "http://localhost"


def _work_for(slug: str) -> None:
    """No worker may be running, and a source that an agent adds must still be compiled."""
    from tenants import jobs
    from tenants.models import Tenant

    tenant = Tenant.objects.get(slug=slug)
    while True:
        if not jobs.run_next(tenant.pk):
            time.sleep(POLL_SECONDS)
