"""What commands share. Like them, it imports no Django until one runs."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
import regex

from tenants.errors import Refusal
from trail.runtime.folders import SetupError
from trail.runtime.signals import interrupt_on_endings

if TYPE_CHECKING:
    from tenants.models import Tenant

CONTROL = regex.compile(r"[^\P{Cc}\n\t]|\p{Cs}")
POLL_SECONDS = 0.1

Command = TypeVar("Command", bound=Callable[..., Any])


class StorableText(click.ParamType):
    """An argument that can be stored. A shell passes on any bytes."""

    name = "text"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value != value.encode(errors="replace").decode():
            self.fail("It is not UTF-8.", param, ctx)
        return value


TEXT = StorableText()
DAY = click.DateTime(["%Y-%m-%d"])

tenant_option = click.option(
    "--tenant", "slug", type=TEXT, required=True, metavar="SLUG", help="The tenant to work in."
)
paths_argument = click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path)
)
into_option = click.option(
    "--into", type=TEXT, default="", metavar="PREFIX", help="Put this folder before the sources' names."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def address_options(command: Command) -> Command:
    host = click.option("--host", type=TEXT, default="127.0.0.1", show_default=True, help="The address to listen on.")
    return host(click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)(command))


def api_key_for(url: str | None) -> str:
    # Never an option, which other accounts could read in the list of processes.
    if not (key := os.environ.get("TRAIL_API_KEY", "").strip()).isascii() or not key:
        raise click.ClickException("Set TRAIL_API_KEY to an API key. To make one: trail tenant key SLUG")
    if url and not url.startswith(("http://", "https://")):
        raise click.BadParameter("It must start with https:// or http://.", param_hint="--url")
    return key


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (SetupError, Refusal) as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def started(*, embeddings: bool = False, migrate: bool = True) -> Iterator[None]:
    """Django and the database, for the length of a command."""
    interrupt_on_endings()
    from trail.runtime import startup

    with explained(), startup.started(embeddings=embeddings, migrate=migrate):
        yield


@contextmanager
def working_in(slug: str, *, embeddings: bool = False, is_audited: bool = True) -> Iterator["Tenant"]:
    """`started`, for a command that works on one tenant's wiki. The tenant's audit log gets the command's name."""
    with started(embeddings=embeddings):
        from tenants import auditing
        from tenants.actors import COMMAND_LINE
        from tenants.scope import tenant_scope

        tenant = open_tenant(slug)
        if is_audited:
            command = click.get_current_context().command.name
            with tenant_scope(tenant.pk):
                auditing.record(COMMAND_LINE, auditing.Kind.OPERATOR, "ran", f"trail {command}")
        yield tenant


def open_tenant(slug: str) -> "Tenant":
    from tenants.actions import closed_notice

    tenant = any_tenant(slug)
    if tenant.state != tenant.State.OPEN:
        advice = f" To do so: trail tenant restore {slug}" if tenant.state == tenant.State.CLOSED else ""
        raise Refusal(closed_notice(tenant) + advice)
    return tenant


def any_tenant(slug: str) -> "Tenant":
    from tenants.models import Tenant

    if tenant := Tenant.objects.filter(slug=slug).first():
        return tenant
    raise Refusal(f"There is no tenant '{slug}'. Create it with: trail tenant create {slug} --owner EMAIL")


def say(text: str = "", *, err: bool = False) -> None:
    """Print text that may come from a document or a file's name, which must not steer the terminal."""
    click.echo(CONTROL.sub("\ufffd", text), err=err)
