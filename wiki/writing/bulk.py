from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

from tenants.scope import current_tenant_id


def insert(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[object]], **constants: Any) -> None:
    """Many small rows in one statement: model instances would cost more than the insert."""
    if not rows:
        return
    constants["tenant"] = current_tenant_id()
    fields: list[Any] = [model._meta.get_field(name) for name in (*constants, *names)]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    arrays = ", ".join(f"%s::{field.cast_db_type(connection)}[]" for field in fields[len(constants) :])
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} ({columns}) SELECT {'%s, ' * len(constants)} * FROM unnest({arrays})",
            [*constants.values(), *(list(column) for column in zip(*rows, strict=True))],
        )
