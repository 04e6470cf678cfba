"""Whether Trail is sure that a claim, or a sentence of a search-only source, answers a question.

Each function gives a margin, and Trail is sure from 0 upwards. Margins compare only within one search.
benchmarks/sure_answers.py shows what a higher or a lower line would do.
"""

import math
from collections.abc import Sequence

from wiki.search.question import Question
from wiki.search.ranking import Ranked
from wiki.search.reading import Reading

SURE = 7.9  # the points that a reading needs
MEANING = 6  # points for a cosine of 1
# A passage scores well just for being on the subject. What its title scores alone shows how much of that there is.
TITLE_DISCOUNT = 0.6
UNRELATED_TITLE = -8
# The reranker misses many paraphrases. One is believed if the first ranking saw no other answer either.
ONLY_MATCH, CLEAR_LEAD = 0.95, 6.0

# With no reranker, support measures how much of a question's rare words, and of its meaning, some text holds.
SURE_SUPPORT = 1.05
POINTS_FOR_SUPPORT = 10  # which puts both kinds of margin on about one scale


def margin_of_claim(claim: Ranked, ranked: Sequence[Ranked], question: Question) -> float:
    if claim.is_another_case:
        return -math.inf
    if not claim.reading:
        return margin_of_support(claim.share, claim.hit.meaning, question)
    margin = margin_of_reading(claim.reading)
    return max(margin, 0) if _stands_alone(claim, ranked) else margin


def margin_of_reading(reading: Reading) -> float:
    if reading.title_fit is None:
        return -math.inf
    return reading.fit + MEANING * reading.meaning - TITLE_DISCOUNT * reading.title_fit - SURE


def margin_of_support(share: float, meaning: float, question: Question) -> float:
    if question.is_understood:
        # The same share of a longer question is less likely to be chance.
        support = 1.3 * meaning + 0.75 * share + 0.1 * math.log(len(question.terms) or 1) - 0.1
    else:
        support = 2.6 * share
    return POINTS_FOR_SUPPORT * (support - SURE_SUPPORT)


def _stands_alone(claim: Ranked, ranked: Sequence[Ranked]) -> bool:
    reading = claim.reading
    if not reading or reading.title_fit is None or reading.title_fit > UNRELATED_TITLE:
        return False
    others = [each.reading.score for each in ranked if each.reading and each.hit is not claim.hit]
    return claim.direct >= ONLY_MATCH and bool(others) and reading.score - max(others) >= CLEAR_LEAD
