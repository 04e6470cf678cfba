"""The `trail` command.

A command's module imports Django only inside its functions, so that `--help` is instant and makes no home.
"""

import click

from trail.cli import (
    ask,
    backup,
    estimate,
    evaluate,
    ingest,
    lint,
    mcp,
    rebuild,
    serve,
    sync,
    tenant,
    transfer,
    vault,
    verify,
)

COMMANDS = [
    ask.ask,
    backup.backup,
    backup.restore,
    estimate.estimate,
    evaluate.evaluate,
    ingest.ingest,
    lint.lint,
    mcp.mcp,
    rebuild.rebuild,
    serve.demo,
    serve.serve,
    serve.web,
    serve.worker,
    sync.sync,
    tenant.tenant_group,
    transfer.export,
    transfer.import_tenant,
    vault.vault,
    verify.verify,
]


@click.group(commands=COMMANDS)
@click.version_option(package_name="trail")
def main() -> None:
    """Compile documents into a cited, interlinked wiki."""
