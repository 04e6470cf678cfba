"""Answer a question: compute it if that can be done, otherwise quote the best claims, or raw text, or decline."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import regex

from sources.language.english.asking import WANTS_A_QUOTATION
from sources.language.terms import words
from tenants import jobs
from tenants.actors import Actor
from wiki.answers import choosing
from wiki.answers.computed.questions import compute
from wiki.answers.computed.results import Computation
from wiki.clocks import Moment
from wiki.models import Answer
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.search import raw
from wiki.search.hits import Hit
from wiki.search.question import Question, put
from wiki.search.ranking import Ranked, matches, rank
from wiki.search.retrieval import FETCH, Retrieval

DEFAULT_LIMIT = 10
MAX_LIMIT = 200
LEAST_BREADTH = 50  # of a search, which follows no links and so needs fewer claims to start from
DECLINED = "The wiki does not cover this question."
UNSURE = "This is the nearest that the wiki comes, and it may not answer the question."
WARNINGS = {"stale": "a change to this is waiting for review", "disputed": "disputed"}
PROMOTION_JOB = "curation.tasks.promote_source"


class Step(NamedTuple):
    """A claim on one page led to another page."""

    page: str
    title: str
    anchor: str
    led_to: str
    led_to_title: str


@dataclass(frozen=True)
class Reply:
    answer: Answer
    claims: list[ShownClaim]
    cited: int  # how many of the claims the answer rests on. They come first, and [1] is the first
    passages: list[raw.Passage] = field(default_factory=list)  # what a raw answer rests on instead
    trail: list[Step] = field(default_factory=list)
    computation: Computation | None = None

    @property
    def evidence(self) -> list[raw.Passage | ShownClaim]:
        return [*self.passages, *self.claims]


def ask(
    text: str,
    moment: Moment,
    *,
    actor: Actor,
    limit: int = DEFAULT_LIMIT,
    budget: int | None = None,
) -> Reply:
    """Evidence is cut at `limit` claims and `budget` words, but always holds all that the answer cites."""
    return put(text, lambda question: _answer(question, moment, actor, limit, budget))


def _answer(question: Question, moment: Moment, actor: Actor, limit: int, budget: int | None) -> Reply:
    text = question.text
    ranked = rank(Retrieval(question, moment))
    support = choosing.support(ranked, question)
    answer = Answer(question=text, as_of=moment.as_of, valid_on=moment.valid_on, asked_by=actor.name, claims=[])
    passages: list[raw.Passage] = []
    if computation := compute(text, moment, unreviewed_changes=claims.additions_wait(moment)):
        answer.mode, answer.value, answer.claims = Answer.Mode.COMPUTED, computation.value, list(computation.claims)
        # The question may have named another day.
        moment = replace(moment, valid_on=computation.valid_on)
        answer.valid_on = moment.valid_on
    else:
        unreviewed = [] if actor.is_reader else raw.passages(question, moment)
        passages = choosing.best_passages(unreviewed, question, against=support)
        if support >= choosing.ENOUGH and not passages:
            answer.claims = choosing.best_claims(ranked, question, moment)
        answer.mode = Answer.Mode.RAW if passages else Answer.Mode.COMPILED if answer.claims else Answer.Mode.NONE

    first = answer.claims[:limit] if computation else answer.claims
    order = list(dict.fromkeys([*first, *(found.hit.claim for found in ranked)]))[
        : max(limit - len(passages), len(first))
    ]
    shown = claims.show(order, moment, preferring={found.hit.evidence for found in ranked})
    cited = [claim for claim in shown if claim.best.claim_id in first]
    shown = cited + _within(shown[len(cited) :], budget, spent=sum(len(words(claim.text)) for claim in cited))
    quoting = bool(regex.search(WANTS_A_QUOTATION, text, regex.I))
    quoted = _raw_text(passages) or _claims_text(cited, quoting=quoting, is_sure=support >= choosing.SURE)
    answer.text = computation.text if computation else quoted or DECLINED
    answer.raw_sources = sorted({passage.excerpt.revision.source_id for passage in passages})
    answer.save()
    _promote_useful_sources(answer)
    return Reply(answer, shown, len(cited), passages, _trail(ranked, shown), computation)


def search(query: str, moment: Moment, *, limit: int = DEFAULT_LIMIT) -> list[ShownClaim]:
    return claims_of(search_hits(query, moment, wanted=limit)[:limit], moment)


def search_hits(query: str, moment: Moment, *, wanted: int = FETCH) -> list[Hit]:
    breadth = min(max(wanted, LEAST_BREADTH), FETCH)
    return put(query, lambda question: matches(Retrieval(question, moment, breadth)))


def evidence_for(question: str, moment: Moment, *, limit: int) -> list[ShownClaim]:
    """The claims that `ask` would give as evidence. Nothing is recorded."""
    ranked = put(question, lambda asked: rank(Retrieval(asked, moment)))
    return claims_of([found.hit for found in ranked[:limit]], moment)


def claims_of(hits: list[Hit], moment: Moment) -> list[ShownClaim]:
    return claims.show([hit.claim for hit in hits], moment, preferring={hit.evidence for hit in hits})


def _within(shown: list[ShownClaim], budget: int | None, *, spent: int) -> list[ShownClaim]:
    for at, claim in enumerate(shown if budget is not None else ()):
        if (spent := spent + len(words(claim.text))) > (budget or 0):
            return shown[:at]
    return shown


def _claims_text(cited: list[ShownClaim], *, quoting: bool, is_sure: bool) -> str:
    lines, sources = [], []
    for mark, claim in enumerate(cited, 1):
        best = claim.best
        step = "" if best.ordinal is None else f"{best.ordinal}. "
        warnings = "".join(f" ({WARNINGS[flag]})" for flag in claim.flags)
        lines.append(f"{step}{f'“{best.wording.quote}”' if quoting else claim.text} [{mark}]{warnings}")
        sources.append(source_line(mark, best.wording.title, best.wording.section, best.stated_on))
    return "\n".join([*lines, *([] if is_sure else [UNSURE]), "", *sources]) if cited else ""


def _raw_text(passages: list[raw.Passage]) -> str:
    lines = [f"“{passage.excerpt.quote}” [{mark}]" for mark, passage in enumerate(passages, 1)]
    sources = [
        source_line(mark, excerpt.revision.title, excerpt.section, excerpt.revision.effective_on)
        for mark, excerpt in enumerate((passage.excerpt for passage in passages), 1)
    ]
    return "\n".join(["Unreviewed text, from a search-only source:", *lines, "", *sources]) if passages else ""


def source_line(mark: int, title: str, section: list[str], edition: object) -> str:
    return f"[{mark}] " + ", ".join([title, *section[-1:], *([f"edition of {edition}"] if edition else [])])


def _trail(ranked: list[Ranked], shown: list[ShownClaim]) -> list[Step]:
    by_claim = {claim.best.claim_id: claim for claim in shown}
    followed = ((by_claim.get(found.via.claim), by_claim.get(found.hit.claim)) for found in ranked if found.via)
    steps = (Step(a.page, a.best.page.title, a.anchor, b.page, b.best.page.title) for a, b in followed if a and b)
    return list({(step.page, step.led_to): step for step in steps}.values())


def _promote_useful_sources(answer: Answer) -> None:
    if answer.raw_sources and (needed := raw.raw_policy().promote_after):
        for source in answer.raw_sources:
            if Answer.objects.filter(raw_sources__contains=[source]).count() >= needed:
                jobs.enqueue(PROMOTION_JOB, source, lane=f"source {source}")
