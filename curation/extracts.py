"""Extraction through its cache, so that a revision pays only for the chunks that changed."""

from dataclasses import astuple

from curation.assisted.models import Annotation
from curation.compiler.assembly import assemble
from curation.compiler.extraction import extract
from curation.compiler.setting import setting_of
from curation.compiler.statements import COMPILER_VERSION, Extract
from curation.models import Compilation, Extraction
from sources.digests import digest
from sources.models import Revision
from sources.vectors import embed_missing
from tenants.scope import tenant_scope
from wiki.writing.indexing import searchable_text


def compile_chunks(revision: Revision) -> tuple[Compilation, Extract]:
    """Extract and embed a revision. Slow, so call it before taking the lock. The compilation is returned unsaved."""
    with tenant_scope(revision.tenant_id):
        chunks = revision.chunks.order_by("start")
        passages = [(chunk.start, chunk.passage) for chunk in chunks]
    setting = setting_of(revision.title, [passage for _, passage in passages])
    context = (COMPILER_VERSION, astuple(setting))
    keyed = [(start, digest(context, p.headings, [vars(block) for block in p.blocks]), p) for start, p in passages]
    with tenant_scope(revision.tenant_id):
        cached = _cached({key for _, key, _ in keyed})
    fresh = {key: extract(passage, setting) for _, key, passage in keyed if key not in cached}
    with tenant_scope(revision.tenant_id):
        rows = (Extraction(key=key, extract=fresh[key].to_json()) for key in sorted(fresh))
        Extraction.objects.bulk_create(rows, ignore_conflicts=True, batch_size=200)
        compilation = Compilation(revision=revision, extractions=[row[:2] for row in keyed], amends=setting.amends)
    whole = _assembled(compilation, cached | fresh)
    embed_missing(revision.tenant_id, (searchable_text(revision.title, s.section, s.text) for s in whole.statements))
    return compilation, whole


def extract_of(revision: Revision) -> Extract:
    """A compiled revision's statements. Operations name them by their position here."""
    compilation = revision.compilation
    extract = _assembled(compilation, _cached({key for _, key in compilation.extractions}))
    annotation = Annotation.objects.filter(revision=revision).first()
    return annotation.applied_to(extract) if annotation else extract


def _cached(keys: set[str]) -> dict[str, Extract]:
    rows = Extraction.objects.filter(key__in=keys).values_list("key", "extract")
    return {key: Extract.from_json(stored) for key, stored in rows}


def _assembled(compilation: Compilation, extracts: dict[str, Extract]) -> Extract:
    revision = compilation.revision
    placed = ((start, extracts[key]) for start, key in compilation.extractions)
    return assemble(placed, source_name=revision.source.name, title=revision.title)
