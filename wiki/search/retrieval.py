"""Fetch the claims that could answer a question: by words, by meaning, by place and by link."""

import json
from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from sources import vectors
from sources.chunking import BLOCK_SEPARATOR
from sources.language.frames import Frame
from sources.language.names import Form, possible_names
from tenants.sql import arriving, rows
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Alias, Mention, Wording
from wiki.reusing import IDS, KEYS, Reused, any_like, set_to
from wiki.search.hits import Hit
from wiki.search.matching import TermMatcher
from wiki.search.question import Question
from wiki.store.vectors import MissingVectors

FETCH = 100  # by each of words and meaning
MAX_FETCH = 20_000
NEARBY_BYTES = 500
OPENING_BYTES = 1500
RARE = 20  # a name in more claims than this links too many to lead anywhere

SHARING = """
SELECT wanted, ARRAY(SELECT wording_id FROM wiki_mention WHERE key = wanted LIMIT %s) FROM unnest(%s::text[]) AS wanted
"""
# Each piece of evidence that is wanted and in force, with the question's terms that it has, and its cosine.
# The cosine is null when a vector is missing. An erased wording has no key, and needs none.
HITS = """
SELECT standing.*, text, title, stored_frame::text, found.terms, found.weights,
    CASE vector_key WHEN '' THEN 0
        ELSE (SELECT -(vector <#> %s::halfvec) FROM sources_embedding WHERE key = vector_key) END
FROM ({in_force}) AS standing (id, claim, wording, page, revision, block, start, "end"), LATERAL (
    SELECT text, title, stored_frame, vector_key FROM wiki_wording WHERE id = wording OFFSET 0
) AS worded, LATERAL (
    SELECT array_agg(term) AS terms, array_agg(weight) AS weights
    FROM (SELECT term, weight FROM wiki_posting WHERE wording_id = wording OFFSET 0) AS own WHERE term = ANY(%s::text[])
) AS found
WHERE standing.id = ANY(ARRAY(
    SELECT id FROM wiki_evidence WHERE wording_id = ANY(%s::bigint[])
    UNION SELECT id FROM wiki_evidence WHERE page_id = ANY(%s::bigint[]) AND start < %s
    UNION SELECT id FROM unnest(%s::bigint[], %s::int[], %s::int[]) AS near (revision, first, last), LATERAL (
        SELECT id FROM wiki_evidence WHERE revision_id = revision AND start BETWEEN first AND last OFFSET 0
    ) AS nearby
    EXCEPT SELECT unnest(%s::bigint[])
))
"""
PLACE = ("pk", "claim", "wording", "page", "revision", "block", "start", "end")


class Leads(NamedTuple):
    """Where one claim points."""

    pages: set[int]  # that it mentions
    names: dict[str, list[int]]  # its rare names, each with the wordings that have it too
    backlinks: set[int]  # wordings that mention its page, if they are few


class Retrieval:
    def __init__(self, question: Question, moment: Moment, breadth: int = FETCH) -> None:
        self.question, self.moment, self.breadth = question, moment, breadth
        self.hits: dict[int, Hit] = {}

    @cached_property
    def matcher(self) -> TermMatcher:
        return TermMatcher(self.question)

    def fetch_matches(self) -> None:
        # The indexes hold every wording there has ever been, so look deeper while too few are in force.
        depth, vector = self.breadth, self.question.vector
        while True:
            nearest = vectors.nearest(vector, depth) if vector else []
            by_words = self.matcher.best_wordings(depth)
            by_meaning = [pk for (pk,) in _embedded_as(self.moment, keys=nearest)]
            self.fetch_more(wordings=[*by_words, *by_meaning])
            if (
                len(self.hits) >= 2 * self.breadth // 3
                or max(len(by_words), len(nearest)) < depth
                or depth >= MAX_FETCH
            ):
                return
            depth *= 4

    def fetch_more(
        self, *, near: Collection[Hit] = (), pages: Collection[int] = (), wordings: Collection[int] = ()
    ) -> None:
        """What stands around some hits, what opens some pages, and some particular wordings."""
        query, clocks = _hits_query(any_like(self.moment))
        ranges = (
            [hit.revision for hit in near],
            [h.start - NEARBY_BYTES for h in near],
            [h.end + NEARBY_BYTES for h in near],
        )
        terms, wanted = list(self.matcher.stand_ins), (list(wordings), list(pages), OPENING_BYTES)
        parameters = [
            self.question.vector,
            *set_to(self.moment, clocks),
            terms,
            *wanted,
            *ranges,
            list(self.hits),
        ]
        lacks_vectors = False
        for *place, text, title, frame, found, weights, cosine in arriving(query, parameters):
            opens_source = place[PLACE.index("start")] <= len(f"{title}{BLOCK_SEPARATOR}".encode())
            match = self.matcher.match(zip(found or (), weights or (), strict=True))
            fields: Any = *place, text, opens_source, _frame(frame), match, max(0.0, cosine or 0)
            self.hits[place[0]] = Hit(*fields)
            lacks_vectors |= cosine is None
        if lacks_vectors and self.question.vector:
            raise MissingVectors

    def pages_named(self) -> dict[int, str]:
        """The pages that the question names, each with its key."""
        found = _pages_called(self.moment, keys=possible_names(self.question.text))
        inside_another = {key for key, _ in found for other, _ in found if key != other and f" {key} " in f" {other} "}
        return {page: key for key, page in found if key not in inside_another}

    def leads(self, hits: Collection[Hit]) -> dict[Hit, Leads]:
        mentions = _mentions(self.moment, [hit.wording for hit in hits])
        page_of = dict(_aliases(self.moment, {hit.page for hit in hits}, {key for _, key, _ in mentions}))
        names = {key for _, key, form in mentions if form in (Form.NAME, Form.DEFINED)} | page_of.keys()
        few = {key: found for key, found in rows(SHARING, [RARE + 1, list(names)]) if len(found) <= RARE}
        leads = {}
        for hit in hits:
            keys = [key for wording, key, _ in mentions if wording == hit.wording and page_of.get(key) != hit.page]
            leads[hit] = Leads(
                {page_of[key] for key in keys if key in page_of},
                {key: few[key] for key in keys if key in few},
                {wording for key, page in page_of.items() if page == hit.page for wording in few.get(key, ())},
            )
        return leads


@Reused
def _embedded_as(moment: Moment) -> QuerySet[Any, Any]:
    return Wording.objects.filter(vector_key__any=KEYS).values_list("pk")


@Reused
def _pages_called(moment: Moment) -> QuerySet[Any, Any]:
    return page_names(moment).filter(key__any=KEYS).values_list("key", "page")


@Reused
def _mentions(moment: Moment) -> QuerySet[Any, Any]:
    return Mention.objects.filter(wording__any=IDS).exclude(form=Form.HEADING).values_list("wording", "key", "form")


@Reused
def _aliases(moment: Moment) -> QuerySet[Any, Any]:
    return Alias.objects.filter(moment.recorded, Q(key__any=KEYS) | Q(page__any=IDS)).values_list("key", "page")


@lru_cache(maxsize=5000)
def _frame(stored: str) -> Frame:
    """A search as one types, or a question put again in other words, meets the same claims again."""
    return Frame.from_json(json.loads(stored))


@lru_cache(maxsize=8)
def _hits_query(moment: Moment) -> tuple[str, tuple[Any, ...]]:
    in_force_sql, parameters = in_force(moment).values_list(*PLACE).query.sql_with_params()
    return HITS.format(in_force=in_force_sql), tuple(parameters)
