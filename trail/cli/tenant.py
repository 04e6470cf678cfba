import json
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import click

from tenants.errors import Refusal
from trail.cli.common import TEXT, any_tenant, json_option, open_tenant, say, started

if TYPE_CHECKING:
    from tenants.models import Membership

ROLES = click.Choice(["reader", "editor", "admin", "owner"])
PRESETS = click.Choice(["manual", "balanced", "automatic"])

url_option = click.option(
    "--url",
    type=TEXT,
    envvar="TRAIL_URL",
    default="http://127.0.0.1:8000",
    help="Where Trail is served. By default TRAIL_URL, or else http://127.0.0.1:8000.",
)


class Limit(click.ParamType):
    name = "number|none"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value != "none" and not (value.isdecimal() and len(value) < 19):
            self.fail("Give a whole number, or 'none' for no limit.", param, ctx)
        return value


@click.group("tenant")
def tenant_group() -> None:
    """Create tenants, and let people and programs in."""


@tenant_group.command("create")
@click.argument("slug", type=TEXT)
@click.option("--owner", type=TEXT, required=True, metavar="EMAIL")
@click.option("--name", type=TEXT, default="", help="The organisation's name. By default the slug.")
@click.option("--policy", type=PRESETS, default="balanced", show_default=True)
@click.option("--time-zone", type=TEXT, default="UTC", show_default=True, help="Decides which day it is.")
@click.option("--locale", type=TEXT, default="", help="Such as en-GB. Settles what 03/04/2025 and 1.234 mean.")
@json_option
def create_tenant(slug: str, owner: str, name: str, policy: str, time_zone: str, locale: str, as_json: bool) -> None:
    """Create a tenant, and print an admin API key."""
    with started():
        from django.db import transaction

        from curation.models import Preset
        from curation.review.policies import set_policy
        from tenants import actions
        from tenants.actors import COMMAND_LINE
        from tenants.models import Role
        from tenants.scope import tenant_scope

        with transaction.atomic():
            membership = actions.create_tenant(slug, owner=owner, name=name, time_zone=time_zone, locale=locale)
            key = actions.create_key(membership, Role.ADMIN)
            with tenant_scope(membership.tenant_id):
                set_policy(Preset(policy), actor=COMMAND_LINE)
        if as_json:
            say(json.dumps({"slug": slug, "api_key": key}))
        else:
            say(f"Created '{slug}'. Its admin API key is shown only now:\n\n  {key}\n")
            say(f"For a link that signs {membership.user.email} in: trail tenant link {slug}")


@tenant_group.command("list")
def list_tenants() -> None:
    """List tenants and their members."""
    with started():
        from tenants.models import Tenant

        for tenant in Tenant.objects.order_by("slug").prefetch_related("memberships__user"):
            members = ", ".join(f"{member.user.email} ({member.role})" for member in tenant.memberships.all())
            state = "" if tenant.state == Tenant.State.OPEN else f"({tenant.state})"
            if tenant.state == Tenant.State.CLOSED:
                state = f"(deleted, and can be restored until {tenant.deletes_at:%Y-%m-%d %H:%M} UTC)"
            say(f"{tenant.slug}\t{tenant.name}\t{' '.join(filter(None, [members, state]))}")


@tenant_group.command("add-member")
@click.argument("slug", type=TEXT)
@click.argument("email", type=TEXT)
@click.option("--role", type=ROLES, default="editor", show_default=True)
def add_member(slug: str, email: str, role: str) -> None:
    """Give a person a role in a tenant."""
    with started():
        from tenants import actions
        from tenants.models import Role

        member = actions.add_member(open_tenant(slug), email, Role(role))
        email = member.user.email
        say(f"Added {email} as {role}. For a sign-in link: trail tenant link {slug} --email {email}")


@tenant_group.command("link")
@click.argument("slug", type=TEXT)
@click.option("--email", type=TEXT, help="By default the owner's.")
@url_option
@click.option("--reset-second-factor", is_flag=True, help="For someone who has lost their authenticator.")
def link(slug: str, email: str | None, url: str, reset_second_factor: bool) -> None:
    """Print a link that signs a member in, once."""
    with started():
        if reset_second_factor:
            _remove_second_factor(slug, email)
        click.echo(sign_in_link(slug, email, url))


@tenant_group.command("key")
@click.argument("slug", type=TEXT)
@click.option("--email", type=TEXT, help="The member who holds it. By default the owner.")
@click.option("--role", type=ROLES, default="editor", show_default=True)
@click.option("--name", type=TEXT, default="", help="What it is for.")
@click.option("--days", type=click.IntRange(1, 3650), help="After how long it expires. By default, never.")
def create_key(slug: str, email: str | None, role: str, name: str, days: int | None) -> None:
    """Print a new API key."""
    with started():
        from tenants import actions
        from tenants.models import Role

        expires_at = datetime.now(UTC) + timedelta(days=days) if days else None
        click.echo(actions.create_key(_member(slug, email), Role(role), name=name, expires_at=expires_at))


@tenant_group.command("revoke-key")
@click.argument("slug", type=TEXT)
@click.argument("prefix", type=TEXT)
def revoke_key(slug: str, prefix: str) -> None:
    """Revoke the API key that starts with these 12 characters."""
    with started():
        from tenants import actions
        from tenants.actors import COMMAND_LINE

        if not (key := any_tenant(slug).keys.filter(prefix=prefix[:12]).first()):
            raise Refusal(f"No key of '{slug}' starts with {prefix[:12]}.")
        actions.revoke_key(key, actor=COMMAND_LINE)
        say(f"Revoked {key.prefix}.")


@tenant_group.command("remove-member")
@click.argument("slug", type=TEXT)
@click.argument("email", type=TEXT)
def remove_member(slug: str, email: str) -> None:
    """Take a person out of a tenant, and end their keys."""
    with started():
        from tenants import actions
        from tenants.actors import COMMAND_LINE
        from tenants.models import Role

        actions.remove_member(_member(slug, email), actor=COMMAND_LINE, within=Role.OWNER)
        say(f"Removed {email}. Their keys have ended.")


@tenant_group.command("quota")
@click.argument("slug", type=TEXT)
@click.option("--storage", type=Limit(), help="MB of uploaded files.")
@click.option("--sources", type=Limit())
@click.option("--tokens", type=Limit(), help="Model tokens a month.")
@click.option("--requests", type=Limit(), help="API requests a minute.")
def quota(slug: str, **given: str | None) -> None:
    """Set any of a tenant's quotas, and print them all."""
    with started():
        from tenants.actors import COMMAND_LINE
        from tenants.quotas import set_quotas
        from tenants.scope import tenant_scope
        from trail.usage import usage

        tenant = open_tenant(slug)
        limits = {name: None if most == "none" else int(most) for name, most in given.items() if most}
        if limits:
            set_quotas(tenant, limits, actor=COMMAND_LINE)
        with tenant_scope(tenant.pk):
            for row in usage(tenant):
                used = "" if row.used is None else f"{row.used:,} of "
                say(f"{row.quota}\t{used}{'unlimited' if row.limit is None else f'{row.limit:,}'} {row.unit}")


@tenant_group.command("delete")
@click.argument("slug", type=TEXT)
@click.option("--confirm", type=TEXT, prompt="To delete it, type the slug again", metavar="SLUG")
@click.option("--now", is_flag=True, help="Remove every row and file at once. This cannot be undone.")
def delete_tenant(slug: str, confirm: str, now: bool) -> None:
    """Shut a tenant, and remove every row and file after seven days."""
    with started():
        from tenants import actions
        from tenants.actors import COMMAND_LINE
        from trail.transfer import deleting

        tenant = any_tenant(slug)
        deleting.close(tenant, confirm=confirm, actor=COMMAND_LINE)
        if now or tenant.state == tenant.State.DELETING:
            deleting.condemn(tenant)
            deleting.purge(tenant.pk)
            say(f"Deleted '{slug}'.")
        else:
            say(f"{actions.closed_notice(tenant)} So can you: trail tenant restore {slug}")


@tenant_group.command("restore")
@click.argument("slug", type=TEXT)
def restore_tenant(slug: str) -> None:
    """Take back a tenant's deletion, within its seven days."""
    with started():
        from tenants.actors import COMMAND_LINE
        from trail.transfer import deleting

        deleting.restore(any_tenant(slug), actor=COMMAND_LINE)
        say(f"Restored '{slug}', with its members and keys.")


def sign_in_link(slug: str, email: str | None, url: str) -> str:
    from tenants import actions, auditing
    from tenants.actors import COMMAND_LINE

    user = _member(slug, email).user
    auditing.record_for_account(user, COMMAND_LINE, auditing.Kind.OPERATOR, "made a sign-in link for")
    return url.rstrip("/") + actions.sign_in_path(user)


def _remove_second_factor(slug: str, email: str | None) -> None:
    from allauth.mfa.models import Authenticator
    from django.db import transaction

    from tenants import auditing
    from tenants.actors import COMMAND_LINE

    user = _member(slug, email).user
    with transaction.atomic():
        removed, _ = Authenticator.objects.filter(user=user).delete()
        if removed:
            auditing.record_for_account(user, COMMAND_LINE, auditing.Kind.OPERATOR, "removed the second factor of")


def _member(slug: str, email: str | None) -> "Membership":
    """The member with this address, or else the first owner."""
    from tenants.models import Role

    members = any_tenant(slug).memberships.order_by("id")
    if member := (members.filter(user__email=email.lower()) if email else members.filter(role=Role.OWNER)).first():
        return member
    raise Refusal(f"{email} is not a member of '{slug}'. Add them with: trail tenant add-member {slug} {email}")
