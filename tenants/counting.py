"""The size of a tenant's table, for callers that can bear a count which is a little old."""

import time

from django.db.models import Model

from tenants.scope import current_tenant_id
from tenants.viewers import Viewer, current_viewer

LARGE = 5000  # fewer rows are counted every time
KEPT_SECONDS = 60

_remembered: dict[tuple[int | None, Viewer, type[Model]], tuple[float, int]] = {}


def rough_count(model: type[Model]) -> int:
    key = current_tenant_id(), current_viewer(), model
    until, count = _remembered.get(key, (0, 0))
    if until < time.monotonic() and (count := model._default_manager.count()) >= LARGE:
        _remembered[key] = time.monotonic() + KEPT_SECONDS, count
    return count
