"""The audit log: every model's history, and what people decided in the queue, as one list with the newest first."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

from django.apps import apps
from django.db.models import Model, Q, QuerySet
from simple_history.models import HistoricalChanges

from curation import spreadsheets
from curation.models import Candidate
from tenants.models import Tenant, User
from tenants.scope import current_tenant_id

DECISION = "decision"
ACTIONS = {"+": "created", "~": "changed", "-": "removed"}
UNSHOWN = {"id", "tenant", "created_at", "user", "membership"}
SECRET_WORDS = ("secret", "password", "api_key", "digest")
BATCH = 500


class Position(NamedTuple):
    """An entry's place in the log. Times alone would tie: a changeset is decided in one instant."""

    at: datetime
    kind: str
    id: int


@dataclass(frozen=True)
class Entry:
    position: Position
    actor: str
    action: str
    subject: str
    details: str

    @property
    def at(self) -> datetime:
        return self.position.at

    @property
    def kind(self) -> str:
        return self.position.kind


def histories() -> dict[str, Any]:
    """By kind. A model that is given a history appears here with no further change."""
    found: list[Any] = [model for model in apps.get_models() if issubclass(model, HistoricalChanges)]
    return {str(model.instance_type._meta.verbose_name).replace(" ", "_"): model for model in found}


def kinds() -> list[str]:
    return sorted([DECISION, *histories()])


def entries(
    limit: int,
    *,
    cursor: Position | None = None,
    kind: str = "",
    actor: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
) -> list[Entry]:
    """The next entries, older than `cursor`."""
    found: list[tuple[Position, Any]] = []
    for name in [kind] if kind else kinds():
        rows, at = (_decisions(actor), "decided_at") if name == DECISION else (_history(name, actor), "history_date")
        rows = rows.filter(**{f"{at}__{how}": time for how, time in (("gte", since), ("lt", until)) if time})
        if cursor:
            tied = Q(pk__lt=cursor.id) if name == cursor.kind else Q() if name < cursor.kind else Q(pk__in=[])
            rows = rows.filter(Q(**{f"{at}__lt": cursor.at}) | (Q(**{at: cursor.at}) & tied))
        found += [(Position(getattr(row, at), name, row.pk), row) for row in rows.order_by(f"-{at}", "-pk")[:limit]]
    newest = sorted(found, key=lambda pair: pair[0], reverse=True)[:limit]
    return [(_decision if position.kind == DECISION else _change)(position, row) for position, row in newest]


def as_csv(**filters: Any) -> str:
    cells = ((e.at.isoformat(), e.actor, e.kind, e.action, e.subject, e.details) for e in _everything(filters))
    return spreadsheets.table(chain([("time", "actor", "kind", "action", "subject", "details")], cells))


def _everything(filters: dict[str, Any]) -> Iterator[Entry]:
    while batch := entries(BATCH, **filters):
        yield from batch
        filters = {**filters, "cursor": batch[-1].position}


def _decisions(actor: str) -> QuerySet[Any]:
    return Candidate.objects.filter(reviewed=True, decided_by__icontains=actor).defer("payload")


def _decision(position: Position, candidate: Candidate) -> Entry:
    details = filter(None, [f"{candidate.kind} candidate {candidate.pk}", candidate.resolution, candidate.reason])
    return Entry(position, candidate.decided_by, candidate.status, candidate.summary, "; ".join(details))


def _history(kind: str, actor: str) -> QuerySet[Any]:
    model = histories()[kind]
    # Those of the control tables are outside row-level security.
    rows = model.objects.filter(**{"id" if model.instance_type is Tenant else "tenant": current_tenant_id() or 0})
    if actor:
        rows = rows.filter(Q(history_change_reason__icontains=actor) | Q(history_user__email__icontains=actor))
    return rows.select_related("history_user")


def _change(position: Position, row: Any) -> Entry:
    now = _values(row)
    if row.history_type == "~":
        earlier = type(row).objects.filter(id=row.id, pk__lt=row.pk).order_by("pk").last()
        was = _values(earlier) if earlier else {}
        changed = (name for name in now if was.get(name) != now[name])
        details = [f"{name}: {_shown(name, was.get(name))} → {_shown(name, now[name])}" for name in changed]
    else:
        details = [f"{name}: {_shown(name, value)}" for name, value in now.items() if value not in (None, "", {}, [])]
    actor = row.history_change_reason or (row.history_user.email if row.history_user else "")
    return Entry(position, actor, ACTIONS[row.history_type], _subject(row), "; ".join(details))


def _values(row: Any) -> dict[str, Any]:
    return {field.name: getattr(row, field.attname) for field in row.tracked_fields if field.name not in UNSHOWN}


def _shown(name: str, value: object) -> str:
    if value in (None, "", {}, []):
        return "none"
    if any(word in name for word in SECRET_WORDS):
        return "(hidden)"
    if isinstance(value, dict):
        return ", ".join(f"{key} {part}" for key, part in value.items())
    return value.isoformat(" ", "minutes") if isinstance(value, datetime) else str(value)


def _subject(row: Model) -> str:
    if user := getattr(row, "user_id", None):
        return User.objects.filter(pk=user).values_list("email", flat=True).first() or "a deleted account"
    return next(filter(None, (getattr(row, name, "") for name in ("email", "prefix", "name"))), "")
