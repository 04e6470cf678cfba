"""Which sections of a page's article are to be written, and from which claims. No query is made here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from wiki.models import ArticleSection, Draft
from wiki.pages.articles import bases_in, basis_of, is_a_document, is_borne_out, once_each, undisputed
from wiki.pages.layout import PageEntry

OPENING, ASIDE = ArticleSection.OPENING, ArticleSection.ASIDE
MIN_CLAIMS = 5  # A shorter page is its own summary.
MAX_UNDIVIDED = 20  # An article of more claims has an outline.
MAX_CLAIMS = 200
MAX_SUMMARISED = 120
MAX_ROWS = 30  # Some rows of a longer table would pass for all of it.
MAX_CLAIM_LENGTH = 1200


class Standing(NamedTuple):
    """A section that is published, or that waits to be."""

    draft: Draft
    is_pinned: bool = False


@dataclass
class PlannedSection:
    position: int
    heading: str = ""
    entries: list[PageEntry] = field(default_factory=list)
    is_due: bool = True
    is_pinned: bool = False


class Placement(NamedTuple):
    """Where an outline puts some claims. An empty heading is the opening's, and none leaves them aside."""

    heading: str | None
    entries: list[PageEntry]


@dataclass
class Plan:
    page_id: int
    title: str
    is_summary: bool
    sections: dict[int, PlannedSection]
    unplaced: list[PageEntry] = field(default_factory=list)  # An outline must say where these go.

    @property
    def has_work(self) -> bool:
        return bool(self.unplaced or self.due)

    @property
    def due(self) -> list[PlannedSection]:
        return [section for _, section in sorted(self.sections.items()) if section.is_due and section.entries]

    @property
    def entries(self) -> list[PageEntry]:
        return [*(entry for section in self.sections.values() for entry in section.entries), *self.unplaced]

    @property
    def open_sections(self) -> list[PlannedSection]:
        """Those with a heading that an outline may add to."""
        return [each for _, each in sorted(self.sections.items()) if each.heading and not each.is_pinned]

    def place(self, placements: Iterable[Placement]) -> None:
        for heading, entries in placements:
            if entries:
                self.add_to(self._section_called(heading), entries)
        self.unplaced = []

    def add_to(self, section: PlannedSection, entries: Sequence[PageEntry]) -> None:
        section.entries = in_order([*section.entries, *entries])
        section.is_due = True

    def _section_called(self, heading: str | None) -> PlannedSection:
        if not heading:
            position = ASIDE if heading is None else OPENING
            section = self.sections.setdefault(position, PlannedSection(position))
            if not section.is_pinned:
                return section
            heading = "More"
        if same := next((each for each in self.open_sections if each.heading.casefold() == heading.casefold()), None):
            return same
        position = next(free for free in count(OPENING + 1) if free not in self.sections)
        return self.sections.setdefault(position, PlannedSection(position, heading))


def plan_page(page_id: int, title: str, entries: Sequence[PageEntry], standing: Mapping[int, Standing]) -> Plan:
    is_summary = is_a_document(page_id, entries)
    usable = _usable([entry for entry in entries if not is_summary or entry.evidence.page_id == page_id])
    usable = in_order(_spread(usable)[: MAX_SUMMARISED if is_summary else MAX_CLAIMS])
    plan = Plan(page_id, title, is_summary, {})
    if len(usable) < MIN_CLAIMS and not standing:
        return plan
    by_anchor, borne = {entry.evidence.claim.anchor: entry for entry in usable}, undisputed(entries)
    for position, (draft, is_pinned) in standing.items():
        # A claim that has only been reworded keeps its anchor, and so its section.
        kept = [borne.get(basis) or by_anchor.get(basis[0]) for basis in bases_in(draft)]
        is_due = not is_borne_out(draft, borne) or any(
            basis_of(entry) != basis for entry, basis in zip(kept, bases_in(draft), strict=True) if entry
        )
        plan.sections[position] = PlannedSection(position, draft.heading, list(filter(None, kept)), is_due, is_pinned)
    covered = {entry.evidence.claim_id for entry in plan.entries}
    newer = [entry for entry in usable if entry.evidence.claim_id not in covered]
    _take_in(plan, newer, is_outgrown=len(newer) > len(covered))
    return plan


def _take_in(plan: Plan, newer: list[PageEntry], *, is_outgrown: bool) -> None:
    opening = plan.sections.get(OPENING)
    if plan.is_summary:
        for section in plan.open_sections:  # The page was a topic's, until a source took its title.
            del plan.sections[section.position]
        if opening and opening.is_pinned:
            if opening.is_due:
                plan.add_to(opening, newer)
        elif newer:
            plan.place([Placement("", newer)])
    elif not newer:
        return
    elif not plan.open_sections and len(plan.entries) + len(newer) <= MAX_UNDIVIDED:
        plan.place([Placement("", newer)])
    elif is_outgrown or not plan.open_sections:
        loose = [section for section in plan.sections.values() if not section.is_pinned]
        plan.unplaced = in_order([*newer, *(entry for section in loose for entry in section.entries)])
        plan.sections = {position: section for position, section in plan.sections.items() if section.is_pinned}
    else:
        plan.unplaced = newer


def in_order(entries: Iterable[PageEntry]) -> list[PageEntry]:
    """It does not depend on the order of uploads, so the same claims make the same prompt."""
    return sorted(entries, key=lambda entry: (entry.wording.title, entry.evidence.place.start, entry.wording.text))


def _usable(entries: Sequence[PageEntry]) -> list[PageEntry]:
    rows = Counter(_passage(entry) for entry in entries if entry.wording.shape == "row")
    return once_each(
        entry
        for entry in in_order(entries)
        if not entry.disputed and entry.wording.shape != "code" and len(entry.wording.text) <= MAX_CLAIM_LENGTH
        if entry.wording.shape != "row" or rows[_passage(entry)] <= MAX_ROWS
    )


def _spread(entries: Sequence[PageEntry]) -> list[PageEntry]:
    """Each passage's first claim comes before any's second, so that a cap leaves no subject out."""
    passages = defaultdict(list)
    for entry in entries:
        passages[_passage(entry)].append(entry)
    ranked = [(at, entry) for found in passages.values() for at, entry in enumerate(found)]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def _passage(entry: PageEntry) -> tuple[str, ...]:
    return entry.wording.title, *entry.wording.section
