from pathlib import Path

import click

from trail.cli.common import TEXT, started, tenant_option


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@tenant_option
def export(file: Path, slug: str) -> None:
    """Write all of a tenant to a zip file."""
    with started():
        from trail.cli import tenancy

        tenancy.export(slug, file)


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--as", "slug", type=TEXT, default="", metavar="SLUG", help="By default the slug that it had.")
def import_tenant(file: Path, slug: str) -> None:
    """Make a tenant from an export, and verify it."""
    with started():
        from trail.cli import tenancy

        tenancy.import_from(file, slug)
