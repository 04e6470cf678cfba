"""Answers from one language model: Trail, against hybrid RAG with the same reranker.

OPENAI_BASE_URL=... TRAIL_MODEL=... .venv/bin/python benchmarks/written_answers.py QUESTION_SET [SAMPLE]

The set is compiled into TRAIL_HOME, once. Both sides get the same seeded sample, which includes questions that the
documents do not answer. A reply is right if it holds the gold answer, or if one of the first four texts that it cites
holds that or a gold quote. Any other reply that does not decline misleads.
"""

import json
import random
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from question_sets import QuestionSet, holds_gold

from trail.runtime.startup import started

CHUNK_TOKENS = 128
RERANKED = 50
PASSAGES = 15
ASKERS = 8
CITATIONS_COUNTED = 4
RAG_PROMPT = (
    "You answer a colleague's question from numbered passages of your organisation's documents, and from nothing else. "
    "A wrong answer is worse than none. Go by meaning, and apply a general rule to a case that it plainly covers, but "
    "a passage that is only on the same subject is no answer. Open with the answer itself, keep its conditions, and "
    "end each sentence with the numbers of its passages, as in [2]. If they do not answer it, reply with the word NONE."
)

Question = dict[str, Any]


class Reply(NamedTuple):
    text: str  # empty if it declines
    cited: list[str]
    tokens: int


def trail(tenant: int) -> Callable[[str], Reply]:
    """Its tokens are those of every call for the question: searches, queries, checks and repairs."""
    from django.db import connection

    from tenants.actors import COMMAND_LINE
    from tenants.llm import ledger, models
    from tenants.scope import tenant_scope
    from wiki.answers.asking import ask

    with tenant_scope(tenant):  # Nothing of an earlier run may be free, or be counted.
        models.Reply.objects.exclude(sources=[]).delete()
        models.Usage.objects.exclude(question="").delete()

    def reply_to(question: str) -> Reply:
        reply = ask(tenant, question, actor=COMMAND_LINE)
        with tenant_scope(tenant):
            tokens = ledger.total(models.Usage.objects.filter(question=question))
        connection.close()
        return Reply("" if reply.answer.mode == "none" else reply.answer.text, [c.text for c in reply.cited], tokens)

    return reply_to


def hybrid_rag(questions: QuestionSet) -> Callable[[str], Reply]:
    import rag
    from django.conf import settings
    from openai import OpenAI

    from sources.language.reranker import reranker
    from tenants.llm.requests import tokens_in

    hybrid = rag.Hybrid(rag.chunks_of(questions, CHUNK_TOKENS, rag.sentences_in))
    client = OpenAI(base_url=settings.MODEL_BASE_URL, api_key=settings.MODEL_KEY or "none", timeout=3600)

    def reply_to(question: str) -> Reply:
        found = next(hybrid.rankings(question, rag.FUSIONS[:1]))[:RERANKED]
        scores = reranker(settings.RERANKER).scores(question, [f"{f.metadata['title']}: {f.text}" for f in found])
        best = [each for _, each in sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0])[:PASSAGES]]
        passages = [{"n": n, "from": each.metadata["title"], "text": each.text} for n, each in enumerate(best, 1)]
        data = json.dumps({"passages": passages, "question": question}, ensure_ascii=False)
        messages: Any = [{"role": "system", "content": RAG_PROMPT}, {"role": "user", "content": data}]
        response = client.chat.completions.create(model=settings.COMPILE_MODEL, messages=messages)
        text = (response.choices[0].message.content or "").strip()
        marks = dict.fromkeys(int(mark) for mark in re.findall(r"\[(\d+)\]", text))
        cited = [best[mark - 1].text for mark in marks if 1 <= mark <= len(best)]
        tokens = response.usage.total_tokens if response.usage else tokens_in(RAG_PROMPT + data + text)
        return Reply("" if text.startswith("NONE") else text, cited, tokens)

    return reply_to


def is_right(reply: Reply, question: Question) -> bool:
    texts = [reply.text, *reply.cited[:CITATIONS_COUNTED]]
    return bool(reply.text and question["evidence"]) and any(holds_gold(text, question) for text in texts)


def main(questions: QuestionSet, sample: int) -> None:
    from tenants.llm import ledger
    from tenants.scope import tenant_scope

    tenant = questions.compiled()
    asked = random.Random(0).sample(questions.questions, sample)
    answerable = sum(bool(question["evidence"]) for question in asked)
    print(f"| | Right, of {answerable} | Misleading, of {sample} | Tokens a question |\n|---|---|---|---|")
    for name, reply_to in (("Trail", trail(tenant)), ("RAG", hybrid_rag(questions))):
        with ThreadPoolExecutor(ASKERS) as askers:
            replies = list(askers.map(reply_to, (question["question"] for question in asked)))
        right = sum(map(is_right, replies, asked))
        misleading = sum(bool(reply.text) for reply in replies) - right
        print(f"| {name} | {right} | {misleading} | {sum(r.tokens for r in replies) / sample:,.0f} |", flush=True)
    with tenant_scope(tenant):
        print(f"Trail also spent {ledger.balance().compile_tokens:,} tokens once, on compiling.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with started(embeddings=True):
        main(QuestionSet(Path(sys.argv[1])), int(sys.argv[2]) if sys.argv[2:] else 40)
