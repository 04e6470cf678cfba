"""Decide whether the wiki covers a question, and which few claims make the answer."""

from collections.abc import Mapping

from wiki import claims
from wiki.ask.question import Question
from wiki.ask.ranking import Ranked
from wiki.ask.raw import Passage
from wiki.clocks import Moment, in_force
from wiki.models import Evidence

ENOUGH = 0.8
RAW_ADVANTAGE = 0.25  # by which unreviewed text must beat a claim that would have answered
MAX_CLAIMS = 3
NEARLY_AS_GOOD = 0.85
MAX_STEPS = 30


def support(ranked: list[Ranked], rarity: Mapping[str, float], question: Question) -> float:
    """How much of the question's rare words, and of its meaning, the best claims hold."""
    asked = sum(rarity.values()) or 1
    shares = (
        (
            sum(rarity[term] for term in {*found.hit.matched, *(found.via.matched if found.via else ())}) / asked,
            found.hit,
        )
        for found in ranked[:5]
    )
    return max((_support(share, hit.meaning, question) for share, hit in shares), default=0)


def _support(share: float, meaning: float, question: Question) -> float:
    return share + meaning if question.vector else 2 * share


def best_passages(passages: list[Passage], question: Question, *, against: float) -> list[Passage]:
    """Raw text that answers better than the wiki, whose support is `against`. Often none."""
    scored = [(_support(passage.share, passage.meaning, question), passage) for passage in passages[:MAX_CLAIMS]]
    if not scored or scored[0][0] < (against + RAW_ADVANTAGE if against >= ENOUGH else ENOUGH):
        return []
    return [passage for score, passage in scored if score >= NEARLY_AS_GOOD * scored[0][0]]


def best_claims(ranked: list[Ranked], moment: Moment) -> list[int]:
    """The best claim and any nearly as good, with the rest of its procedure and the other side of any dispute."""
    best = ranked[0]
    close = [found.hit.claim for found in ranked[:MAX_CLAIMS] if found.score >= NEARLY_AS_GOOD * best.score]
    chosen = _procedure(best.hit.evidence, moment) or close
    return list(dict.fromkeys([*chosen, *(rival for _, rival in claims.disputes(chosen, moment))]))


def _procedure(evidence_id: int, moment: Moment) -> list[int]:
    """The steps that a step belongs with, in order. Empty for any other claim."""
    step = Evidence.objects.select_related("wording").get(pk=evidence_id)
    if step.ordinal is None:
        return []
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
    steps = next((found for found in procedures if (step.claim_id, step.ordinal) in found), [])
    return [claim for claim, _ in steps] if len(steps) <= MAX_STEPS else []
