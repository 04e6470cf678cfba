"""Index new wordings: their terms, the names they mention, and their frames."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sources.digests import digest
from sources.language.annotations import Annotation
from sources.language.frames import Frame
from sources.language.names import Form, KnownNames, Name
from sources.language.terms import key_of_words, terms, words
from sources.language.typography import without_numbering
from tenants.bulk import insert
from tenants.sql import rows
from wiki.models import ExcerptPosting, FrameKey, Mention, Posting, Wording
from wiki.store.salience import salience

# BM25's usual constants. The average length is fixed, so that a weight never needs recomputing.
SATURATION = 1.2
LENGTH_EFFECT = 0.75
AVERAGE_TERMS = 20
ANNOTATION_WEIGHT = 0.7  # of a term that only a claim's annotation has

ROUGH_COUNTS = """
SELECT wanted, (SELECT count(*) FROM (SELECT FROM wiki_posting WHERE term = wanted COLLATE "C" LIMIT 500) AS some_of)
FROM unnest(%s::text[]) AS wanted
"""
WITH_ALL_TERMS = """
SELECT at, ARRAY(
    SELECT wording_id FROM wiki_posting AS first WHERE term = rarest COLLATE "C" AND NOT EXISTS (
        SELECT FROM unnest(terms) AS other WHERE other <> rarest AND NOT EXISTS (
            SELECT FROM wiki_posting WHERE wording_id = first.wording_id AND term = other COLLATE "C" OFFSET 0
        )
    ) ORDER BY 1
) FROM json_to_recordset(%s::json) AS search (at int, rarest text, terms text[])
"""
# "!" is the character after the space.
KEYS_OPENING_WITH = """
SELECT key FROM unnest(%s::text[]) AS word, LATERAL (
    SELECT key FROM wiki_alias WHERE key >= word COLLATE "C" AND key < (word || '!') COLLATE "C" OFFSET 0
) AS opening
"""


class Analysis(NamedTuple):
    """What the compiler found in a stored wording."""

    wording: Wording
    saliences: dict[Name, int]

    def matches(self, frame: Frame, extracted: Sequence[Name]) -> bool:
        """A name of the form KNOWN may also have been stored later, when it came to name a page."""
        others = self.saliences.keys() - extracted
        return frame == self.wording.frame and self.ranks(extracted) and all(n.form == Form.KNOWN for n in others)

    def ranks(self, extracted: Sequence[Name]) -> bool:
        """Whether it has these names, each with the salience that it would get today."""
        return all(self.saliences.get(name) == salience(self.wording, name, at) for at, name in enumerate(extracted))


def analyses_of(wordings: Collection[int]) -> dict[int, Analysis]:
    if not wordings:
        return {}
    analyses = {wording.pk: Analysis(wording, {}) for wording in Wording.objects.filter(pk__any=wordings)}
    columns = ("wording", "key", "text", "form", "short_for", "salience")
    for pk, key, text, form, short_for, stored in Mention.objects.filter(wording__any=wordings).values_list(*columns):
        analyses[pk].saliences[Name(key, text, Form(form), short_for)] = stored
    return analyses


def searchable_text(title: str, section: Sequence[str], text: str) -> str:
    """A claim is found by where it stands as well as by what it says."""
    return ": ".join([*(heading for heading in (title, *section[-1:]) if heading not in text), text])


def terms_of(wording: Wording) -> dict[str, float]:
    return annotated_terms(searchable_text(wording.title, wording.section, wording.text), wording.read_annotation)


def annotated_terms(text: str, annotation: Annotation | None) -> dict[str, float]:
    """A claim is also found by the questions that it answers, and by its topics."""
    asked = term_weights(" ".join((*annotation.questions, *annotation.topics))) if annotation else {}
    return {term: ANNOTATION_WEIGHT * weight for term, weight in asked.items()} | term_weights(text)


def term_weights(text: str) -> dict[str, float]:
    found = Counter(terms(text))
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * found.total() / AVERAGE_TERMS)
    return {term: times * (SATURATION + 1) / (times + damping) for term, times in found.items()}


def wordings_with(wanted: Iterable[str]) -> list[int]:
    """The ids of the wordings that are indexed under all of these terms."""
    return wordings_with_each([set(wanted)])[0]


def wordings_with_each(groups: Sequence[Collection[str]]) -> list[list[int]]:
    """`wordings_with` for many groups of terms. Each search starts from its rarest term."""
    counts = dict(rows(ROUGH_COUNTS, [list({term for group in groups for term in group})]))
    searches = [
        {"at": at, "rarest": min(group, key=counts.__getitem__), "terms": list(set(group))}
        for at, group in enumerate(groups)
        if group
    ]
    found = dict(rows(WITH_ALL_TERMS, [json.dumps(searches)]))
    return [found.get(at, []) for at in range(len(groups))]


def keys_opening_with(first_words: Collection[str]) -> list[str]:
    """The keys that start with one of these words, among all the aliases that there have ever been."""
    return [key for (key,) in rows(KEYS_OPENING_WITH, [list(first_words)])]


def index(wordings: Sequence[tuple[Wording, Sequence[Name]]], coming_keys: Collection[str] = ()) -> None:
    """Each wording comes with the names that extraction found in it. `coming_keys` are about to name pages."""
    if not wordings:
        return
    index_for_search([wording for wording, _ in wordings])
    said = {word for wording, _ in wordings for word in words(wording.quote)}
    openings = said | {key_of_words([word]) for word in said}
    known = KnownNames([*keys_opening_with(openings), *coming_keys])
    mentions = []
    for wording, extracted in wordings:
        names = {key: Name(key, text, Form.KNOWN) for key, text in known.within(wording.quote).items()}
        names.update((name.key, name) for name in extracted)
        ranks = {name.key: rank for rank, name in enumerate(extracted)}
        mentions += [(wording, name, ranks.get(key)) for key, name in names.items()]
    _store(mentions)


def index_as(wording: Wording, original: int) -> None:
    """For a copy, which mentions just what its original does."""
    index_for_search([wording])
    columns = ("key", "text", "form", "short_for", "salience")
    mentions = Mention.objects.filter(wording=original).values_list(*columns)
    insert(Mention, ("wording", *columns), [(wording.pk, *mention) for mention in mentions])


def index_for_search(wordings: Sequence[Wording]) -> None:
    postings = [(wording.pk, term, weight) for wording in wordings for term, weight in terms_of(wording).items()]
    insert(Posting, ("wording", "term", "weight"), postings)
    keys = [(wording.pk, key) for wording in wordings for key in (*wording.frame.keys, quote_key(wording.quote))]
    insert(FrameKey, ("wording", "key"), keys)


def quote_key(quote: str) -> int:
    """It finds the wordings that have a quote's words, whichever version of Trail gave them their fingerprints."""
    return int(digest(words(without_numbering(quote)))[:15], 16)


def index_excerpts(texts: Mapping[int, str]) -> None:
    """`texts` has the searchable text of each excerpt, by id."""
    postings = [(pk, term, weight) for pk, text in texts.items() for term, weight in term_weights(text).items()]
    insert(ExcerptPosting, ("excerpt", "term", "weight"), postings)


def find_earlier_mentions(keys: Collection[str]) -> None:
    """Claims may use a page's name in a way that did not look like a name before there was a page."""
    if not keys:
        return
    # "Ltd" also stands for "Limited", which has another term.
    ordered = sorted(keys)
    found = wordings_with_each([terms(key.removesuffix(" ltd")) for key in ordered])
    stored = set(Mention.objects.filter(key__any=keys).values_list("wording", "key"))
    lacking = {(pk, key) for key, ids in zip(ordered, found, strict=True) for pk in ids} - stored
    earlier = Wording.objects.filter(pk__any={pk for pk, _ in lacking}).order_by("id")
    known = KnownNames(keys)
    mentions = [
        (wording, Name(key, text, Form.KNOWN), None)
        for wording in earlier
        for key, text in known.within(wording.quote).items()
        if (wording.pk, key) in lacking
    ]
    _store(mentions)


def _store(mentions: Sequence[tuple[Wording, Name, int | None]]) -> None:
    """Each comes with its rank among the names that the compiler found."""
    columns = ("wording", "key", "text", "form", "short_for", "salience")
    values = [(w.pk, n.key, n.text, n.form.value, n.short_for, salience(w, n, rank)) for w, n, rank in mentions]
    insert(Mention, columns, values)
