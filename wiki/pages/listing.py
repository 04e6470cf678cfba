"""Which of some pages are in the wiki at a moment. `clocks.live_pages` says the same of all, and is planned for all."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce

from tenants.sql import rows
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Event, Filing, Page
from wiki.reusing import any_like, set_to

# With a plain EXISTS, PostgreSQL expects an early find and scans the table, to its end for each page that has none.
# Asking for an order makes it use the index, and newer rows are the likelier to be in force.
LISTED = """
SELECT id, slug, title, own IS NOT NULL FROM ({}) AS page (id, slug, title) LEFT JOIN LATERAL (
    SELECT home AS own FROM ({}) AS standing (home) WHERE home = ANY(ARRAY[page.id]) ORDER BY home DESC LIMIT 1
) AS first ON true
WHERE id = ANY(%s::bigint[]) AND (
    own IS NOT NULL
    OR EXISTS (
        SELECT FROM ({}) AS name (key, named), LATERAL (
            SELECT FROM wiki_mention WHERE wiki_mention.key = name.key
            AND EXISTS (SELECT FROM ({}) AS standing (wording) WHERE wording = wiki_mention.wording_id OFFSET 0)
            ORDER BY salience DESC, wording_id LIMIT 1
        ) AS said WHERE named = page.id OFFSET 0
    )
    OR id IN ({})
)
"""


def listed_among(page_ids: Collection[int], moment: Moment) -> list[tuple[int, str, str, bool]]:
    """The id, slug and title of each, and whether it has claims of its own."""
    query, before, after = _query(any_like(moment))
    return rows(query, set_to(moment, [*before, list(page_ids), *after])) if page_ids else []


def title_at(moment: Moment) -> F | Coalesce:
    if not moment.as_of:
        return F("title")
    events = Event.objects.filter(page=OuterRef("pk"), created_at__lte=moment.as_of).order_by("-sequence")
    return Coalesce(Subquery(events.values("title")[:1]), "title")


@lru_cache(maxsize=8)
def _query(moment: Moment) -> tuple[str, list[Any], list[Any]]:
    """With the parameters that stand before the ids, and those after."""
    parts = (
        Page.objects.values_list("pk", "slug", title_at(moment)),
        in_force(moment).values_list("page"),
        page_names(moment).values_list("key", "page"),
        in_force(moment).values_list("wording"),
        Filing.objects.filter(moment.recorded).values_list("page"),
    )
    queries, parameters = zip(*(part.query.sql_with_params() for part in parts), strict=True)
    before, after = ([value for own in some for value in own] for some in (parameters[:2], parameters[2:]))
    return LISTED.format(*queries), before, after
