"""The wiki at one moment, as the files of an Obsidian vault."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import regex
from django.db.models import Q
from django.http import FileResponse
from django.utils import timezone

from sources.models import Revision
from tenants import auditing, days, deadlines
from tenants.actors import Actor
from tenants.batches import batched
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Claim, Event, Evidence, Mention
from wiki.pages import claims, showing
from wiki.pages.claims import ShownClaim
from wiki.pages.index import index_tree
from wiki.pages.listing import listed
from wiki.vault import dialect
from wiki.vault.names import Names
from wiki.vault.source_notes import block_id, source_note

BATCH = 50  # pages rendered at a time
DOWNLOAD_SECONDS = 3600
IN_MEMORY_BYTES = 8 * 2**20
STALE = " *(a change to this is waiting for review)*"


def vault_files(moment: Moment) -> Iterator[tuple[str, str]]:
    """Each file's path and text."""
    return _Vault(moment).files()


def write_archive(moment: Moment, file: IO[bytes]) -> int:
    """Returns the number of files."""
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for path, text in vault_files(moment):
            archive.writestr(path, text)
        return len(archive.filelist)


def download(moment: Moment, slug: str, *, actor: Actor) -> FileResponse:
    """It is written before the response begins, because the tenant's scope ends with the view."""
    deadlines.allow(DOWNLOAD_SECONDS)
    file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 (the response closes it)
    write_archive(moment, file)
    auditing.record_export(actor, "the vault")
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{slug}-{moment.valid_on}.zip")


class _Vault:
    def __init__(self, moment: Moment) -> None:
        self.moment, self.names = moment, Names("index", "log")
        self.pages: list[Any] = list(listed(moment).order_by("id"))
        self.note_of = {page.slug: self.names.claim(page.shown_title) for page in self.pages}
        self.revisions: dict[int, tuple[Revision, str]] = {}  # those that are cited, with their notes
        self.cited: dict[int, set[int]] = defaultdict(set)  # blocks, by revision

    def files(self) -> Iterator[tuple[str, str]]:
        for batch in batched(self.pages, BATCH):
            yield from self._pages(batch)
        for pk, (revision, name) in self.revisions.items():
            yield f"sources/{name}.md", source_note(revision, self.cited[pk])
        yield "index.md", self._index()
        yield "log.md", "\n".join(self._log())

    def _pages(self, batch: list[Any]) -> Iterator[tuple[str, str]]:
        rendered = showing.show_all(batch, self.moment)
        anchors = {anchor for page in rendered.values() for anchor in page.tree.anchors}
        ids = list(Claim.objects.filter(anchor__in=anchors).values_list("pk", flat=True))
        shown = {claim.anchor: claim for claim in claims.show(ids, self.moment)}
        self._name_revisions({row.revision_id for claim in shown.values() for row in claim.evidence})
        spellings = self._spellings([page.pk for page in batch])
        for page in batch:
            cited: list[ShownClaim] = []
            body = dialect.to_note(rendered[page.pk].tree, self.note_of, partial(_mark, shown, cited))
            properties = self._properties(page, cited, spellings[page.pk])
            footnotes = "".join(f"[^{c.anchor}]: {'; '.join(map(self._citation, c.evidence))}\n" for c in cited)
            yield f"pages/{self.note_of[page.slug]}.md", f"{dialect.front_matter(properties)}\n{body}\n{footnotes}"

    def _name_revisions(self, ids: set[int]) -> None:
        new = Revision.objects.filter(pk__in=ids - self.revisions.keys()).select_related("source").defer(None)
        for revision in new.defer("text").order_by("id"):
            name = revision.source.name.rpartition("/")[2]
            self.revisions[revision.pk] = revision, self.names.claim(f"{name[-80:]} (revision {revision.number})")

    def _citation(self, row: Evidence) -> str:
        revision, note = self.revisions[row.revision_id]
        self.cited[row.revision_id].add(row.block)
        parts = (
            dialect.link(f"{note}#^{block_id(row.block)}", row.source.name),
            f"revision {revision.number}",
            row.stated_on and f"effective {row.stated_on}",
            dialect.text(revision.locate(row.start)),
            f"bytes {row.start}–{row.end}: “{dialect.text(row.wording.quote)}”",
        )
        return ", ".join(part for part in parts if part)

    def _spellings(self, page_ids: list[int]) -> dict[int, list[str]]:
        """Of each page's names, as claims most often write them. Only keys are stored with a page."""
        page_of = dict(page_names(self.moment).filter(page__in=page_ids).values_list("key", "page"))
        said = Mention.objects.filter(key__in=page_of, wording__in=in_force(self.moment).values("wording"))
        commonest: dict[str, str] = {}
        for (key, text), _ in Counter(said.order_by("id").values_list("key", "text")).most_common():
            commonest.setdefault(key, text)
        spellings = defaultdict(list)
        for key, text in sorted(commonest.items()):
            spellings[page_of[key]].append(text)
        return spellings

    def _properties(self, page: Any, cited: list[ShownClaim], spellings: list[str]) -> dict[str, Any]:
        own = {row.revision_id for claim in cited for row in claim.evidence if row.page_id == page.pk}
        stated = [pair for pk in sorted(own) for pair in self.revisions[pk][0].front_matter]
        aliases = [page.shown_title, *(value for key, value in stated if key in ("alias", "aliases")), *spellings]
        distinct = {alias.casefold(): alias for alias in reversed(aliases)}
        distinct.pop(self.note_of[page.slug].casefold(), None)
        tags = (regex.sub(r"[^\w/]+", "-", value).strip("-/") for key, value in stated if key in ("tag", "tags"))
        return {
            "title": page.shown_title,
            "aliases": sorted(distinct.values()),
            "tags": [
                "trail/document" if page.is_own else "trail/topic",
                *sorted({f"trail/{flag}" for claim in cited for flag in claim.flags}),
                *sorted({tag for tag in tags if tag and not tag.isdecimal()}),
            ],
            "sources": [f"[[{self.revisions[pk][1]}]]" for pk in sorted(own)],
            **self._clocks,
        }

    @property
    def _clocks(self) -> dict[str, Any]:
        as_of = self.moment.as_of and timezone.localtime(self.moment.as_of).isoformat(timespec="seconds")
        return {"as_of": as_of, "valid_on": self.moment.valid_on}

    def _index(self) -> str:
        pages = dialect.to_note(index_tree(self.moment), self.note_of, str)
        named = sorted((revision.source.name, note) for revision, note in self.revisions.values())
        sources = "".join(f"- {dialect.link(note, name)}\n" for name, note in named)
        return f"{dialect.front_matter(self._clocks)}\n{pages}" + (f"\n## Sources\n\n{sources}" if sources else "")

    def _log(self) -> Iterator[str]:
        yield "# Log\n"
        events = Event.objects.filter(Q(created_at__lte=self.moment.as_of) if self.moment.as_of else Q())
        rows = events.order_by("-sequence").values_list("created_at", "actor", "page__slug", "title").iterator()
        for day, of_the_day in groupby(rows, key=lambda row: timezone.localdate(row[0])):
            yield f"## {day}\n"
            for (at, actor), changed in groupby(of_the_day, key=lambda row: row[:2]):
                titles = {slug: title for *_, slug, title in changed}
                links = (
                    dialect.link(self.note_of[slug], title) if slug in self.note_of else dialect.text(title)
                    for slug, title in sorted(titles.items())
                )
                yield f"- {days.time_shown(at)}, {dialect.text(actor)}: {', '.join(links)}"
            yield ""


def _mark(shown: dict[str, ShownClaim], cited: list[ShownClaim], anchor: str) -> str:
    if not (claim := shown.get(anchor)):  # it has left the wiki during the export
        return ""
    cited.append(claim)
    return f"{STALE if 'stale' in claim.flags else ''}[^{anchor}]"
