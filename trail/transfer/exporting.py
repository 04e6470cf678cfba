"""All of a tenant in one zip file. docs/accounts.md describes the format."""

import json
import shutil
from importlib.metadata import version
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import FileField, Max, Min, QuerySet
from django.utils import timezone

from tenants import auditing
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.models import Tenant, User
from tenants.scope import tenant_scope
from trail.transfer import tables
from trail.transfer.tables import Table

FORMAT = 1
MANIFEST = "manifest.json"
SETTINGS = ("slug", "name", "locale", "time_zone")
BATCH = 2000


def export(tenant: Tenant, file: IO[bytes], *, actor: Actor) -> None:
    """One instant of it, whatever is written meanwhile. Call it outside any transaction."""
    with tenant_scope(tenant.pk, snapshot=True), ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        counts = {table._meta.label: _write_rows(archive, table, tenant) for table in tables.exported_tables()}
        for name in sorted(_file_names(tenant)):
            _write_file(archive, name)
        manifest = {
            "format": FORMAT,
            "trail": version("trail"),
            "exported_at": timezone.now().isoformat(),
            "tenant": {name: getattr(tenant, name) for name in SETTINGS},
            "migrations": sorted(own_migrations()),
            "rows": counts,
            "ids": {label: _range_of(label, tenant) for label in sorted(tables.referenced_models())},
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
    with tenant_scope(tenant.pk):
        auditing.record_export(actor, "the whole organisation")


def own_migrations() -> set[str]:
    labels = {table._meta.app_label for table in tables.tenant_tables()}
    return {f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations() if app in labels}


def _rows(table: Table, tenant: Tenant) -> QuerySet[Any]:
    return table._base_manager.filter(**{tables.tenant_column(table): tenant.pk})


def _write_rows(archive: ZipFile, table: Table, tenant: Tenant) -> int:
    """PostgreSQL writes the JSON. A person is named by their address, and a file by its place in the archive."""
    columns = []
    for field in table._meta.concrete_fields:
        column = f'"{field.column}"'
        if field.related_model is User:
            columns.append(f"(SELECT email FROM tenants_user WHERE id = stored.{column}) AS {column}")
        elif isinstance(field, FileField):
            columns.append(f"regexp_replace({column}, '^[0-9]+/', 'files/') AS {column}")
        elif field.column != tables.tenant_column(table) and not tables.is_secret(table, field):
            columns.append(column)
    query = (
        f"SELECT to_jsonb(shown)::text FROM (SELECT {', '.join(columns)} FROM {table._meta.db_table} AS stored "
        f"WHERE {tables.tenant_column(table)} = {tenant.pk} ORDER BY {table._meta.pk.column}) AS shown"
    )
    count, size = 0, 20 if any(field.name in ("text", "markdown") for field in table._meta.fields) else BATCH
    with (
        connection.chunked_cursor() as cursor,
        archive.open(f"tables/{table._meta.label}.jsonl", "w", force_zip64=True) as lines,
    ):
        cursor.execute(query)
        while rows := cursor.fetchmany(size):
            lines.write("".join(f"{row}\n" for (row,) in rows).encode())
            count += len(rows)
    return count


def _file_names(tenant: Tenant) -> set[str]:
    return {
        name
        for table in tables.exported_tables()
        for field in table._meta.concrete_fields
        if isinstance(field, FileField)
        for name in _rows(table, tenant).values_list(field.name, flat=True)
        if name
    }


def _write_file(archive: ZipFile, name: str) -> None:
    try:
        with default_storage.open(name) as stored, archive.open(f"files/{name.partition('/')[2]}", "w") as copy:
            shutil.copyfileobj(stored, copy)
    except FileNotFoundError as error:
        raise Refusal(f"The stored file {name} is missing. If a source is being erased, try again.") from error


def _range_of(label: str, tenant: Tenant) -> tuple[int, int] | None:
    """The lowest and highest id, counting the rows that now live only in the model's history."""
    holders = [table for table in tables.tenant_tables() if tables.tracked(table) is apps.get_model(label)]
    ends = [end for table in holders for end in _rows(table, tenant).aggregate(Min("id"), Max("id")).values() if end]
    return (min(ends), max(ends)) if ends else None
