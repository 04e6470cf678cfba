"""Many rows of the current tenant in one statement, for where `bulk_create` would cost more than the insert."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import JSONField, Model

from tenants import sql
from tenants.batches import batched
from tenants.scope import current_tenant_id

BATCH = 500  # of instances, which may be large


def insert(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[object]], **constants: Any) -> None:
    if rows:
        _insert(model, dict(zip(names, map(list, zip(*rows, strict=True)), strict=True)), constants, "")


def create(instances: Iterable[Model], *, ignore_conflicts: bool = False) -> None:
    """Gives each its id, unless conflicts are ignored."""
    for batch in batched(instances, BATCH):
        model = type(batch[0])
        fields = [field for field in model._meta.concrete_fields if field.name not in ("id", "tenant")]
        columns = {field.name: [getattr(instance, field.attname) for instance in batch] for field in fields}
        stored = _insert(model, columns, {}, "ON CONFLICT DO NOTHING" if ignore_conflicts else "RETURNING id")
        for instance, (pk,) in zip(batch, stored, strict=not ignore_conflicts):
            instance.pk, instance._state.adding = pk, False


def _insert(model: type[Model], varying: dict[str, list[Any]], constants: dict[str, Any], ending: str) -> list[Any]:
    field: Any = model._meta.get_field
    for at, (name, values) in enumerate(list(varying.items())):
        if isinstance(field(name), JSONField):
            varying[name] = list(map(json.dumps, values))
        elif at and values.count(values[0]) == len(values):  # such as the dates of a revision's evidence
            constants[name] = varying.pop(name)[0]
    constants["tenant"] = current_tenant_id()
    columns = ", ".join(f'"{field(name).column}"' for name in (*constants, *varying))
    # A cast to a type with a length would cut a long value silently.
    arrays = ", ".join(f"%s::{field(name).cast_db_type(connection).partition('(')[0]}[]" for name in varying)
    selected = f"SELECT {'%s, ' * len(constants)} * FROM unnest({arrays})"
    parameters = [*constants.values(), *map(sql.array, varying.values())]
    return sql.rows(f"INSERT INTO {model._meta.db_table} ({columns}) {selected} {ending}", parameters)
