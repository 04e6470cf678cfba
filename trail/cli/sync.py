from pathlib import Path
from typing import TYPE_CHECKING

import click

from sources.language.english.numbers import counted
from tenants.errors import Refusal, cause_of
from trail.cli.common import TEXT, api_key_for, explained, into_option, say, working_in

if TYPE_CHECKING:
    from curation.connectors.places.base import Listing, Place
    from curation.connectors.plans import Plan
    from trail.cli.sync_targets import Target

FOREIGN = "A source of this name came from elsewhere, and is left alone. Use --into, or --adopt to take it over."


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--tenant", "slug", type=TEXT, metavar="SLUG", help="The tenant to work in, on this machine.")
@click.option("--url", type=TEXT, help="A running Trail to send the files to, with the key in TRAIL_API_KEY.")
@into_option
@click.option("--name", type=TEXT, help="With --url, what Trail knows the folder by. By default, its host and path.")
@click.option("--adopt", is_flag=True, help="Take over sources of the same names that came from elsewhere.")
@click.option("--allow-removals", is_flag=True, help="Propose retractions even when most of the files are gone.")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and do nothing.")
def sync(folder: Path, slug: str | None, url: str | None, into: str, name: str | None, **options: bool) -> None:
    """Mirror a folder or an Obsidian vault: its new, changed, renamed and removed files."""
    from trail.cli.sync_targets import HostedTrail, LocalTrail

    if bool(slug) == bool(url) or (name and not url):
        raise click.UsageError("Give either --tenant, or --url with an optional --name.")
    if url:
        with explained():
            is_whole = sync_folder(HostedTrail(url, api_key_for(url), name), folder, into=into, **options)
    else:
        # Each upload has its own entry in the audit log, and this may run every few minutes.
        with working_in(slug or "", embeddings=not options["dry_run"], is_audited=False) as tenant:
            is_whole = sync_folder(LocalTrail(tenant), folder, into=into, **options)
    if not is_whole:
        raise SystemExit(1)


def sync_folder(
    target: "Target",
    folder: Path,
    *,
    into: str = "",
    adopt: bool = False,
    allow_removals: bool = False,
    dry_run: bool = False,
) -> bool:
    """Returns whether the sources now mirror the whole folder."""
    from curation.connectors.places.base import Listing
    from curation.connectors.places.folder import Folder
    from curation.connectors.plans import contents_of
    from sources.names import clean_name

    folder = folder.resolve()
    target.begin(str(folder).encode(errors="replace").decode(), clean_name(into) if into else "")
    place, listing = Folder(folder), Listing(into)
    place.changes({}, listing)
    plan = target.plan(listing, contents_of(place, listing), adopt=adopt)
    failures = listing.failures | dict.fromkeys(plan.foreign, FOREIGN)
    if plan.removes_too_much and not allow_removals:
        cause = (
            f"{len(plan.removed):,} of {counted(plan.known, 'file')} gone from {folder}, so nothing was done. "
            "Check that it is mounted and whole. If they are meant to go, use --allow-removals."
        )
        if not dry_run:
            target.report(cause, {})
        raise Refusal(cause)
    for old, name in plan.renamed.items():
        say(f"Renamed: {old} to {name}")
    for what, names in (("New", plan.new), ("Changed", plan.changed), ("Removed", plan.removed)):
        for name in names:
            say(f"{what}: {name}")
    if not dry_run:
        failures |= _carry_out(target, plan, place, listing)
        target.report("", failures)
    for name, cause in failures.items():
        say(f"Failed: {name}: {cause}", err=True)
    _sum_up(target, plan, listing, dry_run)
    return not failures


def _carry_out(target: "Target", plan: "Plan", place: "Place", listing: "Listing") -> dict[str, str]:
    """Each step commits alone, so a sync that is cut short goes on from there. Returns the causes of failures."""
    from curation.connectors.places.base import Interrupted

    failures, revisions = {}, {}
    former = {name: old for old, name in plan.renamed.items()}
    names = [*former, *plan.new, *plan.changed, *plan.removed]
    for name in names:
        try:
            if name not in listing.files:
                target.remove(name)
                continue
            (edition,) = place.fetch(listing.files[name], {}).editions
            if revision := target.take(name, edition.content, renamed_from=former.get(name, "")):
                revisions[revision] = name
        except Interrupted:
            raise
        except (OSError, Refusal) as error:
            failures[name] = cause_of(error)
    return failures | (target.wait_for(revisions) if names else {})


def _sum_up(target: "Target", plan: "Plan", listing: "Listing", dry_run: bool) -> None:
    counts = {what: len(getattr(plan, what)) for what in ("new", "changed", "renamed", "removed", "unchanged")}
    counts |= {"empty": len(listing.empty), "erased": len(plan.erased), "of no supported format": listing.unsupported}
    told = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "No files"
    pending = target.pending()
    waiting = f" {counted(pending, 'change')} waiting for review." if pending else ""
    say(f"{told}.{' Nothing was done.' if dry_run else waiting}")
