"""Answer a question in the words of the best claims, or decline."""

from dataclasses import dataclass

from tenants.actors import Actor
from tenants.errors import Refusal
from wiki import claims
from wiki.ask.ranking import Ranking, rank
from wiki.claims import ShownClaim
from wiki.clocks import Moment, in_force
from wiki.models import Answer, Evidence

DEFAULT_LIMIT = 10
MAX_LIMIT = 200
MAX_QUESTION_LENGTH = 2000
MAX_CLAIMS = 3
NEARLY_AS_GOOD = 0.9
MAX_STEPS = 30
DECLINED = "The wiki does not cover this question."
WARNINGS = {"stale": "a change to this is waiting for review", "disputed": "disputed"}


@dataclass(frozen=True)
class Reply:
    answer: Answer
    evidence: list[ShownClaim]  # the answer's [1] is the first of these
    cited: int  # how many of them the answer rests on


def ask(question: str, moment: Moment, *, actor: Actor, limit: int = DEFAULT_LIMIT) -> Reply:
    ranking = rank(checked(question), moment)
    chosen = _choose(ranking, moment) if _is_covered(ranking) else []
    order = list(dict.fromkeys([*chosen, *(hit.claim for hit in ranking.hits)]))[: max(limit, len(chosen))]
    evidence = claims.show(order, moment, preferring={hit.evidence for hit in ranking.hits})
    cited = [claim for claim in evidence if claim.best.claim_id in chosen]
    answer = Answer.objects.create(
        question=question,
        text="\n".join(_line(claim, mark) for mark, claim in enumerate(cited, 1)) or DECLINED,
        mode=Answer.Mode.COMPILED if cited else Answer.Mode.NONE,
        claims=chosen,
        as_of=moment.as_of,
        valid_on=moment.valid_on,
        asked_by=actor.name,
    )
    return Reply(answer, evidence, len(cited))


def search(query: str, moment: Moment, *, limit: int = DEFAULT_LIMIT) -> list[ShownClaim]:
    hits = rank(checked(query), moment).hits[:limit]
    return claims.show([hit.claim for hit in hits], moment, preferring={hit.evidence for hit in hits})


def checked(question: str) -> str:
    if not question.strip() or len(question) > MAX_QUESTION_LENGTH:
        raise Refusal(f"A question must have 1 to {MAX_QUESTION_LENGTH} characters.")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in question):
        raise Refusal("A question cannot hold NUL characters or broken Unicode.")
    return question


def _is_covered(ranking: Ranking) -> bool:
    """Whether some claim has most of the question's rare words, or much of its meaning."""
    asked = sum(ranking.rarity.values()) or 1
    for hit in ranking.hits[:5]:
        share = sum(ranking.rarity[term] for term in hit.matched) / asked
        if share + hit.meaning >= 0.8 if ranking.has_meaning else share >= 0.35:
            return True
    return False


def _choose(ranking: Ranking, moment: Moment) -> list[int]:
    """The best claim and any nearly as good, with the rest of its procedure and the other side of any dispute."""
    best = ranking.hits[0]
    close = [hit.claim for hit in ranking.hits[:MAX_CLAIMS] if hit.score >= NEARLY_AS_GOOD * best.score]
    chosen = _procedure(best.evidence, moment) or close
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


def _line(claim: ShownClaim, mark: int) -> str:
    step = claim.best.ordinal
    warnings = "".join(f" ({WARNINGS[flag]})" for flag in claim.flags)
    return f"{'' if step is None else f'{step}. '}{claim.text} [{mark}]{warnings}"
