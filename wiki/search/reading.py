"""Have the reranker read passages beside a question, and say how well each answers it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from sources.language.reranker import RERANKER, reranker
from wiki.search.question import Question

MEANING = 12  # points of the reranker's for a cosine of 1. The two models make different mistakes
READ_AGAIN = 5


class Passage(NamedTuple):
    title: str
    text: str
    in_context: str  # under its title and heading
    meaning: float
    can_answer: bool = True  # false of a look-alike, which is not worth a second reading


class Reading(NamedTuple):
    fit: float  # the reranker's score
    meaning: float
    # The score of its document's title alone. Only the best passages have one, and only they can be a sure answer.
    title_fit: float | None = None

    @property
    def score(self) -> float:
        return self.fit + MEANING * self.meaning


def read(question: Question, passages: Sequence[Passage]) -> list[Reading]:
    """A reading for each passage. There are none without the reranker, or for a question that is not in English."""
    model = RERANKER.if_loadable(reranker, settings.RERANKER) if question.is_understood else None
    if not model:
        return []
    fit: dict[str, float] = {}

    def score_new(texts: list[str]) -> None:
        new = list(dict.fromkeys(text for text in texts if text not in fit))
        fit.update(zip(new, model.scores(question.gist, new), strict=True))

    def first_reading(passage: Passage) -> Reading:
        return Reading(fit[passage.in_context], passage.meaning)

    score_new([passage.in_context for passage in passages])
    possible = [passage for passage in passages if passage.can_answer]
    best = sorted(possible, key=lambda passage: -first_reading(passage).score)[:READ_AGAIN]
    # Headings help a claim that leans on them, and drown one that does not. So the best are also read alone.
    score_new([text for passage in best for text in (passage.text, passage.title)])

    def reading(passage: Passage) -> Reading:
        if passage not in best:
            return first_reading(passage)
        return Reading(max(fit[passage.in_context], fit[passage.text]), passage.meaning, fit[passage.title])

    return [reading(passage) for passage in passages]
