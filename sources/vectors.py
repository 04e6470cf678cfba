"""Embeddings for a tenant's texts. With no model, search runs on words alone."""

from collections.abc import Iterable

from django.conf import settings
from django.db import connection

from sources.digests import digest
from sources.language.embeddings import MODEL_NAME, embedder
from sources.models import Embedding
from tenants.scope import tenant_scope

BATCH = 512  # stored as it goes, so that a retry pays for nothing twice


def vector_key(text: str) -> str:
    return digest(MODEL_NAME, text)


def embed_missing(tenant_id: int, texts: Iterable[str]) -> None:
    """Store a vector for each text that has none. Slow: call it outside a transaction."""
    if not settings.EMBEDDING_MODEL:
        return
    wanted = {vector_key(text): text for text in texts}
    with tenant_scope(tenant_id), connection.cursor() as cursor:  # thousands of keys are slow through the ORM
        cursor.execute(f"SELECT key FROM {Embedding._meta.db_table} WHERE key = ANY(%s::text[])", [list(wanted)])
        stored = {key for (key,) in cursor.fetchall()}
    missing = sorted(wanted.keys() - stored, key=lambda key: len(wanted[key]))
    for first in range(0, len(missing), BATCH):
        keys = sorted(missing[first : first + BATCH])  # one order for all writers, so that none deadlock
        vectors = embedder(settings.EMBEDDING_MODEL).embed([wanted[key] for key in keys])
        with tenant_scope(tenant_id), connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO sources_embedding (tenant_id, key, vector) "
                "SELECT %s, * FROM unnest(%s::text[], %s::halfvec[]) ON CONFLICT DO NOTHING",
                [tenant_id, keys, [_literal(vector) for vector in vectors]],
            )


def question_vector(question: str) -> str | None:
    """A vector as PostgreSQL reads it."""
    return _literal(embedder(settings.EMBEDDING_MODEL).embed([question])[0]) if settings.EMBEDDING_MODEL else None


def _literal(vector: list[float]) -> str:
    return "[" + ",".join([f"{number:.4f}" for number in vector]) + "]"
