from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet


class Position(NamedTuple):
    """An entry's place in the log. Times alone would tie: a changeset is decided in one instant."""

    at: datetime
    stream: str
    id: int


class Description(NamedTuple):
    action: str
    subject: str
    details: str


@dataclass(frozen=True)
class Stream:
    """Rows of one table, each of which makes an entry of one kind."""

    kind: str
    rows: QuerySet[Any]
    time_field: str
    actor_field: str
    describe: Callable[[Any], Description]

    @property
    def name(self) -> str:
        return f"{self.kind} {self.rows.model._meta.model_name}"


@dataclass(frozen=True)
class Entry:
    position: Position
    actor: str
    kind: str
    action: str
    subject: str
    details: str

    @property
    def at(self) -> datetime:
        return self.position.at

    @property
    def headline(self) -> str:
        return f"{self.kind.replace('api_', 'API_').replace('_', ' ')} {self.action}"


def joined(*parts: object) -> str:
    return "; ".join(str(part) for part in parts if part)
