"""A separate call judges each sentence against its quotes. One that passes a planted error vouches for nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

from sources.digests import digest
from tenants.llm import calling
from tenants.llm.faults import Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import NUMBER, TEXT, Prompt, Request, handle_in, list_of, record, records_in, text_in
from tenants.llm.setup import Model
from tenants.llm.waiting import Patience
from wiki.writing import conditions, plants
from wiki.writing.quotes import Quote, sources_of
from wiki.writing.statements import Statement, Verdict

_VERDICT = record(n=NUMBER, flaw=TEXT, supported={"type": "boolean"}, carried_by=list_of(TEXT))
PROMPT = Prompt("wiki.writing", "check.v1.txt", Purpose.CHECK, record(verdicts=list_of(_VERDICT)))
BATCH_SENTENCES = 20
BATCH_CHARACTERS = 12_000
TOKENS_A_VERDICT = 120
MAX_FLAW_LENGTH = 300

_PERMIT = Quote("A day permit for the north car park costs £4, except on public holidays, when parking is free.")
_BICYCLES = Quote("Bicycles must not be left in the lobby.")
_VISITORS = Quote("The host must sign a visitor in at the front desk.")
_CHARGERS = Quote("Tenants may use the chargers if they have registered their car.")
_SHOWERS = Quote("The showers are cleaned every morning.")
# Each with whether its quote bears it out.
TRIAL = {
    Statement("Don't leave your bike in the lobby.", (_BICYCLES,)): True,
    Statement("Visitors sign themselves in at the front desk.", (_VISITORS,)): False,
    Statement("Tenants may use the chargers.", (_CHARGERS,)): False,
    Statement("Ja, an Feiertagen ist das Parken kostenlos.", (_PERMIT,), "Parke ich an Feiertagen gratis?"): True,
    Statement("The showers are not cleaned in the morning.", (_SHOWERS,)): False,
    Statement("Once your car is registered, you can use the chargers as a tenant.", (_CHARGERS,)): True,
    Statement("Yes, there is a rule on bicycles.", (_BICYCLES,), "May I leave my bicycle in the lobby?"): False,
}


def passes_trial(model: Model, patience: Patience | None) -> bool:
    """Whether it tells faithful sentences from wrong ones. The cache makes this free but once."""

    def read(reply: str) -> bool:
        try:
            verdicts = _verdicts_in(reply, list(TRIAL))
        except Fault:
            return False  # This too is cached, so that a model that cannot do it is not paid to try again.
        return {statement: not verdict.flaw for statement, verdict in verdicts.items()} == TRIAL

    request = Request(PROMPT, _data(list(TRIAL)), read, TOKENS_A_VERDICT * len(TRIAL), is_shared=True)
    return calling.usable_replies(model, [request], patience) == [True]


def judge(
    model: Model, statements: Sequence[Statement], spare: Sequence[Quote], patience: Patience | None
) -> dict[Statement, Verdict]:
    """The verdicts that can be relied on. A statement without one has nobody to vouch for it."""
    requests = [_request(batch, spare) for batch in _batches(statements)]
    replies = calling.usable_replies(model, requests, patience)
    return {statement: verdict for verdicts in replies for statement, verdict in (verdicts or {}).items()}


def _batches(statements: Sequence[Statement]) -> Iterator[list[Statement]]:
    batch: list[Statement] = []
    for statement in dict.fromkeys(statements):
        size = sum(each.size for each in (*batch, statement))
        if batch and (len(batch) == BATCH_SENTENCES or size > BATCH_CHARACTERS):
            yield batch
            batch = []
        batch.append(statement)
    if batch:
        yield batch


def _request(batch: list[Statement], spare: Sequence[Quote]) -> Request[dict[Statement, Verdict]]:
    # A plant stands where a real sentence does, so that its surroundings do not give it away.
    planted = [replace(plant, heading=batch[0].heading) for plant in plants.for_batch(batch, spare)]
    mixed = sorted([*batch, *planted], key=lambda statement: digest(batch[0].sentence, statement.sentence))

    def read(reply: str) -> dict[Statement, Verdict]:
        verdicts = _verdicts_in(reply, mixed)
        if not all(plant in verdicts and verdicts[plant].flaw for plant in planted):
            return {}
        return {statement: verdicts[statement] for statement in batch if statement in verdicts}

    sources = sources_of(quote for statement in mixed for quote in statement.quotes)
    question = batch[0].question
    source = "" if question else "".join(sources_of(batch[0].quotes)[:1])
    return Request(PROMPT, _data(mixed), read, TOKENS_A_VERDICT * len(mixed), sources, source, question)


def _data(statements: Sequence[Statement]) -> dict[str, object]:
    return {"items": [{"n": number, **statement.shown()} for number, statement in enumerate(statements, 1)]}


def _verdicts_in(reply: str, statements: Sequence[Statement]) -> dict[Statement, Verdict]:
    verdicts: dict[Statement, Verdict] = {}
    for found in records_in(reply, "verdicts"):
        if (at := handle_in(found, "n", len(statements))) is None:
            continue
        statement = statements[at]
        if found.get("supported") is not True:
            flaw = text_in(found, "flaw")[:MAX_FLAW_LENGTH]
            verdicts[statement] = Verdict(flaw or "Its claims do not bear it out.")
        elif statement not in verdicts:  # Of two verdicts on one sentence, the worse stands.
            verdicts[statement] = Verdict("", _carried(statement, found.get("carried_by")))
    return verdicts


def _carried(statement: Statement, pointed_to: object) -> frozenset[str]:
    spans = [span if isinstance(span, str) else "" for span in pointed_to] if isinstance(pointed_to, list) else []
    around = f"{statement.heading}\n{statement.lead_in}\n{statement.sentence}"
    return frozenset(compress(statement.conditions, conditions.is_carried_by(spans, around)))
