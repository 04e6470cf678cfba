"""Bring the search index up to date: what an earlier version indexed, and what was compiled with no embedding model.

Terms, frame keys and vectors only help to find text and publish nothing, so this needs no candidate.
"""

from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from sources import derivation, vectors
from sources.models import Embedding
from tenants import jobs
from tenants.models import Job
from tenants.scope import lock, tenant_scope
from wiki.models import Excerpt, ExcerptPosting, FrameKey, Posting, Wording
from wiki.store import indexing

JOB, LANE = "wiki.store.reindexing.reindex", "rebuild"
BATCH = 500  # texts indexed in one turn
INDEXED = (Wording, Excerpt)
Indexed = type[Wording | Excerpt]


class MissingVectors(Exception):
    """A search by meaning has met a text that has no vector."""


def count_outdated() -> int:
    return sum(_outdated(table).count() for table in INDEXED)


def count_missing_vectors() -> int:
    return sum(_without_vectors(table).count() for table in INDEXED)


def mark_all_outdated() -> None:
    lock("wiki")
    for table in INDEXED:
        table.objects.update(version=0)


def queue_if_due() -> None:
    due = [_outdated(table) for table in INDEXED]
    if settings.EMBEDDING_MODEL:
        due += [_without_vectors(table) for table in INDEXED]
    if any(rows.exists() for rows in due):
        queue()


def queue() -> None:
    jobs.enqueue_once(JOB, lane=LANE, priority=-1)


def reindex(job: Job) -> None:
    """The job, which takes one turn and queues the next."""
    has_worked = take_a_turn(job.tenant_id)
    with jobs.finishing(job):
        if has_worked:
            queue_if_due()


def take_a_turn(tenant_id: int) -> bool:
    """Do a few seconds of the work, terms before vectors. Returns False if there is none that can be done."""
    with tenant_scope(tenant_id):
        if any(_index_again(table) for table in INDEXED):
            return True
    return any(_embed(table, tenant_id) for table in INDEXED)


def _index_again(table: Indexed) -> bool:
    if not _outdated(table).exists():
        return False
    lock("wiki")  # Otherwise the terms of a text that is being erased could be stored after it.
    texts = _texts(_outdated(table)[:BATCH])
    if table is Wording:
        Posting.objects.filter(wording__any=texts).delete()
        FrameKey.objects.filter(wording__any=texts).delete()
        indexing.index_for_search(wordings := list(Wording.objects.filter(pk__any=texts)))
        binding = [wording.pk for wording in wordings if wording.annotation.binds]
        Wording.objects.filter(pk__any=texts).update(binds=Q(pk__any=binding))
    else:
        ExcerptPosting.objects.filter(excerpt__any=texts).delete()
        indexing.index_excerpts(texts)
    _change_vector_keys(table, texts)
    table.objects.filter(pk__any=texts).update(version=derivation.VERSION)
    return True


def _change_vector_keys(table: Indexed, texts: dict[int, str]) -> None:
    """A vector of another model or of other words is deleted, so that questions are not compared with it."""
    # An erased wording has no key, and needs no vector.
    stored = dict(table.objects.filter(pk__any=texts).exclude(vector_key="").values_list("pk", "vector_key"))
    wanted = {pk: vectors.vector_key(texts[pk]) for pk in stored}
    changed = [pk for pk in stored if stored[pk] != wanted[pk]]
    rows: Any = [table(pk=pk, vector_key=wanted[pk]) for pk in changed]
    table.objects.bulk_update(rows, ["vector_key"])
    unused = Embedding.objects.filter(key__any={stored[pk] for pk in changed})
    for user in INDEXED:
        unused = unused.exclude(Exists(user.objects.filter(vector_key=OuterRef("key"))))
    unused.delete()


def _embed(table: Indexed, tenant_id: int) -> bool:
    if not (model := vectors.usable_model()):
        return False
    with tenant_scope(tenant_id):
        texts = _texts(_without_vectors(table)[: vectors.BATCH])
    made = dict(zip(texts, model.embed(list(texts.values())), strict=True)) if texts else {}
    with tenant_scope(tenant_id):
        # A vector tells much about its text, so none is stored for text that has been erased meanwhile.
        standing = _without_vectors(table).filter(pk__any=made).select_for_update(no_key=True, skip_locked=True)
        kept = {key: made[pk] for pk, key in standing.values_list("pk", "vector_key")}
        vectors.store(kept)
    return bool(kept)


def _texts(rows: QuerySet[Any]) -> dict[int, str]:
    """By id, the text under which each wording or excerpt is found."""
    title = "title" if rows.model is Wording else "revision__title"
    return {pk: indexing.searchable_text(*parts) for pk, *parts in rows.values_list("pk", title, "section", "text")}


def _outdated(table: Indexed) -> QuerySet[Any]:
    return table.objects.filter(version__lt=derivation.VERSION)


def _without_vectors(table: Indexed) -> QuerySet[Any]:
    has_vector = Exists(Embedding.objects.filter(key=OuterRef("vector_key")))
    return table.objects.filter(~has_vector).exclude(vector_key="")
