"""The check shows that an answer is true to its claims, but not that it is to the point. So a model is tried first."""

from dataclasses import replace

from tenants.llm import calling
from tenants.llm.faults import Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import Request
from tenants.llm.setup import Model
from tenants.llm.waiting import Patience
from wiki.answers.written import drafts
from wiki.writing import verifying

TRIAL = replace(drafts.PROMPT, purpose=Purpose.TEST)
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
    """Whether it picks the right claims, declines when there are none, and can tell a wrong sentence from a true one.

    The cache makes this free but once.
    """
    chooses_well = all(_answers_rightly(question, model, patience) for question in QUESTIONS)
    return chooses_well and verifying.passes_trial(model, patience)


def _answers_rightly(question: str, model: Model, patience: Patience) -> bool:
    def read(reply: str) -> bool:
        try:
            draft = drafts.read(reply, len(CLAIMS))
        except Fault:
            return False  # This too is cached, so that a model that cannot do it is not paid to try again.
        return {at for line in draft.lines for at in line.cites} == QUESTIONS[question]

    section = {"from": "Site guide", "claims": [{"n": n, "text": text} for n, text in enumerate(CLAIMS, 1)]}
    request = Request(TRIAL, drafts.data_for(question, [section], ()), read, max_tokens=200, is_shared=True)
    return calling.usable_replies(model, [request], patience) == [True]
