"""Fit the weights of the ranking's signals, and print recall at 300 words on questions that the fit did not see.

    .venv/bin/python benchmarks/fit_ranking.py FOLDER_OF_SETS [--write]

The sets are compiled into TRAIL_HOME, once. `--write` replaces wiki/search/weights.json with a fit to all questions.
"""

import json
import sys
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from question_sets import Item, QuestionSet, item, pairs_of, recall, sets_in, words_needed
from scipy.optimize import minimize

from trail.runtime.startup import started

BUDGET = 300
SLACK = 3  # evidence need not come first, only early, so the loss eases off once it does
DIRECT_DECAY, ONWARD_DECAY = 0.002, 0.5
TYPICAL_SET = 200  # questions. A smaller set counts for more than its size, though not for as much as this


@dataclass
class Case:
    set_name: str
    weight: float
    gold: list[dict[str, str]]
    spread: Any
    items: dict[int, Item]  # by evidence

    @cached_property
    def targets(self) -> list[list[int]]:
        """For each gold quote, the hits that hold it."""
        quotes = [self.items[hit.evidence].quotes[0] for hit in self.spread.pool.hits]
        found = []
        for gold in self.gold:
            wanted = pairs_of(gold["quote"])
            shared = {
                at: len(wanted & pairs_of(q)) for at, (source, q) in enumerate(quotes) if source == gold["source"]
            }
            enough = min(len(wanted) / 2, max([2, *shared.values()]))
            found.append([at for at, count in shared.items() if count >= enough])
        return [hits for hits in found if hits]

    def words_needed(self) -> float:
        return words_needed((self.items[found.hit.evidence] for found in self.spread.ranked()), self.gold)


def cases_of(questions: QuestionSet) -> list[Case]:
    from tenants.scope import tenant_scope
    from wiki.clocks import Moment, in_force
    from wiki.search.question import Question
    from wiki.search.ranking import spread_over
    from wiki.search.retrieval import Retrieval

    with tenant_scope(questions.compiled()):
        rows = in_force(Moment.at()).values_list("pk", "wording__text", "source__name", "wording__quote")
        items = {pk: item(text, [(source, quote)]) for pk, text, source, quote in rows}
        weight = (TYPICAL_SET / len(questions.answerable)) ** 0.5
        spreads = ((q, spread_over(Retrieval(Question.of(q["question"]), Moment.at()))) for q in questions.answerable)
        return [Case(questions.name, weight, q["evidence"], spread, items) for q, spread in spreads if spread]


def table(signals: dict[str, Any]) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*signals.values()), axis=1).astype(np.float32)


def fit_direct(cases: list[Case]) -> dict[str, float]:
    """A softmax over each question's hits, in which each gold quote competes with all that is not gold."""
    tables = [table(case.spread.pool.direct()) for case in cases]
    sizes = [len(found) for found in tables]
    starts, case_of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(cases)), sizes)
    targets = [(n, hits) for n, case in enumerate(cases) for hits in case.targets]
    target_case = np.array([n for n, _ in targets])
    target_of, gold = np.array([(t, starts[n] + at) for t, (n, hits) in enumerate(targets) for at in hits]).T
    worth = np.array([cases[n].weight / len(cases[n].targets) ** 0.75 for n in target_case])
    worth /= worth.sum()
    signals = np.concatenate(tables)
    scale = signals.std(axis=0) + 0.05
    signals /= scale
    wrong = np.ones(len(signals))
    wrong[gold] = 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = (signals @ weights.astype(np.float32)).astype(float)
        raised = np.exp(scores - np.maximum.reduceat(scores, starts)[case_of])
        right = SLACK * np.bincount(target_of, raised[gold]) + 1e-30
        total = right + np.bincount(case_of, raised * wrong)[target_case]
        slope = raised * wrong * np.bincount(target_case, worth / total, len(cases))[case_of]
        np.add.at(slope, gold, SLACK * raised[gold] * (worth * (1 / total - 1 / right))[target_of])
        value = worth @ np.log(total / right) + DIRECT_DECAY * weights @ weights
        return value, slope.astype(np.float32) @ signals + 2 * DIRECT_DECAY * weights

    fitted = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x / scale
    return dict(zip(cases[0].spread.pool.direct(), fitted.round(2).tolist(), strict=True))


def fit_onward(cases: list[Case]) -> dict[str, float]:
    """Logistic regression: given that a seed is gold, is a hit that it leads to gold for another quote?"""
    tables, labels, worths = [], [], []
    for case in cases:
        pool = case.spread.pool
        for seed, leads in case.spread.seeds.items():
            others = [pool.position[seed] not in hits for hits in case.targets]
            if not all(others):
                reached, signals = pool.onward(seed, leads, case.spread.unsharpened)
                needed = [at for hits, other in zip(case.targets, others, strict=True) if other for at in hits]
                tables.append(table(signals)[reached])
                labels.append(np.isin(np.flatnonzero(reached), needed))
                worths.append(np.full(reached.sum(), case.weight / max(1, len(others) - 2)))
    rows, label, worth = map(np.concatenate, (tables, labels, worths))
    decay = np.array([0 if name == "base" else ONWARD_DECAY for name in signals])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        value = worth @ (np.logaddexp(0, scores) - label * scores) + decay @ weights**2 / 2
        return value, (worth * (1 / (1 + np.exp(-scores)) - label)) @ rows + decay * weights

    fitted = minimize(loss, np.zeros(len(decay)), jac=True, method="L-BFGS-B").x
    return dict(zip(signals, fitted.round(2).tolist(), strict=True))


def fit(cases: list[Case]) -> Any:
    from wiki.search.ranking import WEIGHTS

    weights = replace(WEIGHTS, direct=fit_direct(cases))
    for case in cases:
        case.spread.activate(weights)
    return replace(weights, onward=fit_onward(cases))


def main(folder: Path, *, write: bool) -> None:
    from wiki.search.ranking import WEIGHTS_FILE

    cases = [case for questions in sets_in(folder) for case in cases_of(questions)]
    needed: dict[str, list[float]] = {case.set_name: [] for case in cases}
    for half in (0, 1):
        weights = fit(cases[half::2])
        for case in cases[1 - half :: 2]:
            case.spread.activate(weights)
            needed[case.set_name].append(case.words_needed())
    for name, found in needed.items():
        print(f"{name:12} {recall(found, BUDGET):.3f}")
    if write:
        WEIGHTS_FILE.write_text(json.dumps(vars(fit(cases)), indent=2) + "\n")


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--write"]):
        sys.exit(__doc__)
    with started(embeddings=True):
        main(Path(sys.argv[1]), write="--write" in sys.argv)
