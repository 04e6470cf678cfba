"""Fetch the claims that could answer a question: by words, by meaning, by place and by link."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from sources import vectors
from sources.chunking import BLOCK_SEPARATOR
from sources.language.english.words import FIRST_PERSON
from sources.language.frames import Frame
from sources.language.names import Form, possible_names
from sources.language.terms import stem
from tenants.sql import rows
from wiki.ask.matching import Match, TermMatcher
from wiki.ask.question import Question
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Alias, Mention, Wording

FETCH = 100  # by each of words and meaning
MAX_FETCH = 20_000
NEARBY_BYTES = 500
OPENING_BYTES = 1500
RARE = 20  # a name in more claims than this links too many to lead anywhere

SHARING = """
SELECT wanted, ARRAY(SELECT wording_id FROM wiki_mention WHERE key = wanted LIMIT %s) FROM unnest(%s::text[]) AS wanted
"""
COSINES = "SELECT key, -(vector <#> %s::halfvec) FROM sources_embedding WHERE key = ANY(%s::text[])"
PLACE = ("pk", "claim", "wording", "page", "revision", "block", "start", "end")
# The frame comes as text, so that it is decoded only for rows that are new.
CONTENT = ("wording__text", "wording__title", Cast("wording__stored_frame", TextField()), "wording__vector_key")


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
    end: int
    text: str
    opens_source: bool
    frame: Frame
    match: Match
    meaning: float  # cosine

    @cached_property
    def length(self) -> int:
        """In words, nearly."""
        return len(self.frame.tokens) + len(self.frame.subject)

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(token.kind for token in self.frame.tokens)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(stem(token.text) for token in self.frame.tokens if token.kind == "name")

    @cached_property
    def phrases(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.frame.attribute))

    @cached_property
    def is_first_person(self) -> bool:
        return any(token.text in FIRST_PERSON for token in self.frame.tokens)


class Leads(NamedTuple):
    """Where one claim points."""

    pages: set[int]  # that it mentions
    names: dict[str, list[int]]  # its rare names, each with the wordings that have it too
    backlinks: set[int]  # wordings that mention its page, if they are few


class Retrieval:
    def __init__(self, question: Question, moment: Moment) -> None:
        self.question, self.moment = question, moment
        self.hits: dict[int, Hit] = {}
        self.matcher = TermMatcher(question)

    def fetch_matches(self) -> None:
        # The indexes hold every wording there has ever been, so look deeper while too few are in force.
        depth, vector = FETCH, self.question.vector
        while True:
            by_words = self.matcher.best_wordings(depth)
            nearest = vectors.nearest(vector, depth) if vector else []
            by_meaning = Wording.objects.filter(vector_key__any=nearest).values_list("pk", flat=True)
            self._load(Q(wording__any=[*by_words, *by_meaning]))
            if len(self.hits) >= 2 * FETCH // 3 or max(len(by_words), len(nearest)) < depth or depth >= MAX_FETCH:
                return
            depth *= 4

    def fetch_more(
        self, *, near: Collection[Hit] = (), pages: Collection[int] = (), wordings: Collection[int] = ()
    ) -> None:
        """What stands around some hits, what opens some pages, and some particular wordings."""
        around = (
            Q(revision=hit.revision, start__range=(hit.start - NEARBY_BYTES, hit.end + NEARBY_BYTES)) for hit in near
        )
        self._load(reduce(or_, around, Q(page__any=pages, start__lt=OPENING_BYTES) | Q(wording__any=wordings)))

    def pages_named(self) -> dict[int, str]:
        """The pages that the question names, each with its key."""
        found = list(
            page_names(self.moment).filter(key__any=possible_names(self.question.text)).values_list("key", "page")
        )
        inside_another = {key for key, _ in found for other, _ in found if key != other and f" {key} " in f" {other} "}
        return {page: key for key, page in found if key not in inside_another}

    def leads(self, hits: Collection[Hit]) -> dict[Hit, Leads]:
        own = Mention.objects.filter(wording__any=[hit.wording for hit in hits]).exclude(form=Form.HEADING)
        mentions = list(own.values_list("wording", "key", "form"))
        wanted = Q(key__any={key for _, key, _ in mentions}) | Q(page__any={hit.page for hit in hits})
        page_of = dict(Alias.objects.filter(self.moment.recorded, wanted).values_list("key", "page"))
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

    def _load(self, which: Q) -> None:
        found = in_force(self.moment).filter(which).values_list(*PLACE, *CONTENT)
        if not (new := [row for row in found if row[0] not in self.hits]):
            return
        matches = self.matcher.matches({row[PLACE.index("wording")] for row in new})
        vector = self.question.vector
        cosines = dict(rows(COSINES, [vector, [row[-1] for row in new]])) if vector else {}
        for evidence, claim, wording, page, revision, block, start, end, text, title, frame, key in new:
            place = evidence, claim, wording, page, revision, block, start, end
            opens_source = start <= len(f"{title}{BLOCK_SEPARATOR}".encode())
            fit = matches[wording], max(0.0, cosines.get(key, 0.0))
            self.hits[evidence] = Hit(*place, text, opens_source, Frame.from_json(json.loads(frame)), *fit)
