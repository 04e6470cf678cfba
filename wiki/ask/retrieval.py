"""Fetch the claims that could answer a question, by words, by meaning and by links."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db import connection
from django.db.models import Count, F, Q

from sources.language.names import possible_names
from sources.language.terms import terms
from sources.vectors import question_vector
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Alias, Mention, Posting, Wording

MAX_TERMS = 60
FETCH = 300  # by each of words and meaning
MAX_FETCH = 20_000
FROM_ONE_PAGE = 40


@dataclass
class Hit:
    """One piece of evidence, with how well it matches."""

    evidence: int
    claim: int
    wording: int
    page: int
    revision: int
    block: int
    start: int
    vector_key: str
    matched: dict[str, float] = field(default_factory=dict)  # the question's terms that it has, with their BM25 scores
    meaning: float = 0.0  # cosine
    score: float = 0.0
    via: int | None = None  # the page whose claim led here

    @property
    def words(self) -> float:
        return sum(self.matched.values())


class Retrieval:
    def __init__(self, question: str, moment: Moment) -> None:
        self.question, self.moment = question, moment
        self.vector = question_vector(question)
        self.hits: dict[int, Hit] = {}
        wanted = list(dict.fromkeys(terms(question)))[:MAX_TERMS]
        counts = dict(Posting.objects.filter(term__in=wanted).values_list("term").annotate(found=Count("*")))
        total = Wording.objects.count()
        self.known = {term for term in wanted if term in counts}
        self.rarity = {t: math.log(1 + (total - counts.get(t, 0) + 0.5) / (counts.get(t, 0) + 0.5)) for t in wanted}

    def fetch_matches(self) -> None:
        # The indexes hold every wording there has ever been, so look deeper while too few are in force.
        depth = FETCH
        while True:
            by_words, by_meaning = self._best_by_words(depth), self._best_by_meaning(depth)
            self._load(Q(wording__in=[*by_words, *by_meaning]))
            if len(self.hits) >= FETCH // 2 or max(len(by_words), len(by_meaning)) < depth or depth >= MAX_FETCH:
                return
            depth *= 4

    def fetch_paragraphs(self, hits: Collection[Hit]) -> None:
        self._load(Q(revision__in={hit.revision for hit in hits}, block__in={hit.block for hit in hits}))

    def fetch_pages(self, page_ids: Collection[int]) -> None:
        """The opening claims of some pages. Their matching claims have come by words and meaning."""
        self._load(Q(page__in=page_ids, start__lt=100 * FROM_ONE_PAGE))

    def pages_named(self) -> dict[int, str]:
        """The pages that the question names, each with the words that name it."""
        runs = possible_names(self.question)
        found = list(page_names(self.moment).filter(key__in=runs).values_list("key", "page"))
        inside_another = {key for key, _ in found for other, _ in found if key != other and f" {key} " in f" {other} "}
        return {page: runs[key] for key, page in found if key not in inside_another}

    def pages_mentioned(self, hits: Collection[Hit]) -> list[tuple[int, int]]:
        """Pairs of a wording and a page that it mentions."""
        mentions = list(Mention.objects.filter(wording__in=[hit.wording for hit in hits]).values_list("wording", "key"))
        aliases = Alias.objects.filter(self.moment.recorded, key__in={key for _, key in mentions})
        page_of = dict(aliases.values_list("key", "page"))
        return [(wording, page_of[key]) for wording, key in mentions if key in page_of]

    def _best_by_words(self, depth: int) -> list[int]:
        return [
            wording
            for (wording,) in _rows(
                "SELECT wording_id FROM unnest(%s::text[], %s::float8[]) AS wanted (term, rarity) "
                "JOIN wiki_posting USING (term) GROUP BY 1 ORDER BY sum(weight * rarity) DESC, 1 LIMIT %s",
                [list(self.rarity), list(self.rarity.values()), depth],
            )
        ]

    def _best_by_meaning(self, depth: int) -> list[int]:
        if not self.vector:
            return []
        nearest = _rows(
            "SELECT key FROM sources_embedding ORDER BY vector <#> %s::halfvec LIMIT %s", [self.vector, depth]
        )
        wordings = list(Wording.objects.filter(vector_key__in=[key for (key,) in nearest]).values_list("pk", flat=True))
        # Vectors of text that awaits review have no wording. They still count towards the depth reached.
        return wordings + [0] * (len(nearest) - len(wordings))

    def _load(self, which: Q) -> None:
        columns = ("pk", "claim", "wording", "page", "revision", "block", "start", F("wording__vector_key"))
        rows = in_force(self.moment).filter(which).values_list(*columns)
        new = [Hit(*row) for row in rows if row[0] not in self.hits]
        if not new:
            return
        matched: dict[int, dict[str, float]] = {hit.wording: {} for hit in new}
        for wording, term, weight in _rows(
            "SELECT wording_id, term, weight FROM wiki_posting WHERE term = ANY(%s::text[]) AND wording_id = ANY(%s)",
            [list(self.known), list(matched)],
        ):
            matched[wording][term] = weight * self.rarity[term]
        query = "SELECT key, -(vector <#> %s::halfvec) FROM sources_embedding WHERE key = ANY(%s::text[])"
        cosines = dict(_rows(query, [self.vector, [hit.vector_key for hit in new]])) if self.vector else {}
        for hit in new:
            hit.matched, hit.meaning = matched[hit.wording], max(0.0, cosines.get(hit.vector_key, 0.0))
            self.hits[hit.evidence] = hit


def _rows(query: str, parameters: list) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return cursor.fetchall()
