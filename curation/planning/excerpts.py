"""Index a search-only revision for raw answers."""

from collections.abc import Sequence

from curation.compiler.statements import Statement
from sources import derivation
from sources.models import Revision
from sources.vectors import vector_key
from wiki.models import Excerpt, ExcerptPosting
from wiki.store import indexing


def index_excerpts(revision: Revision, wanted: Sequence[Statement]) -> None:
    texts = [indexing.searchable_text(revision.title, statement.section, statement.text) for statement in wanted]
    excerpts = [
        Excerpt(
            revision=revision,
            start=statement.start,
            end=statement.end,
            fingerprint=statement.fingerprint,
            text=statement.text,
            quote=statement.quote,
            section=statement.section,
            vector_key=vector_key(text),
            version=derivation.VERSION,
        )
        for statement, text in zip(wanted, texts, strict=True)
    ]
    Excerpt.objects.bulk_create(excerpts, batch_size=1000)
    indexing.index_excerpts({excerpt.pk: text for excerpt, text in zip(excerpts, texts, strict=True)})


def forget_excerpts(fingerprints: Sequence[str]) -> None:
    """What an editor rejects in one source must not answer from a search-only copy of it."""
    excerpts = Excerpt.objects.filter(fingerprint__in=fingerprints)
    ExcerptPosting.objects.filter(excerpt__in=excerpts).delete()
    excerpts.delete()
