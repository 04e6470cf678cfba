import time
from collections.abc import Callable, Iterable
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sources.language.english.numbers import counted
from tenants.errors import Refusal, cause_of
from trail.cli.common import DAY, POLL_SECONDS, into_option, paths_argument, say, tenant_option, working_in

if TYPE_CHECKING:
    from tenants.models import Tenant


@click.command()
@paths_argument
@tenant_option
@click.option("--effective-on", type=DAY, metavar="DATE", help="The day from which these files apply.")
@into_option
@click.option("--revise", is_flag=True, help="These are new editions of the sources of the same names, from elsewhere.")
def ingest(paths: tuple[Path, ...], slug: str, effective_on: datetime | None, into: str, revise: bool) -> None:
    """Compile files or folders, and wait. A file is named by its path inside the folder given."""
    # Each upload has its own entry in the audit log, and this may run every few minutes.
    with working_in(slug, embeddings=True, is_audited=False) as tenant:
        day = effective_on.date() if effective_on else None
        if not ingest_paths(tenant, paths, effective_on=day, into=into, revise=revise):
            raise SystemExit(1)


def ingest_paths(
    tenant: "Tenant",
    paths: Iterable[Path],
    *,
    effective_on: date | None = None,
    into: str = "",
    revise: bool = False,
    check_workers: Callable[[], None] | None = None,
) -> bool:
    """Returns whether every file was compiled."""
    from curation.connectors.origins import ingest_file
    from curation.connectors.places.folder import named_files
    from curation.reports.queries import status
    from sources.models import Revision, Status
    from tenants.scope import tenant_scope
    from wiki.clocks import Moment, in_force, live_pages

    files = {f"{into}/{name}".lstrip("/"): path for name, path in named_files(paths).items()}
    revisions, failures = [], []
    for name, path in files.items():
        try:
            with tenant_scope(tenant.pk):
                revisions.append(ingest_file(name, path, effective_on=effective_on, revise=revise).pk)
        except (OSError, Refusal) as error:
            failures.append(f"{name}: {cause_of(error)}")
    wait_for_jobs(tenant, revisions, check_workers)

    with tenant_scope(tenant.pk):
        for revision in Revision.objects.filter(pk__in=revisions).select_related("source").order_by("id"):
            if revision.status == Status.FAILED:
                failures.append(f"{revision.source.name}: {revision.error}")
            for note in revision.notes:
                say(f"Note on {revision.source.name}: {note}", err=True)
        claims = in_force(Moment.at()).values("claim").distinct().count()
        pages, pending = live_pages(Moment.at()).count(), status()["pending_candidates"]
    for failure in failures:
        say(f"Failed: {failure}", err=True)
    say(
        f"Compiled {len(files) - len(failures)} of {counted(len(files), 'file')}. "
        f"The wiki has {counted(claims, 'claim')} on {counted(pages, 'page')}"
        + (f", and {counted(pending, 'change')} waiting for review." if pending else ".")
    )
    return not failures


def wait_for_jobs(tenant: "Tenant", revisions: list[int], check_workers: Callable[[], None] | None = None) -> None:
    """Show progress until the tenant has no job left. Unless workers are known to run, this process does the jobs."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    from curation.reports.queries import status
    from sources.models import UNFINISHED, Revision
    from tenants import jobs
    from tenants.scope import tenant_scope
    from wiki.store.reindexing import queue_if_due

    with tenant_scope(tenant.pk):
        queue_if_due()  # there may be no server to do it
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task("Compiling", total=len(revisions))
        while True:
            with tenant_scope(tenant.pk):
                active = status()["active_jobs"]
                unfinished = Revision.objects.filter(pk__in=revisions, status__in=UNFINISHED)
                progress.update(bar, completed=len(revisions) - unfinished.count())
            if not active:
                return
            if check_workers:
                check_workers()
                if jobs.recover_stranded():  # sooner than the sweep would
                    jobs.wake()
            if check_workers or not jobs.run_next(tenant.pk):
                time.sleep(POLL_SECONDS)
