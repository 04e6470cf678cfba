"""Fetch the claims that could answer a question: by words, by meaning, by place and by link."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Q

from sources import vectors
from sources.chunking import BLOCK_SEPARATOR
from sources.language.frames import Frame
from sources.language.names import Form, possible_names
from tenants.sql import rows
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Alias, Mention, Wording
from wiki.search.hits import Hit
from wiki.search.matching import TermMatcher
from wiki.search.question import Question
from wiki.store.reindexing import MissingVectors

BREADTH = 100  # how many wordings are fetched by words, and how many by meaning
MAX_DEPTH = 20_000
NEARBY_BYTES = 500
OPENING_BYTES = 1500
RARE = 20  # a name in more claims than this links too many to lead anywhere

SHARING = """
SELECT wanted, ARRAY(SELECT wording_id FROM wiki_mention WHERE key = wanted LIMIT %s) FROM unnest(%s::text[]) AS wanted
"""
# Each piece of evidence that is wanted and in force, with the question's terms that it has, and its cosine.
# The cosine is null when a vector is missing. An erased wording has no key, and needs none.
HITS = """
SELECT standing.*, text, title, section::text, context::text, shape, stored_frame::text, found.terms, found.weights,
    CASE vector_key WHEN '' THEN 0
        ELSE (SELECT -(vector <#> %s::halfvec) FROM sources_embedding WHERE key = vector_key) END
FROM ({in_force}) AS standing (id, claim, wording, page, revision, block, start, "end"), LATERAL (
    SELECT text, title, section, layout -> 'context' AS context, shape, stored_frame, vector_key
    FROM wiki_wording WHERE id = wording OFFSET 0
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

    pages: set[int]  # the pages that it mentions
    names: dict[str, list[int]]  # its rare names, each with the wordings that have it too
    backlinks: set[int]  # the wordings that mention its page, if they are few


class Retrieval:
    """The hits of one search. Each fetch adds to them."""

    def __init__(self, question: Question, moment: Moment, breadth: int = BREADTH) -> None:
        self.question, self.moment, self.breadth = question, moment, breadth
        self.matcher = TermMatcher(question)
        self.hits: dict[int, Hit] = {}  # by the id of their evidence
        in_force_sql, self._clocks = in_force(moment).values_list(*PLACE).query.sql_with_params()
        self._query = HITS.format(in_force=in_force_sql)

    def fetch_matches(self) -> None:
        """Fetch the best matches by words and by meaning."""
        # The indexes hold every wording there has ever been, so look deeper while too few are in force.
        depth, vector = self.breadth, self.question.vector
        while True:
            nearest = vectors.nearest(vector, depth) if vector else []
            by_meaning = Wording.objects.filter(vector_key__any=nearest).values_list("pk", flat=True)
            by_words = self.matcher.best_wordings(depth)
            self.fetch(wordings=[*by_words, *by_meaning])
            has_enough = len(self.hits) >= 2 * self.breadth // 3
            has_seen_all = len(by_words) < depth and len(nearest) < depth
            if has_enough or has_seen_all or depth >= MAX_DEPTH:
                return
            depth *= 4

    def fetch(self, *, near: Collection[Hit] = (), pages: Collection[int] = (), wordings: Collection[int] = ()) -> None:
        """Fetch what stands around some hits, what opens some pages, and some particular wordings."""
        parameters = [
            self.question.vector,
            *self._clocks,
            list(self.matcher.stand_ins),
            list(wordings),
            list(pages),
            OPENING_BYTES,
            [hit.revision for hit in near],
            [hit.start - NEARBY_BYTES for hit in near],
            [hit.end + NEARBY_BYTES for hit in near],
            list(self.hits),
        ]
        for row in rows(self._query, parameters):
            hit = self._hit_from(row)
            self.hits[hit.evidence] = hit

    def _hit_from(self, row: tuple[Any, ...]) -> Hit:
        pk, claim, wording, page, revision, block, start, end, *worded, terms, weights, cosine = row
        text, title, section, context, shape, frame = worded
        if cosine is None and self.question.vector:
            raise MissingVectors
        return Hit(
            *(pk, claim, wording, page, revision, block, start, end, text, title),
            section=json.loads(section),
            context=json.loads(context or "[]"),
            is_row=shape == "row",
            opens_source=start <= len(f"{title}{BLOCK_SEPARATOR}".encode()),
            frame=Frame.from_json(json.loads(frame)),
            match=self.matcher.match(zip(terms or (), weights or (), strict=True)),
            meaning=max(0.0, cosine or 0),
        )

    def pages_named(self) -> set[int]:
        """The pages that the question names. A name inside a longer one does not count: "York" in "New York"."""
        named = page_names(self.moment).filter(key__any=possible_names(self.question.text))
        found = list(named.values_list("key", "page"))
        inside_another = {key for key, _ in found for other, _ in found if key != other and f" {key} " in f" {other} "}
        return {page for key, page in found if key not in inside_another}

    def leads(self, hits: Collection[Hit]) -> dict[Hit, Leads]:
        mentioned = Mention.objects.filter(wording__any=[hit.wording for hit in hits]).exclude(form=Form.HEADING)
        mentions = list(mentioned.values_list("wording", "key", "form"))
        is_relevant = Q(key__any={key for _, key, _ in mentions}) | Q(page__any={hit.page for hit in hits})
        page_of = dict(Alias.objects.filter(self.moment.recorded, is_relevant).values_list("key", "page"))
        names = {key for _, key, form in mentions if form in (Form.NAME, Form.DEFINED)} | page_of.keys()
        rare = {key: wordings for key, wordings in rows(SHARING, [RARE + 1, list(names)]) if len(wordings) <= RARE}
        leads = {}
        for hit in hits:
            own_keys = {key for key, page in page_of.items() if page == hit.page}
            keys = [key for wording, key, _ in mentions if wording == hit.wording and key not in own_keys]
            leads[hit] = Leads(
                pages={page_of[key] for key in keys if key in page_of},
                names={key: rare[key] for key in keys if key in rare},
                backlinks={wording for key in own_keys for wording in rare.get(key, ())},
            )
        return leads
