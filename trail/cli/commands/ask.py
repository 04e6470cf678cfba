import click

from trail.cli.common import json_option, started, tenant_option


@click.command()
@click.argument("question")
@tenant_option
@click.option("--as-of", metavar="TIME", help="Ask the wiki as it stood at this ISO time, or at the end of this day.")
@click.option("--valid-on", metavar="DATE", help="Ask what applied on this day.")
@json_option
def ask(question: str, slug: str, as_of: str | None, valid_on: str | None, as_json: bool) -> None:
    """Answer a question, with the quotes behind the answer."""
    with started(embeddings=True):
        from trail.cli import reading, tenancy
        from wiki.store.reindexing import take_a_turn

        tenant = tenancy.tenant_named(slug)
        take_a_turn(tenant.pk)  # there may be no server to fill in missing vectors
        reading.ask(tenant, question, as_of=as_of, valid_on=valid_on, as_json=as_json)
