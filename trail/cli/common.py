"""What commands share. Like them, it imports no Django until one runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from tenants.errors import Refusal
from trail.runtime.folders import SetupError
from trail.runtime.signals import interrupt_on_endings

Command = TypeVar("Command", bound=Callable[..., Any])


class Text(click.ParamType):
    """An argument that can be stored. A shell passes on any bytes."""

    name = "text"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if value != value.encode(errors="replace").decode():
            self.fail("It is not UTF-8.", param, ctx)
        return value


TEXT = Text()
DAY = click.DateTime(["%Y-%m-%d"])

tenant_option = click.option(
    "--tenant", "slug", type=TEXT, required=True, metavar="SLUG", help="The tenant to work in."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def address_options(command: Command) -> Command:
    host = click.option("--host", type=TEXT, default="127.0.0.1", show_default=True, help="The address to listen on.")
    return host(click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)(command))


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
