import io
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import chain
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from curation.reports.queries import status
from sources.actions import clean_name, lock_name, upload
from sources.limits import MAX_FILE_BYTES, is_litter
from sources.models import UNFINISHED, Revision, Source, Status
from tenants import jobs
from tenants.actors import COMMAND_LINE
from tenants.errors import Refusal
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli import origins
from trail.cli.output import counted, say
from wiki.clocks import Moment, in_force, live_pages
from wiki.store.reindexing import queue_if_due

POLL_SECONDS = 0.1


def ingest(
    tenant: Tenant,
    paths: Iterable[Path],
    *,
    effective_on: date | None = None,
    into: str = "",
    revise: bool = False,
    check_workers: Callable[[], None] | None = None,
) -> bool:
    """True when every file was compiled. Unless workers are known to run, this process does the jobs too."""
    files = {f"{into}/{name}".lstrip("/"): path for name, path in named_files(paths).items()}
    revisions, failures = [], []
    for name, path in files.items():
        try:
            if path.is_symlink() and path.is_dir():
                raise Refusal("A link to a folder is not followed. Name that folder itself.")
            if name != name.encode(errors="replace").decode():
                raise Refusal("The file's name is not UTF-8. Rename it.")
            with tenant_scope(tenant.pk):
                revisions.append(_take(clean_name(name), path, effective_on, revise).pk)
        except (OSError, Refusal) as error:
            failures.append(f"{name}: {error.strerror if isinstance(error, OSError) else error}")
    wait(tenant, revisions, check_workers)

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


def _take(name: str, path: Path, effective_on: date | None, revise: bool) -> Revision:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    lock_name(name)
    source = Source.objects.filter(name=name).first()
    is_its_origin = revise or not source or origins.take_over(source, path, content)
    revision = upload(name, io.BytesIO(content), actor=COMMAND_LINE, effective_on=effective_on)
    if is_its_origin:
        Revision.objects.filter(pk=revision.pk).update(ingested_from=origins.origin_of(path))
    return revision


def named_files(paths: Iterable[Path]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name, path in chain.from_iterable(map(_files_in, paths)):
        with suppress(Refusal):  # that file then fails alone
            name = clean_name(name)
        if (other := files.setdefault(name, path)) != path and os.path.realpath(other) != os.path.realpath(path):
            raise Refusal(f"{other} and {path} would both be the source '{name}'. Name a folder that holds both.")
    if not files:
        raise Refusal("There are no files there.")
    return files


def _files_in(path: Path) -> Iterator[tuple[str, Path]]:
    if path.is_dir():
        yield from (((path if file == path else file.relative_to(path)).as_posix(), file) for file in walk(path))
    else:
        yield path.name, path


def walk(folder: Path) -> Iterator[Path]:
    """What cannot be read is yielded too, so that it is reported as failed and not left out unnoticed."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    for entry in entries:
        if is_litter(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from walk(Path(entry))
        elif entry.is_symlink() or entry.is_file():
            yield Path(entry)


def wait(tenant: Tenant, revisions: list[int], check_workers: Callable[[], None] | None) -> None:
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
