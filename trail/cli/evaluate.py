import json
from dataclasses import asdict
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any

import click

from trail.cli.common import json_option, say, tenant_option, working_in

if TYPE_CHECKING:
    from tenants.models import Tenant


@click.command("eval")
@click.argument("questions", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@tenant_option
@click.option("--built-in", is_flag=True, help="Answer without the language model, to compare.")
@json_option
def evaluate(questions: Path, slug: str, built_in: bool, as_json: bool) -> None:
    """Score your own questions: accuracy, citations, tokens and time.

    QUESTIONS is CSV or JSON Lines, with the fields `question` and `answer`, and optionally `source` and `valid_on`.
    Put | between answers that are equally right. An empty answer means that the wiki should decline.
    """
    with working_in(slug, embeddings=True) as tenant:
        print_scores(tenant, questions, built_in=built_in, as_json=as_json)


def print_scores(tenant: "Tenant", path: Path, *, built_in: bool, as_json: bool) -> None:
    from trail.evaluation import cases_in, score_case

    scores = []
    for case in cases_in(path):
        score = score_case(case, tenant, with_model=not built_in)
        scores.append(score)
        if not as_json:
            say(f"{'right' if score.is_right else 'WRONG'}  {case.question}")
            if not score.is_right:
                say(f"       expected: {' | '.join(case.answers) or 'no answer'}\n       given:    {score.answer}")
    cited = [score.is_cited for score in scores if score.is_cited is not None]
    totals: dict[str, Any] = {
        "questions": len(scores),
        "accuracy": sum(score.is_right for score in scores) / len(scores),
        "citations": sum(cited) / len(cited) if cited else None,
        "written": sum(bool(score.written_by) for score in scores),
        "tokens": sum(score.tokens for score in scores),
        "median_seconds": round(median(score.seconds for score in scores), 3),
    }
    if as_json:
        say(json.dumps(totals | {"results": [*map(asdict, scores)]}, indent=2))
        return
    say(f"\nAccuracy   {totals['accuracy']:.0%} of {len(scores)}; a model wrote {totals['written']} of the answers")
    say(f"Citations  {sum(cited)} of {len(cited)} quote the expected answer")
    say(f"Tokens     {totals['tokens']:,}, with none for a reply that was cached")
    say(f"Time       {totals['median_seconds']:.2f} s a question (median)")
