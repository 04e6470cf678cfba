from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from sources.language.english.numbers import counted
from tenants.errors import Refusal, cause_of
from trail.cli.common import into_option, say, tenant_option, working_in
from trail.cli.ingest import wait_for_jobs

if TYPE_CHECKING:
    from curation.connectors.folders import FolderFile, Plan
    from curation.connectors.local_files import Listing
    from sources.models import Revision
    from tenants.models import Tenant

FOREIGN = "A source of this name came from elsewhere, and is left alone. Use --into, or --adopt to take it over."


class SyncStep(NamedTuple):
    line: str  # what to print
    name: str  # the source's
    carry_out: Callable[[], "Revision | None"]


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@tenant_option
@into_option
@click.option("--adopt", is_flag=True, help="Take over sources of the same names that came from elsewhere.")
@click.option("--allow-removals", is_flag=True, help="Propose retractions even when most of the files are gone.")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and do nothing.")
def sync(folder: Path, slug: str, into: str, adopt: bool, allow_removals: bool, dry_run: bool) -> None:
    """Mirror a folder or an Obsidian vault: its new, changed, renamed and removed files."""
    # Each upload has its own entry in the audit log, and this may run every few minutes.
    with working_in(slug, embeddings=not dry_run, is_audited=False) as tenant:
        if not sync_folder(tenant, folder, into=into, adopt=adopt, allow_removals=allow_removals, dry_run=dry_run):
            raise SystemExit(1)


def sync_folder(
    tenant: "Tenant",
    folder: Path,
    *,
    into: str = "",
    adopt: bool = False,
    allow_removals: bool = False,
    dry_run: bool = False,
) -> bool:
    """Returns whether the sources now mirror the whole folder."""
    from curation.connectors import folders
    from curation.connectors.local_files import list_folder
    from sources.actions import clean_name
    from tenants.scope import tenant_scope

    folder = folder.resolve()
    # With its prefix, since one folder may be mirrored under two.
    identity = f"{folder} {clean_name(into) if into else ''}".strip().encode(errors="replace").decode()
    listing = list_folder(folder, into)
    with tenant_scope(tenant.pk):
        plan = folders.plan(identity, listing.files, unreadable=[*listing.failures, *listing.empty], adopt=adopt)
    failures = listing.failures | dict.fromkeys(plan.foreign, FOREIGN)
    if plan.removes_too_much and not allow_removals:
        raise Refusal(
            f"{len(plan.removed):,} of {counted(plan.known, 'file')} gone from {folder}, so nothing was done. "
            "Check that it is mounted and whole. If they are meant to go, use --allow-removals."
        )
    steps = _steps(identity, plan, listing.files)
    for step in steps:
        say(step.line)
    if not dry_run:
        failures |= _carry_out(tenant, steps)
    for name, cause in failures.items():
        say(f"Failed: {name}: {cause}", err=True)
    _sum_up(tenant, plan, listing, dry_run)
    return not failures


def _steps(folder: str, plan: "Plan", files: dict[str, "FolderFile"]) -> list[SyncStep]:
    from curation.connectors.folders import move, remove, take

    steps = []
    for old, name in plan.renamed.items():
        steps.append(SyncStep(f"Renamed: {old} to {name}", name, partial(move, folder, old, name, files[name])))
    steps += [SyncStep(f"New: {name}", name, partial(take, folder, name, files[name])) for name in plan.new]
    steps += [SyncStep(f"Changed: {name}", name, partial(take, folder, name, files[name])) for name in plan.changed]
    steps += [SyncStep(f"Removed: {name}", name, partial(remove, folder, name)) for name in plan.removed]
    return steps


def _carry_out(tenant: "Tenant", steps: list[SyncStep]) -> dict[str, str]:
    """Each step commits alone, so a sync that is cut short goes on from there. Returns the causes of failures."""
    from sources.models import Revision, Status
    from tenants.scope import tenant_scope

    failures, revisions = {}, []
    for step in steps:
        try:
            with tenant_scope(tenant.pk):
                if revision := step.carry_out():
                    revisions.append(revision.pk)
        except (OSError, Refusal) as error:
            failures[step.name] = cause_of(error)
    if steps:
        wait_for_jobs(tenant, revisions)
    with tenant_scope(tenant.pk):
        failed = Revision.objects.filter(pk__in=revisions, status=Status.FAILED)
        return failures | dict(failed.values_list("source__name", "error"))


def _sum_up(tenant: "Tenant", plan: "Plan", listing: "Listing", dry_run: bool) -> None:
    from curation.reports.queries import status
    from tenants.scope import tenant_scope

    counts = {what: len(getattr(plan, what)) for what in ("new", "changed", "renamed", "removed", "unchanged")}
    counts |= {"empty": len(listing.empty), "erased": len(plan.erased), "of no supported format": listing.unsupported}
    told = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "No files"
    with tenant_scope(tenant.pk):
        pending = status()["pending_candidates"]
    waiting = f" {counted(pending, 'change')} waiting for review." if pending else ""
    say(f"{told}.{' Nothing was done.' if dry_run else waiting}")
