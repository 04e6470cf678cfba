"""Do for an export by an earlier Trail what the migrations since then have done for a database."""

from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime
from importlib import import_module
from operator import itemgetter
from typing import Any

from django.apps import apps


def _utc_day_of(column: str) -> Callable[[dict[str, Any]], Any]:
    return lambda row: datetime.fromisoformat(row[column]).astimezone(UTC).date()


# Columns that an export may lack, and that follow from the rest of its row.
DERIVED = {
    "sources.Revision.undated_from": _utc_day_of("uploaded_at"),
    "wiki.Event.valid_on": _utc_day_of("created_at"),
    "wiki.Unlogged.valid_on": _utc_day_of("changed_at"),
    "wiki.Answer.asked_on": _utc_day_of("created_at"),
}
# Caches that this Trail no longer keeps.
DROPPED_TABLES = {"assisted.Annotation", "assisted.Compared", "assisted.Judgement"}
# Columns that an export may have under an earlier name.
FORMER_COLUMNS = {
    "curation.SyncedFile.key": "folder",  # The migration's `mend` makes a connection of it.
    "wiki.Draft.lines": "sentences",
    "llm.Endpoint.writes_articles": "writes_leads",
    "assisted.Progress.written_through": "led_through",
}
DERIVED |= {column: itemgetter(former) for column, former in FORMER_COLUMNS.items()}
RENAMED_TABLES = {"wiki.Lead": "wiki.ArticleSection"}
ADDRESSES = "curation.WebAddress"  # Its rows become connections.
# Migrations whose `mend` changes rows.
MENDING = (
    "wiki.0012_earlier_readings",
    "curation.0011_conceal_queries",
    "wiki.0015_logging_later",
    "curation.0013_operations_and_actors",
    "curation.0014_undone",
    "curation.0016_older_corrections",
    "assisted.0003_annotations",
    "wiki.0022_articles",
    "curation.0020_articles",
    "wiki.0025_askers",
    "curation.0024_connections",
    "curation.0027_topics_by_audience",
)


def stored_label(label: str, manifest: dict[str, Any]) -> str:
    """The label under which an export holds a table."""
    former = (old for old, new in RENAMED_TABLES.items() if new == label and old in manifest["rows"])
    return next(former, label)


def connect_addresses(rows: Iterable[dict[str, Any]], *, tenant: int, sources_shift: int) -> None:
    """Call it last, since an address takes its source over from a folder."""
    migration = import_module("curation.migrations.0028_addresses_are_connections")
    for row in rows:
        source = row["source_id"] and row["source_id"] + sources_shift
        migration.connect(apps, row | {"id": None, "tenant_id": tenant, "source_id": source, "adder_id": None})


def finish(migrations: Collection[str]) -> None:
    """Call it in the tenant's scope, while it is still importing. `migrations` are those that the export has had."""
    for name in MENDING:
        if name not in migrations:
            label, _, file = name.partition(".")
            import_module(f"{apps.get_app_config(label).name}.migrations.{file}").mend(apps)
