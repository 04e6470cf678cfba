from pathlib import Path

import click

from trail.cli.common import TEXT, started, tenant_option


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@tenant_option
@click.option("--into", type=TEXT, default="", metavar="PREFIX", help="Put this folder before the sources' names.")
@click.option("--adopt", is_flag=True, help="Take over sources of the same names that came from elsewhere.")
@click.option("--allow-removals", is_flag=True, help="Propose retractions even when most of the files are gone.")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and do nothing.")
def sync(folder: Path, slug: str, into: str, adopt: bool, allow_removals: bool, dry_run: bool) -> None:
    """Mirror a folder or an Obsidian vault: its new, changed, renamed and removed files."""
    with started(embeddings=not dry_run):
        from trail.cli import syncing, tenancy

        tenant = tenancy.tenant_named(slug)
        if not syncing.sync(tenant, folder, into=into, adopt=adopt, allow_removals=allow_removals, dry_run=dry_run):
            raise SystemExit(1)
