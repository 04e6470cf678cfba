"""Fetch the claims that could answer a question: by words, by meaning, by place and by link."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Q

from sources.language.names import Form, possible_names
from sources.language.terms import terms
from sources.language.values import find_values
from wiki.ask.question import Question, rarity_of
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Alias, Mention, Posting, Wording

FETCH = 150  # by each of words and meaning
MAX_FETCH = 20_000
NEARBY_BYTES = 500
OPENING_BYTES = 1500
RARE = 12  # a name in more claims than this links too many to lead anywhere

BY_WORDS = """
SELECT wording_id FROM unnest(%s::text[], %s::float8[]) AS wanted (term, rarity) JOIN wiki_posting USING (term)
GROUP BY 1 ORDER BY sum(weight * rarity) DESC, 1 LIMIT %s
"""
BY_MEANING = "SELECT key FROM sources_embedding ORDER BY vector <#> %s::halfvec LIMIT %s"
SHARING = """
SELECT wanted, ARRAY(SELECT wording_id FROM wiki_mention WHERE key = wanted LIMIT %s) FROM unnest(%s::text[]) AS wanted
"""
WEIGHTS = "SELECT wording_id, term, weight FROM wiki_posting WHERE term = ANY(%s::text[]) AND wording_id = ANY(%s)"
COSINES = "SELECT key, -(vector <#> %s::halfvec) FROM sources_embedding WHERE key = ANY(%s::text[])"


@dataclass(eq=False)
class Hit:
    """One piece of evidence, with how well it matches."""

    evidence: int
    claim: int
    wording: int
    page: int
    revision: int
    block: int
    start: int
    text: str
    vector_key: str
    matched: dict[str, float] = field(default_factory=dict)  # the question's terms that it has, with their BM25 scores
    meaning: float = 0.0  # cosine

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text)

    @cached_property
    def kinds(self) -> set[str]:
        return {value.kind for value in find_values(self.text)}


class Lead(NamedTuple):
    """Something that a claim mentions, and where else the wiki speaks of it."""

    wording: int
    key: str
    page: int | None
    wordings: tuple[int, ...]  # that mention it too, if they are few


class Retrieval:
    def __init__(self, question: Question, moment: Moment) -> None:
        self.question, self.moment = question, moment
        self.hits: dict[int, Hit] = {}
        counts = Posting.objects.filter(term__in=question.terms).values_list("term").annotate(found=Count("*"))
        self.rarity = rarity_of(question.terms, dict(counts), Wording.objects.count())

    def fetch_matches(self) -> None:
        # The indexes hold every wording there has ever been, so look deeper while too few are in force.
        depth = FETCH
        while True:
            by_words = [pk for (pk,) in _rows(BY_WORDS, [list(self.rarity), list(self.rarity.values()), depth])]
            nearest = (
                [key for (key,) in _rows(BY_MEANING, [self.question.vector, depth])] if self.question.vector else []
            )
            by_meaning = Wording.objects.filter(vector_key__in=nearest).values_list("pk", flat=True)
            self._load(Q(wording__in=[*by_words, *by_meaning]))
            if len(self.hits) >= 2 * FETCH // 3 or max(len(by_words), len(nearest)) < depth or depth >= MAX_FETCH:
                return
            depth *= 4

    def fetch_more(
        self, *, near: Collection[Hit] = (), pages: Collection[int] = (), wordings: Collection[int] = ()
    ) -> None:
        """What stands around some hits, what opens some pages, and some particular wordings."""
        around = (
            Q(revision=hit.revision, start__range=(hit.start - NEARBY_BYTES, hit.start + NEARBY_BYTES)) for hit in near
        )
        self._load(reduce(or_, around, Q(page__in=pages, start__lt=OPENING_BYTES) | Q(wording__in=wordings)))

    def pages_named(self) -> dict[int, str]:
        """The pages that the question names, each with its key."""
        found = list(
            page_names(self.moment).filter(key__in=possible_names(self.question.text)).values_list("key", "page")
        )
        inside_another = {key for key, _ in found for other, _ in found if key != other and f" {key} " in f" {other} "}
        return {page: key for key, page in found if key not in inside_another}

    def leads(self, hits: Collection[Hit]) -> list[Lead]:
        own = Mention.objects.filter(wording__in=[hit.wording for hit in hits]).exclude(form=Form.HEADING)
        mentions = list(own.order_by("id").values_list("wording", "key", "form"))
        titled = {
            key: page
            for page, key in Alias.objects.filter(self.moment.recorded, page__in={h.page for h in hits}).values_list(
                "page", "key"
            )
        }
        keys = {key for _, key, _ in mentions}
        page_of = dict(Alias.objects.filter(self.moment.recorded, key__in=keys).values_list("key", "page"))
        names = {key for _, key, form in mentions if form in (Form.NAME, Form.DEFINED) or key in page_of}
        sharing = dict(_rows(SHARING, [RARE + 1, list(names | titled.keys())]))
        few = {key: tuple(found) for key, found in sharing.items() if len(found) <= RARE}
        leads = [Lead(wording, key, page_of.get(key), few.get(key, ())) for wording, key, _ in mentions]
        # A claim is about its own page, so it also leads to what mentions that page.
        return leads + [
            Lead(h.wording, key, None, few.get(key, ())) for h in hits for key in titled if titled[key] == h.page
        ]

    def _load(self, which: Q) -> None:
        columns = (
            "pk",
            "claim",
            "wording",
            "page",
            "revision",
            "block",
            "start",
            "wording__text",
            "wording__vector_key",
        )
        new = [
            Hit(*row) for row in in_force(self.moment).filter(which).values_list(*columns) if row[0] not in self.hits
        ]
        if not new:
            return
        matched: dict[int, dict[str, float]] = {hit.wording: {} for hit in new}
        for wording, term, weight in _rows(WEIGHTS, [list(self.rarity), list(matched)]):
            matched[wording][term] = weight * self.rarity[term]
        vector = self.question.vector
        cosines = dict(_rows(COSINES, [vector, [hit.vector_key for hit in new]])) if vector else {}
        for hit in new:
            hit.matched, hit.meaning = matched[hit.wording], max(0.0, cosines.get(hit.vector_key, 0.0))
            self.hits[hit.evidence] = hit


def _rows(query: str, parameters: list[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchall()
