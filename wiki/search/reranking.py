"""Put the best few claims in the order in which the reranker, which reads each beside the question, would have them."""

from collections import Counter
from collections.abc import Hashable
from itertools import pairwise

from wiki.search.cases import other_cases
from wiki.search.hits import Hit
from wiki.search.ranking import Ranked
from wiki.search.reading import Passage, read
from wiki.search.retrieval import Retrieval
from wiki.search.signals import ADJACENT_BYTES
from wiki.store.indexing import searchable_text

CANDIDATES = 24
MAX_WORDS_READ = 800  # long claims and long questions are slow to read, so fewer of them are
LEADERS = 3
CHAINED = 0.2  # the activation that links must pass on, in all, for a question to count as one of several hops
ANOTHER_CASE = 4  # points that a claim loses for being about another place, party or year
SAME_PARAGRAPH = 2  # points that it loses for each leader from its paragraph or list


def rerank(ranked: list[Ranked], retrieval: Retrieval) -> list[Ranked]:
    """The reranker chooses the first three, and then its order and the first ranking's take turns.

    It reads each claim alone, and so cannot see a chain. Where links carry much, it chooses only the first.
    """
    candidates = _affordable(ranked[:CANDIDATES], retrieval)
    hits = [each.hit for each in candidates]
    others = other_cases(hits, retrieval)
    candidates = [each._replace(is_another_case=each.hit in others) for each in candidates]
    asked_before = _questions_before(retrieval)
    if readings := read(retrieval.question, [_passage(each, asked_before.get(each.hit)) for each in candidates]):
        candidates = [each._replace(reading=reading) for each, reading in zip(candidates, readings, strict=True)]
        by_points = sorted(candidates, key=lambda each: -points(each))
        if sum(each.linked for each in ranked) >= CHAINED:
            first = by_points[:1]
        else:
            in_turns = [each for pair in zip(candidates, by_points, strict=True) for each in pair]
            first = [*_leaders(by_points), *in_turns]
        candidates = list(dict.fromkeys([*first, *candidates]))
    return [*candidates, *ranked[len(candidates) :]]


def points(each: Ranked) -> float:
    assert each.reading
    return each.reading.score - ANOTHER_CASE * each.is_another_case


def _affordable(ranked: list[Ranked], retrieval: Retrieval) -> list[Ranked]:
    words_left = MAX_WORDS_READ
    for at, each in enumerate(ranked):
        words_left -= len(retrieval.question.terms) + each.hit.length
        if words_left < 0 and at >= LEADERS:
            return ranked[:at]
    return ranked


def _passage(each: Ranked, asked_before: Hit | None) -> Passage:
    hit = each.hit
    said = f"{asked_before.text} {hit.text}" if asked_before else hit.text
    in_context = searchable_text(hit.title, hit.section, said)
    return Passage(hit.title, hit.text, in_context, hit.meaning, can_answer=not each.is_another_case)


def _questions_before(retrieval: Retrieval) -> dict[Hit, Hit]:
    """In a list of questions and answers, an answer means little without its question."""
    in_order = sorted(retrieval.hits.values(), key=lambda hit: (hit.revision, hit.start))
    return {
        hit: before
        for before, hit in pairwise(in_order)
        if before.is_question and before.revision == hit.revision and hit.start - before.end <= ADJACENT_BYTES
    }


def _leaders(by_points: list[Ranked]) -> list[Ranked]:
    """Three claims from one paragraph give a reader one chance, and three from different ones give three."""
    left = list(by_points)
    leaders: list[Ranked] = []
    taken: Counter[Hashable] = Counter()
    while left and len(leaders) < LEADERS:
        best = max(left, key=lambda each: points(each) - SAME_PARAGRAPH * taken[each.hit.paragraph_or_list])
        left.remove(best)
        leaders.append(best)
        taken[best.hit.paragraph_or_list] += 1
    return leaders
