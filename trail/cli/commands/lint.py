import click

from trail.cli.common import json_option, started, tenant_option


@click.command()
@tenant_option
@json_option
def lint(slug: str, as_json: bool) -> None:
    """Check the wiki for what is stale, missing or contradictory, and print the open findings."""
    with started(embeddings=True):
        from trail.cli import linting, tenancy

        linting.lint(tenancy.tenant_named(slug), as_json=as_json)
