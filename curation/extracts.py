"""Extraction through its cache, so that a revision pays only for the chunks that changed."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple

from django.db.models import TextField
from django.db.models.functions import Cast

from curation.assisted.models import Annotation
from curation.compiler.assembly import assemble
from curation.compiler.extraction import extract
from curation.compiler.setting import Setting, setting_of
from curation.compiler.statements import COMPILER_VERSION, Extract
from curation.models import Compilation, Extraction
from sources.chunking import Passage
from sources.digests import digest
from sources.models import Chunk, Revision
from sources.vectors import embed_missing
from tenants import bulk
from tenants.scope import tenant_scope
from wiki.writing.indexing import searchable_text


def compile_chunks(revision: Revision) -> tuple[Compilation, Extract]:
    return compile_all([revision])[0]


def compile_all(revisions: Sequence[Revision]) -> list[tuple[Compilation, Extract]]:
    """Extract and embed revisions. Slow, so call it before taking the lock. The compilations are returned unsaved."""
    tenant, passages = revisions[0].tenant_id, defaultdict(list)
    with tenant_scope(tenant):
        for chunk in Chunk.objects.filter(revision__any=[revision.pk for revision in revisions]).order_by("start"):
            passages[chunk.revision_id].append((chunk.start, chunk.passage))
    compilations, wanted = [], {}
    for revision in revisions:
        setting = setting_of(revision.title, [passage for _, passage in passages[revision.pk]])
        context, keys = (COMPILER_VERSION, astuple(setting)), []
        for start, passage in passages[revision.pk]:
            key = digest(context, passage.headings, [vars(block) for block in passage.blocks])
            wanted[key] = passage, setting
            keys.append((start, key))
        compilations.append(Compilation(tenant_id=tenant, revision=revision, extractions=keys, amends=setting.amends))
    extracts = _extracts(tenant, wanted)
    compiled = [(compilation, _assembled(compilation, extracts)) for compilation in compilations]
    stated = ((compilation.revision.title, s) for compilation, whole in compiled for s in whole.statements)
    embed_missing(tenant, (searchable_text(title, s.section, s.text) for title, s in stated))
    return compiled


def _extracts(tenant: int, wanted: Mapping[str, tuple[Passage, Setting]]) -> dict[str, Extract]:
    with tenant_scope(tenant):
        cached = _cached(set(wanted))
    fresh = {key: extract(*wanted[key]) for key in sorted(wanted.keys() - cached.keys())}
    with tenant_scope(tenant):
        rows = (Extraction(key=key, extract=found.to_json()) for key, found in fresh.items())
        bulk.create(rows, ignore_conflicts=True)
    return cached | fresh


def extract_of(revision: Revision) -> Extract:
    """A compiled revision's statements. Operations name them by their position here."""
    compilation = revision.compilation
    extract = _assembled(compilation, _cached({key for _, key in compilation.extractions}))
    annotation = Annotation.objects.filter(revision=revision).first()
    return annotation.applied_to(extract) if annotation else extract


def _cached(keys: set[str]) -> dict[str, Extract]:
    rows = Extraction.objects.filter(key__any=keys).values_list("key", Cast("extract", TextField()))
    return {key: Extract.from_json(json.loads(stored)) for key, stored in rows}  # one at a time, to spare memory


def _assembled(compilation: Compilation, extracts: dict[str, Extract]) -> Extract:
    revision = compilation.revision
    placed = ((start, extracts[key]) for start, key in compilation.extractions)
    return assemble(placed, source_name=revision.source.name, title=revision.title)
