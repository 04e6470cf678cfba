"""Decide whether the wiki covers a question, and which few claims make the answer."""

import math

import regex

from sources.language.english.asking import WANTS_A_QUESTION
from wiki.clocks import Moment, in_force
from wiki.models import Evidence
from wiki.pages import claims
from wiki.search.question import Question
from wiki.search.ranking import Ranked
from wiki.search.raw import Passage

ENOUGH = 0.92  # support, below which a question is declined
SURE = 1.05  # support, below which an answer says that it may miss the question
RAW_ADVANTAGE = 0.3  # by which unreviewed text must beat a claim that would have answered
MAX_CLAIMS = 3
# The share of the best claim's activation that earns another a place, unless the best has all that was asked.
WORTH_ADDING, WORTH_ADDING_TO_A_FULL_ANSWER = 0.02, 0.1
NEARLY_AS_GOOD = 0.85
MAX_STEPS = 30


def support(ranked: list[Ranked], question: Question) -> float:
    """How much of the question's rare words, and of its meaning, the best claims hold."""
    best = sorted(ranked, key=lambda found: -found.direct)[:MAX_CLAIMS]
    return _support(max(f.share for f in best), max(f.hit.meaning for f in best), question) if best else 0


def _support(share: float, meaning: float, question: Question) -> float:
    if not question.is_understood:
        return 2.6 * share
    # The same share of a longer question is less likely to be chance.
    return 1.3 * meaning + 0.75 * share + 0.1 * math.log(len(question.terms) or 1) - 0.1


def best_passages(passages: list[Passage], question: Question, *, against: float) -> list[Passage]:
    """Raw text that answers better than the wiki, whose support is `against`. Often none."""
    scored = [(_support(passage.share, passage.meaning, question), passage) for passage in passages[:MAX_CLAIMS]]
    if not scored or scored[0][0] < (against + RAW_ADVANTAGE if against >= ENOUGH else ENOUGH):
        return []
    return [passage for score, passage in scored if score >= NEARLY_AS_GOOD * scored[0][0]]


def best_claims(ranked: list[Ranked], question: Question, moment: Moment) -> list[int]:
    """The best few claims, or the whole of the best one's procedure, and the other side of any dispute."""
    best = best_few(ranked, question)
    chosen = _procedure(best[0].hit.evidence, moment) or [found.hit.claim for found in best]
    return list(dict.fromkeys([*chosen, *(rival for _, rival in claims.disputes(chosen, moment))]))


def best_few(ranked: list[Ranked], question: Question) -> list[Ranked]:
    def worth(found: Ranked) -> float:
        return found.direct + found.linked

    # The answer has few words to spend, so it takes the claims that give most for theirs.
    picked = sorted(_answering(ranked, question), key=lambda f: -worth(f) / (f.hit.length + 3))[:MAX_CLAIMS]
    best, *others = sorted(picked, key=lambda found: -worth(found))
    is_full = len(best.hit.match.words) == len(question.terms)
    least = worth(best) * (WORTH_ADDING_TO_A_FULL_ANSWER if is_full else WORTH_ADDING)
    return [best, *(f for f in others if f.via or (worth(f) >= least and not _is_another_case(f, best)))]


def _answering(ranked: list[Ranked], question: Question) -> list[Ranked]:
    """A question, as in a list of them, may match best of all and still answers nothing."""
    stating = [found for found in ranked if not found.hit.asks]
    wants_one = regex.search(WANTS_A_QUESTION, question.text, regex.I)
    return ranked if wants_one or support(stating, question) < ENOUGH else stating


def _is_another_case(found: Ranked, best: Ranked) -> bool:
    """True of San Francisco's floor beside Washington's: it is elsewhere, and lacks a word of the question."""
    return found.hit.page != best.hit.page and found.hit.match.words.keys() < best.hit.match.words.keys()


def _procedure(evidence_id: int, moment: Moment) -> list[int]:
    """The steps that a step belongs with, in order. Empty for any other claim."""
    if not Evidence.objects.filter(pk=evidence_id, ordinal__isnull=False).exists():
        return []
    step = Evidence.objects.select_related("wording").get(pk=evidence_id)
    siblings = in_force(moment).filter(
        source=step.source_id,
        wording__section=step.wording.section,
        wording__layout__level=step.wording.layout["level"],
        ordinal__isnull=False,
    )
    procedures: list[list[tuple[int, int]]] = []
    for claim, ordinal in siblings.order_by("start").values_list("claim", "ordinal"):
        if not procedures or (ordinal or 0) <= procedures[-1][-1][1]:
            procedures.append([])
        procedures[-1].append((claim, ordinal or 0))
    steps = next((found for found in procedures if (step.claim_id, step.ordinal or 0) in found), [])
    return [claim for claim, _ in steps] if len(steps) <= MAX_STEPS else []
