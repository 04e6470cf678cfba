from pathlib import Path

import click

from trail.cli.common import json_option, started, tenant_option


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
    with started(embeddings=True):
        from trail.cli import evaluating, tenancy

        evaluating.evaluate(tenancy.tenant_named(slug), questions, built_in=built_in, as_json=as_json)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path))
@tenant_option
def estimate(paths: tuple[Path, ...], slug: str) -> None:
    """Say how many tokens the language model would take to compile files or folders. Nothing is stored or sent."""
    with started():
        from trail.cli import estimating, tenancy

        estimating.estimate(tenancy.tenant_named(slug), paths)
