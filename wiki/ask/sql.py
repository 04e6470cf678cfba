from typing import Any

from django.db import connection


def rows(query: str, parameters: list[Any]) -> list[tuple[Any, ...]]:
    """For what the ORM cannot say, or says slowly. Row-level security applies as it does to any query."""
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchall()
