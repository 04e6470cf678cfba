import click

from trail.cli.common import TEXT, json_option, started

ROLES = click.Choice(["reader", "editor", "admin", "owner"])
PRESETS = click.Choice(["manual", "balanced", "automatic"])


@click.group()
def tenant() -> None:
    """Create tenants, and let people and programs in."""


@tenant.command("create")
@click.argument("slug", type=TEXT)
@click.option("--owner", type=TEXT, required=True, metavar="EMAIL")
@click.option("--name", type=TEXT, default="", help="The organisation's name. By default the slug.")
@click.option("--policy", type=PRESETS, default="balanced", show_default=True)
@json_option
def create_tenant(slug: str, owner: str, name: str, policy: str, as_json: bool) -> None:
    """Create a tenant, and print an admin API key."""
    with started():
        from trail.cli import tenancy

        tenancy.create(slug, owner=owner, name=name, preset=policy, as_json=as_json)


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
@click.option("--url", type=TEXT, default="http://127.0.0.1:8000", show_default=True, help="Where Trail is served.")
def sign_in_link(slug: str, email: str | None, url: str) -> None:
    """Print a link that signs a member in, once."""
    with started():
        from trail.cli import tenancy

        click.echo(tenancy.sign_in_link(slug, email, url))


@tenant.command("key")
@click.argument("slug", type=TEXT)
@click.option("--email", type=TEXT, help="The member who holds it. By default the owner.")
@click.option("--role", type=ROLES, default="editor", show_default=True)
def create_key(slug: str, email: str | None, role: str) -> None:
    """Print a new API key."""
    with started():
        from trail.cli import tenancy

        click.echo(tenancy.create_key(slug, email, role))
