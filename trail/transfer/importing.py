"""Make a tenant from an export, beside any others.

Ids are unique across tenants, so each table's move by one amount, into a range that is kept free for them. That keeps
their order and their differences, and so the event chain. The archive is not trusted: its rows go in under row-level
security, and the tenant exists only if it then verifies.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import regex
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import FileField

from curation.models import BulkDecision, Candidate, Replan
from curation.models import Status as CandidateStatus
from curation.review.bulk import queue_deciding
from curation.review.queue import queue_planning
from curation.review.verdicts import queue_applying, queue_logging
from sources.actions import queue_reading
from sources.digests import sha256
from sources.limits import MAX_FILE_BYTES
from sources.models import UNFINISHED, Revision, Status
from tenants import actions
from tenants.actors import Actor
from tenants.errors import Refusal
from tenants.isolation import as_owner
from tenants.models import Tenant, User
from tenants.scope import tenant_scope
from tenants.sql import local_setting
from trail.transfer import deleting, older_exports, tables
from trail.transfer.exporting import FORMAT, MANIFEST, own_migrations
from trail.transfer.tables import Table
from wiki.verify import problems

BATCH_BYTES = 4 * 2**20
LONGEST_LINE = 256 * 2**20
WIDEST_RANGE = 2**40  # or one archive could use up a table's ids
LOCALES_ARE_CHOSEN = "tenants.0006_chosen_locale"
IMPORTER = Actor("command line (import)")
FILE_NAME = regex.compile(r"files/([0-9a-f]{2}/[0-9a-f]{64}\w{0,40})")
DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    ValidationError,
    DataError,
    IntegrityError,
)


def import_tenant(path: Path, *, slug: str = "") -> Tenant:
    """All of it or none. Call it outside any transaction."""
    try:
        with ZipFile(path) as archive:
            return _import(archive, slug)
    except DAMAGE as error:
        raise Refusal(
            f"{path} is not a whole export of Trail's ({type(error).__name__}). Nothing was imported."
        ) from error


def _import(archive: ZipFile, slug: str) -> Tenant:
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT or set(manifest["migrations"]) - own_migrations():
        raise Refusal(f"This export is from a newer Trail ({manifest['trail']}). Upgrade this one first.")
    described = manifest["tenant"]
    tenant = Tenant(slug=slug or described["slug"], name=described["name"], state=Tenant.State.IMPORTING)
    if Tenant.objects.filter(slug=tenant.slug).exists():
        raise Refusal(f"A tenant named '{tenant.slug}' already exists. Choose another slug with --as.")
    actions.localise(tenant, time_zone=described["time_zone"], locale=_chosen_locale(archive, manifest))
    ranges = _id_ranges(archive, manifest)
    shifts = _reserve(ranges)
    try:
        with transaction.atomic():
            actions.save_new(tenant, actor=IMPORTER)
            with tenant_scope(tenant.pk):
                _fill(Loader(archive, tenant, ranges, shifts), manifest)
    except BaseException:
        if tenant.pk:
            deleting.delete_files(tenant.pk)
        raise
    return tenant


def _rows(archive: ZipFile, manifest: dict[str, Any], label: str) -> Iterator[dict[str, Any]]:
    """None, of a table that is newer than the export."""
    if manifest["rows"].get(label):
        with archive.open(f"tables/{label}.jsonl") as lines:
            while line := lines.readline(LONGEST_LINE):
                yield json.loads(line)


def _chosen_locale(archive: ZipFile, manifest: dict[str, Any]) -> str:
    """Earlier releases began every tenant with one locale. A tenant that never had another did not choose it."""
    locale = str(manifest["tenant"]["locale"])
    if LOCALES_ARE_CHOSEN in manifest["migrations"]:
        return locale
    had = {locale, *(row["locale"] for row in _rows(archive, manifest, Tenant.history.model._meta.label))}
    return "" if had == {"en-US"} else locale


def _id_ranges(archive: ZipFile, manifest: dict[str, Any]) -> dict[str, range]:
    """Of the tables that others refer to. The manifest lacks those that nothing referred to when it was written."""
    ranges = {}
    for label in tables.referenced_models():
        if label in manifest["ids"]:
            ids = manifest["ids"][label]
        else:
            holders = (table for table in tables.exported_tables() if tables.tracked(table)._meta.label == label)
            ids = [row["id"] for table in holders for row in _rows(archive, manifest, table._meta.label)]
        if ids:
            ranges[label] = range(min(ids), max(ids) + 1)
    return ranges


def _fill(loader: "Loader", manifest: dict[str, Any]) -> None:
    tenant = loader.tenant
    known = {older_exports.stored_label(table._meta.label, manifest): table for table in tables.exported_tables()}
    placed = known.keys() | older_exports.DROPPED_TABLES | {older_exports.ADDRESSES}
    if unknown := [label for label, count in manifest["rows"].items() if count and label not in placed]:
        raise Refusal(f"This Trail has no place for the export's {', '.join(unknown)}.")
    for label, table in known.items():
        if (count := manifest["rows"].get(label)) and loader.load(table, label) != count:
            raise Refusal(f"The export lacks some of its rows of {label}. Nothing was imported.")
    _put_arrival_last(tenant)
    older_exports.finish(manifest["migrations"])
    addresses = _rows(loader.archive, manifest, older_exports.ADDRESSES)
    older_exports.connect_addresses(addresses, tenant=tenant.pk, sources_shift=loader.shifts.get("sources.Source", 0))
    Tenant.objects.filter(pk=tenant.pk).update(state=Tenant.State.OPEN)
    _analyse(known.values())
    if found := list(islice(problems(), 5)):
        raise Refusal("\n".join(["The export does not verify, so nothing was imported:", *found]))
    _resume_work()


def _put_arrival_last(tenant: Tenant) -> None:
    """The audit log compares each version of the settings with the one before, and the old ones were loaded later."""
    arrival = tenant.history.earliest("history_id")
    tenant.history.filter(pk=arrival.pk).delete()
    arrival.pk = None
    arrival.save()


def _analyse(loaded: Iterable[Table]) -> None:
    """Until PostgreSQL has seen the new rows it plans for a tenant that has none, and verifying takes minutes."""
    with local_setting("role", "none"), connection.cursor() as cursor:  # only the tables' owner may
        cursor.execute(f"ANALYZE {', '.join(table._meta.db_table for table in loaded)}")


def _reserve(ranges: dict[str, range]) -> dict[str, int]:
    """Move each sequence past a range as wide as the export's, and return how far the ids must shift to land in it."""
    shifts = {}
    with as_owner(), connection.cursor() as cursor:
        for label, ids in ranges.items():
            if not 0 < ids.stop - ids.start <= WIDEST_RANGE:
                raise ValueError(label)
            table = apps.get_model(label)._meta.db_table
            with transaction.atomic():
                cursor.execute(f"LOCK TABLE {table} IN SHARE MODE")  # nobody draws an id between these two steps
                cursor.execute(
                    "SELECT setval(name, nextval(name) + %s) FROM pg_get_serial_sequence(%s, 'id') AS name",
                    [len(ids) - 1, table],
                )
                shifts[label] = cursor.fetchall()[0][0] - ids[-1]
    return shifts


class Loader:
    def __init__(self, archive: ZipFile, tenant: Tenant, ranges: dict[str, range], shifts: dict[str, int]) -> None:
        self.archive, self.tenant, self.ranges, self.shifts = archive, tenant, ranges, shifts
        self.user_with, self.stored = cache(actions.user_with), cache(self._stored)
        self.referenced = tables.referenced_models()

    def load(self, table: Table, stored_as: str) -> int:
        meta, references = table._meta, tables.references(table)
        keeps_ids = meta.label in self.referenced  # other tables' rows just take the next ids, in their order
        fields = [field for field in meta.concrete_fields if keeps_ids or not field.primary_key]
        columns = ", ".join(f'"{field.column}"' for field in fields)
        insert = (
            f"INSERT INTO {meta.db_table} ({columns}) "
            f"SELECT {columns} FROM jsonb_populate_recordset(NULL::{meta.db_table}, %s::jsonb)"
        )
        to_itself = [field.attname for field in fields if field.related_model is table]
        count, forward = 0, []
        for rows in self._batches(stored_as):
            for row in rows:
                self._adapt(row, table, fields, references)
                if keeps_ids:
                    self.ranges[meta.label].index(row["id"])  # outside its range, it would take another tenant's id
                    row["id"] += self.shifts[meta.label]
                for column in (column for column in to_itself if (row[column] or 0) > row["id"]):
                    forward.append((row["id"], {column: row.pop(column)}))
            with connection.cursor() as cursor:
                cursor.execute(insert, [json.dumps(rows, cls=DjangoJSONEncoder)])
            count += len(rows)
        for pk, reference in forward:
            table._base_manager.filter(pk=pk).update(**reference)
        return count

    def _batches(self, label: str) -> Iterator[list[dict[str, Any]]]:
        rows, size = [], 0
        with self.archive.open(f"tables/{label}.jsonl") as lines:
            while line := lines.readline(LONGEST_LINE):
                rows.append(json.loads(line))
                if (size := size + len(line)) > BATCH_BYTES:
                    yield rows
                    rows, size = [], 0
        yield rows

    def _adapt(
        self, row: dict[str, Any], table: Table, fields: list[Any], references: dict[str, dict[str, str]]
    ) -> None:
        row[tables.tenant_column(table)] = self.tenant.pk
        for field in fields:
            if field.column not in row:  # a secret, or a column that is newer than the export
                derive = older_exports.DERIVED.get(f"{tables.tracked(table)._meta.label}.{field.name}")
                row[field.column] = derive(row) if derive else _default_of(field)
            elif field.related_model is User and row[field.column]:
                row[field.column] = self.user_with(row[field.column]).pk
            elif isinstance(field, FileField) and row[field.name]:
                row[field.name] = self.stored(row[field.name])
        for column, paths in references.items():
            for path, label in paths.items():
                row[column] = _shifted(row[column], path.split(".") if path else [], self.shifts.get(label, 0))

    def _stored(self, name: str) -> str:
        if not (allowed := FILE_NAME.fullmatch(name)):
            raise ValueError(name)
        with self.archive.open(name) as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if not allowed[1].startswith(sha256(content), 3):
            raise Refusal(f"The export's {name} is not the file that was uploaded. Nothing was imported.")
        return default_storage.save(f"{self.tenant.pk}/{allowed[1]}", ContentFile(content))


def _default_of(field: Any) -> Any:
    """What a migration gave the rows that were there when it added the column."""
    if field.has_default() or not field.has_db_default():
        return field.get_default()
    if hasattr(field.db_default, "resolve_expression"):
        return Tenant.objects.annotate(default=field.db_default).values_list("default", flat=True)[0]
    return field.db_default


def _shifted(value: Any, path: list[str], shift: int) -> Any:
    if not value:  # 0 stands for none, too
        return value
    if not path:
        return value + shift
    step, *rest = path
    if step == "*":
        return [_shifted(item, rest, shift) for item in value]
    key: Any = int(step) if isinstance(value, list) else step
    if isinstance(value, list) or key in value:
        value[key] = _shifted(value[key], rest, shift)
    return value


def _resume_work() -> None:
    """Jobs are not exported, since one names code to run. The rows tell what was left to do."""
    for revision in Revision.objects.filter(status__in=UNFINISHED).order_by("id"):
        Revision.objects.filter(pk=revision.pk).update(status=Status.QUEUED)
        queue_reading(revision)
    if Candidate.objects.filter(status=CandidateStatus.APPROVED, applied_at=None).exists():
        queue_applying()
    queue_logging()
    if Replan.objects.exists():
        queue_planning()
    for pk in BulkDecision.objects.exclude(changesets=[]).values_list("pk", flat=True):
        queue_deciding(pk)
