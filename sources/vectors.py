"""Embeddings for a tenant's texts. With no model, search runs on words alone."""

from collections.abc import Iterable

from django.conf import settings

from sources.digests import digest
from sources.language.embeddings import DIMENSIONS, MODEL_NAME, embedder
from sources.models import Embedding
from tenants.batches import batched
from tenants.counting import rough_count
from tenants.scope import tenant_scope
from tenants.sql import rows

BATCH = 512  # stored as it goes, so that a retry pays for nothing twice
# A tenant's first vectors are scanned. That is exact and quick, and keeps small tenants out of the shared graph.
SCANNED = 10_000
OVERSAMPLING = 3  # the graph compares signs alone, so its finds are ranked again by the whole vectors
WIDEST_SEARCH = 1000  # pgvector's limit

LITERAL = f"[{','.join(['%.4f'] * DIMENSIONS)}]"
STORE = """
INSERT INTO sources_embedding (tenant_id, in_graph, key, vector)
SELECT %s, %s, * FROM unnest(%s::text[], %s::halfvec[]) ON CONFLICT DO NOTHING
"""
JOIN_GRAPH = """
UPDATE sources_embedding SET in_graph = true
WHERE id = ANY(ARRAY(SELECT id FROM sources_embedding WHERE NOT in_graph LIMIT %s FOR UPDATE SKIP LOCKED))
"""
BY_SCAN = "SELECT key FROM sources_embedding ORDER BY vector <#> %(vector)s::halfvec LIMIT %(limit)s"
BY_GRAPH = f"""
SELECT key FROM (
    SELECT key, vector FROM sources_embedding WHERE NOT in_graph
    UNION ALL (
        SELECT key, vector FROM sources_embedding WHERE in_graph
        ORDER BY binary_quantize(vector)::bit({DIMENSIONS}) <~> binary_quantize(%(vector)s::halfvec) LIMIT %(wide)s
    )
) AS near ORDER BY vector <#> %(vector)s::halfvec LIMIT %(limit)s
"""
# Row-level security filters after the index, which must therefore go on until it has enough of this tenant's rows.
TUNING = "SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.ef_search', %s, true)"


def vector_key(text: str) -> str:
    return digest(MODEL_NAME, text)


def embed_missing(tenant_id: int, texts: Iterable[str]) -> None:
    """Store a vector for each text that has none. Slow: call it outside a transaction."""
    if not settings.EMBEDDING_MODEL:
        return
    wanted = {vector_key(text): text for text in texts}
    with tenant_scope(tenant_id):
        stored = set(Embedding.objects.filter(key__any=wanted).values_list("key", flat=True))
    missing = sorted(wanted.keys() - stored)  # one order for all writers, so that none deadlock
    for keys in batched(missing, BATCH):
        vectors = embedder(settings.EMBEDDING_MODEL).embed([wanted[key] for key in keys])
        with tenant_scope(tenant_id):
            count = rough_count(Embedding)
            rows(STORE, [tenant_id, count >= SCANNED, keys, [_literal(vector) for vector in vectors]])
            if count >= 2 * SCANNED:  # searches use the graph now, so the first vectors move in, a few at a time
                rows(JOIN_GRAPH, [len(keys)])


def nearest(vector: str, limit: int) -> list[str]:
    """The keys of the tenant's texts that are most like a vector."""
    wide = OVERSAMPLING * limit
    if wide > WIDEST_SEARCH or rough_count(Embedding) < 2 * SCANNED:
        return [key for (key,) in rows(BY_SCAN, {"vector": vector, "limit": limit})]
    rows(TUNING, [str(wide)])
    return [key for (key,) in rows(BY_GRAPH, {"vector": vector, "limit": limit, "wide": wide})]


def question_vector(question: str) -> str | None:
    """A vector as PostgreSQL reads it."""
    return _literal(embedder(settings.EMBEDDING_MODEL).embed([question])[0]) if settings.EMBEDDING_MODEL else None


def _literal(vector: list[float]) -> str:
    return LITERAL % tuple(vector)
