"""Improve on the built-in answer with a model. That answer is made first, and stands whenever the model fails.

Nothing here may be called inside a scope: it opens short ones of its own, and calls the model between them.
"""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import regex
from django.db.models import F, Q, Sum

from sources.language.english.asking import WANTS_A_QUOTATION
from sources.models import Chunk
from tenants.llm import calling, waiting
from tenants.llm.actions import forget_source
from tenants.llm.faults import Cause, Fault
from tenants.llm.requests import BYTES_PER_TOKEN, Request, tokens_in
from tenants.llm.setup import Model, answer_model
from tenants.llm.waiting import Patience
from tenants.models import Tenant
from tenants.scope import tenant_scope
from wiki.answers import answering
from wiki.answers.answering import WARNINGS, Reply
from wiki.answers.computed.results import Computation
from wiki.answers.written import queries
from wiki.answers.written.prose import Checked, basis_of, check, listed, passages
from wiki.answers.written.trust import ANSWER, declines, is_discerning
from wiki.clocks import Moment
from wiki.models import Answer, Wording
from wiki.pages import claims
from wiki.pages.claims import ShownClaim

MAX_CLAIMS = 12
MAX_CLAIM_LENGTH = 700
MAX_REPLY_TOKENS = 600
BUILT_IN = "This is the built-in answer."


class Sentence(NamedTuple):
    text: str
    marks: list[int]  # 1 is the first claim that the answer cites
    flags: list[str]


@dataclass
class Writing:
    """One answer's way through a model. Iterating gives each sentence once it has passed the checks."""

    answer: Answer
    model: Model
    sentences: list[Sentence] = field(default_factory=list)
    cited: list[ShownClaim] = field(default_factory=list)
    computation: Computation | None = None
    offered: list[ShownClaim] = field(default_factory=list)

    @property
    def moment(self) -> Moment:
        return Moment(self.answer.as_of, self.answer.valid_on)

    def __iter__(self) -> Generator[Sentence, None, None]:
        try:
            with waiting.attended(self.model.tenant_id) as patience:
                yield from self._write(patience)
        except Fault as fault:
            self.sentences, self.cited, self.answer.note = [], [], f"{BUILT_IN} {fault}"
        with tenant_scope(self.model.tenant_id):
            if not self._was_erased():
                self._store()

    def applied_to(self, reply: Reply) -> Reply:
        if not self.answer.written_by:
            return reply
        used = {claim.best.claim_id for claim in self.cited}
        others = [claim for claim in reply.claims if claim.best.claim_id not in used]
        shown = [*self.cited, *others[: max(len(reply.claims) - len(used), 0)]]
        return replace(reply, claims=shown, cited=len(self.cited), computation=self.computation)

    def _write(self, patience: Patience) -> Generator[Sentence, None, None]:
        answer, is_trusted = self.answer, is_discerning(self.model, patience)
        if is_trusted and queries.may_be_computable(answer.question):
            self.computation = queries.computed(answer.question, self.moment, self.model, patience)
        if self.computation:
            return
        with tenant_scope(self.model.tenant_id):
            built_in = claims.show(answer.claims, self.moment)
            # A model that failed its trial may word the built-in answer, and not choose another.
            self.offered = offered = claims_to_offer(answer.question, self.moment, built_in, further=is_trusted)
            # A procedure is given whole and in order, as the built-in answer gives it.
            if not offered or any(claim.best.ordinal is not None for claim in built_in):
                return
            request = request_for(answer.question, offered)
        yield from self._streamed(request, offered, patience)
        if self.sentences:
            yield from self._omitted([] if is_trusted else built_in)

    def _streamed(
        self, request: Request[None], offered: list[ShownClaim], patience: Patience
    ) -> Generator[Sentence, None, None]:
        wordings = [claim.best.wording for claim in offered]
        checked, taken, text = Checked(), 0, ""

        def passed(finished: list[list[str]]) -> list[Sentence]:
            lines = (line for passage in finished for line in checked.take(passage, wordings))
            return [self._add(line.text, [offered[at] for at in line.cites]) for line in lines]

        with closing(calling.stream(self.model, request, patience)) as growing:
            for text in growing:
                finished = passages(text)[taken:-1]
                taken += len(finished)
                yield from passed(finished)
        if declines(text):
            self.answer.note = f"{BUILT_IN} The model found no answer in these claims." * bool(self.answer.claims)
            return
        yield from passed(passages(text)[taken:])
        if count := checked.removed:
            self.answer.note = f"Left out: {count} sentence{'s' * (count > 1)} that the cited claims did not bear out."

    def _omitted(self, needed: list[ShownClaim]) -> Generator[Sentence, None, None]:
        """In their own words: each `needed` claim that has not been stated in full, and the other side of a dispute."""
        for claim in needed:
            mark = [at for at, cited in enumerate(self.cited, 1) if cited.anchor == claim.anchor]
            texts = [sentence.text for sentence in self.sentences if sentence.marks == mark]
            is_repeated = any(claim.text.rstrip(".") in sentence.text for sentence in self.sentences)
            if not mark or (not is_repeated and basis_of([claim.best.wording]).flaw_in(texts)):
                yield self._add(claim.text, [claim])
        cited = [claim.best.claim_id for claim in self.cited]
        with tenant_scope(self.model.tenant_id):
            rivals = dict.fromkeys(rival for _, rival in claims.disputes(cited, self.moment) if rival not in cited)
            shown = claims.show(list(rivals), self.moment)
        yield from (self._add(claim.text, [claim]) for claim in shown)

    def _add(self, text: str, cites: Sequence[ShownClaim]) -> Sentence:
        self.cited += [claim for claim in cites if claim.anchor not in {known.anchor for known in self.cited}]
        anchors = [claim.anchor for claim in self.cited]
        flags = sorted({flag for claim in cites for flag in claim.flags})
        self.sentences.append(Sentence(text, [anchors.index(claim.anchor) + 1 for claim in cites], flags))
        return self.sentences[-1]

    def _was_erased(self) -> bool:
        """Whether an erasure overtook the model. If so, nothing that the model wrote is kept."""
        Tenant.objects.select_for_update(no_key=True).get(pk=self.model.tenant_id)  # waits for one that is under way
        digests = {claim.best.wording.digest for claim in self.offered}
        if Wording.objects.filter(digest__any=digests).count() == len(digests):
            return False
        for claim in self.offered:
            forget_source(claim.best.source.name)
        self.answer.refresh_from_db()
        return True

    def _store(self) -> None:
        answer = self.answer
        if found := self.computation:
            answer.mode, answer.value, answer.valid_on = Answer.Mode.COMPUTED, found.value, found.valid_on
            answer.claims, answer.text, answer.query = list(found.claims), found.text, found.query
            self.cited = claims.show(found.claims[: answering.DEFAULT_LIMIT], self.moment)
        elif self.sentences:
            answer.mode, answer.claims = Answer.Mode.COMPILED, [claim.best.claim_id for claim in self.cited]
            answer.text = _text(self.sentences, self.cited)
        answer.written_by = self.model.name if self.computation or self.sentences else ""
        answer.text += f"\n\n({answer.note})" if answer.note else ""
        answer.save(update_fields=["mode", "value", "valid_on", "claims", "text", "written_by", "query", "note"])


def model_for(answer: Answer) -> Model | None:
    """The model that could improve this answer, if any. Call it inside the scope."""
    is_open = answer.mode in (Answer.Mode.COMPILED, Answer.Mode.NONE) and not answer.written_by and not answer.note
    return answer_model() if is_open and not regex.search(WANTS_A_QUOTATION, answer.question, regex.I) else None


def improved(reply: Reply, model: Model) -> Reply:
    writing = Writing(reply.answer, model)
    for _ in writing:
        pass
    return writing.applied_to(reply)


def claims_to_offer(question: str, moment: Moment, built_in: list[ShownClaim], *, further: bool) -> list[ShownClaim]:
    """The built-in answer's claims and, with `further`, those that rank next, links followed."""
    ranked = answering.evidence_for(question, moment, limit=MAX_CLAIMS) if further else []
    found = {claim.anchor: claim for claim in (*built_in, *ranked) if len(claim.text) <= MAX_CLAIM_LENGTH}
    return list(found.values())[:MAX_CLAIMS]


def request_for(question: str, offered: list[ShownClaim]) -> Request[None]:
    wordings = [claim.best.wording for claim in offered]

    def read(reply: str) -> None:
        if not declines(reply) and not check(reply, wordings).sentences:
            raise Fault(Cause.MALFORMED, "The claims did not bear out anything that the model wrote.")

    around = Q(pk__in=[])
    for row in (claim.best for claim in offered):
        around |= Q(revision=row.revision_id, start__lte=row.start, end__gt=row.start)
    passage_bytes = Chunk.objects.filter(around).aggregate(size=Sum(F("end") - F("start")))["size"] or 0
    return Request(
        ANSWER,
        {"claims": listed(wordings), "question": question},
        read,
        MAX_REPLY_TOKENS,
        quotes=tuple(claim.best.source.name for claim in offered),
        question=question,
        saved_tokens=passage_bytes // BYTES_PER_TOKEN - sum(tokens_in(wording.text) for wording in wordings),
    )


def _text(sentences: list[Sentence], cited: list[ShownClaim]) -> str:
    lines = [
        f"{text} {''.join(f'[{mark}]' for mark in marks)}{''.join(f' ({WARNINGS[flag]})' for flag in flags)}"
        for text, marks, flags in sentences
    ]
    sources = [
        answering.source_line(mark, best.wording.title, best.wording.section, best.stated_on)
        for mark, best in enumerate((claim.best for claim in cited), 1)
    ]
    return "\n".join([*lines, "", *sources])
