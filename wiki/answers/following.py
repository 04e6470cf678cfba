"""Conversations: a question may follow an answer that its asker was given."""

from sources.language.follow_ups import standing_alone
from tenants.actors import Actor
from tenants.errors import Refusal
from wiki.clocks import Moment, in_force
from wiki.models import Answer
from wiki.search.question import MAX_QUESTION_LENGTH
from wiki.store.indexing import wordings_with

TURNS_SHOWN = 5


def own_answer(pk: int, actor: Actor) -> Answer:
    if not (answer := Answer.objects.filter(pk=pk, asked_by=actor.name).first()):
        raise Refusal(f"You were given no answer with the id {pk}.")
    return answer


def whole_question(follow_up: str, earlier: Answer, moment: Moment) -> str:
    def are_said_together(terms: list[str]) -> bool:
        return in_force(moment).filter(wording__any=wordings_with(terms)).exists()

    whole = standing_alone(follow_up, earlier.question, are_said_together)
    return whole if len(whole) <= MAX_QUESTION_LENGTH else follow_up


def turns_before(answer: Answer) -> list[Answer]:
    """The last few, the oldest first."""
    turns: list[Answer] = []
    earlier = answer.follows_id
    while earlier and len(turns) < TURNS_SHOWN and (turn := Answer.objects.filter(pk=earlier).first()):
        turns.insert(0, turn)
        earlier = turn.follows_id
    return turns
