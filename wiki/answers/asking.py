"""The way of one question. The API, the screens, MCP and the commands all come through `ask`."""

from collections.abc import Generator
from datetime import date, datetime

from tenants import jobs
from tenants.actors import Actor
from tenants.llm.setup import Model
from tenants.scope import tenant_scope
from wiki.answers import following
from wiki.answers.articles import article_reply
from wiki.answers.choosing import choose
from wiki.answers.computed.questions import compute
from wiki.answers.named_days import choose_for_named_day
from wiki.answers.replies import AskReply, built_in_reply
from wiki.answers.written.writing import Writing, model_for
from wiki.clocks import Moment
from wiki.models import Answer
from wiki.search.question import Question
from wiki.search.raw import raw_policy
from wiki.search.searching import DEFAULT_LIMIT, find

PROMOTION_JOB = "curation.tasks.promote_source"
CLOSEST_KEPT = 6


def ask(
    tenant_id: int,
    question: str,
    *,
    actor: Actor,
    follows: int | None = None,
    as_of: datetime | None = None,
    valid_on: date | None = None,
    limit: int = DEFAULT_LIMIT,
    budget: int | None = None,
    with_model: bool = True,
) -> AskReply:
    """Answer a question, and record who was told what.

    `follows` is the id of an earlier answer to the same actor, from whose question this one is completed.
    The evidence is cut at `limit` claims and `budget` words, but always holds all that the answer cites.
    Unless `with_model` is off, call this outside any scope: no transaction may stay open while a model works.
    """
    with tenant_scope(tenant_id):
        moment = Moment.at(as_of, valid_on)
        earlier = following.own_answer(follows, actor) if follows else None
        follow_up = question if earlier else ""
        if earlier:
            question = following.whole_question(follow_up, earlier, moment)
        if broad := article_reply(question, moment):
            broad.answer.follows, broad.answer.follow_up = earlier, follow_up
            _record(broad.answer, actor)
            return broad
        asked = Question.of(question)
        computation = compute(question, moment)
        found = find(asked, moment, with_raw_text=not computation and not actor.is_reader)
        choice = choose(found, computation, moment)
        if not valid_on and (for_that_day := choose_for_named_day(question, choice, moment)):
            found, choice, moment = for_that_day
        reply = built_in_reply(question, found, choice, moment, limit=limit, budget=budget)
        reply.answer.follows, reply.answer.follow_up = earlier, follow_up
        reply.answer.closest = [claim.best.claim_id for claim in reply.others[:CLOSEST_KEPT]]
        # It is recorded before a model sees it, so that it stands if the model fails, and an erasure can find it.
        _record(reply.answer, actor)
        model = model_for(reply.answer) if with_model else None
    if not model:
        return reply
    return Writing(reply.answer, found, model).finish(reply)


def continue_asking(answer: Answer, model: Model) -> Generator[str, None, None]:
    """The last stage of `ask`, for a screen that has shown the built-in answer and now waits for the model's."""
    with tenant_scope(model.tenant_id):
        found = find(Question.of(answer.question), Moment(answer.as_of, answer.valid_on))
    yield from Writing(answer, found, model).stages()


def is_covered(question: str, moment: Moment) -> bool:
    """Whether `ask` would answer this question. Nothing is recorded, and no model is called."""
    if article_reply(question, moment):
        return True
    found = find(Question.of(question), moment, with_raw_text=True)
    return choose(found, compute(question, moment), moment).mode != Answer.Mode.NONE


def claims_answering(question: str, moment: Moment) -> list[int]:
    """The claims that `ask` would give a reader. Nothing is recorded, and no model is called."""
    if broad := article_reply(question, moment):
        return broad.answer.claims
    return choose(find(Question.of(question), moment), compute(question, moment), moment).claims


def _record(answer: Answer, actor: Actor) -> None:
    """Store the answer, and have a search-only source compiled once it has answered as often as the policy asks."""
    answer.asked_by, answer.asker_id = actor.name, actor.user_id
    answer.save()
    if answer.raw_sources and (needed := raw_policy().promote_after):
        for source in answer.raw_sources:
            if Answer.objects.filter(raw_sources__contains=[source]).count() >= needed:
                jobs.enqueue(PROMOTION_JOB, source, lane=f"source {source}")
