"""What has stopped bringing sources up to date."""

from typing import NamedTuple

from django.db.models import Q

from curation.models import Connection
from curation.reports.queries import web_addresses
from tenants.viewers import current_viewer, reading_everything

SHOWN = 5


class Failing(NamedTuple):
    connections: list[Connection]  # Show their names and errors only to admins.
    addresses: int


def failing() -> Failing:
    viewer, rows = current_viewer(), Connection.objects.exclude(error="").only("kind", "name", "error")
    if viewer.groups is not None:  # A folder has no groups of its own, and may feed only hidden sources.
        own = Q(groups=[]) | Q(groups__overlap=list(viewer.groups))
        rows = rows.filter(own).exclude(kind=Connection.Kind.FOLDER)
    with reading_everything():
        connections = list(rows.order_by("failing_since", "id")[:SHOWN])
    return Failing(connections, web_addresses().exclude(error="").filter(Q(is_paused=False)).count())
