"""Match a question's terms against the word index: as they are, in other forms, and by words of like meaning."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, takewhile
from typing import NamedTuple

from tenants.counting import rough_count
from tenants.sql import rows
from wiki.models import Wording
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


class StandIn(NamedTuple):
    """An indexed term counts for this share of a term of the question."""

    asked: str
    share: float
    is_form: bool  # of the same word. Otherwise it is only alike in meaning


class Match(NamedTuple):
    """How well one wording matches each term of the question."""

    words: dict[str, float]  # the BM25 weight of the term or a form of it, without the term's rarity
    likeness: dict[str, float]  # of the wording's word that is closest to the term in meaning


class TermMatcher:
    """Knows which indexed terms count for each term of a question, and for how much."""

    def __init__(self, question: Question) -> None:
        asked, self.total = question.terms, rough_count(Wording)
        starts = {term[:SHARED_START] for term in asked if len(term) >= SHARED_START and term.isalpha()}
        starting_alike = counts_starting(starts)
        related = {term for found in question.related.values() for term in found}
        self.counts = starting_alike | counts_of({*asked, *related} - starting_alike.keys(), self.total)
        self.rarity = rarity_of(asked, self.counts, self.total)
        self.stand_ins: dict[str, list[StandIn]] = defaultdict(list)
        for term in asked:
            self.stand_ins[term].append(StandIn(term, 1, is_form=True))
            for form in starting_alike.keys() - {term}:
                self._add_form(term, form)
            for other, likeness in question.related.get(term, {}).items():
                if other in self.counts and other not in asked:
                    # A common stand-in is worth less than the rare term that it stands for.
                    worth = min(1, rarity(self.counts[other], self.total) / self.rarity[term])
                    self.stand_ins[other].append(StandIn(term, likeness * worth, is_form=False))

    def _add_form(self, term: str, form: str) -> None:
        shared = sum(takewhile(bool, map(str.__eq__, term, form)))  # the length of their common start
        share = shared / max(len(term), len(form))
        if shared >= SHARED_START and share >= 0.5:
            worth = rarity(self.counts[form] + self.counts.get(term, 0), self.total) / self.rarity[term]
            self.stand_ins[form].append(StandIn(term, share * worth, is_form=True))

    def best_wordings(self, limit: int) -> list[int]:
        """The ids of the wordings that score highest by BM25, whether or not they are in force."""
        forms = [
            (term, stand_in.asked, stand_in.share * self.rarity[stand_in.asked])
            for term, stand_ins in self.stand_ins.items()
            for stand_in in stand_ins
            if stand_in.is_form and term in self.counts
        ]
        if not forms:
            return []
        forms.sort(key=lambda form: -form[2])
        postings_read = accumulate(self.counts[term] for term, _, _ in forms)
        affordable = sum(so_far <= MOST_READ for so_far in postings_read)
        terms, asked, worths = map(list, zip(*forms[: affordable or 1], strict=True))
        return [pk for (pk,) in rows(BEST, [terms, asked, worths, limit])]

    def match(self, postings: Iterable[tuple[str, float]]) -> Match:
        """`postings` are those of one wording's terms that are among `stand_ins`, each with its weight."""
        words: dict[str, float] = {}
        likeness: dict[str, float] = {}
        for term, weight in postings:
            for asked, share, is_form in self.stand_ins[term]:
                if is_form:
                    words[asked] = max(share * weight, words.get(asked, 0))
                else:
                    likeness[asked] = max(share, likeness.get(asked, 0))
        return Match(words, likeness)
