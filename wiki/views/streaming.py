from collections.abc import Generator, Iterator
from contextlib import closing

from django.conf import settings
from django.db import connection

from tenants import deadlines, turns
from tenants.errors import Busy
from tenants.viewers import viewing_as
from tenants.views import MemberRequest


def bounded(request: MemberRequest, body: Generator[str, None, None], *, otherwise: str) -> Iterator[str]:
    """A streamed body is made after its request's turn and deadline have ended, so it takes its own."""
    try:
        with turns.request(), deadlines.within(settings.REQUEST_SECONDS), closing(body):
            turns.take(request.tenant.pk)
            while (piece := _next_of(body, request)) is not None:
                connection.close()  # or a slow reader would keep it from the pool
                with deadlines.stopped_clock():
                    yield piece
    except (Busy, deadlines.TimeIsUp):
        yield otherwise


def _next_of(body: Iterator[str], request: MemberRequest) -> str | None:
    with viewing_as(request.viewer):
        return next(body, None)
