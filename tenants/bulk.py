"""Inserts many small rows, such as an index's, without making a model instance of each."""

import json
from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

from tenants import sql
from tenants.scope import current_tenant_id


def insert(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[object]], **constants: Any) -> None:
    """Each row has a value for each of the fields `names`. All rows get the `constants`, and the current tenant."""
    if not rows:
        return
    constants["tenant"] = current_tenant_id()
    field: Any = model._meta.get_field
    columns = ", ".join(f'"{field(name).column}"' for name in (*constants, *names))
    # The length of a type is left out, because a cast to it would silently cut a value that is too long.
    types = [field(name).cast_db_type(connection).partition("(")[0] for name in names]
    values = ", ".join(f"(item ->> {place})::{name}" for place, name in enumerate(types))
    query = f"""
        INSERT INTO {model._meta.db_table} ({columns})
        SELECT {"%s, " * len(constants)} {values} FROM jsonb_array_elements(%s::jsonb) AS item
    """
    sql.rows(query, [*constants.values(), json.dumps(rows, default=str)])
