"""Find and fill in the vectors that are missing, as for text that was compiled while there was no embedding model."""

from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from sources import vectors
from sources.models import Embedding
from tenants import jobs
from tenants.models import Job, Tenant
from tenants.scope import current_tenant_id, tenant_scope
from wiki.models import Excerpt, Wording
from wiki.store.indexing import searchable_text

FILL_JOB, LANE = "wiki.store.vectors.fill", "vectors"
TITLE_OF: dict[type[Wording | Excerpt], str] = {Wording: "title", Excerpt: "revision__title"}


class MissingVectors(Exception):
    """A search by meaning has met a text that has no vector."""


def count_missing() -> int:
    return sum(_without_vectors(table).count() for table in TITLE_OF)


def start_filling() -> None:
    """The scheduled task, which also runs when workers start."""
    for tenant in Tenant.objects.filter(state=Tenant.State.OPEN).values_list("pk", flat=True):
        with tenant_scope(tenant):
            queue_if_missing()


def queue_if_missing() -> None:
    if settings.EMBEDDING_MODEL and any(_without_vectors(table).exists() for table in TITLE_OF):
        queue_filling()


def queue_filling() -> None:
    if not Job.objects.filter(tenant=current_tenant_id() or 0, lane=LANE, status=Job.Status.QUEUED).exists():
        jobs.enqueue(FILL_JOB, 0, lane=LANE, priority=-1)


def fill(job: Job) -> None:
    has_filled = fill_some(job.tenant_id)
    with jobs.finishing(job):
        if has_filled:
            queue_if_missing()


def fill_some(tenant_id: int) -> bool:
    """One batch, which takes a few seconds. False if there is no model, or nothing to do."""
    if not (model := vectors.usable_model()):
        return False
    for table, title in TITLE_OF.items():
        with tenant_scope(tenant_id):
            rows = list(_without_vectors(table).values_list("vector_key", title, "section", "text")[: vectors.BATCH])
        if texts := {key: searchable_text(*parts) for key, *parts in rows}:
            made = dict(zip(texts, model.embed(list(texts.values())), strict=True))
            with tenant_scope(tenant_id):
                # A vector tells much about its text, so none is stored for text that has been erased meanwhile.
                standing = table.objects.filter(vector_key__any=made).select_for_update(no_key=True, skip_locked=True)
                vectors.store(kept := {key: made[key] for key in standing.values_list("vector_key", flat=True)})
            return bool(kept)
    return False


def _without_vectors(table: type[Wording | Excerpt]) -> QuerySet[Any]:
    """Both sides are read from their indexes alone. An erased wording has no key, and needs no vector."""
    has_vector = Exists(Embedding.objects.filter(key=OuterRef("vector_key")))
    return table.objects.filter(~has_vector).exclude(vector_key="")
