from pathlib import Path

import click

from trail.cli.common import started, tenant_option


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@tenant_option
@click.option("--as-of", metavar="TIME", help="The wiki as it stood at this ISO time, or at the end of this day.")
@click.option("--valid-on", metavar="DATE", help="What applied on this day.")
def vault(path: Path, slug: str, as_of: str | None, valid_on: str | None) -> None:
    """Export the wiki as an Obsidian vault, to a new folder or a .zip file."""
    with started():
        from trail.cli import tenancy, vaults

        vaults.export(tenancy.tenant_named(slug), path, as_of=as_of, valid_on=valid_on)
