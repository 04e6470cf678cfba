"""What has stopped bringing sources up to date."""

from typing import NamedTuple

from django.db.models import Q, QuerySet

from curation.models import Connection
from tenants.viewers import Viewer, current_viewer, reading_everything

SHOWN = 5


class Failing(NamedTuple):
    connections: list[Connection]  # Show their names and errors only to admins.
    addresses: int


def failing() -> Failing:
    rows = connections_concerning(current_viewer()).exclude(error="")
    with reading_everything():
        connections = list(rows.order_by("failing_since", "id")[:SHOWN])
    return Failing(connections, Connection.addresses().exclude(error="").filter(Q(is_paused=False)).count())


def connections_concerning(viewer: Viewer) -> QuerySet[Connection]:
    """Those whose sources the viewer may read. Only one who reads everything gets any rows."""
    rows = Connection.places().only("kind", "name", "error", "failing_since")
    if viewer.groups is None:
        return rows
    # A folder has no groups of its own, and may feed only hidden sources.
    return rows.filter(Q(groups=[]) | Q(groups__overlap=list(viewer.groups))).exclude(kind=Connection.Kind.FOLDER)
