from pathlib import Path

import click

from trail.cli.common import started


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the database and every stored file to one archive."""
    with started(migrate=False):  # so that a backup before an upgrade holds the old schema
        from trail.cli.output import counted, say
        from trail.runtime.backups import back_up

        say(f"Wrote the database and {counted(back_up(file), 'file')} to {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Restore a backup into a new installation, and verify every tenant."""
    with started(migrate=False):
        from tenants.models import Tenant
        from trail.cli.output import counted, say
        from trail.cli.verifying import verify
        from trail.runtime import backups

        backups.restore(file)
        tenants = list(Tenant.objects.filter(state=Tenant.State.OPEN).order_by("slug"))
        say(f"Restored {counted(len(tenants), 'tenant')}.")
        unsound = []
        for tenant in tenants:
            click.echo(f"{tenant.slug}: ", nl=False)
            unsound += [] if verify(tenant) else [tenant]
        if unsound:
            raise SystemExit(1)
