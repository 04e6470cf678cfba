from pathlib import Path

import click

from tenants.accounts.second_factors import locked_out
from tenants.llm.setup import key_is_unreadable
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.output import counted, say
from trail.cli.verifying import verify
from trail.runtime import backups, folders


def restore(file: Path) -> bool:
    """True when every tenant is sound."""
    backups.restore(file)
    halfway = (Tenant.State.IMPORTING, Tenant.State.DELETING)
    tenants = list(Tenant.objects.exclude(state__in=halfway).order_by("slug"))
    say(f"Restored {counted(len(tenants), 'tenant')}.")
    verdicts = []
    for tenant in tenants:
        click.echo(f"{tenant.slug}: ", nl=False)
        verdicts.append(verify(tenant))
    _say_what_needs_the_key(tenants)
    return all(verdicts)


def _say_what_needs_the_key(tenants: list[Tenant]) -> None:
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
