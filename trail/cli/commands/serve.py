from contextlib import suppress

import click

from trail.cli.common import address_options, explained, started


def _serve(host: str, port: int, *, with_demo: bool) -> None:
    from trail.runtime.services import listen

    # The port is taken first, so that a busy one is reported before anything is downloaded or migrated.
    with suppress(KeyboardInterrupt), explained(), listen(host, port) as listener, started(embeddings=True):
        from trail.cli import serving

        serving.serve(host, listener, with_demo=with_demo)


@click.command()
@address_options
def serve(host: str, port: int) -> None:
    """Run the database, the web server and the workers."""
    _serve(host, port, with_demo=False)


@click.command()
@address_options
def demo(host: str, port: int) -> None:
    """Serve, with sample documents compiled into a demo tenant."""
    _serve(host, port, with_demo=True)
