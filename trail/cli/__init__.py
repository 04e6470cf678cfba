"""The `trail` command.

A module in `commands/` declares options, and imports Django only inside `with started():`, so `--help` is instant.
"""

from pkgutil import resolve_name

import click

COMMANDS = [
    "ask:ask",
    "backup:backup",
    "backup:restore",
    "ingest:ingest",
    "leaving:export",
    "leaving:import_tenant",
    "lint:lint",
    "mcp:mcp",
    "model:estimate",
    "model:evaluate",
    "serve:demo",
    "serve:serve",
    "serve:web",
    "serve:worker",
    "sync:sync",
    "tenant:tenant",
    "vault:vault",
    "verify:verify",
]


@click.group(commands=[resolve_name(f"trail.cli.commands.{command}") for command in COMMANDS])
@click.version_option(package_name="trail")
def main() -> None:
    """Compile documents into a cited, interlinked wiki."""
