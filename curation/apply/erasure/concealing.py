"""Give sources new names, and leave no trace of the old ones, which may hold a token.

A file with no title of its own was titled by its name, so the old name may also be in pages, rows and the log.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

import regex
from django.db.models import Q, QuerySet

from curation.annotations.models import AnnotatedRevision, Reading
from curation.apply.erasure.erasing import rename_in_policy
from curation.compiler.statements import Statement
from curation.models import Candidate, Changeset, Compilation, Connection, Decision, Extraction, Finding, Summary
from curation.operations import Conceal
from curation.planning.desk import Desk
from curation.planning.excerpts import index_excerpts
from curation.planning.extracts import compile_all, extract_of
from sources.language.names import link_key
from sources.language.terms import name_key
from sources.models import Embedding, Revision, Source
from sources.titles import title_from_name
from sources.vectors import vector_key
from tenants.llm.models import Reply, Usage
from wiki.history import redacting
from wiki.models import (
    Alias,
    Answer,
    DatedTitle,
    Draft,
    Event,
    Excerpt,
    ExcerptPosting,
    Filing,
    FormerTitle,
    FrameKey,
    Mention,
    Page,
    Posting,
    Wording,
)
from wiki.store import indexing, pages
from wiki.store.change import Change

CAUSE = "The query of a web address was taken out of a source's name."
# The end of a query such as "?file=docs/leave-policy.pdf" makes a title that is no secret, and that others may share.
HARMLESS_TITLE = regex.compile(r".{0,7}|\p{Lu}[\p{Ll} ]*")

Rewrite = Callable[[Any], Any]


def conceal(operation: Conceal, candidate: Candidate, change: Change, desk: Desk) -> None:
    names = {Revision.objects.get(pk=revision).source.name: name for revision, name in operation.names}
    titles = _titles(names)
    rewrite = _replacing(names | titles)
    renamed = [source for source in Source.objects.all() if rewrite(source.name) != source.name]
    retitled = [pk for pk, title in Revision.objects.values_list("pk", "title") if rewrite(title) != title]
    revisions = Revision.objects.filter(Q(source__in=renamed) | Q(pk__in=retitled)).select_related("source")
    compiled = revisions.filter(compilation__isnull=False).order_by("id")
    before = {revision.pk: extract_of(revision).statements for revision in compiled.all()}
    for revision in compiled.filter(pk__in=retitled):  # those of waiting and search-only statements too
        texts = (indexing.searchable_text(revision.title, s.section, s.text) for s in before[revision.pk])
        Embedding.objects.filter(key__any=list(map(vector_key, texts))).delete()

    for source in renamed:
        own = Alias.objects.filter(key=link_key(source.name), page__evidence__source=source)
        if not Alias.objects.filter(key=(key := link_key(rewrite(source.name))), closed_at=None).exists():
            Alias.objects.filter(pk__in=own.values("pk")).update(key=key)
    _sweep(Source.objects.all(), "name", rewrite)
    _sweep(Revision.objects.all(), "title error notes", rewrite)
    successors: dict[str, Statement] = {}
    for revision in compiled.all():
        successors |= _extract_again(revision, before[revision.pk])
        desk.unsettled.add(revision.source_id)
    desk.extracts.clear()
    anchors = _reword(Wording.objects.filter(evidence__revision__in=revisions), successors, rewrite, change)
    titled = _pages_titled(rewrite)
    showing = redacting.events_showing(anchors, titled)
    slugs = _rename_pages(titled, rewrite)
    keys = {name_key(old): name_key(new) for old, new in (names | titles).items()}
    _sweep(Alias.objects.all(), "key", _replacing(keys))
    _sweep(DatedTitle.objects.all(), "key", _replacing(keys))
    fingerprints = {old: new.fingerprint for old, new in successors.items() if old != new.fingerprint}
    _sweep_records(_replacing(keys | slugs | names | titles | fingerprints))
    if showing:
        redacting.redact(showing, change, actor=candidate.decided_by, cause=CAUSE)


def _titles(names: Mapping[str, str]) -> dict[str, str]:
    """The new title for each that was made from an old name."""
    titles = {}
    for old, new in names.items():
        keeps_its_path = PurePosixPath(old).parent == PurePosixPath(new).parent
        for title in Revision.objects.filter(source__name=old).values_list("title", flat=True):
            is_its_name = title in (title_from_name(old), PurePosixPath(old).stem)
            if is_its_name and (keeps_its_path or not HARMLESS_TITLE.fullmatch(title)):
                titles[title] = title_from_name(new)
    return titles


def _replacing(replacements: Mapping[str, str]) -> Rewrite:
    """A function that replaces whole words in a text, or in every text of a JSON value."""
    pattern = regex.compile(r"(?<!\w)\L<old>(?!\w)", old=list(filter(None, replacements)))

    def rewrite(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: rewrite(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [rewrite(inner) for inner in value]
        return pattern.sub(lambda found: replacements[found[0]], value) if isinstance(value, str) else value

    return rewrite


def _sweep(rows: QuerySet[Any], columns: str, rewrite: Rewrite) -> None:
    for pk, *values in rows.values_list("pk", *columns.split()).iterator(chunk_size=200):
        if (rewritten := rewrite(values)) != values:
            rows.filter(pk=pk).update(**dict(zip(columns.split(), rewritten, strict=True)))


def _extract_again(revision: Revision, before: Sequence[Statement]) -> dict[str, Statement]:
    """Each statement as it is now, by its old fingerprint. A row's depends on its source's title and name."""
    old_keys = {key for _, key in revision.compilation.extractions}
    ((compilation, extract),) = compile_all([revision])
    Compilation.objects.filter(revision=revision).update(extractions=compilation.extractions)
    unused = old_keys - {key for _, key in compilation.extractions}
    if unused:
        unused -= {key for pairs in Compilation.objects.values_list("extractions", flat=True) for _, key in pairs}
        Extraction.objects.filter(key__in=unused).delete()
    now = {(statement.start, statement.end): statement for statement in extract.statements}
    successors = {old.fingerprint: now[old.start, old.end] for old in before if (old.start, old.end) in now}
    if kept := set(revision.excerpts.values_list("start", flat=True)):
        ExcerptPosting.objects.filter(excerpt__revision=revision).delete()
        Excerpt.objects.filter(revision=revision).delete()
        index_excerpts(revision, [statement for statement in extract.statements if statement.start in kept])
    return successors


def _reword(
    wordings: QuerySet[Wording], successors: Mapping[str, Statement], rewrite: Rewrite, change: Change
) -> set[str]:
    """Returns the anchors of the claims that now read differently, or stand under another title."""
    retitled, old_vectors = [], set()
    for wording in wordings.select_related("claim").distinct():
        statement = None if wording.is_part else successors.get(wording.fingerprint)
        fields: dict[str, Any] = {"fingerprint": statement.fingerprint} if statement else {}
        if (title := rewrite(wording.title)) != wording.title:
            text = statement.text if statement else rewrite(wording.text)
            key = vector_key(indexing.searchable_text(title, wording.section, text))
            fields |= {"title": title, "text": text, "vector_key": key}
            fields |= {"stored_frame": statement.frame.to_json()} if statement else {}
            old_vectors.add(wording.vector_key)
            retitled.append((wording, statement.names if statement else ()))
        Wording.objects.filter(pk=wording.pk).update(**fields)
        vars(wording).update(fields)
    ids = [wording.pk for wording, _ in retitled]
    for index in (Posting, FrameKey, Mention):
        index.objects.filter(wording__any=ids).delete()
    indexing.index(retitled)
    Embedding.objects.filter(key__any=old_vectors).delete()
    change.wordings.update(ids)
    return {wording.claim.anchor for wording, _ in retitled}


def _pages_titled(rewrite: Rewrite) -> list[Page]:
    """Now or in the past, since a page keeps its slug when it is renamed."""
    titles = {*Page.objects.values_list("pk", "title"), *FormerTitle.objects.values_list("page", "title")}
    titles.update(DatedTitle.objects.values_list("page", "title"))
    return list(Page.objects.filter(pk__in={pk for pk, title in titles if rewrite(title) != title}).order_by("id"))


def _rename_pages(titled: Sequence[Page], rewrite: Rewrite) -> dict[str, str]:
    """Returns the new slugs, by the old."""
    slugs = {}
    for page in titled:
        slugs[page.slug] = slug = pages.free_slug(title := rewrite(page.title))
        Page.objects.filter(pk=page.pk).update(slug=slug, title=title)
        _sweep(Event.objects.filter(page=page), "title", rewrite)
        _sweep(FormerTitle.objects.filter(page=page), "title", rewrite)
        _sweep(DatedTitle.objects.filter(page=page), "title", rewrite)
        rename_in_policy(page.slug, slug)
    return slugs


def _sweep_records(rewrite: Rewrite) -> None:
    for rows, columns in (
        (Source.history, "name"),
        (Connection.addresses(), "path error"),
        (Changeset.objects, "title"),
        (Candidate.objects, "summary reason payload"),
        (Decision.ever, "key"),
        (Finding.objects, "summary"),
        (Answer.objects, "question follow_up text lines value query note"),
        (Filing.objects, "result"),
        (Draft.objects, "heading lines"),
        (AnnotatedRevision.objects, "stored_outcomes"),
        (Summary.objects, "lines"),
        (Reading.objects, "outcome"),
        (Usage.objects, "source"),
        (Reply.objects, "text sources"),
    ):
        _sweep(rows.all(), columns, rewrite)
