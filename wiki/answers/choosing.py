"""Decide whether the wiki covers a question, and which few claims make the answer."""

import math
from dataclasses import dataclass, field

import regex

from sources.language.english.asking import WANTS_A_QUESTION
from wiki.answers.completing import completed, with_exceptions
from wiki.answers.computed.results import Computation
from wiki.clocks import Moment
from wiki.models import Answer
from wiki.pages import claims
from wiki.search.question import Question
from wiki.search.ranking import Ranked
from wiki.search.raw import RawPassage
from wiki.search.searching import SearchResult

# Support measures how much of a question's rare words, and of its meaning, some text holds.
ENOUGH = 0.92  # with less support, a question is declined
SURE = 1.05  # with less support, an answer says that it may miss the question
RAW_ADVANTAGE = 0.3  # the support by which unreviewed text must beat a claim that would have answered
NEARLY_AS_GOOD = 0.85  # the share of the best raw passage's support that earns another a place
MAX_CLAIMS = 3
# The share of the best claim's activation that earns another a place, unless the best has all that was asked.
WORTH_ADDING, WORTH_ADDING_TO_A_FULL_ANSWER = 0.02, 0.1


@dataclass(frozen=True)
class Choice:
    """What an answer rests on."""

    mode: Answer.Mode
    claims: list[int] = field(default_factory=list)
    passages: list[RawPassage] = field(default_factory=list)
    computation: Computation | None = None
    is_sure: bool = True


def choose(found: SearchResult, computation: Computation | None, moment: Moment) -> Choice:
    """A computation comes first, then raw text that clearly beats the wiki, then claims. Otherwise Trail declines."""
    if computation:
        return Choice(Answer.Mode.COMPUTED, list(computation.claims), computation=computation)
    if clause := found.clause:
        mode = Answer.Mode.COMPILED if clause.claims else Answer.Mode.NONE
        return Choice(mode, _with_rivals(with_exceptions(clause.claims, moment), moment), is_sure=clause.is_sure)
    support = _support_of_best(found.ranked, found.question)
    if passages := _best_passages(found.passages, found.question, against=support):
        return Choice(Answer.Mode.RAW, passages=passages)
    if support >= ENOUGH:
        return Choice(Answer.Mode.COMPILED, _best_claims(found, moment), is_sure=support >= SURE)
    return Choice(Answer.Mode.NONE)


def _support_of_best(ranked: list[Ranked], question: Question) -> float:
    best = sorted(ranked, key=lambda each: -each.direct)[:MAX_CLAIMS]
    if not best:
        return 0
    return _support(max(each.share for each in best), max(each.hit.meaning for each in best), question)


def _support(share: float, meaning: float, question: Question) -> float:
    if not question.is_understood:
        return 2.6 * share
    # The same share of a longer question is less likely to be chance.
    return 1.3 * meaning + 0.75 * share + 0.1 * math.log(len(question.terms) or 1) - 0.1


def _best_passages(passages: list[RawPassage], question: Question, *, against: float) -> list[RawPassage]:
    """The raw text that answers better than the wiki, whose support is `against`. Often there is none."""
    supports = [_support(passage.share, passage.meaning, question) for passage in passages[:MAX_CLAIMS]]
    needed = against + RAW_ADVANTAGE if against >= ENOUGH else ENOUGH
    if not supports or supports[0] < needed:
        return []
    return [passages[at] for at, support in enumerate(supports) if support >= NEARLY_AS_GOOD * supports[0]]


def _best_claims(found: SearchResult, moment: Moment) -> list[int]:
    """The best few claims, with what they cannot be given without."""
    ranked = _approved(found.ranked, found.question, moment)
    best = [each.hit.evidence for each in _best_few(ranked, found.question)]
    return _with_rivals(completed(best, found.question, moment), moment)


def _with_rivals(chosen: list[int], moment: Moment) -> list[int]:
    rivals = [rival for _, rival in claims.disputes(chosen, moment)]
    return list(dict.fromkeys([*chosen, *rivals]))


def _best_few(ranked: list[Ranked], question: Question) -> list[Ranked]:
    def worth(each: Ranked) -> float:
        return each.direct + each.linked

    # The answer has few words to spend, so it takes the claims that give most for theirs.
    by_worth_per_word = sorted(_statements(ranked, question), key=lambda each: -worth(each) / (each.hit.length + 3))
    best, *others = sorted(by_worth_per_word[:MAX_CLAIMS], key=lambda each: -worth(each))
    is_full = len(best.hit.match.words) == len(question.terms)
    least = worth(best) * (WORTH_ADDING_TO_A_FULL_ANSWER if is_full else WORTH_ADDING)
    added = [each for each in others if each.via or (worth(each) >= least and not _is_another_case(each, best))]
    return [best, *added]


def _approved(ranked: list[Ranked], question: Question, moment: Moment) -> list[Ranked]:
    """Leave out what only drafts say, if the rest will do."""
    drafted = claims.only_drafted([each.hit.claim for each in ranked], moment)
    approved = [each for each in ranked if each.hit.claim not in drafted]
    return approved if _support_of_best(approved, question) >= ENOUGH else ranked


def _statements(ranked: list[Ranked], question: Question) -> list[Ranked]:
    """Leave out claims that are questions, if the rest will do. One may match best of all and still answer nothing."""
    stating = [each for each in ranked if not each.hit.is_question]
    wants_a_question = regex.search(WANTS_A_QUESTION, question.text, regex.I)
    return ranked if wants_a_question or _support_of_best(stating, question) < ENOUGH else stating


def _is_another_case(other: Ranked, best: Ranked) -> bool:
    """Whether a claim is on another page and lacks a word of the question, as one about another office would."""
    return other.hit.page != best.hit.page and other.hit.match.words.keys() < best.hit.match.words.keys()
