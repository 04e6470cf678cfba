"""Has a model write an answer from claims. The built-in answer stands whenever the model fails.

A `Writing` must run outside any scope: it opens short ones of its own, and calls the model between them.
"""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from django.db.models import F, Q, Sum

from sources.language.english.numbers import counted
from sources.models import Chunk
from tenants.llm import calling, waiting
from tenants.llm.actions import forget_source
from tenants.llm.faults import Cause, Fault
from tenants.llm.requests import BYTES_PER_TOKEN, Request, tokens_in
from tenants.llm.setup import Model, answer_model
from tenants.llm.waiting import Patience
from tenants.models import Tenant
from tenants.scope import tenant_scope
from wiki.answers.computed.results import Computation
from wiki.answers.replies import AnswerSentence, AskReply, wants_a_quotation, whole_text
from wiki.answers.written import queries
from wiki.answers.written.prose import Checked, basis_of, check, listed, passages
from wiki.answers.written.trust import ANSWER, declines, is_discerning
from wiki.clocks import Moment
from wiki.models import Answer, Wording
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.search.ranking import Ranked
from wiki.search.searching import DEFAULT_LIMIT, SearchResult, claims_of

MAX_CLAIMS = 12
MAX_CLAIM_LENGTH = 700
MAX_REPLY_TOKENS = 600
BUILT_IN = "This is the built-in answer."


def model_for(answer: Answer) -> Model | None:
    """The model that could improve this answer, if any. Call it inside the scope."""
    is_untried = not answer.written_by and not answer.note
    is_from_claims = answer.mode in (Answer.Mode.COMPILED, Answer.Mode.NONE)
    return answer_model() if is_untried and is_from_claims and not wants_a_quotation(answer.question) else None


@dataclass
class Writing:
    """One recorded answer's way through a model."""

    answer: Answer
    found: SearchResult
    model: Model
    offered: list[ShownClaim] = field(default_factory=list)  # the claims that the model was shown
    sentences: list[AnswerSentence] = field(default_factory=list)
    cited: list[ShownClaim] = field(default_factory=list)
    computation: Computation | None = None

    @property
    def moment(self) -> Moment:
        return Moment(self.answer.as_of, self.answer.valid_on)

    def finish(self, built_in: AskReply) -> AskReply:
        """Write the whole answer. The claims that it cites then come first in the evidence, which grows no longer."""
        list(self.stream())
        if not self.answer.written_by:
            return built_in
        evidence = [*built_in.cited, *built_in.others]
        used = {claim.anchor for claim in self.cited}
        others = [claim for claim in evidence if claim.anchor not in used]
        room = max(len(evidence) - len(used), 0)
        return replace(built_in, cited=self.cited, others=others[:room], computation=self.computation)

    def stream(self) -> Generator[AnswerSentence, None, None]:
        """Yield each sentence once it has passed the checks, and at the end bring the answer's record up to date."""
        try:
            with waiting.attended(self.model.tenant_id) as patience:
                yield from self._write(patience)
        except Fault as fault:
            self.sentences, self.cited = [], []
            self.answer.note = f"{BUILT_IN} {fault}"
        with tenant_scope(self.model.tenant_id):
            if not self._was_erased():
                self._store()

    def _write(self, patience: Patience) -> Generator[AnswerSentence, None, None]:
        question = self.answer.question
        is_trusted = is_discerning(self.model, patience)
        if is_trusted and queries.may_be_computable(question):
            self.computation = queries.computed(question, self.moment, self.model, patience)
        if self.computation:
            return
        with tenant_scope(self.model.tenant_id):
            built_in = claims.show(self.answer.claims, self.moment)
            # A model that failed its trial may word the built-in answer, and not choose another.
            self.offered = claims_to_offer(built_in, self.found.ranked if is_trusted else [], self.moment)
            # A procedure is given whole and in order, as the built-in answer gives it.
            if not self.offered or any(claim.best.ordinal is not None for claim in built_in):
                return
            request = request_for(question, self.offered)
        yield from self._checked_sentences(request, patience)
        if not self.sentences:
            return
        if not is_trusted:
            yield from self._add_omitted(built_in)
        yield from self._add_rivals()

    def _checked_sentences(self, request: Request[None], patience: Patience) -> Generator[AnswerSentence, None, None]:
        wordings = [claim.best.wording for claim in self.offered]
        checked, taken, text = Checked(), 0, ""

        def passed(finished: list[list[str]]) -> list[AnswerSentence]:
            lines = (line for passage in finished for line in checked.take(passage, wordings))
            return [self._add(line.text, [self.offered[at] for at in line.cites]) for line in lines]

        with closing(calling.stream(self.model, request, patience)) as growing:
            for text in growing:
                finished = passages(text)[taken:-1]  # the last passage may still grow
                taken += len(finished)
                yield from passed(finished)
        if declines(text):
            if self.answer.claims:
                self.answer.note = f"{BUILT_IN} The model found no answer in these claims."
            return
        yield from passed(passages(text)[taken:])
        if checked.removed:
            self.answer.note = (
                f"Left out: {counted(checked.removed, 'sentence')} that the cited claims did not bear out."
            )

    def _add_omitted(self, needed: list[ShownClaim]) -> Generator[AnswerSentence, None, None]:
        """Add, in its own words, each of these claims that the model has not stated in full."""
        for claim in needed:
            marks = [mark for mark, cited in enumerate(self.cited, 1) if cited.anchor == claim.anchor]
            texts = [sentence.text for sentence in self.sentences if sentence.marks == marks]
            is_repeated = any(claim.text.rstrip(".") in sentence.text for sentence in self.sentences)
            if not marks or (not is_repeated and basis_of([claim.best.wording]).flaw_in(texts)):
                yield self._add(claim.text, [claim])

    def _add_rivals(self) -> Generator[AnswerSentence, None, None]:
        """Add, in its own words, the other side of each disputed claim that is cited."""
        cited = [claim.best.claim_id for claim in self.cited]
        with tenant_scope(self.model.tenant_id):
            rivals = dict.fromkeys(rival for _, rival in claims.disputes(cited, self.moment) if rival not in cited)
            shown = claims.show(list(rivals), self.moment)
        for claim in shown:
            yield self._add(claim.text, [claim])

    def _add(self, text: str, cites: Sequence[ShownClaim]) -> AnswerSentence:
        known = {claim.anchor for claim in self.cited}
        self.cited += [claim for claim in cites if claim.anchor not in known]
        anchors = [claim.anchor for claim in self.cited]
        marks = [anchors.index(claim.anchor) + 1 for claim in cites]
        flags = sorted({flag for claim in cites for flag in claim.flags})
        self.sentences.append(AnswerSentence(text, marks, flags))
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
        if computation := self.computation:
            answer.mode, answer.written_by = Answer.Mode.COMPUTED, self.model.name
            answer.text, answer.value, answer.query = computation.text, computation.value, computation.query
            answer.claims, answer.valid_on = list(computation.claims), computation.valid_on
            self.cited = claims.show(computation.claims[:DEFAULT_LIMIT], self.moment)
        elif self.sentences:
            answer.mode, answer.written_by = Answer.Mode.COMPILED, self.model.name
            answer.claims = [claim.best.claim_id for claim in self.cited]
            answer.text = whole_text(answer, [sentence.line for sentence in self.sentences], self.cited)
        if answer.note:
            answer.text += f"\n\n({answer.note})"
        answer.save(update_fields=["mode", "value", "valid_on", "claims", "text", "written_by", "query", "note"])


def claims_to_offer(built_in: list[ShownClaim], ranked: list[Ranked], moment: Moment) -> list[ShownClaim]:
    """The built-in answer's claims, and then the best of those that were ranked."""
    best = claims_of([each.hit for each in ranked[:MAX_CLAIMS]], moment)
    by_anchor = {claim.anchor: claim for claim in (*built_in, *best) if len(claim.text) <= MAX_CLAIM_LENGTH}
    return list(by_anchor.values())[:MAX_CLAIMS]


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
