from datetime import datetime
from pathlib import Path

import click

from trail.cli.common import DAY, started, tenant_option


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path))
@tenant_option
@click.option("--effective-on", type=DAY, metavar="DATE", help="The day from which these files apply.")
def ingest(paths: tuple[Path, ...], slug: str, effective_on: datetime | None) -> None:
    """Compile files or folders, and wait. A file is named by its path inside the folder given."""
    with started(embeddings=True):
        from trail.cli import ingesting, tenancy

        tenant = tenancy.tenant_named(slug)
        if not ingesting.ingest(tenant, paths, effective_on=effective_on.date() if effective_on else None):
            raise SystemExit(1)
