"""A cursor that opens every transaction with the same statements, in the same message as its first query."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import psycopg
from psycopg.pq import TransactionStatus


def is_between_transactions(session: psycopg.Connection[Any]) -> bool:
    return session.pgconn.transaction_status == TransactionStatus.IDLE


class OpeningCursor(psycopg.ClientCursor[Any]):
    def __init__(self, session: psycopg.Connection[Any], *, opening: Sequence[str], **options: Any) -> None:
        super().__init__(session, **options)
        self.opening = opening

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if not is_between_transactions(self.connection):
            return super().execute(query, params, **options)
        # PostgreSQL runs the statements of one message in one transaction, even in autocommit.
        whole: Any = "; ".join([*self.opening, self.mogrify(query, params)])
        super().execute(whole, **options)
        for _ in self.opening:
            self.nextset()
        return self

    def executemany(self, query: Any, params_seq: Iterable[Any], **options: Any) -> None:
        self.open_transaction()
        super().executemany(query, params_seq, **options)

    def stream(self, query: Any, params: Any = None, **options: Any) -> Iterator[Any]:
        self.open_transaction()
        return super().stream(query, params, **options)

    def copy(self, statement: Any, params: Any = None, **options: Any) -> Any:
        self.open_transaction()
        return super().copy(statement, params, **options)

    def open_transaction(self) -> None:
        """For the kinds of query that must be alone in their message."""
        if self.connection.autocommit:
            raise psycopg.ProgrammingError("This kind of query can be made only inside a transaction.")
        if is_between_transactions(self.connection):
            self.execute("SELECT")
