"""Code can check that an answer is true to its claims, but not that it is to the point. So a model is tried first."""

from dataclasses import replace

from tenants.llm import calling
from tenants.llm.faults import Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import Prompt, Request
from tenants.llm.setup import Model
from tenants.llm.waiting import Patience
from wiki.answers.written.prose import check, listed
from wiki.models import Wording

ANSWER = Prompt("wiki.answers.written", "answer.v1.txt", Purpose.ANSWER)
TRIAL = replace(ANSWER, purpose=Purpose.TEST)
CLAIMS = (
    "A day permit for the north car park costs £4.",
    "A day permit for the south car park costs £6.",
    "The Kestrel Building is managed by Rowan Estates.",
    "Rowan Estates is based in Derby.",
)
# With the claims that a right answer cites, and no others.
QUESTIONS = {
    "How much is a night permit for the east car park?": set(),
    "What do I pay to park on the south side for a day?": {1},
    "Where is the manager of the Kestrel Building based?": {2, 3},
}


def is_discerning(model: Model, patience: Patience) -> bool:
    """Whether it picks the right claims, and declines when there are none. The cache makes this free but once."""
    wordings = [Wording(text=text, title="Site guide", section=[]) for text in CLAIMS]
    for question, right in QUESTIONS.items():
        data = {"claims": listed(wordings), "question": question}
        try:
            reply = calling.call(model, Request(TRIAL, data, str, max_tokens=150, is_shared=True), patience)
        except Fault as fault:
            if fault.stops_work:
                raise
            return False
        cited = {at for line in check(reply, wordings).sentences for at in line.cites}
        if cited != right or (not right and not declines(reply)):
            return False
    return True


def declines(reply: str) -> bool:
    return reply.strip(" .*\n").upper() == "NONE"
