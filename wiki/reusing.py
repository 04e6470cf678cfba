"""Queries that every request makes. Building one costs more than running it, so its SQL is kept."""

from collections.abc import Callable, Collection, Iterable
from datetime import UTC, date, datetime
from functools import cache
from typing import Any

from django.db.models import QuerySet

from tenants.sql import Given, rows
from wiki.clocks import Moment

IDS, KEYS = Given("bigint"), Given("text")  # for `__any`, in place of what the caller will give
# A query is built with these clocks, and the real ones are put in their place.
SOME_TIME, SOME_DAY = datetime(1234, 5, 6, tzinfo=UTC), date(1234, 5, 6)


def any_like(moment: Moment) -> Moment:
    """One moment for all whose queries have the same SQL."""
    return Moment(moment.as_of and SOME_TIME, SOME_DAY)


def set_to(moment: Moment, parameters: Iterable[Any]) -> list[Any]:
    """The parameters of a query that was built with `any_like`."""
    return [moment.as_of if each == SOME_TIME else moment.valid_on if each == SOME_DAY else each for each in parameters]


class Reused:
    """Decorates a function from a moment to a `values_list`. Its rows come as `tenants.sql.plain_rows` gives them."""

    def __init__(self, build: Callable[[Moment], QuerySet[Any, Any]]) -> None:
        self._compiled = cache(lambda moment: build(moment).query.sql_with_params())

    def __call__(self, moment: Moment, ids: Collection[int] = (), keys: Collection[str] = ()) -> list[tuple[Any, ...]]:
        query, parameters = self._compiled(any_like(moment))
        given: dict[Given, Collection[Any]] = {IDS: ids, KEYS: keys}
        if not (ids or keys) and any(isinstance(each, Given) for each in parameters):
            return []
        arrays = (list(given[each]) if isinstance(each, Given) else each for each in parameters)
        return rows(query, set_to(moment, arrays))
