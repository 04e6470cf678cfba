from contextlib import suppress

import click

from trail.cli.common import TEXT, api_key_for, explained, started


@click.command()
@click.option("--url", type=TEXT, help="A running Trail to use. By default, this machine's own database.")
def mcp(url: str | None) -> None:
    """Serve MCP over stdio, with the key in TRAIL_API_KEY. Over HTTP, every server has it at /mcp."""
    key = api_key_for(url)
    with suppress(KeyboardInterrupt), explained() if url else started(embeddings=True):
        from trail.mcp import stdio

        stdio.serve(key, url)
