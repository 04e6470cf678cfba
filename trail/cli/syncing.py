import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from curation.connectors import folders
from curation.connectors.folders import File, Plan
from curation.reports.queries import status
from sources.actions import clean_name
from sources.models import Revision, Status
from sources.readers import EXTENSIONS
from tenants.errors import Refusal
from tenants.models import Tenant
from tenants.scope import tenant_scope
from trail.cli.ingesting import wait, walk
from trail.cli.output import counted, say

FOREIGN = "A source of this name came from elsewhere, and is left alone. Use --into, or --adopt to take it over."


@dataclass
class Listing:
    files: dict[str, File] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)  # causes, by name
    empty: list[str] = field(default_factory=list)  # a new note, or a file in the middle of being written
    unsupported: int = 0


def sync(
    tenant: Tenant,
    folder: Path,
    *,
    into: str = "",
    adopt: bool = False,
    allow_removals: bool = False,
    dry_run: bool = False,
) -> bool:
    """True when the sources now mirror the whole folder."""
    folder = folder.resolve()
    # With its prefix, since one folder may be mirrored under two.
    identity = f"{folder} {clean_name(into) if into else ''}".strip().encode(errors="replace").decode()
    listing = _list(folder, into)
    with tenant_scope(tenant.pk):
        plan = folders.plan(identity, listing.files, unreadable=[*listing.failures, *listing.empty], adopt=adopt)
    failures = listing.failures | dict.fromkeys(plan.foreign, FOREIGN)
    if plan.removes_too_much and not allow_removals:
        raise Refusal(
            f"{len(plan.removed):,} of {counted(plan.known, 'file')} gone from {folder}, so nothing was done. "
            "Check that it is mounted and whole. If they are meant to go, use --allow-removals."
        )
    steps = _steps(identity, plan, listing.files)
    for line, _, _ in steps:
        say(line)
    if not dry_run:
        failures |= _carry_out(tenant, steps)
    for name, cause in failures.items():
        say(f"Failed: {name}: {cause}", err=True)
    _sum_up(tenant, plan, listing, dry_run)
    return not failures


Step = tuple[str, str, Callable[[], Revision | None]]  # what to print, the source's name, and what to do


def _steps(folder: str, plan: Plan, files: dict[str, File]) -> list[Step]:
    renamed = plan.renamed.items()
    return [
        *((f"Renamed: {old} to {n}", n, partial(folders.move, folder, old, n, files[n])) for old, n in renamed),
        *((f"New: {name}", name, partial(folders.take, folder, name, files[name])) for name in plan.new),
        *((f"Changed: {name}", name, partial(folders.take, folder, name, files[name])) for name in plan.changed),
        *((f"Removed: {name}", name, partial(folders.remove, folder, name)) for name in plan.removed),
    ]


def _carry_out(tenant: Tenant, steps: list[Step]) -> dict[str, str]:
    """Each step commits alone, so a sync that is cut short goes on from there the next time."""
    failures, revisions = {}, []
    for _, name, step in steps:
        try:
            with tenant_scope(tenant.pk):
                revisions += [revision.pk] if (revision := step()) else []
        except (OSError, Refusal) as error:
            failures[name] = _cause(error)
    if steps:
        wait(tenant, revisions, None)
    with tenant_scope(tenant.pk):
        failed = Revision.objects.filter(pk__in=revisions, status=Status.FAILED)
        return failures | dict(failed.values_list("source__name", "error"))


def _sum_up(tenant: Tenant, plan: Plan, listing: Listing, dry_run: bool) -> None:
    counts = {what: len(getattr(plan, what)) for what in ("new", "changed", "renamed", "removed", "unchanged")}
    counts |= {"empty": len(listing.empty), "erased": len(plan.erased), "of no supported format": listing.unsupported}
    told = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "No files"
    with tenant_scope(tenant.pk):
        pending = status()["pending_candidates"]
    waiting = f" {counted(pending, 'change')} waiting for review." if pending else ""
    say(f"{told}.{' Nothing was done.' if dry_run else waiting}")


def _list(folder: Path, into: str) -> Listing:
    listing, templates = Listing(), _obsidian_templates(folder)
    for path in walk(folder):
        if path == folder:
            raise Refusal(f"{folder} cannot be read.")
        name = f"{into}/{path.relative_to(folder).as_posix()}".lstrip("/")
        try:
            name = clean_name(name)
            if path.is_dir() or not path.exists():
                raise Refusal("It is a folder that cannot be read, or a link that is not followed.")
            if path.suffix.lower() not in EXTENSIONS or name.endswith(".excalidraw.md") or not path.is_file():
                listing.unsupported += 1
            elif name in listing.files:
                raise Refusal("Another file has this name, spelled in other Unicode or with other spaces.")
            elif not path.stat().st_size:
                listing.empty.append(name)
            elif templates not in path.parents:
                with path.open("rb") as file:
                    listing.files[name] = File(path, hashlib.file_digest(file, "sha256").hexdigest())
        except (OSError, Refusal) as error:
            listing.failures[name] = _cause(error)
    return listing


def _obsidian_templates(folder: Path) -> Path | None:
    """The folder of a vault's templates, which state nothing."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        name = json.loads((folder / ".obsidian" / "templates.json").read_bytes())["folder"].strip("/")
        return folder / name if name else None
    return None


def _cause(error: Exception) -> str:
    return str(error.strerror if isinstance(error, OSError) else error)
