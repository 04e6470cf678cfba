"""For what the ORM cannot say, or says slowly. Row-level security applies as it does to any query."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Lookup

MAX_ID = 2**63 - 1
DATABASE_OUTAGE = "The database does not answer. Try again."
QUERY_CANCELLED = "57014"


def rows(query: str, parameters: list[Any] | dict[str, Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchall() if cursor.description else []


def is_outage(error: BaseException) -> bool:
    """The database has gone, is restarting, or lacks room. A deadlock or a value that is too large is no outage."""
    state = getattr(error.__cause__, "sqlstate", None) or "08"
    is_the_servers = state[:2] in ("08", "53", "57", "58") and state != QUERY_CANCELLED
    return isinstance(error, OperationalError | InterfaceError) and is_the_servers


class AnyOf(Lookup):
    """`__any` is `__in` for plain numbers or strings. They go as one array, where `__in` prepares each on its own."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        if not (values := [value for value in self.rhs if value is not None]):
            raise EmptyResultSet
        kind = "text" if isinstance(values[0], str) else "bigint"
        return f"{column} = ANY(%s::{kind}[])", (*parameters, values)


@contextmanager
def local_setting(name: str, value: str) -> Iterator[None]:
    """Set a PostgreSQL setting for this block. Call it inside `atomic()`, whose rollback undoes it on an error."""
    ((outer, _),) = rows("SELECT current_setting(%s, true), set_config(%s, %s, true)", [name, name, value])
    yield
    put_back(name, outer)


def put_back(name: str, outer: str | None) -> None:
    """Left alone, a local value would outlive an inner atomic() block."""
    if not transaction.get_rollback():
        rows("SELECT set_config(%s, %s, true)", [name, outer or ""])
