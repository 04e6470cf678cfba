"""Apply an erasure: retract a source, and put a placeholder wherever its text stood.

Rows that others refer to stay, emptied. So the past still shows that a claim stood there, and every citation of
the source still verifies, against a revision whose whole text is the placeholder.
"""

import secrets
from collections.abc import Collection
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import CharField, JSONField, Model, Q, TextField

from curation.annotations.forgetting import forget_source
from curation.apply import articles
from curation.apply.erasure.traces import ERASED, Traces, traces_of
from curation.apply.sources import retract, source_of
from curation.compiler.statements import Shape
from curation.models import Candidate, Compilation, Decision, Extraction, Policy
from curation.planning.desk import Desk
from curation.planning.extracts import extraction_keys
from sources.actions import stored_name
from sources.digests import sha256
from sources.language.frames import Frame
from sources.models import ERASED_FOLDER, Chunk, Embedding, Revision, Source, Status
from tenants import jobs
from wiki.history import redacting
from wiki.models import Alias, DatedTitle, Evidence, Excerpt, ExcerptPosting, Filing, Page, Wording
from wiki.pages.governed import governed_by
from wiki.store import indexing
from wiki.store.change import Change

FILES_JOB = "curation.erasure.actions.delete_files"
EMPTY_LAYOUT = {"lead": "", "level": 0, "cells": [], "columns": [], "links": []}


def erase(candidate: Candidate, change: Change, desk: Desk) -> None:
    source = source_of(candidate)
    traces = traces_of(source)
    # Where a correction is erased, so are its words in the context of other claims.
    repeating = governed_by(Evidence.objects.filter(source=source).exclude(stands_for=None), Evidence.objects.all())
    anchors = {*traces.claims.values(), *(row.claim.anchor for row in repeating)}
    showing = redacting.events_showing(anchors, traces.pages)
    forget_source(source)
    articles.forget_source(source, change)
    Filing.objects.filter(claims__overlap=list(traces.claims)).update(result="")
    _empty_wordings(traces)
    _forget_names(traces, change)
    _empty_caches(traces)
    _empty_source(source)
    retract(source, change, desk)  # only now, or an archive would take its other files along
    redacting.redact(showing, change, actor=candidate.decided_by, cause="A source was erased.")
    # The storage cannot roll back, so the files go only once this has committed.
    jobs.enqueue(FILES_JOB, candidate.pk, lane="erase", priority=3)


def _empty_wordings(traces: Traces) -> None:
    for relation in Wording._meta.related_objects:
        if (model := relation.related_model) is not Evidence and not isinstance(model, str):
            model._base_manager.filter(**{f"{relation.field.name}__in": traces.wordings}).delete()
    placeholder: dict[str, Any] = {
        "text": ERASED,
        "quote": ERASED,
        "title": ERASED,
        "shape": Shape.SENTENCE,
        "layout": EMPTY_LAYOUT,
    }
    placeholder["binds"] = False
    frame = Frame.of("", comparable=False).to_json()
    wordings = Wording.objects.filter(pk__in=traces.wordings)
    wordings.update(**_emptied(Wording, {"digest"}) | placeholder | {"section": [], "stored_frame": frame})
    for pk in traces.wordings:  # a digest would confirm a guess at the text
        Wording.objects.filter(pk=pk).update(digest=secrets.token_hex(16), fingerprint=secrets.token_hex(16))
    indexing.index([(wording, ()) for wording in wordings])
    Evidence.objects.filter(source=traces.source).update(start=0, end=len(ERASED), block=0, ordinal=None)
    numbered = Evidence.objects.filter(Q(source=traces.source) | Q(stands_for__source=traces.source))
    numbered.update(label="", clause="")


def _forget_names(traces: Traces, change: Change) -> None:
    Alias.objects.filter(key__in=traces.keys).delete()
    DatedTitle.objects.filter(key__in=traces.keys).delete()
    for page in traces.pages:
        title = ERASED if traces.is_its_name(page.title) else page.title
        slug = f"erased-{secrets.token_hex(4)}"
        Page.objects.filter(pk=page.pk).update(slug=slug, title=title)
        rename_in_policy(page.slug, slug)
        for titled in (page.events, page.former_titles):
            its_names = filter(traces.is_its_name, set(titled.values_list("title", flat=True)))
            titled.filter(title__in=its_names).update(title=ERASED)
        change.rewritten.add(page.pk)


def rename_in_policy(old: str, new: str) -> None:
    """A page stays protected under its new slug. The old one held an erased name, so the history loses it too."""
    Decision.ever.filter(verdict=Decision.Verdict.INHERITS, key=old).update(key=new)
    naming = Q(protected_pages__contains=[old]) | Q(rules__contains=[{"page": old}])
    for versions in (Policy.objects, Policy.history):
        for version in versions.filter(naming):
            versions.filter(pk=version.pk).update(
                protected_pages=[new if page == old else page for page in version.protected_pages],
                rules=[rule | {"page": new} if rule.get("page") == old else rule for rule in version.rules],
            )


def _empty_caches(traces: Traces) -> None:
    excerpts = Excerpt.objects.filter(revision__source=traces.source)
    ExcerptPosting.objects.filter(excerpt__in=excerpts).delete()
    excerpts.delete()
    Chunk.objects.filter(revision__source=traces.source).delete()
    Compilation.objects.filter(revision__source=traces.source).update(extractions=[], amends="")
    # Not only those that it used: a compile that failed leaves extractions which no revision names.
    used = {key for pairs in Compilation.objects.values_list("extractions", flat=True) for _, key in pairs}
    compiling = Revision.objects.filter(status=Status.COMPILING).exclude(source=traces.source)
    used |= extraction_keys(list(compiling))
    Extraction.objects.filter(key__in=set(Extraction.objects.values_list("key", flat=True)) - used).delete()
    shared = {
        key
        for model in (Wording, Excerpt)
        for key in model.objects.filter(vector_key__in=traces.vector_keys).values_list("vector_key", flat=True)
    }
    Embedding.objects.filter(key__in=traces.vector_keys - shared).delete()


def _empty_source(source: Source) -> None:
    checksum = sha256(ERASED)
    stored = stored_name(source.tenant_id, checksum)
    if not default_storage.exists(stored):
        stored = default_storage.save(stored, ContentFile(ERASED.encode()))
    placeholder = {"file": stored, "sha256": checksum, "size": 0, "text": ERASED, "text_sha256": checksum}
    source.revisions.update(**_emptied(Revision, {"status", "uploaded_by"}) | placeholder | {"title": ERASED})
    name = f"{ERASED_FOLDER}/{secrets.token_hex(4)}"
    Source.objects.filter(pk=source.pk).update(**_emptied(Source, ()) | {"name": name, "review_on": None})
    Source.history.filter(id=source.pk).update(**_emptied(Source, ()) | {"name": name})


def _emptied(model: type[Model], kept: Collection[str]) -> dict[str, Any]:
    """Every column that can hold text, so that one added later is not forgotten."""
    texts = (field for field in model._meta.concrete_fields if isinstance(field, CharField | TextField | JSONField))
    return {field.name: field.get_default() for field in texts if field.name not in kept}
