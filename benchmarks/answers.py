"""Evidence recall against a reader's budget: Trail beside hybrid RAG, in one run.

    .venv/bin/python benchmarks/answers.py FOLDER_OF_SETS [PLOT.svg]

The sets are compiled into TRAIL_HOME, once. At each budget, RAG is given whichever of its settings did best.
"""

import math
import sys
from collections import defaultdict
from pathlib import Path

from question_sets import QuestionSet, item, recall, sets_in, words_needed

from trail.runtime.startup import started

HEADLINE = 300
BUDGETS = (75, 150, HEADLINE, 600, 1500, 3000)
SYSTEMS = {"trail": "Trail", "chunks": "RAG, chunks", "sentences": "RAG, sentences"}

Curves = dict[str, list[float]]  # by system: recall at each budget


def trail_run(questions: QuestionSet) -> list[float]:
    from tenants.actors import COMMAND_LINE
    from wiki.answers.asking import ask
    from wiki.search.searching import MAX_LIMIT

    tenant, needed = questions.compiled(), []
    for question in questions.answerable:
        claims = ask(tenant, question["question"], actor=COMMAND_LINE, limit=MAX_LIMIT, with_model=False).evidence
        items = (item(claim.text, [(cited.source, cited.quote) for cited in claim.citations]) for claim in claims)
        needed.append(words_needed(items, question["evidence"]))
    return needed


def curves_of(questions: QuestionSet) -> Curves:
    import rag

    runs = defaultdict(list)
    for system, needed in (("trail", trail_run(questions)), *rag.runs(questions)):
        runs[system].append(needed)
    return {system: [max(recall(run, budget) for run in runs[system]) for budget in BUDGETS] for system in SYSTEMS}


def plot(results: dict[str, Curves], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    rows = math.ceil((len(results) + 1) / 4)
    figure = Figure(figsize=(11, 2.7 * rows), layout="constrained")
    panels = list(figure.subplots(rows, 4).flat)
    for panel, (name, curves) in zip(panels, results.items(), strict=False):
        for (system, label), marker in zip(SYSTEMS.items(), "os^", strict=True):
            panel.plot(BUDGETS, curves[system], marker=marker, markersize=4, label=label)
        panel.set(title=name, xscale="log", ylim=(0, 1.02), xlabel="words read")
        panel.set_xticks(BUDGETS, map(str, BUDGETS))
        panel.minorticks_off()
        panel.grid(alpha=0.3)
    for spare in panels[len(results) :]:
        spare.axis("off")
    panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="center", title="Questions with all their evidence")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main(folder: Path, picture: Path | None) -> None:
    columns = [(system, BUDGETS.index(budget)) for budget in (HEADLINE, BUDGETS[-1]) for system in SYSTEMS]
    print("| Set |", " | ".join(f"{SYSTEMS[system]}, {BUDGETS[at]:,}" for system, at in columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    results = {}
    for questions in sets_in(folder):
        results[questions.name] = curves = curves_of(questions)
        print(f"| {questions.name} |", " | ".join(f"{curves[s][at]:.2f}" for s, at in columns), "|", flush=True)
    if picture:
        plot(results, picture)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with started(embeddings=True):
        main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
