"""How many faithful sentences the check of written text keeps, and how many wrong ones it passes.

OPENAI_BASE_URL=... TRAIL_MODEL=... .venv/bin/python benchmarks/grounding.py SENTENCES.jsonl

Each line has a `text`, the `cited` sentences that it was written from, whether it is `supported`, and its `kind`.
They are shuffled, and two that cite the same sentence never share a batch. Nothing is repaired.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from scratch import scratch_tenant

Case = dict[str, Any]


def without_twins(cases: list[Case]) -> list[list[Case]]:
    """Groups in which no sentence is cited twice."""
    groups: list[list[Case]] = []
    for case in cases:
        free = (group for group in groups if all(set(case["cited"]).isdisjoint(other["cited"]) for other in group))
        if (group := next(free, None)) is None:
            groups.append(group := [])
        group.append(case)
    return groups


def main(tenant: int, cases: list[Case]) -> None:
    from tenants.llm.setup import required_model
    from tenants.scope import tenant_scope
    from wiki.writing import checking
    from wiki.writing.lines import Line, Text
    from wiki.writing.quotes import Quote

    with tenant_scope(tenant):
        model = required_model()
    if not checking.may_write(model):
        sys.exit("The model failed its trial as a verifier, so readers would get quotes only.")
    random.Random(0).shuffle(cases)
    passed: Counter[tuple[bool, str]] = Counter()
    for group in without_twins(cases):
        texts = [
            Text([Line(case["text"], tuple(range(len(case["cited"]))))], [Quote(text) for text in case["cited"]])
            for case in group
        ]
        for case, review in zip(group, checking.review(model, texts, {}), strict=True):
            passed[case["supported"], case["kind"]] += not review.failed
            if case["supported"] == bool(review.failed):
                print(f"Misjudged ({case['kind']}): {case['text']} {review.flaws.get(0, '')}", flush=True)
    totals = Counter((case["supported"], case["kind"]) for case in cases)
    for (is_faithful, kind), total in sorted(totals.items()):
        print(f"{'Faithful' if is_faithful else 'Wrong'}, {kind}: {passed[is_faithful, kind]} of {total} passed")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    lines = Path(sys.argv[1]).read_text("utf-8").splitlines()
    with scratch_tenant(embeddings=False, with_model=True) as made:
        main(made, [json.loads(line) for line in lines if line])
