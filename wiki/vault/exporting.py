"""The wiki at one moment, as the files of an Obsidian vault."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import FileResponse
from django.utils import timezone

from tenants import auditing, days, deadlines
from tenants.actors import Actor
from tenants.batches import batched
from wiki.clocks import Moment
from wiki.models import Event
from wiki.pages.index import index_tree
from wiki.pages.listing import listed
from wiki.vault import dialect
from wiki.vault.names import NoteNames
from wiki.vault.page_notes import clock_properties, page_notes
from wiki.vault.source_notes import SourceNotes

BATCH = 50  # This many pages are rendered at a time.
DOWNLOAD_SECONDS = 3600
IN_MEMORY_BYTES = 8 * 2**20

Undone = Mapping[int, str]  # What the log says of each candidate that has been taken back.


def vault_files(moment: Moment, undone: Undone) -> Iterator[tuple[str, str]]:
    """Yield each file's path and text."""
    names = NoteNames("index", "log")
    pages = list(listed(moment).order_by("id"))
    note_of = {page.slug: names.reserve(page.shown_title) for page in pages}  # type: ignore[attr-defined]
    sources = SourceNotes(names)
    for batch in batched(pages, BATCH):
        for name, text in page_notes(batch, moment, note_of, sources):
            yield f"pages/{name}.md", text
    # These come after the pages, whose footnotes decide which revisions and blocks are cited.
    for name, text in sources.notes():
        yield f"sources/{name}.md", text
    yield "index.md", _index(moment, note_of, sources)
    yield "log.md", "\n".join(_log_lines(moment, note_of, undone))


def write_archive(moment: Moment, undone: Undone, file: IO[bytes]) -> int:
    """Write the vault as a ZIP archive, and return the number of its files."""
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for path, text in vault_files(moment, undone):
            archive.writestr(path, text)
        return len(archive.filelist)


def download(moment: Moment, undone: Undone, slug: str, *, actor: Actor) -> FileResponse:
    """The archive is written before the response begins, because the tenant's scope ends with the view."""
    deadlines.allow(DOWNLOAD_SECONDS)
    file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 (the response closes it)
    write_archive(moment, undone, file)
    auditing.record_export(actor, "the vault")
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{slug}-{moment.valid_on}.zip")


def _index(moment: Moment, note_of: Mapping[str, str], sources: SourceNotes) -> str:
    parts = [dialect.front_matter(clock_properties(moment)), dialect.to_note(index_tree(moment), note_of, str)]
    if links := sources.links():
        parts += ["## Sources\n", "".join(f"- {link}\n" for link in links)]
    return "\n".join(parts)


def _log_lines(moment: Moment, note_of: Mapping[str, str], undone: Undone) -> Iterator[str]:
    def named(slug: str, title: str) -> str:
        return dialect.link(note_of[slug], title) if slug in note_of else dialect.text(title)

    yield "# Log\n"
    events = Event.objects.filter(created_at__lte=moment.as_of) if moment.as_of else Event.objects.all()
    rows = events.order_by("-sequence").values_list("created_at", "actor", "page__slug", "title", "candidate")
    for day, of_the_day in groupby(rows.iterator(), key=lambda row: timezone.localdate(row[0])):
        yield f"## {day}\n"
        for (at, actor, mark), changed in groupby(of_the_day, key=lambda row: (row[0], row[1], undone.get(row[4]))):
            titles = {slug: title for _, _, slug, title, _ in changed}
            pages = ", ".join(named(slug, title) for slug, title in sorted(titles.items()))
            remark = f" ({dialect.text(mark)})" if mark else ""
            yield f"- {days.time_shown(at)}, {dialect.text(actor)}: {pages}{remark}"
        yield ""
