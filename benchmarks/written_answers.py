"""From question to written answer with one model: Trail, against hybrid chunk RAG at equal recall.

OPENAI_BASE_URL=... TRAIL_MODEL=... .venv/bin/python benchmarks/written_answers.py QUESTION_SET [SAMPLE]

The set is compiled into TRAIL_HOME, once. Recall is taken on all its questions, and time on a seeded sample. Trail
sends the claims that it offers a model which has passed its trial. RAG sends as many words of its best ranking as give
the same recall. Both go through the same client, with the same cap on the reply.
"""

import math
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from question_sets import QuestionSet, item, recall, words_needed, words_of

from trail.runtime.startup import started

CHUNK_TOKENS = 128
REPLY_TOKENS = 60
RAG_PROMPT = "Answer the question from the passages alone, in one or two sentences. Cite the passages by number."

Messages = tuple[str, str]  # the system's and the user's


def offered(tenant: int, question: str) -> list[Any]:
    from tenants.actors import COMMAND_LINE
    from tenants.scope import tenant_scope
    from wiki.answers.asking import ask
    from wiki.answers.written.writing import claims_to_offer
    from wiki.clocks import Moment
    from wiki.search.question import Question
    from wiki.search.searching import find

    with tenant_scope(tenant):
        reply = ask(tenant, question, actor=COMMAND_LINE, with_model=False)
        return claims_to_offer(reply.cited, find(Question.of(question), Moment.at()).ranked, Moment.at())


def trail_recall(tenant: int, questions: QuestionSet) -> float:
    needed = []
    for question in questions.answerable:
        claims = offered(tenant, question["question"])
        items = (item(claim.text, [(cited.source, cited.quote) for cited in claim.citations]) for claim in claims)
        needed.append(words_needed(items, question["evidence"]))
    return recall(needed, sys.maxsize)


def trail_messages(tenant: int, question: str) -> Messages:
    from tenants.scope import tenant_scope
    from wiki.answers.written.writing import request_for

    claims = offered(tenant, question)
    with tenant_scope(tenant):
        request = request_for(question, claims)
    return request.prompt.text, request.message


def rag_at(wanted: float, questions: QuestionSet) -> tuple[float, Callable[[str], Messages]]:
    """The fewest words with which any way of fusing reaches this recall, and that way's messages."""
    import rag

    hybrid = rag.Hybrid(rag.chunks_of(questions, CHUNK_TOKENS))
    budgets = [sorted(needed)[math.ceil(wanted * len(needed)) - 1] for needed in hybrid.words_needed(questions)]
    budget, fusion = min(zip(budgets, rag.FUSIONS, strict=True), key=lambda pair: pair[0])

    def messages(question: str) -> Messages:
        passages, spent = [], 0
        for found in next(hybrid.rankings(question, [fusion])):
            if (spent := spent + len(words_of(found.text))) > budget:
                break
            passages.append(f"[{len(passages) + 1}] {found.text}")
        return RAG_PROMPT, "\n\n".join([*passages, f"Question: {question}"])

    return budget, messages


def timed(messages_for: Callable[[str], Messages], question: str) -> tuple[float, int]:
    """Seconds, and the prompt's tokens as the server counts them."""
    from django.conf import settings
    from openai import OpenAI

    client = OpenAI(base_url=settings.MODEL_BASE_URL, api_key=settings.MODEL_KEY or "none", timeout=3600)
    began = time.monotonic()
    system, user = messages_for(question)
    messages: Any = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    reply = client.chat.completions.create(
        model=settings.COMPILE_MODEL, messages=messages, max_tokens=REPLY_TOKENS, temperature=0
    )
    return time.monotonic() - began, reply.usage.prompt_tokens if reply.usage else 0


def main(questions: QuestionSet, sample: int) -> None:
    tenant = questions.compiled()
    budget, rag_messages = rag_at(reached := trail_recall(tenant, questions), questions)
    print(f"Trail's claims hold all the evidence for {reached:.0%} of the questions. RAG needs {budget:,} words.")
    asked = [question["question"] for question in random.Random(0).sample(questions.answerable, sample)]
    totals = []
    for name, messages_for in (("Trail", lambda question: trail_messages(tenant, question)), ("RAG", rag_messages)):
        seconds, tokens = map(sum, zip(*(timed(messages_for, question) for question in asked), strict=True))
        print(f"{name}: {seconds / sample:.1f} s and {tokens / sample:,.0f} prompt tokens a question.", flush=True)
        totals.append((seconds, tokens))
    latency, tokens = (ours / theirs for ours, theirs in zip(*totals, strict=True))
    print(f"Trail takes {latency:.2f} times the latency and {tokens:.2f} times the prompt tokens.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with started(embeddings=True):
        main(QuestionSet(Path(sys.argv[1])), int(sys.argv[2]) if sys.argv[2:] else 10)
