"""Has a model answer a question from claims. The built-in answer stands whenever the model fails.

A `Writing` must run outside any scope: it opens short ones of its own, and calls the model between them.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace

from django.db.models import F, Q, Sum

from sources.language.english.numbers import counted
from sources.models import Chunk, Source
from tenants.llm import calling, waiting
from tenants.llm.actions import forget_source
from tenants.llm.faults import Fault
from tenants.llm.requests import BYTES_PER_TOKEN, Request, tokens_in
from tenants.llm.setup import Model, answer_model
from tenants.llm.waiting import Patience
from tenants.models import Tenant
from tenants.scope import tenant_scope
from wiki.answers.computed.results import Computation
from wiki.answers.replies import AskReply, wants_a_quotation
from wiki.answers.written import drafts, offering, queries, recording
from wiki.answers.written.drafts import Draft, Means
from wiki.answers.written.offering import Offer
from wiki.answers.written.trust import is_discerning
from wiki.clocks import Moment
from wiki.models import Answer, Evidence, Wording
from wiki.pages import claims
from wiki.pages.claims import ShownClaim
from wiki.search.hits import Hit
from wiki.search.searching import DEFAULT_LIMIT, SearchResult
from wiki.writing import checking
from wiki.writing.lines import CITATIONS, Line, Text
from wiki.writing.quotes import sources_of

BUILT_IN = "This is the built-in answer."
FAILED_ITS_TRIAL = "The model did not pass Trail's trial, so it is not asked."
QUOTED = "The model chose these claims, and they are in the documents' own words."
PARTIAL = "This answers only part of the question. Trail found no sure answer to the rest."
MAX_EARLIER_LENGTH = 1500

Stages = Generator[str, None, None]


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
    offer: Offer = field(default_factory=lambda: Offer([]))  # the claims that the model was last shown
    seen: list[ShownClaim] = field(default_factory=list)  # all that it was shown
    draft: Draft | None = None
    lines: list[Line] = field(default_factory=list)  # of the draft, once they are safe to serve
    computation: Computation | None = None
    cited: list[ShownClaim] = field(default_factory=list)

    @property
    def moment(self) -> Moment:
        return Moment(self.answer.as_of, self.answer.valid_on)

    @property
    def closest(self) -> list[ShownClaim]:
        return [self.offer.claims[at] for at in self.draft.closest] if self.draft else []

    def finish(self, built_in: AskReply) -> AskReply:
        """Write the whole answer. The claims that it cites then come first in the evidence, which grows no longer."""
        list(self.stages())
        if not self.answer.written_by:
            return built_in
        evidence = [*built_in.cited, *built_in.others]
        others = {claim.anchor: claim for claim in (*self.closest, *evidence)}
        for claim in self.cited:
            others.pop(claim.anchor, None)
        room = max(len(evidence) - len(self.cited), 0)
        return replace(built_in, cited=self.cited, others=list(others.values())[:room], computation=self.computation)

    def stages(self) -> Stages:
        """Say what is being waited for, and at the end bring the answer's record up to date."""
        try:
            with waiting.attended(self.model.tenant_id) as patience:
                if is_discerning(self.model, patience):
                    yield from self._draft(patience)
                    yield from self._check(patience)
                else:
                    self.answer.note = f"{BUILT_IN} {FAILED_ITS_TRIAL}"
        except Fault as fault:
            self.draft, self.answer.note = None, f"{BUILT_IN} {fault}"
        with tenant_scope(self.model.tenant_id):
            if not self._was_erased():
                self._store()

    def _draft(self, patience: Patience) -> Stages:
        """The model gets a second look only if it asks for something, since each look is a wait."""
        hits = [each.hit for each in self.found.ranked]
        means = [Means.SEARCH, Means.COMPUTE]
        with tenant_scope(self.model.tenant_id):
            self._offer(hits)
        is_of_a_table = any(claim.best.wording.shape == "row" for claim in self.offer.claims[:1])
        if is_of_a_table and queries.may_be_computable(self.answer.question):
            if self._compute(patience):
                return
            means.remove(Means.COMPUTE)
        self.draft = self._ask(means, patience)
        if self.draft.wants_computing:
            yield "Working it out from the claims."
            if Means.COMPUTE in means and self._compute(patience):
                return
        elif self.draft.searches:
            yield "Searching in other words."
            with tenant_scope(self.model.tenant_id):
                self._offer(offering.hits_for(self.draft.searches, hits, self.moment))
        else:
            return
        self.draft = self._ask([], patience) if self.offer.claims else Draft()

    def _offer(self, hits: Sequence[Hit]) -> None:
        earlier = self.answer.follows.claims[:DEFAULT_LIMIT] if self.answer.follows else []
        self.offer = offering.offer([*self.answer.claims, *earlier], hits, self.moment)
        self.seen += self.offer.claims

    def _compute(self, patience: Patience) -> bool:
        self.computation = queries.computed(self.answer.question, self.moment, self.model, patience)
        return self.computation is not None

    def _ask(self, means: Sequence[Means], patience: Patience) -> Draft:
        with tenant_scope(self.model.tenant_id):
            request = request_for(self.answer, self.offer, means)
        return calling.call(self.model, request, patience)

    def _check(self, patience: Patience) -> Stages:
        if not self.draft or not self.draft.lines:
            return
        yield "Checking each sentence against its claims."
        text = Text(self.draft.lines, self.offer.quotes, self.answer.question)
        if earlier := self.answer.follows:
            text = replace(text, question=f"{self.answer.follow_up} (following on from: {earlier.question})")
        try:
            (checked,) = checking.check(self.model, [text], patience)
        except Fault as fault:
            self.lines, self.answer.note = checking.quoted(text).lines, f"{QUOTED} {fault}"
            return
        self.lines = checked.lines
        if checked.replaced and not self.model.endpoint.quotes_only:
            failed = counted(checked.replaced, "line")
            self.answer.note = f"The documents' own words stand in for {failed} that the check did not pass."

    def _was_erased(self) -> bool:
        """Whether an erasure overtook the model. If so, nothing that the model wrote is kept."""
        Tenant.objects.select_for_update(no_key=True).get(pk=self.model.tenant_id)  # waits for one that is under way
        digests = {claim.best.wording.digest for claim in self.seen}
        if Wording.objects.filter(digest__any=digests).count() == len(digests):
            return False
        for name in {claim.best.source.name for claim in self.seen}:
            forget_source(name)
        self.answer.refresh_from_db()
        return True

    def _store(self) -> None:
        answer = self.answer
        if self.computation or self.draft:
            answer.written_by = self.model.name
        if self.computation:
            recording.as_computed(answer, self.computation)
            self.cited = claims.show(self.computation.claims[:DEFAULT_LIMIT], self.moment)
        elif self.draft and self.lines:
            self.cited = recording.as_written(answer, self.lines, self.draft, self.offer)
            if self.draft.is_partial:
                answer.note = f"{PARTIAL} {answer.note}".rstrip()
        elif self.draft:
            recording.as_declined(answer, self.closest)
        if answer.note:
            answer.text += f"\n\n({answer.note})"
        answer.save(update_fields=recording.FIELDS)


def request_for(answer: Answer, offer: Offer, means: Sequence[Means]) -> Request[Draft]:
    sources, earlier = sources_of(offer.quotes), None
    if before := answer.follows:
        earlier = {"question": before.question, "answer": CITATIONS.sub("", before.text)[:MAX_EARLIER_LENGTH]}
        stating = Q(pk__in=Evidence.objects.filter(claim__any=before.claims).values("source"))
        sources += tuple(Source.objects.filter(stating | Q(pk__in=before.raw_sources)).values_list("name", flat=True))
    data = drafts.data_for(answer.follow_up or answer.question, offer.shown(), means, earlier)
    return Request(
        drafts.PROMPT,
        data,
        lambda reply: drafts.read(reply, len(offer.claims)),
        drafts.MAX_REPLY_TOKENS,
        quotes=sources,
        question=answer.question,
        saved_tokens=_tokens_saved([claim.best for claim in offer.claims]),
    )


def _tokens_saved(rows: Sequence[Evidence]) -> int:
    """By sending these claims, and not the passages that they stand in."""
    around = Q(pk__in=[])
    for row in rows:
        around |= Q(revision=row.revision_id, start__lte=row.start, end__gt=row.start)
    passage_bytes = Chunk.objects.filter(around).aggregate(size=Sum(F("end") - F("start")))["size"] or 0
    return passage_bytes // BYTES_PER_TOKEN - sum(tokens_in(row.wording.text) for row in rows)
