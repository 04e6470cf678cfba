import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from curation.queries import status
from sources.actions import upload
from sources.models import Revision, Status
from tenants import jobs
from tenants.actors import COMMAND_LINE
from tenants.errors import Refusal
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.output import counted, say
from wiki.clocks import Moment, in_force, live_pages

LITTER = {"thumbs.db", "desktop.ini", "__macosx"}  # left in folders by file managers
POLL_SECONDS = 0.1


def ingest(
    tenant: Tenant,
    paths: Iterable[Path],
    *,
    effective_on: date | None = None,
    check_workers: Callable[[], None] | None = None,
) -> bool:
    """True when every file was compiled. Unless workers are known to run, this process does the jobs too."""
    files = _named_files(paths)
    revisions, failures = [], []
    for name, path in files.items():
        try:
            with path.open("rb") as file, tenant_scope(tenant.pk):
                revisions.append(upload(name, file, actor=COMMAND_LINE, effective_on=effective_on).pk)
        except (OSError, Refusal) as error:
            failures.append(f"{name}: {error.strerror if isinstance(error, OSError) else error}")
    _wait(tenant, revisions, check_workers)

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


def _named_files(paths: Iterable[Path]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name, path in (found for path in paths for found in _files_in(path)):
        if (other := files.setdefault(name, path)).resolve() != path.resolve():
            raise Refusal(f"{other} and {path} would both be the source '{name}'. Name a folder that holds both.")
    if not files:
        raise Refusal("There are no files there.")
    return files


def _files_in(path: Path) -> Iterator[tuple[str, Path]]:
    if not path.is_dir():
        yield path.name, path
        return
    for file in sorted(path.rglob("*")):
        inside = file.relative_to(path)
        if file.is_file() and not any(part.startswith((".", "~$")) or part.lower() in LITTER for part in inside.parts):
            yield inside.as_posix(), file


def _wait(tenant: Tenant, revisions: list[int], check_workers: Callable[[], None] | None) -> None:
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task("Compiling", total=len(revisions))
        while True:
            with tenant_scope(tenant.pk):
                active = status()["active_jobs"]
                unfinished = Revision.objects.filter(pk__in=revisions, status__in=[Status.QUEUED, Status.COMPILING])
                progress.update(bar, completed=len(revisions) - unfinished.count())
            if not active:
                return
            if check_workers:
                check_workers()
            if check_workers or not jobs.run_next(tenant.pk):
                time.sleep(POLL_SECONDS)
