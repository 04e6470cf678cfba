"""A page as a note, with its properties and a footnote for each claim."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import regex
from django.utils import timezone

from wiki.clocks import Moment, in_force, page_names
from wiki.models import Claim, Mention, Page
from wiki.pages import claims, showing
from wiki.pages.claims import ShownClaim
from wiki.pages.showing import ShownPage
from wiki.vault import dialect
from wiki.vault.source_notes import SourceNotes

STALE = " *(a change to this is waiting for review)*"


def page_notes(
    pages: Sequence[Page], moment: Moment, note_of: Mapping[str, str], sources: SourceNotes
) -> Iterator[tuple[str, str]]:
    """Yield each note's name and text. `note_of` has the name of every slug's note."""
    shown = showing.show_all(pages, moment).values()
    anchors = {anchor for page in shown for anchor in page.tree.anchors}
    claim_ids = list(Claim.objects.filter(anchor__any=anchors).values_list("pk", flat=True))
    claim_of = {claim.anchor: claim for claim in claims.show(claim_ids, moment)}
    sources.load({row.revision_id for claim in claim_of.values() for row in claim.evidence})
    spellings = _spellings(pages, moment)

    def footnote_mark(anchor: str) -> str:
        if anchor not in claim_of:  # It has left the wiki during the export.
            return ""
        return f"{STALE if 'stale' in claim_of[anchor].flags else ''}[^{anchor}]"

    for page in shown:
        name = note_of[page.page.slug]
        cited = [claim_of[anchor] for anchor in page.tree.anchors if anchor in claim_of]
        properties = _properties(page, name, cited, spellings[page.page.pk], sources) | clock_properties(moment)
        body = dialect.to_note(page.tree, note_of, footnote_mark)
        footnotes = "".join(f"[^{claim.anchor}]: {'; '.join(map(sources.cite, claim.evidence))}\n" for claim in cited)
        yield name, f"{dialect.front_matter(properties)}\n{body}\n{footnotes}"


def clock_properties(moment: Moment) -> dict[str, Any]:
    as_of = timezone.localtime(moment.as_of).isoformat(timespec="seconds") if moment.as_of else None
    return {"as_of": as_of, "valid_on": moment.valid_on}


def _properties(
    page: ShownPage, name: str, cited: list[ShownClaim], spellings: list[str], sources: SourceNotes
) -> dict[str, Any]:
    own = sorted({row.revision_id for claim in cited for row in claim.evidence if row.page_id == page.page.pk})
    stated = [pair for pk in own for pair in sources.revisions[pk].front_matter]
    aliases: dict[str, str] = {}
    for alias in (page.title, *(value for key, value in stated if key in ("alias", "aliases")), *spellings):
        aliases.setdefault(alias.casefold(), alias)
    aliases.pop(name.casefold(), None)
    tags = {regex.sub(r"[^\w/]+", "-", value).strip("-/") for key, value in stated if key in ("tag", "tags")}
    is_a_document = any(entry.evidence.page_id == page.page.pk for entry in page.entries)
    return {
        "title": page.title,
        "aliases": sorted(aliases.values()),
        "tags": [
            "trail/document" if is_a_document else "trail/topic",
            *sorted({f"trail/{flag}" for claim in cited for flag in claim.flags}),
            *sorted(tag for tag in tags if tag and not tag.isdecimal()),
        ],
        "sources": [f"[[{sources.note_of[pk]}]]" for pk in own],
    }


def _spellings(pages: Sequence[Page], moment: Moment) -> dict[int, list[str]]:
    """Each page's names as claims most often write them, since a page stores only their keys."""
    page_of = dict(page_names(moment).filter(page__in=pages).values_list("key", "page"))
    said = Mention.objects.filter(key__any=page_of, wording__in=in_force(moment).values("wording"))
    commonest: dict[str, str] = {}
    for (key, text), _ in Counter(said.order_by("id").values_list("key", "text")).most_common():
        commonest.setdefault(key, text)
    spellings = defaultdict(list)
    for key, text in sorted(commonest.items()):
        spellings[page_of[key]].append(text)
    return spellings
