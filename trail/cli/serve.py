import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from trail.cli.common import address_options, explained, say, started
from trail.cli.demo import show_demo
from trail.runtime import account_options, environment
from trail.runtime.signals import interrupt_on_endings
from trail.runtime.web import WebServer, listen, prepared

log = logging.getLogger(__name__)


@contextmanager
def _starting(host: str, port: int) -> Iterator[WebServer]:
    interrupt_on_endings()
    # The port is taken first, so that a busy one is reported before anything is downloaded or migrated.
    with explained(), listen(host, port) as listener:
        account_options.require_choices(listener.getsockname()[0])
        with started(embeddings=True), prepared(host, listener) as server:
            yield server


def _serve(host: str, port: int, *, with_demo: bool) -> None:
    with suppress(KeyboardInterrupt), _starting(host, port) as server:
        from tenants import jobs
        from trail.runtime.services import running

        _prepare_work()
        with running(server) as services:
            if with_demo:
                show_demo(services)
            say(f"Serving on {services.url}. Ctrl-C stops everything.")
            services.wait(jobs.tend)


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


@click.command()
@address_options
def web(host: str, port: int) -> None:
    """Run the web server alone, as one of any number."""
    _as_one_of_many()
    with suppress(KeyboardInterrupt), _starting(host, port) as server:
        from trail.runtime.services import running

        with running(server, workers=False) as services:
            log.info("Serving on %s", services.url)
            services.wait()


@click.command()
def worker() -> None:
    """Run the workers alone, as one set of any number."""
    _as_one_of_many()
    with suppress(KeyboardInterrupt), started(embeddings=True):
        from tenants import jobs
        from trail.runtime.services import running

        _prepare_work()
        with running(None) as services:
            log.info("Working")
            services.wait(jobs.tend)


def _prepare_work() -> None:
    from curation.rebuild.tasks import start_due_rebuilds
    from sources.readers.sandbox import confinement
    from trail.runtime import schedules

    schedules.install()
    start_due_rebuilds()
    if warning := confinement.warning():
        log.warning(warning)


def _as_one_of_many() -> None:
    os.environ.setdefault("TRAIL_LOG_FORMAT", "json")
    os.environ.setdefault("TRAIL_LOG_LEVEL", "info")
    if os.environ.get("DATABASE_URL"):
        with explained():  # each home would make a key of its own, and drop the others' sessions and tasks
            environment.required("TRAIL_SECRET_KEY", "to the same long random text on every host")
