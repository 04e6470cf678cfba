import os
from contextlib import suppress

import click

from trail.cli.common import TEXT, explained, started


@click.command()
@click.option("--url", type=TEXT, help="A running Trail to use. By default, this machine's own database.")
def mcp(url: str | None) -> None:
    """Serve MCP over stdio, with the key in TRAIL_API_KEY. Over HTTP, every server has it at /mcp."""
    # Never an option, which other accounts could read in the list of processes.
    if not (key := os.environ.get("TRAIL_API_KEY", "").strip()).isascii() or not key:
        raise click.ClickException("Set TRAIL_API_KEY to an API key. To make one: trail tenant key SLUG")
    if url and not url.startswith(("http://", "https://")):
        raise click.BadParameter("It must start with https:// or http://.", param_hint="--url")
    with suppress(KeyboardInterrupt), explained() if url else started(embeddings=True):
        from trail.mcp import stdio

        stdio.serve(key, url)
