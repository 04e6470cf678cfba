"""Answers with no language model, as a reader sees them: right, misleading, or not sure.

.venv/bin/python benchmarks/sure_answers.py QUESTION_SET... [--shift POINTS]

The sets are compiled into TRAIL_HOME, once. An answer is right if its first 120 words hold the gold answer, or half of
the word pairs of a gold quote. Any other sure answer misleads. `--shift` moves the line from which Trail is sure.
"""

import argparse
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from question_sets import QuestionSet, holds_gold, words_of

from trail.runtime.startup import started

WORDS_READ = 120


class Outcome(NamedTuple):
    is_answerable: bool
    is_sure: bool
    is_right: bool
    is_near: bool  # it is right, or the first three claims of its evidence are


def opens_with_gold(text: str, question: dict[str, Any]) -> bool:
    return holds_gold(" ".join(words_of(text)[:WORDS_READ]), question)


def outcome_of(tenant: int, question: dict[str, Any]) -> Outcome:
    from tenants.actors import COMMAND_LINE
    from wiki.answers.asking import ask

    reply = ask(tenant, question["question"], actor=COMMAND_LINE, with_model=False)
    is_sure = reply.answer.mode != "none"
    is_right = is_sure and opens_with_gold(reply.answer.text, question)
    is_near = is_right or opens_with_gold(" ".join(claim.text for claim in reply.evidence[:3]), question)
    return Outcome(bool(question["evidence"]), is_sure, is_right, is_near)


def main(sets: list[QuestionSet], shift: float) -> None:
    from wiki.answers import sureness

    sureness.SURE += shift
    print("| Set | Right | Right, or among the first three | Answerable, but not sure | Misleading |")
    print("|---" * 5 + "|")
    for questions in sets:
        tenant = questions.compiled()
        outcomes = [outcome_of(tenant, question) for question in questions.questions]
        answerable = [each for each in outcomes if each.is_answerable]
        shares = (
            fmean(each.is_right for each in answerable),
            fmean(each.is_near for each in answerable),
            fmean(not each.is_sure for each in answerable),
            fmean(each.is_sure and not each.is_right for each in outcomes),
        )
        print(f"| {questions.name} |", " | ".join(f"{share:.2f}" for share in shares), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--shift", type=float, default=0)
    options = parser.parse_args()
    with started(embeddings=True):
        main([QuestionSet(folder) for folder in options.folders], options.shift)
