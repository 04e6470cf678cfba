"""Finds sentences of search-only sources, which answer as unreviewed text when the wiki cannot."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

from django.db.models import Count, Q

from sources.language.terms import name_key, words
from sources.language.typography import spelling
from sources.models import Revision, Status
from sources.queries import TIMELINE_FIELDS, timeline
from tenants.sql import rows
from wiki.clocks import Moment, claims_in_force
from wiki.models import Excerpt, ExcerptPosting, FrameKey, RawPolicy, Wording
from wiki.pages.claims import Citation
from wiki.search.question import Question, rarity_of
from wiki.search.reading import Passage, Reading, read
from wiki.store.indexing import quote_key, searchable_text
from wiki.store.reindexing import MissingVectors

FETCH = 50
READ_AGAIN = 10

BY_WORDS = """
SELECT excerpt_id FROM unnest(%s::text[], %s::float8[]) AS wanted (term, rarity)
JOIN wiki_excerptposting USING (term) JOIN wiki_excerpt ON wiki_excerpt.id = excerpt_id
WHERE revision_id = ANY(%s) GROUP BY 1 ORDER BY sum(weight * rarity) DESC, 1 LIMIT %s
"""
BY_MEANING = """
SELECT wiki_excerpt.id, -(vector <#> %s::halfvec) AS meaning
FROM wiki_excerpt JOIN sources_embedding ON key = vector_key
WHERE revision_id = ANY(%s) ORDER BY wiki_excerpt.id = ANY(%s) DESC, meaning DESC LIMIT %s
"""


@dataclass(frozen=True)
class RawPassage:
    excerpt: Excerpt
    share: float  # of the question's words, by rarity
    meaning: float
    reading: Reading | None = None

    # It has the shape of a claim, with no anchor and no page.
    anchor, page, flags, supersedes = None, None, ("unreviewed",), ()

    @property
    def text(self) -> str:
        return self.excerpt.text

    @property
    def citations(self) -> list[Citation]:
        excerpt, revision = self.excerpt, self.excerpt.revision
        place = (revision.source.name, revision.pk, excerpt.start, excerpt.end)
        return [Citation(*place, excerpt.quote, excerpt.section, revision.effective_on, link=revision.source.link)]


def raw_policy() -> RawPolicy:
    return RawPolicy.objects.first() or RawPolicy()


def raw_passages(question: Question, moment: Moment) -> list[RawPassage]:
    """Best first. Empty when the tenant has no search-only sources, or has turned them off."""
    if not (revisions := _searchable(moment)) or not raw_policy().enabled:
        return []
    postings = ExcerptPosting.objects.filter(term__in=question.terms)
    counts = dict(postings.values_list("term").annotate(found=Count("*")))
    rarity = rarity_of(question.terms, counts, Excerpt.objects.count())
    meaning = {pk: 0.0 for (pk,) in rows(BY_WORDS, [list(rarity), list(rarity.values()), revisions, FETCH])}
    if question.vector:
        measured = dict(rows(BY_MEANING, [question.vector, revisions, list(meaning), 2 * FETCH]))
        if meaning.keys() - measured.keys():
            raise MissingVectors
        meaning |= measured
    share: dict[int, float] = defaultdict(float)
    for pk, term in postings.filter(excerpt__in=meaning).values_list("excerpt", "term"):
        share[pk] += rarity[term] / sum(rarity.values())
    excerpts = list(
        Excerpt.objects.filter(pk__in=meaning)
        .select_related("revision__source")
        .defer("revision__text", "revision__marks")
    )
    withdrawn = _out_of_force(excerpts, moment)
    found = (RawPassage(e, share[e.pk], meaning[e.pk]) for e in excerpts if e.pk not in withdrawn)
    return sorted(found, key=lambda passage: (-passage.share - passage.meaning, passage.excerpt.pk))


def read_again(passages: list[RawPassage], question: Question) -> list[RawPassage]:
    """The best few in the reranker's order, or all as they are if it cannot be used."""
    best = passages[:READ_AGAIN]
    if not (readings := read(question, [_in_context(passage) for passage in best])):
        return passages
    by_score = sorted(zip(best, readings, strict=True), key=lambda pair: -pair[1].score)
    return [replace(passage, reading=reading) for passage, reading in by_score]


def _in_context(passage: RawPassage) -> Passage:
    title, text = passage.excerpt.revision.title, passage.text
    return Passage(title, text, searchable_text(title, passage.excerpt.section, text), passage.meaning)


def _searchable(moment: Moment) -> list[int]:
    """The search-only revisions that apply. Text that is compiled, pending or retracted has no excerpts in play."""
    sources = Revision.objects.filter(status=Status.SEARCH_ONLY).values("source")
    if not sources.exists():
        return []
    known = Revision.objects.filter(source__in=sources).only("source", *TIMELINE_FIELDS)
    by_source = defaultdict(list)
    for revision in known.filter(uploaded_at__lte=moment.as_of) if moment.as_of else known:
        by_source[revision.source_id].append(revision)
    searchable = []
    for revisions in by_source.values():
        periods = timeline(revisions)
        search_only = (revision.pk for revision in revisions if revision.status == Status.SEARCH_ONLY)
        searchable += [pk for pk in search_only if periods[pk].holds(moment.valid_on)]
    return searchable


def _out_of_force(excerpts: list[Excerpt], moment: Moment) -> set[int]:
    """What the wiki has superseded or withdrawn does not come back by way of an unreviewed copy.

    A withdrawn wording keeps the fingerprint of the compiler that made it, so a copy is also known by its words.
    """
    keys = {excerpt.pk: quote_key(excerpt.quote) for excerpt in excerpts}
    fingerprints = {excerpt.fingerprint for excerpt in excerpts}
    alike = list(FrameKey.objects.filter(key__any=set(keys.values())).values_list("wording", flat=True))
    known = Wording.objects.filter(Q(fingerprint__any=fingerprints) | Q(pk__any=alike))
    claims: dict[Hashable, set[int]] = defaultdict(set)
    for claim, fingerprint, quote, text, title in known.values_list("claim", "fingerprint", "quote", "text", "title"):
        for name in (fingerprint, *_names(quote_key(quote), text, title)):
            claims[name].add(claim)
    standing = claims_in_force(set[int]().union(*claims.values()), moment)
    withdrawn = set()
    for excerpt in excerpts:
        names = (excerpt.fingerprint, *_names(keys[excerpt.pk], excerpt.text, excerpt.revision.title))
        copied = next(filter(None, map(claims.get, names)), None)
        if copied and copied.isdisjoint(standing):
            withdrawn.add(excerpt.pk)
    return withdrawn


def _names(key: int, text: str, title: str) -> list[Hashable]:
    """The surest comes first. A newer compiler may add other words to the same quote of the same document."""
    return [(key, spelling(text)), (key, tuple(words(text))), (key, None, name_key(title))]
