"""A quote among the published claims that stand around it. Readers see this in place of the source's text."""

from wiki.clocks import Moment, in_force
from wiki.models import Evidence
from wiki.pages.claims import with_citations

EACH_SIDE = 4


def around(row: Evidence, moment: Moment) -> list[Evidence]:
    """In the document's order, with the row itself. There are none if that is out of force."""
    standing = with_citations(in_force(moment).filter(source=row.source_id, stands_for=None))
    if not standing.filter(pk=row.pk).exists():
        return []
    before = standing.filter(start__lt=row.start).order_by("-start", "pk").distinct("start")[:EACH_SIDE]
    after = standing.filter(start__gt=row.start).order_by("start", "pk").distinct("start")[:EACH_SIDE]
    return [*reversed(before), row, *after]
