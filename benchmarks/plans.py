"""The plans of a question's searches as the restricted role runs them, and what the graph of vectors misses."""

import statistics
from collections.abc import Callable
from typing import Any

NEAREST = 10


def show(tenant: int, questions: list[str]) -> None:
    from django.db import connection

    from sources import vectors
    from tenants.scope import tenant_scope
    from tenants.sql import rows
    from wiki.clocks import Moment
    from wiki.search import matching
    from wiki.search.question import Question
    from wiki.search.retrieval import BREADTH, Retrieval

    searches = {}

    def note(execute: Callable[..., Any], query: str, parameters: Any, *others: Any) -> Any:
        if query in (vectors.BY_GRAPH, matching.BEST):
            searches[query] = parameters
        return execute(query, parameters, *others)

    with tenant_scope(tenant):
        with connection.execute_wrapper(note):
            Retrieval(Question.of(questions[0]), Moment.at()).fetch_matches()
        for query, parameters in searches.items():
            plan = rows(f"EXPLAIN (ANALYZE, COSTS OFF, BUFFERS OFF) {query}", parameters)
            print(f"\nAs {rows('SELECT current_user', [])[0][0]}:", *(line[:130] for (line,) in plan), sep="\n")
        found = []
        for vector in map(vectors.question_vector, questions[:40]):
            exact = {key for (key,) in rows(vectors.BY_SCAN, {"vector": vector, "limit": NEAREST})}
            found.append(len(exact.intersection(vectors.nearest(vector or "", BREADTH))) / NEAREST)
    print(f"\nThe search finds {statistics.fmean(found):.1%} of the {NEAREST} nearest vectors of an exact scan.")
