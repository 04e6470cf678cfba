"""Match a question's terms against the word index: as they are, in other forms, and by words of like meaning."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import accumulate, takewhile
from typing import NamedTuple

from tenants.counting import rough_count
from tenants.sql import rows
from wiki.models import Wording
from wiki.search.frequencies import COUNTS as COUNTS  # programs may import these two from here
from wiki.search.frequencies import STARTING_ALIKE as STARTING_ALIKE
from wiki.search.frequencies import counts_of, counts_starting
from wiki.search.question import Question, rarity, rarity_of

# Terms that start alike are mostly forms of one word, in any language, whether or not a stemmer knows it.
SHARED_START = 5
MOST_READ = 6000  # postings, to find the best wordings. The commonest terms, which count least, are left out
BEST = """
SELECT wording_id FROM (
    SELECT wording_id, max(weight * worth) AS score
    FROM unnest(%s::text[], %s::text[], %s::float8[]) AS form (term, asked, worth)
    JOIN wiki_posting ON wiki_posting.term = form.term COLLATE "C" GROUP BY wording_id, asked
) AS by_term GROUP BY 1 ORDER BY sum(score) DESC, 1 LIMIT %s
"""
WEIGHTS = "SELECT wording_id, term, weight FROM wiki_posting WHERE term = ANY(%s::text[]) AND wording_id = ANY(%s)"


class StandIn(NamedTuple):
    """An indexed term counts for this share of a term of the question."""

    asked: str
    share: float
    is_form: bool  # of the same word. Otherwise it is only alike in meaning


class Match(NamedTuple):
    """By term of the question."""

    words: dict[str, float]  # BM25, without the term's rarity
    likeness: dict[str, float]


class TermMatcher:
    def __init__(self, question: Question) -> None:
        asked, total = question.terms, rough_count(Wording)
        starts = {term[:SHARED_START] for term in asked if len(term) >= SHARED_START and term.isalpha()}
        alike = counts_starting(starts)
        related = {term for found in question.related.values() for term in found}
        self.counts = counts = alike | counts_of({*asked, *related} - alike.keys(), total)
        self.rarity = rarity_of(asked, counts, total)
        self.stand_ins: dict[str, list[StandIn]] = defaultdict(list)
        for term in asked:
            self.stand_ins[term].append(StandIn(term, 1, True))
            # A common stand-in is worth less than the rare term that it stands for.
            for form in alike.keys() - {term}:
                shared = len(list(takewhile(bool, map(str.__eq__, term, form))))
                if shared >= SHARED_START and (share := shared / max(len(term), len(form))) >= 0.5:
                    worth = rarity(counts[form] + counts.get(term, 0), total) / self.rarity[term]
                    self.stand_ins[form].append(StandIn(term, share * worth, True))
            for other, likeness in question.related.get(term, {}).items():
                if other in counts and other not in asked:
                    worth = min(1, rarity(counts[other], total) / self.rarity[term])
                    self.stand_ins[other].append(StandIn(term, likeness * worth, False))

    def best_wordings(self, limit: int) -> list[int]:
        forms = [
            (term, stand_in.asked, stand_in.share * self.rarity[stand_in.asked])
            for term, stand_ins in self.stand_ins.items()
            for stand_in in stand_ins
            if stand_in.is_form and term in self.counts
        ]
        forms.sort(key=lambda form: -form[2])
        read = accumulate(self.counts[term] for term, *_ in forms)
        forms = [form for form, so_far in zip(forms, read, strict=True) if so_far <= MOST_READ] or forms[:1]
        return [pk for (pk,) in rows(BEST, [*map(list, zip(*forms, strict=True)), limit])] if forms else []

    def matches(self, wording_ids: Collection[int]) -> dict[int, Match]:
        postings = defaultdict(list)
        for wording, *posting in rows(WEIGHTS, [list(self.stand_ins), list(wording_ids)]):
            postings[wording].append(tuple(posting))
        return {pk: self.match(postings[pk]) for pk in wording_ids}

    def match(self, postings: Iterable[tuple[str, float]]) -> Match:
        """From one wording's terms among `stand_ins`, each with its weight."""
        match = Match({}, {})
        for term, weight in postings:
            for asked, share, is_form in self.stand_ins[term]:
                found, score = (match.words, share * weight) if is_form else (match.likeness, share)
                found[asked] = max(score, found.get(asked, 0))
        return match
