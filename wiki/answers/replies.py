"""Puts an answer into words, and gathers the evidence that is shown with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import regex

from sources.language.english.asking import WANTS_A_QUOTATION
from sources.language.terms import words
from sources.models import Revision
from wiki.answers.choosing import Choice
from wiki.answers.computed.results import Computation
from wiki.answers.named_days import remark_on_day
from wiki.clocks import Moment
from wiki.models import Answer, Evidence
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.pages.context import with_context_once
from wiki.search.ranking import Ranked
from wiki.search.raw import RawPassage
from wiki.search.searching import SearchResult

NOT_SURE = "No sure answer. These are the closest rules."
NOTHING_CLOSE = "No sure answer. The search found nothing close."
RIVAL_WAITS = "A source that says otherwise is waiting for review."
WARNINGS = {"stale": "a change to this is waiting for review", "disputed": "disputed", "draft": "from a draft"}


class AnswerSentence(NamedTuple):
    text: str
    marks: list[int]  # 1 is the first claim that the answer cites
    flags: list[str]

    @property
    def line(self) -> str:
        marks = "".join(f"[{mark}]" for mark in self.marks)
        warnings = "".join(f" ({WARNINGS[flag]})" for flag in self.flags)
        return f"{self.text} {marks}{warnings}"


class FollowedLink(NamedTuple):
    """The claim `anchor`, on one page, led the search to another page."""

    page: str
    title: str
    anchor: str
    led_to: str
    led_to_title: str


@dataclass(frozen=True)
class AskReply:
    """An answer with all that is shown beside it."""

    answer: Answer
    cited: list[ShownClaim]  # the claims that the answer rests on. [1] is the first
    others: list[ShownClaim]  # the claims that rank next
    passages: list[RawPassage]  # what a raw answer rests on, in place of claims
    trail: list[FollowedLink]
    computation: Computation | None
    remark_on_typos: str = ""

    @property
    def evidence(self) -> list[RawPassage | ShownClaim]:
        return [*self.passages, *self.cited, *self.others]


def built_in_reply(
    question: str, found: SearchResult, choice: Choice, moment: Moment, *, limit: int, budget: int | None
) -> AskReply:
    """The reply that needs no model. Its answer is not yet saved."""
    computation = choice.computation
    if computation:
        moment = replace(moment, valid_on=computation.valid_on)  # the question may have named another day
    cited, others = _evidence(found.ranked, choice, moment, limit)
    if budget is not None:
        others = _within(others, budget - sum(len(words(claim.text)) for claim in cited))
    answer = Answer(
        question=question,
        mode=choice.mode,
        value=computation.value if computation else None,
        claims=choice.claims,
        raw_sources=sorted({passage.excerpt.revision.source_id for passage in choice.passages}),
        as_of=moment.as_of,
        valid_on=moment.valid_on,
    )
    if choice.mode == Answer.Mode.NONE:
        answer.text = NOT_SURE if found.ranked else NOTHING_CLOSE
    else:
        answer.text = _text(answer, choice, cited)
    if on_typos := "" if computation else _remark_on_typos(found.typos):
        answer.text += f"\n\n{on_typos}"
    trail = _trail(found.ranked, [*cited, *others])
    return AskReply(answer, cited, others, choice.passages, trail, computation, on_typos)


def remark_on_dispute(cited: Sequence[ShownClaim]) -> str:
    """Say where the other side is, if an answer cites claims that are disputed."""
    sides = list({claim.best.source_id: claim.best for claim in cited if claim.has_a_published_rival}.values())
    remarks = [_remark_on_sides(sides)] if len(sides) > 1 else []
    if any("disputed" in claim.flags and not claim.has_a_published_rival for claim in cited):
        remarks.append(RIVAL_WAITS)
    return " ".join(remarks)


def _remark_on_sides(sides: list[Evidence]) -> str:
    titles = [row.wording.title for row in sides]
    names = titles if len(set(titles)) == len(titles) else [row.source.name for row in sides]
    remark = f"{', '.join(names[:-1])} and {names[-1]} disagree."
    first, *others = (row.source.authority for row in sides)
    return f"{remark} {names[0]} has more authority." if first > max(others) else remark


def _remark_on_typos(typos: Mapping[str, str]) -> str:
    read_as = ", and ".join(f"“{typo}” as “{word}”" for typo, word in typos.items())
    return f"Trail read {read_as}." if typos else ""


def wants_a_quotation(question: str) -> bool:
    return bool(regex.search(WANTS_A_QUOTATION, question, regex.I))


def whole_text(answer: Answer, lines: list[str], cited: Sequence[ShownClaim]) -> str:
    """An answer's lines, any remark on the day that it is for, and the document that each mark stands for."""
    if remark := remark_on_day(answer):
        lines = [*lines, remark]
    rows = [claim.best for claim in cited]
    editions = dict(
        Revision.objects.filter(pk__any=[row.revision_id for row in rows]).values_list("pk", "effective_on")
    )
    sources = []
    for mark, row in enumerate(rows, 1):
        edition = editions[row.revision_id]
        source = _source_line(mark, row.wording.title, row.wording.section, edition, row.cited_as)
        if row.stands_for_id:  # The document does not say these words.
            source = f"{source}, as an editor corrected it"
        has_own_start = row.stated_on and row.stated_on != edition
        sources.append(f"{source}, from {row.stated_on}" if has_own_start else source)
    return "\n".join([*lines, "", *sources])


def _evidence(
    ranked: list[Ranked], choice: Choice, moment: Moment, limit: int
) -> tuple[list[ShownClaim], list[ShownClaim]]:
    """The chosen claims, and as many of the others as `limit` leaves room for."""
    # A sum may have thousands of inputs.
    chosen = choice.claims[: max(limit, choice.computation.marks)] if choice.computation else choice.claims
    room = max(limit - len(choice.passages), len(chosen))
    in_order = list(dict.fromkeys([*chosen, *(each.hit.claim for each in ranked)]))
    shown = claims.show(in_order[:room], moment, preferring={each.hit.evidence for each in ranked})
    cited = [claim for claim in shown if claim.best.claim_id in chosen]
    return cited, shown[len(cited) :]


def _within(shown: list[ShownClaim], words_left: int) -> list[ShownClaim]:
    for at, claim in enumerate(shown):
        words_left -= len(words(claim.text))
        if words_left < 0:
            return shown[:at]
    return shown


def _text(answer: Answer, choice: Choice, cited: list[ShownClaim]) -> str:
    if choice.computation:
        return choice.computation.text
    if choice.passages:
        return _raw_text(choice.passages)
    lines = []
    for line in with_context_once([claim.best for claim in cited]):
        claim = cited[line.row]
        said, wording = line.text, claim.best.wording
        if wants_a_quotation(answer.question):
            context = said.removesuffix(wording.own_words) if wording.context else ""
            said = f"{context}“{wording.quote}”"
        sentence = AnswerSentence(f"{line.number} {said}".lstrip(), [line.row + 1], claim.flags)
        lines.append(line.text if line.is_context else sentence.line)
    if remark := remark_on_dispute(cited):
        lines.append(remark)
    return whole_text(answer, lines, cited)


def _raw_text(passages: list[RawPassage]) -> str:
    lines, sources = [], []
    for mark, passage in enumerate(passages, 1):
        excerpt, revision = passage.excerpt, passage.excerpt.revision
        lines.append(f"“{excerpt.quote}” [{mark}]")
        sources.append(_source_line(mark, revision.title, excerpt.section, revision.effective_on))
    return "\n".join(["Unreviewed text, from a search-only source:", *lines, "", *sources])


def _source_line(mark: int, title: str, section: list[str], edition: date | None, clause: str = "") -> str:
    parts = [title, *section[-1:], *filter(None, [clause])]
    if edition:
        parts.append(f"edition of {edition}")
    return f"[{mark}] {', '.join(parts)}"


def _trail(ranked: list[Ranked], shown: list[ShownClaim]) -> list[FollowedLink]:
    """The links that led from one shown claim to another, one for each pair of pages."""
    by_id = {claim.best.claim_id: claim for claim in shown}
    links = {}
    for each in ranked:
        if each.via and (start := by_id.get(each.via.claim)) and (end := by_id.get(each.hit.claim)):
            link = FollowedLink(start.page, start.best.page.title, start.anchor, end.page, end.best.page.title)
            links[start.page, end.page] = link
    return list(links.values())
