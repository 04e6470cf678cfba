import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sources.language.english.numbers import counted
from trail.cli.common import say, started
from trail.cli.verify import print_verdict

if TYPE_CHECKING:
    from tenants.models import Tenant


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--with-secrets", is_flag=True, help="Include the secret key and people's sessions.")
@click.option("--allow-missing", is_flag=True, help="Go on if a revision's file is missing.")
def backup(file: Path, with_secrets: bool, allow_missing: bool) -> None:
    """Write the database and every stored file to one archive."""
    with started(migrate=False):  # so that a backup before an upgrade holds the old schema
        from trail.runtime import backups, folders

        contents = backups.back_up(file, with_secrets=with_secrets, allow_missing=allow_missing)
        say(f"Wrote the database and {counted(contents.files, 'file')} to {file}.")
        for name in contents.missing:
            say(f"Missing: {name}", err=True)
        if not with_secrets:
            key = "TRAIL_SECRET_KEY" if os.environ.get("TRAIL_SECRET_KEY") else folders.home() / backups.KEY
            say(f"It does not hold the secret key. Keep a copy of {key} in another place.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Restore a backup into a new installation, and verify every tenant."""
    with started(migrate=False):
        from tenants.models import Tenant
        from trail.runtime import backups

        backups.restore(file)
        halfway = (Tenant.State.IMPORTING, Tenant.State.DELETING)
        tenants = list(Tenant.objects.exclude(state__in=halfway).order_by("slug"))
        say(f"Restored {counted(len(tenants), 'tenant')}.")
        verdicts = []
        for tenant in tenants:
            click.echo(f"{tenant.slug}: ", nl=False)
            verdicts.append(print_verdict(tenant))
        _say_what_needs_the_key(tenants)
        if not all(verdicts):
            raise SystemExit(1)


def _say_what_needs_the_key(tenants: list["Tenant"]) -> None:
    from tenants.accounts.second_factors import locked_out
    from tenants.llm.setup import key_is_unreadable
    from tenants.scope import tenant_scope
    from trail.runtime import backups, folders

    needs = [
        f"The second factor of {email}. Or: trail tenant link SLUG --email {email} --reset-second-factor"
        for email in locked_out()
    ]
    for tenant in tenants:
        with tenant_scope(tenant.pk):
            if key_is_unreadable():
                needs.append(f"The model key of {tenant.slug}. Or an admin enters it again.")
    if needs:
        say(
            "\nThese are encrypted under the secret key of the installation that was backed up. "
            f"Put that key in {folders.home() / backups.KEY}, or in TRAIL_SECRET_KEY if you use that."
        )
    for need in needs:
        say(f"  {need}")
