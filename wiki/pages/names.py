"""The names in some wordings that bear on how they are shown: those of pages, and long ones that hide shorter ones."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from sources.language.names import Form
from tenants.sql import rows
from wiki.clocks import Moment
from wiki.models import Alias
from wiki.reusing import any_like, set_to

NAMES = """
SELECT id, wording_id, text, page, is_long FROM (
    SELECT id, wording_id, key, text, form = %s AND text LIKE '%% %% %%' AS is_long
    FROM wiki_mention WHERE wording_id = ANY(%s::bigint[])
) AS mention LEFT JOIN ({}) AS named (key, page) USING (key) WHERE is_long OR page IS NOT NULL
"""


def names_in(wording_ids: Collection[int], moment: Moment) -> list[tuple[int, str, int | None, bool]]:
    """In the order of their finding: the wording, the words, the page that they name, and whether they are many."""
    query, clocks = _query(any_like(moment))
    found = rows(query, [Form.NAME.value, list(wording_ids), *set_to(moment, clocks)]) if wording_ids else []
    return [name[1:] for name in sorted(found)]


@lru_cache(maxsize=8)
def _query(moment: Moment) -> tuple[str, tuple[Any, ...]]:
    aliases, clocks = Alias.objects.filter(moment.recorded).values_list("key", "page").query.sql_with_params()
    return NAMES.format(aliases), clocks
