"""The two ways into a search: for a question, which follows links, and for a list of matches, which does not."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from wiki.clocks import Moment
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.search.clauses import AskedClause, clause_asked_for
from wiki.search.hits import Hit
from wiki.search.question import Question
from wiki.search.ranking import Ranked, best_matches, rank
from wiki.search.raw import RawPassage, raw_passages, read_again
from wiki.search.reranking import rerank
from wiki.search.retrieval import BREADTH, Retrieval
from wiki.search.typos import mended, typos_in
from wiki.store import reindexing

DEFAULT_LIMIT = 10
MAX_LIMIT = 200
LEAST_BREADTH = 50  # a list of matches follows no links, and so needs fewer claims to start from
LEAST_MEANING = 0.3  # the cosine below which a text that has none of the words is no match

Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class SearchResult:
    question: Question  # as it was searched for, which may have been by its words alone
    ranked: list[Ranked]  # best first, one for each claim
    passages: list[RawPassage]  # best first
    clause: AskedClause | None = None
    typos: Mapping[str, str] = field(default_factory=dict)  # each with the word that was searched for in its place


def find(question: Question, moment: Moment, *, with_raw_text: bool = False) -> SearchResult:
    """All that could answer a question: the claims in force and, if it is wanted, the text of search-only sources."""
    typos = typos_in(question.text, moment) if question.is_english else {}
    if typos:
        question = Question.of(mended(question.text, typos))

    def look_for(question: Question) -> SearchResult:
        retrieval = Retrieval(question, moment)
        ranked = rerank(rank(retrieval), retrieval)
        if clause := clause_asked_for(retrieval):
            first = [Ranked(hit, direct=1, linked=0, via=None, share=1) for hit in clause.hits]
            ranked = [*first, *(each for each in ranked if each.hit.claim not in clause.claims)]
        passages = read_again(raw_passages(question, moment), question) if with_raw_text else []
        return SearchResult(question, ranked, passages, clause, typos)

    return _falling_back_to_words(look_for, question)


def search(text: str, moment: Moment, *, limit: int = DEFAULT_LIMIT) -> list[ShownClaim]:
    """The claims that match by words or by meaning, best first."""
    return claims_of(search_hits(text, moment, limit=limit), moment)


def search_hits(text: str, moment: Moment, *, limit: int) -> list[Hit]:
    breadth = min(max(limit, LEAST_BREADTH), BREADTH)

    def look_for(question: Question) -> list[Hit]:
        retrieval = Retrieval(question, moment, breadth)
        hits = [hit for hit in best_matches(retrieval) if hit.match.words or hit.meaning >= LEAST_MEANING]
        if clause := clause_asked_for(retrieval):
            hits = [*clause.hits, *(hit for hit in hits if hit.claim not in clause.claims)]
        return hits[:limit]

    return _falling_back_to_words(look_for, Question.of(text))


def search_raw_text(text: str, moment: Moment) -> list[RawPassage]:
    """The sentences of search-only sources that match, best first."""
    found = _falling_back_to_words(lambda question: raw_passages(question, moment), Question.of(text))
    return [passage for passage in found if passage.share or passage.meaning >= LEAST_MEANING]


def claims_of(hits: list[Hit], moment: Moment) -> list[ShownClaim]:
    """Each hit's claim, with the evidence that matched first among its citations."""
    return claims.show([hit.claim for hit in hits], moment, preferring={hit.evidence for hit in hits})


def _falling_back_to_words(look_for: Callable[[Question], Outcome], question: Question) -> Outcome:
    """If the search meets a text that has no vector yet, search again as if there were no embedding model.

    Such a text would otherwise count as unrelated, and lose to a worse one that has its vector.
    """
    try:
        return look_for(question)
    except reindexing.MissingVectors:
        reindexing.queue()
        return look_for(replace(question, related={}, vector=None, is_understood=False))
