import click

from trail.cli.common import TEXT, json_option, started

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


@click.group()
def tenant() -> None:
    """Create tenants, and let people and programs in."""


@tenant.command("create")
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
        from trail.cli import tenancy

        tenancy.create(slug, owner=owner, name=name, preset=policy, time_zone=time_zone, locale=locale, as_json=as_json)


@tenant.command("list")
def list_tenants() -> None:
    """List tenants and their members."""
    with started():
        from trail.cli import tenancy

        tenancy.list_all()


@tenant.command("add-member")
@click.argument("slug", type=TEXT)
@click.argument("email", type=TEXT)
@click.option("--role", type=ROLES, default="editor", show_default=True)
def add_member(slug: str, email: str, role: str) -> None:
    """Give a person a role in a tenant."""
    with started():
        from trail.cli import tenancy

        tenancy.add_member(slug, email, role)


@tenant.command("link")
@click.argument("slug", type=TEXT)
@click.option("--email", type=TEXT, help="By default the owner's.")
@url_option
@click.option("--reset-second-factor", is_flag=True, help="For someone who has lost their authenticator.")
def sign_in_link(slug: str, email: str | None, url: str, reset_second_factor: bool) -> None:
    """Print a link that signs a member in, once."""
    with started():
        from trail.cli import tenancy

        if reset_second_factor:
            tenancy.reset_second_factor(slug, email)
        click.echo(tenancy.sign_in_link(slug, email, url))


@tenant.command("key")
@click.argument("slug", type=TEXT)
@click.option("--email", type=TEXT, help="The member who holds it. By default the owner.")
@click.option("--role", type=ROLES, default="editor", show_default=True)
@click.option("--name", type=TEXT, default="", help="What it is for.")
@click.option("--days", type=click.IntRange(1, 3650), help="After how long it expires. By default, never.")
def create_key(slug: str, email: str | None, role: str, name: str, days: int | None) -> None:
    """Print a new API key."""
    with started():
        from trail.cli import tenancy

        click.echo(tenancy.create_key(slug, email, role, name=name, days=days))


@tenant.command("revoke-key")
@click.argument("slug", type=TEXT)
@click.argument("prefix", type=TEXT)
def revoke_key(slug: str, prefix: str) -> None:
    """Revoke the API key that starts with these 12 characters."""
    with started():
        from trail.cli import tenancy

        tenancy.revoke_key(slug, prefix)


@tenant.command("remove-member")
@click.argument("slug", type=TEXT)
@click.argument("email", type=TEXT)
def remove_member(slug: str, email: str) -> None:
    """Take a person out of a tenant, and end their keys."""
    with started():
        from trail.cli import tenancy

        tenancy.remove_member(slug, email)


@tenant.command("quota")
@click.argument("slug", type=TEXT)
@click.option("--storage", type=Limit(), help="MB of uploaded files.")
@click.option("--sources", type=Limit())
@click.option("--tokens", type=Limit(), help="Model tokens a month.")
@click.option("--requests", type=Limit(), help="API requests a minute.")
def quota(slug: str, **given: str | None) -> None:
    """Set any of a tenant's quotas, and print them all."""
    with started():
        from trail.cli import tenancy

        tenancy.quota(slug, {name: None if most == "none" else int(most) for name, most in given.items() if most})


@tenant.command("delete")
@click.argument("slug", type=TEXT)
@click.option("--confirm", type=TEXT, prompt="To delete it, type the slug again", metavar="SLUG")
@click.option("--now", is_flag=True, help="Remove every row and file at once. This cannot be undone.")
def delete_tenant(slug: str, confirm: str, now: bool) -> None:
    """Shut a tenant, and remove every row and file after seven days."""
    with started():
        from trail.cli import tenancy

        tenancy.delete(slug, confirm, now=now)


@tenant.command("restore")
@click.argument("slug", type=TEXT)
def restore_tenant(slug: str) -> None:
    """Take back a tenant's deletion, within its seven days."""
    with started():
        from trail.cli import tenancy

        tenancy.restore(slug)
