"""Queries that every request makes. Building one costs more than running it, so its SQL is kept for each moment."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from tenants.sql import Given, array, rows
from wiki.clocks import Moment

IDS, KEYS = Given("bigint"), Given("text")  # for `__any`, in place of what the caller will give


class Reused:
    """Decorates a function from a moment to a `values_list`. Its rows come as `tenants.sql.plain_rows` gives them."""

    def __init__(self, build: Callable[[Moment], QuerySet[Any, Any]]) -> None:
        self._compiled = lru_cache(maxsize=8)(lambda moment: build(moment).query.sql_with_params())

    def __call__(self, moment: Moment, ids: Collection[int] = (), keys: Collection[str] = ()) -> list[tuple[Any, ...]]:
        query, parameters = self._compiled(moment)
        given: dict[Given, Collection[Any]] = {IDS: ids, KEYS: keys}
        if not (ids or keys) and any(isinstance(each, Given) for each in parameters):
            return []
        return rows(query, [array(list(given[each])) if isinstance(each, Given) else each for each in parameters])
