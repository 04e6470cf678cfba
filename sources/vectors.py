"""Embeddings for a tenant's texts. With no model, search runs on words alone."""

from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import mul

from django.conf import settings

from sources.digests import digest
from sources.language.embeddings import DIMENSIONS, EMBEDDER, Embedder, embedder
from sources.models import Embedding
from tenants.batches import batched
from tenants.counting import rough_count
from tenants.scope import current_tenant_id, tenant_scope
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
WITH by_signs AS (
    SELECT key, vector FROM sources_embedding WHERE in_graph
    ORDER BY binary_quantize(vector)::bit({DIMENSIONS}) <~> binary_quantize(%(vector)s::halfvec) LIMIT %(wide)s
)
SELECT key FROM (SELECT key, vector FROM sources_embedding WHERE NOT in_graph UNION ALL TABLE by_signs) AS near
WHERE (SELECT count(*) FROM by_signs) = %(wide)s ORDER BY vector <#> %(vector)s::halfvec LIMIT %(limit)s
"""
# Row-level security filters after the index, which must therefore go on until it has enough of this tenant's rows.
TUNING = "SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.ef_search', %s, true)"


def vector_key(text: str) -> str:
    return digest(EMBEDDER.name, text)


def usable_model() -> Embedder | None:
    return EMBEDDER.if_loadable(embedder, settings.EMBEDDING_MODEL)


def likeness(first: str, second: str) -> float:
    """The cosine of two short texts, or 0 with no model. Nothing is stored."""
    model = usable_model()
    return sum(map(mul, _vector_of(first, model), _vector_of(second, model))) if model else 0


@lru_cache(maxsize=2000)
def _vector_of(text: str, model: Embedder) -> Sequence[float]:
    return array("f", model.embed([text])[0])


def embed_missing(tenant_id: int, texts: Iterable[str]) -> None:
    """Store a vector for each text that has none. Slow: call it outside a transaction."""
    if not (model := usable_model()):
        return
    wanted = {vector_key(text): text for text in texts}
    with tenant_scope(tenant_id):
        stored = set(Embedding.objects.filter(key__any=wanted).values_list("key", flat=True))
    for keys in batched(sorted(wanted.keys() - stored), BATCH):
        vectors = model.embed([wanted[key] for key in keys])
        with tenant_scope(tenant_id):
            store(dict(zip(keys, vectors, strict=True)))


def of_texts(texts: Collection[str], *, may_embed: bool) -> dict[str, Sequence[float]]:
    """The stored vectors, by text. With `may_embed`, the missing ones are made, and not stored."""
    if not texts or not (model := usable_model()):
        return {}
    by_key = {vector_key(text): text for text in texts}
    stored = Embedding.objects.filter(key__any=by_key).values_list("key", "vector")
    found: dict[str, Sequence[float]] = {by_key[key]: array("f", vector) for key, vector in stored}
    missing = [text for text in texts if text not in found] if may_embed else []
    return found | dict(zip(missing, model.embed(missing), strict=True))


def store(vectors: Mapping[str, list[float]]) -> None:
    keys = sorted(vectors)  # All writers use one order, so that none deadlock.
    count = rough_count(Embedding)
    rows(STORE, [current_tenant_id(), count >= SCANNED, keys, [literal(vectors[key]) for key in keys]])
    if count >= 2 * SCANNED:  # searches use the graph now, so the first vectors move in, a few at a time
        rows(JOIN_GRAPH, [len(keys)])


def nearest(vector: str, limit: int) -> list[str]:
    """The keys of the tenant's texts that are most like a vector."""
    wide = OVERSAMPLING * limit
    if wide <= WIDEST_SEARCH and rough_count(Embedding) >= 2 * SCANNED:
        rows(TUNING, [str(wide)])
        # The index gives up after `hnsw.max_scan_tuples` rows, whoever they belong to. If too few of them were this
        # tenant's, the query returns nothing. Such a tenant is small beside the others, and so is quick to scan.
        if found := rows(BY_GRAPH, {"vector": vector, "limit": limit, "wide": wide}):
            return [key for (key,) in found]
    return [key for (key,) in rows(BY_SCAN, {"vector": vector, "limit": limit})]


def question_vector(question: str) -> str | None:
    """The question's vector as PostgreSQL reads it, or None if there is no model."""
    return literal(model.embed([question])[0]) if (model := usable_model()) else None


def literal(vector: Sequence[float]) -> str:
    return LITERAL % tuple(vector)
