"""Extraction through its cache, so that a revision pays only for the chunks that changed."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple

from django.db.models import TextField
from django.db.models.functions import Cast

from curation.annotations.models import AnnotatedRevision
from curation.compiler.assembly import assemble
from curation.compiler.correcting import extract_in_place
from curation.compiler.extraction import extract
from curation.compiler.setting import Setting, setting_of
from curation.compiler.statements import Extract
from curation.models import Compilation, Extraction
from sources import derivation
from sources.chunking import Passage
from sources.digests import digest
from sources.models import Chunk, Revision
from sources.texts import RevisionText
from sources.vectors import embed_missing
from tenants.batches import batched
from tenants.scope import tenant_scope
from tenants.viewers import reading_everything
from wiki.models import Evidence
from wiki.store.indexing import searchable_text

AT_ONCE = 100  # chunks, stored or loaded. The JSON of a long sheet's would take hundreds of megabytes


@reading_everything()
def compile_chunks(revision: Revision) -> tuple[Compilation, Extract]:
    return compile_all([revision])[0]


def compile_all(revisions: Sequence[Revision]) -> list[tuple[Compilation, Extract]]:
    """Extract and embed revisions. Slow, so call it before taking the lock. The compilations are returned unsaved."""
    if not revisions:
        return []
    tenant = revisions[0].tenant_id
    compilations, wanted = _planned(revisions)
    _store_missing(tenant, wanted)
    with tenant_scope(tenant):
        compiled = list(zip(compilations, _assembled(compilations), strict=True))
    texts = (
        searchable_text(compilation.revision.title, statement.section, statement.text)
        for compilation, whole in compiled
        for statement in whole.statements
    )
    embed_missing(tenant, texts)
    return compiled


@reading_everything()
def compile_correction(revision: Revision, place: Evidence) -> tuple[Compilation, Extract]:
    """As `compile_chunks`, for text that an editor has typed in the place of some evidence."""
    stored = read_in_place(revision.text, place).to_json()
    key = digest(stored)
    Extraction.objects.bulk_create([Extraction(key=key, extract=stored)], ignore_conflicts=True)
    compilation = Compilation(tenant_id=revision.tenant_id, revision=revision, extractions=[(0, key)])
    whole = next(_assembled([compilation]))
    embed_missing(revision.tenant_id, (searchable_text(revision.title, s.section, s.text) for s in whole.statements))
    return compilation, whole


def read_in_place(typed: str, place: Evidence) -> Extract:
    chunks = list(Chunk.objects.filter(revision=place.revision_id).order_by("start"))
    setting = setting_of(place.revision.title, [chunk.passage for chunk in chunks])
    chunk = next(chunk for chunk in reversed(chunks) if chunk.start <= place.block)
    return extract_in_place(typed, chunk.passage, place.block - chunk.start, setting)


def compile_afresh(text: RevisionText, source_name: str) -> tuple[Extract, str]:
    """What today's compiler makes of a text, and the title of the source that it amends. Nothing is stored."""
    title = text.columns["title"]
    setting = setting_of(title, [passage for _, passage in text.passages])
    placed = ((start, extract(passage, setting)) for start, passage in text.passages)
    return assemble(placed, source_name=source_name, title=title), setting.amends


def extraction_keys(revisions: Sequence[Revision]) -> set[str]:
    """The keys that a compile of these revisions reads from the cache."""
    return set(_planned(revisions)[1]) if revisions else set()


def _planned(revisions: Sequence[Revision]) -> tuple[list[Compilation], dict[str, tuple[Passage, Setting]]]:
    """Each revision's compilation, and by key what must be extracted for them."""
    tenant = revisions[0].tenant_id
    passages = defaultdict(list)
    with tenant_scope(tenant):
        for chunk in Chunk.objects.filter(revision__any=[revision.pk for revision in revisions]).order_by("start"):
            passages[chunk.revision_id].append((chunk.start, chunk.passage))
    compilations, wanted = [], {}
    for revision in revisions:
        setting = setting_of(revision.title, [passage for _, passage in passages[revision.pk]])
        context = (derivation.VERSION, astuple(setting))
        keys = []
        for start, passage in passages[revision.pk]:
            key = digest(context, passage.headings, [vars(block) for block in passage.blocks])
            wanted[key] = passage, setting
            keys.append((start, key))
        compilations.append(Compilation(tenant_id=tenant, revision=revision, extractions=keys, amends=setting.amends))
    return compilations, wanted


def _store_missing(tenant: int, wanted: Mapping[str, tuple[Passage, Setting]]) -> None:
    with tenant_scope(tenant):
        stored = set(Extraction.objects.filter(key__any=wanted).values_list("key", flat=True))
    missing = sorted(wanted.keys() - stored)  # one order for all writers, so that none deadlock
    for keys in batched(missing, AT_ONCE):
        fresh = {key: extract(*wanted[key]).to_json() for key in keys}
        with tenant_scope(tenant):
            extractions = [Extraction(key=key, extract=found) for key, found in fresh.items()]
            Extraction.objects.bulk_create(extractions, batch_size=500, ignore_conflicts=True)


def extract_of(revision: Revision) -> Extract:
    """A compiled revision's statements. Operations name them by their position here."""
    extract = unannotated_extract_of(revision)
    annotated = AnnotatedRevision.objects.filter(revision=revision).first()
    return annotated.applied_to(extract) if annotated else extract


def unannotated_extract_of(revision: Revision) -> Extract:
    """Its statements without what a model has made of them."""
    return next(_assembled([revision.compilation]))


def _assembled(compilations: Sequence[Compilation]) -> Iterator[Extract]:
    extracts = _cached([key for compilation in compilations for _, key in compilation.extractions])
    for compilation in compilations:
        placed = ((start, next(extracts)) for start, _ in compilation.extractions)
        yield assemble(placed, source_name=compilation.revision.source.name, title=compilation.revision.title)


def _cached(keys: Sequence[str]) -> Iterator[Extract]:
    for some in batched(keys, AT_ONCE):
        with reading_everything():  # Sources share extractions, and only a compilation that may be read leads here.
            stored = dict(Extraction.objects.filter(key__any=some).values_list("key", Cast("extract", TextField())))
        yield from (Extract.from_json(json.loads(stored[key])) for key in some)
