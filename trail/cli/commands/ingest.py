from datetime import datetime
from pathlib import Path

import click

from trail.cli.common import DAY, TEXT, started, tenant_option


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path))
@tenant_option
@click.option("--effective-on", type=DAY, metavar="DATE", help="The day from which these files apply.")
@click.option("--into", type=TEXT, default="", metavar="PREFIX", help="Put this folder before the sources' names.")
@click.option("--revise", is_flag=True, help="These are new editions of the sources of the same names, from elsewhere.")
def ingest(paths: tuple[Path, ...], slug: str, effective_on: datetime | None, into: str, revise: bool) -> None:
    """Compile files or folders, and wait. A file is named by its path inside the folder given."""
    with started(embeddings=True):
        from trail.cli import ingesting, tenancy

        tenant = tenancy.tenant_named(slug)
        day = effective_on.date() if effective_on else None
        if not ingesting.ingest(tenant, paths, effective_on=day, into=into, revise=revise):
            raise SystemExit(1)
