"""Decide whether Trail is sure of an answer, and which few claims make it."""

import math
from dataclasses import dataclass, field
from itertools import product

import regex

from sources.language.english.asking import WANTS_A_QUESTION
from wiki.answers.completing import completed, with_exceptions
from wiki.answers.computed.results import Computation
from wiki.answers.sureness import margin_of_claim, margin_of_reading, margin_of_support
from wiki.clocks import Moment
from wiki.models import Answer
from wiki.pages import claims
from wiki.search.question import Question
from wiki.search.ranking import Ranked
from wiki.search.raw import RawPassage
from wiki.search.reranking import points
from wiki.search.searching import SearchResult

MAX_CLAIMS = 3
# In points of the reranker's.
RAW_ADVANTAGE = 3  # by which unreviewed text must beat a claim that would have answered
NEARLY_AS_GOOD = 2
# With no reranker: the share of the best claim's activation that earns its neighbour a place.
WORTH_ADDING = 0.1
# Some link leads on from nearly every claim. One that passes less activation than this is no part of the answer.
WORTH_FOLLOWING = 0.1


@dataclass(frozen=True)
class Choice:
    """What an answer rests on."""

    mode: Answer.Mode
    claims: list[int] = field(default_factory=list)
    passages: list[RawPassage] = field(default_factory=list)
    computation: Computation | None = None


def choose(found: SearchResult, computation: Computation | None, moment: Moment) -> Choice:
    """A computation comes first, then raw text that clearly beats the wiki, then claims of which Trail is sure."""
    if computation:
        return Choice(Answer.Mode.COMPUTED, list(computation.claims), computation=computation)
    if clause := found.clause:
        if not clause.claims or not clause.is_sure:
            return Choice(Answer.Mode.NONE)
        return Choice(Answer.Mode.COMPILED, _with_rivals(with_exceptions(clause.claims, moment), moment))
    candidates = _candidates(found, moment)
    margin = _margin_of_first(candidates, found)
    if passages := _best_passages(found.passages, found.question, against=margin):
        return Choice(Answer.Mode.RAW, passages=passages)
    if margin < 0 or _is_one_row_of_many(candidates, found.question):
        return Choice(Answer.Mode.NONE)
    best = [each.hit for each in _best_few(candidates, found, moment)]
    return Choice(Answer.Mode.COMPILED, _with_rivals(completed(best, found.question, moment), moment))


def _candidates(found: SearchResult, moment: Moment) -> list[Ranked]:
    """The claims that may answer, best first. What only drafts say is left out, if the rest will do."""
    ranked = [each for each in found.ranked if each.reading]
    if ranked:
        ranked.sort(key=lambda each: -points(each))
    else:
        ranked = sorted(found.ranked, key=lambda each: (each.is_another_case, -_activation(each)))
    # A claim that is a question may match best of all, and still answer nothing.
    if not regex.search(WANTS_A_QUESTION, found.question.text, regex.I):
        ranked = [each for each in ranked if not each.hit.is_question]
    drafted = claims.only_drafted([each.hit.claim for each in ranked], moment)
    approved = [each for each in ranked if each.hit.claim not in drafted]
    return approved if _margin_of_first(approved, found) >= 0 else ranked


def _margin_of_first(candidates: list[Ranked], found: SearchResult) -> float:
    return margin_of_claim(candidates[0], found.ranked, found.question) if candidates else -math.inf


def _best_passages(passages: list[RawPassage], question: Question, *, against: float) -> list[RawPassage]:
    """The raw text that answers better than the wiki, whose margin is `against`. Often there is none."""
    margins = [
        margin_of_reading(each.reading) if each.reading else margin_of_support(each.share, each.meaning, question)
        for each in passages[:MAX_CLAIMS]
    ]
    needed = against + RAW_ADVANTAGE if against >= 0 else 0
    if not margins or margins[0] < needed:
        return []
    return [passages[at] for at, margin in enumerate(margins) if margin >= margins[0] - NEARLY_AS_GOOD]


def _is_one_row_of_many(candidates: list[Ranked], question: Question) -> bool:
    """Whether the question fits more of a table's rows than an answer holds. A few would pass for all, or for a sum."""
    best = candidates[0]
    matched = best.hit.match.words.keys()
    alike = [
        each
        for each in candidates
        if each.hit.is_row and not each.is_another_case
        if each.hit.match.words.keys() == matched and _is_nearly_as_good(each, best)
    ]
    most = MAX_CLAIMS if len(matched) == len(question.terms) else 1
    return best.hit.is_row and len(alike) > most


def _best_few(candidates: list[Ranked], found: SearchResult, moment: Moment) -> list[Ranked]:
    """The best claim, those of its section that are nearly as good, and those that its links lead to."""
    best, *others = candidates
    beside = [each for each in others[: MAX_CLAIMS - 1] if _is_beside(each, best) and _is_nearly_as_good(each, best)]
    by_activation = sorted(found.ranked, key=lambda each: -_activation(each))[:MAX_CLAIMS]
    linked = [each for each in by_activation if _continues(each, best) or _continues(best, each)]
    sure = [each for each in candidates if each.reading and margin_of_claim(each, found.ranked, found.question) >= 0]
    dissenting = [each for each in sure if _gives_another_amount(each, best)][:1]
    return list(dict.fromkeys([*_weightier(sure, best, moment), best, *dissenting, *beside, *linked]))[:MAX_CLAIMS]


def _gives_another_amount(other: Ranked, best: Ranked) -> bool:
    """Two sources that both answer may disagree though no conflict was found, and a reader must then see both."""
    ours, theirs = best.hit.frame, other.hit.frame
    if other.hit.revision == best.hit.revision or not theirs.comparable or ours.within != theirs.within:
        return False
    pairs = [(x, y) for x, y in product(ours.measures, theirs.measures) if x.what == y.what]
    return bool({x.what for x, _ in pairs} - {x.what for x, y in pairs if x.agrees_with(y)})


def _weightier(sure: list[Ranked], best: Ranked, moment: Moment) -> list[Ranked]:
    """The sure answer with most authority, if it has more than the best one. Informal texts tend to match better."""
    if len(sure) < 2:
        return []
    authority = claims.authority_of([each.hit.claim for each in sure], moment)
    weightiest = max(sure, key=lambda each: authority[each.hit.claim])
    return [] if weightiest is best else [weightiest]


def _is_beside(other: Ranked, best: Ranked) -> bool:
    is_same_section = (other.hit.revision, other.hit.section) == (best.hit.revision, best.hit.section)
    return is_same_section and not other.is_another_case


def _is_nearly_as_good(other: Ranked, best: Ranked) -> bool:
    if other.reading:
        return points(other) >= points(best) - NEARLY_AS_GOOD
    return _activation(other) >= WORTH_ADDING * _activation(best)


def _continues(other: Ranked, start: Ranked) -> bool:
    return other.via is start.hit and other.linked >= WORTH_FOLLOWING and not other.hit.is_question


def _activation(each: Ranked) -> float:
    return each.direct + each.linked


def _with_rivals(chosen: list[int], moment: Moment) -> list[int]:
    """With the claims that dispute them. One that has more authority than what it disputes comes first."""
    if not (pairs := claims.disputes(chosen, moment)):
        return chosen
    authority = claims.authority_of({claim for pair in pairs for claim in pair}, moment)
    leading = [rival for claim, rival in pairs if claim == chosen[0] and authority[rival] > authority[claim]]
    leading.sort(key=lambda rival: -authority[rival])
    return list(dict.fromkeys([*leading, *chosen, *(rival for _, rival in pairs)]))
