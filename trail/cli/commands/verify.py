import click

from trail.cli.common import started, tenant_option


@click.command()
@tenant_option
def verify(slug: str) -> None:
    """Check every citation, the event chain and the index."""
    with started():
        from trail.cli import tenancy, verifying

        if not verifying.verify(tenancy.tenant_named(slug)):
            raise SystemExit(1)
