"""Index a search-only revision for raw answers."""

from collections.abc import Sequence

from curation.compiler.statements import Statement
from curation.models import Decision
from sources.models import Revision
from sources.vectors import vector_key
from tenants import bulk
from wiki.models import Excerpt, ExcerptPosting
from wiki.store.indexing import searchable_text, term_weights


def index_excerpts(revision: Revision, statements: Sequence[Statement]) -> None:
    rejections = Decision.objects.filter(verdict=Decision.Verdict.REJECTED)
    refused = set(rejections.filter(key__any={s.fingerprint for s in statements}).values_list("key", flat=True))
    texts = {s.start: searchable_text(revision.title, s.section, s.text) for s in statements}
    excerpts = [
        Excerpt(
            revision=revision,
            vector_key=vector_key(texts[statement.start]),
            **{name: getattr(statement, name) for name in ("start", "end", "fingerprint", "text", "quote", "section")},
        )
        for statement in statements
        if statement.fingerprint not in refused
    ]
    Excerpt.objects.bulk_create(excerpts, batch_size=1000)
    postings = [(e.pk, term, weight) for e in excerpts for term, weight in term_weights(texts[e.start]).items()]
    bulk.insert(ExcerptPosting, ("excerpt", "term", "weight"), postings)


def forget_excerpts(fingerprints: Sequence[str]) -> None:
    """What an editor rejects in one source must not answer from a search-only copy of it."""
    excerpts = Excerpt.objects.filter(fingerprint__in=fingerprints)
    ExcerptPosting.objects.filter(excerpt__in=excerpts).delete()
    excerpts.delete()
