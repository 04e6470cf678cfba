"""A page's article at a moment. Each reading judges anew which sections its claims bear out, so both clocks hold."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sources.digests import digest
from tenants.llm.setup import current_endpoint
from wiki.clocks import Moment
from wiki.models import ArticleSection, Draft
from wiki.pages.entries import PageEntry
from wiki.pages.listing import Target
from wiki.pages.procedures import Procedure, procedures_behind
from wiki.writing.lines import Line

Basis = tuple[str, str]  # A claim's anchor, and a digest of its words and of what governs them.


@dataclass(frozen=True)
class CitedLine:
    line: Line
    cited: tuple[PageEntry, ...]


@dataclass(frozen=True)
class ShownSection:
    stored: ArticleSection
    lines: Sequence[CitedLine]  # It has none while it is lapsed.
    entries: Sequence[PageEntry]  # Its claims that are still on the page.
    is_lapsed: bool  # A claim that it cites has left, changed or become disputed.
    procedures: Sequence[Procedure] = ()  # Those of which it shows a step.

    @property
    def heading(self) -> str:
        return self.stored.draft.heading


@dataclass(frozen=True)
class Article:
    page: Target
    sections: Sequence[ShownSection]
    disputed: Sequence[PageEntry]
    newer: Sequence[PageEntry]  # No section was written from these.
    is_summary: bool  # It only opens the page. Otherwise it stands for the page's claims, which are folded away.


def basis_of(entry: PageEntry) -> Basis:
    """It is not the wording's digest, since a correction of a lead-in changes what a claim says and leaves that."""
    return entry.evidence.claim.anchor, digest(entry.wording.text, entry.wording.context)


def bases_in(draft: Draft) -> list[Basis]:
    return [(anchor, words) for anchor, words in draft.claims]


def undisputed(entries: Iterable[PageEntry]) -> dict[Basis, PageEntry]:
    return {basis_of(entry): entry for entry in entries if not entry.disputed}


def once_each(entries: Iterable[PageEntry]) -> list[PageEntry]:
    """Two sources on one page may state the same claim."""
    first: dict[int, PageEntry] = {}
    for entry in entries:
        first.setdefault(entry.evidence.claim_id, entry)
    return list(first.values())


def is_borne_out(draft: Draft, standing: Collection[Basis]) -> bool:
    bases = bases_in(draft)
    return all(bases[at] in standing for line in draft.lines for at in line["cites"])


def is_a_document(page_id: int, entries: Sequence[PageEntry]) -> bool:
    """Whether most of the page is its sources' own text, and not gathered from other pages."""
    return 2 * sum(entry.evidence.page_id == page_id for entry in entries) > len(entries)


def published_sections(page_ids: Collection[int], moment: Moment) -> dict[int, list[ArticleSection]]:
    """By page, in their order."""
    found = defaultdict(list)
    rows = ArticleSection.objects.filter(moment.recorded, page__any=page_ids).select_related("draft")
    for section in rows.order_by("position"):
        found[section.page_id].append(section)
    return found


def shown_sections(page_ids: Collection[int], moment: Moment) -> Mapping[int, Sequence[ArticleSection]]:
    published = published_sections(page_ids, moment)
    return {} if published and current_endpoint().quotes_only else published


def article_of(page: Target, stored: Sequence[ArticleSection], entries: Sequence[PageEntry]) -> Article | None:
    """None unless some of its text may be shown."""
    if not stored:
        return None
    standing = undisputed(entries)
    sections = [_shown(section, standing) for section in stored]
    if not any(section.lines for section in sections):
        return None
    covered = {entry.evidence.claim_id for section in sections for entry in section.entries}
    newer = once_each(entry for entry in standing.values() if entry.evidence.claim_id not in covered)
    is_summary = is_a_document(page.id, entries) or len(newer) > len(covered)
    sections, newer = _with_successors([each for each in sections if each.stored.position >= 0], newer)
    sections = [replace(each, procedures=procedures_behind(_claims_shown(each), entries)) for each in sections]
    return Article(page, sections, once_each(entry for entry in entries if entry.disputed), newer, is_summary)


def _shown(section: ArticleSection, standing: Mapping[Basis, PageEntry]) -> ShownSection:
    bases = bases_in(section.draft)
    entries = [standing[basis] for basis in bases if basis in standing]
    if not is_borne_out(section.draft, standing):
        return ShownSection(section, (), entries, is_lapsed=True)
    lines = map(Line.from_json, section.draft.lines)
    cited = [CitedLine(line, tuple(standing[bases[at]] for at in line.cites)) for line in lines]
    return ShownSection(section, cited, entries, is_lapsed=False)


def _claims_shown(section: ShownSection) -> Sequence[PageEntry]:
    return section.entries if section.is_lapsed else [entry for each in section.lines for entry in each.cited]


def _with_successors(
    sections: list[ShownSection], newer: list[PageEntry]
) -> tuple[list[ShownSection], list[PageEntry]]:
    """A lapsed section shows the newer claims that stand beside its own in a source, as a changed one does."""
    for at, section in enumerate(sections):
        if section.is_lapsed:
            places = {_place(entry) for entry in section.entries}
            beside = [entry for entry in newer if _place(entry) in places]
            newer = [entry for entry in newer if _place(entry) not in places]
            sections[at] = replace(section, entries=[*section.entries, *beside])
    return sections, newer


def _place(entry: PageEntry) -> tuple[int, tuple[str, ...]]:
    return entry.evidence.place.source_id, tuple(entry.wording.section)
