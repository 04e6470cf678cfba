from pathlib import Path

import click

from tenants.errors import Refusal
from trail.cli.common import TEXT, any_tenant, say, started, tenant_option
from trail.runtime.folders import written_whole


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@tenant_option
def export(file: Path, slug: str) -> None:
    """Write all of a tenant to a zip file."""
    with started():
        from tenants.actions import closed_notice
        from tenants.actors import COMMAND_LINE
        from trail.transfer import exporting

        tenant = any_tenant(slug)
        if tenant.state == tenant.State.DELETING:
            raise Refusal(closed_notice(tenant))
        with written_whole(file) as archive:
            exporting.export(tenant, archive, actor=COMMAND_LINE)
        say(f"Wrote '{slug}' to {file}.")


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--as", "slug", type=TEXT, default="", metavar="SLUG", help="By default the slug that it had.")
def import_tenant(file: Path, slug: str) -> None:
    """Make a tenant from an export, and verify it."""
    with started():
        from trail.transfer import importing

        slug = importing.import_tenant(file, slug=slug).slug
        say(f"Imported '{slug}', and it verifies. Keys are not carried over: trail tenant key {slug}")
