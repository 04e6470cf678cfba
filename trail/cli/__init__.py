"""The `trail` command. Django and the database are loaded only once a command runs, so `--help` is instant."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import click

from tenants.errors import Refusal
from trail.runtime.folders import SetupError
from trail.runtime.signals import interrupt_on_endings

Command = TypeVar("Command", bound=Callable[..., Any])
DAY = click.DateTime(["%Y-%m-%d"])
ROLES = click.Choice(["reader", "editor", "admin", "owner"])
PRESETS = click.Choice(["manual", "balanced", "automatic"])

tenant_option = click.option("--tenant", "slug", required=True, metavar="SLUG", help="The tenant to work in.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def address_options(command: Command) -> Command:
    host = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
    return host(click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)(command))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (SetupError, Refusal) as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def _started(*, embeddings: bool = False) -> Iterator[None]:
    interrupt_on_endings()
    from trail.runtime.startup import started

    with _explained(), started(embeddings=embeddings):
        yield


def _serve(host: str, port: int, *, with_demo: bool) -> None:
    from trail.runtime.services import listen

    # The port is taken first, so that a busy one is reported before anything is downloaded or migrated.
    with suppress(KeyboardInterrupt), _explained(), listen(host, port) as listener, _started(embeddings=True):
        from trail.cli import serving

        serving.serve(host, listener, with_demo=with_demo)


@click.group()
@click.version_option(package_name="trail")
def main() -> None:
    """Compile documents into a cited, interlinked wiki."""


@main.command()
@address_options
def serve(host: str, port: int) -> None:
    """Run the database, the web server and the workers."""
    _serve(host, port, with_demo=False)


@main.command()
@address_options
def demo(host: str, port: int) -> None:
    """Serve, with sample documents compiled into a demo tenant."""
    _serve(host, port, with_demo=True)


@main.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path))
@tenant_option
@click.option("--effective-on", type=DAY, metavar="DATE", help="The day from which these files apply.")
def ingest(paths: tuple[Path, ...], slug: str, effective_on: datetime | None) -> None:
    """Compile files or folders, and wait. A file is named by its path inside the folder given."""
    with _started(embeddings=True):
        from trail.cli import ingesting, tenancy

        tenant = tenancy.tenant_named(slug)
        if not ingesting.ingest(tenant, paths, effective_on=effective_on.date() if effective_on else None):
            raise SystemExit(1)


@main.command()
@click.argument("question")
@tenant_option
@click.option("--as-of", metavar="TIME", help="Ask the wiki as it stood at this ISO time.")
@click.option("--valid-on", metavar="DATE", help="Ask what applied on this day.")
@json_option
def ask(question: str, slug: str, as_of: str | None, valid_on: str | None, as_json: bool) -> None:
    """Answer a question, with the quotes behind the answer."""
    with _started(embeddings=True):
        from trail.cli import reading, tenancy

        reading.ask(tenancy.tenant_named(slug), question, as_of=as_of, valid_on=valid_on, as_json=as_json)


@main.command()
@tenant_option
def verify(slug: str) -> None:
    """Check every citation, the event chain and the index."""
    with _started():
        from trail.cli import tenancy, verifying

        if not verifying.verify(tenancy.tenant_named(slug)):
            raise SystemExit(1)


@main.group()
def tenant() -> None:
    """Create tenants, and let people and programs in."""


@tenant.command("create")
@click.argument("slug")
@click.option("--owner", required=True, metavar="EMAIL")
@click.option("--name", default="", help="The organisation's name. By default the slug.")
@click.option("--policy", type=PRESETS, default="balanced", show_default=True)
@json_option
def create_tenant(slug: str, owner: str, name: str, policy: str, as_json: bool) -> None:
    """Create a tenant, and print an admin API key."""
    with _started():
        from trail.cli import tenancy

        tenancy.create(slug, owner=owner, name=name, preset=policy, as_json=as_json)


@tenant.command("list")
def list_tenants() -> None:
    """List tenants and their members."""
    with _started():
        from trail.cli import tenancy

        tenancy.list_all()


@tenant.command("add-member")
@click.argument("slug")
@click.argument("email")
@click.option("--role", type=ROLES, default="editor", show_default=True)
def add_member(slug: str, email: str, role: str) -> None:
    """Give a person a role in a tenant."""
    with _started():
        from trail.cli import tenancy

        tenancy.add_member(slug, email, role)


@tenant.command("link")
@click.argument("slug")
@click.option("--email", help="By default the owner's.")
@click.option("--url", default="http://127.0.0.1:8000", show_default=True, help="Where Trail is served.")
def sign_in_link(slug: str, email: str | None, url: str) -> None:
    """Print a link that signs a member in, once."""
    with _started():
        from trail.cli import tenancy

        click.echo(tenancy.sign_in_link(slug, email, url))


@tenant.command("key")
@click.argument("slug")
@click.option("--email", help="The member who holds it. By default the owner.")
@click.option("--role", type=ROLES, default="editor", show_default=True)
def create_key(slug: str, email: str | None, role: str) -> None:
    """Print a new API key."""
    with _started():
        from trail.cli import tenancy

        click.echo(tenancy.create_key(slug, email, role))
