"""Which sections of a page's article are to be written, and from which claims. No query is made here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from sources.audiences import EVERYONE, Audience
from wiki.models import ArticleSection, Draft
from wiki.pages.articles import Basis, bases_in, basis_of, is_a_document, is_borne_out, once_each, undisputed
from wiki.pages.entries import PageEntry

OPENING, ASIDE = ArticleSection.OPENING, ArticleSection.ASIDE
MIN_CLAIMS = 8  # A topic's page with fewer is read as quickly as an article on it.
MIN_SUMMARISED = 5
MAX_UNDIVIDED = 20  # An article of more claims has an outline.
MAX_CLAIMS = 200
MAX_SUMMARISED = 120
MAX_ROWS = 30  # Some rows of a longer table would pass for all of it.
MAX_CLAIM_LENGTH = 1200

RESTRICTED = "From restricted sources"
FIRST_RESTRICTED = 1000  # Such sections come last, and leave no gap among the positions that everyone sees.

Replaced = Mapping[int, Sequence[str]]  # By claim, the anchors of those that it revises or supersedes.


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
    text: str = ""  # What it says now, by which new claims are placed. It is empty if that no longer holds.
    passed_over: Collection[PageEntry] = ()  # That text did without these, so a writer is not shown them again.
    narrower: Audience | None = None  # Set if it holds the claims that only some of the article's readers may read.

    @property
    def is_loose(self) -> bool:
        return not self.is_pinned and self.narrower is None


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
    def loose_sections(self) -> list[PlannedSection]:
        """Those that an outline may add to."""
        return [each for at, each in sorted(self.sections.items()) if at != ASIDE and each.is_loose]

    @property
    def open_sections(self) -> list[PlannedSection]:
        """The loose ones that have a heading."""
        return [each for each in self.loose_sections if each.heading]

    def place(self, placements: Iterable[Placement]) -> None:
        for heading, entries in placements:
            if entries:
                self.add_to(self._section_called(heading), entries)
        self.unplaced = []

    def set_aside(self, entries: Sequence[PageEntry]) -> None:
        if entries:
            self.add_to(self._section_called(None), entries)

    def add_to(self, section: PlannedSection, entries: Sequence[PageEntry]) -> None:
        section.entries = in_order([*section.entries, *entries])
        section.is_due = True

    def _section_called(self, heading: str | None) -> PlannedSection:
        if not heading:
            position = ASIDE if heading is None else OPENING
            section = self.sections.setdefault(position, PlannedSection(position))
            if section.is_loose:
                return section
            heading = "More"
        if same := next((each for each in self.open_sections if each.heading.casefold() == heading.casefold()), None):
            return same
        return self.new_section(heading)

    def new_section(self, heading: str, first: int = OPENING + 1) -> PlannedSection:
        position = next(free for free in count(first) if free not in self.sections)
        return self.sections.setdefault(position, PlannedSection(position, heading))


def plan_page(
    page_id: int, title: str, entries: Sequence[PageEntry], standing: Mapping[int, Standing], replaced: Replaced
) -> Plan:
    is_summary = is_a_document(page_id, entries)
    usable = _usable([entry for entry in entries if not is_summary or entry.evidence.page_id == page_id])
    widest = _widest_audience(usable)
    common = [entry for entry in usable if audience_of(entry) == widest]
    passing = set() if is_summary else _in_passing(page_id, common)
    telling = _spread([entry for entry in common if entry not in passing])
    telling = in_order(telling[: MAX_SUMMARISED if is_summary else MAX_CLAIMS])
    plan = Plan(page_id, title, is_summary, {})
    if len(telling) < (MIN_SUMMARISED if is_summary else MIN_CLAIMS) and not standing:
        return plan
    by_anchor, borne = {entry.evidence.claim.anchor: entry for entry in usable}, undisputed(entries)
    plan.sections = {at: _as_it_stands(at, each, by_anchor, borne) for at, each in standing.items()}
    _part_audiences(plan, widest)
    covered = {entry.evidence.claim_id for entry in plan.entries}
    newer = [entry for entry in telling if entry.evidence.claim_id not in covered]
    if is_summary:
        _add_to_summary(plan, newer)
    else:
        _add_to_article(plan, _less_successors(plan, newer, standing, replaced), passing)
        plan.set_aside([entry for entry in usable if entry in passing and entry.evidence.claim_id not in covered])
        _add_restricted(plan, [e for e in usable if audience_of(e) != widest and e.evidence.claim_id not in covered])
    return plan


def audience_of(entry: PageEntry) -> Audience:
    return frozenset(entry.evidence.source.groups)


def _widest_audience(entries: Sequence[PageEntry]) -> Audience:
    """Everyone, or else the audience of the most claims."""
    counts = Counter(map(audience_of, entries))
    return min(counts, key=lambda audience: (bool(audience), -counts[audience], sorted(audience)), default=EVERYONE)


def _part_audiences(plan: Plan, widest: Audience) -> None:
    """A section is hidden from whoever may not read one of its claims, so none keeps those of two audiences."""
    for section in (each for each in plan.sections.values() if not each.is_pinned):
        audiences = set(map(audience_of, section.entries))
        if section.heading == RESTRICTED and len(audiences) == 1 and widest not in audiences:
            (section.narrower,) = audiences
        elif audiences - {widest} or section.heading == RESTRICTED:
            own = [entry for entry in section.entries if audience_of(entry) == widest]
            section.entries = [] if section.heading == RESTRICTED else own
            section.is_due, section.text, section.passed_over = True, "", ()
    plan.sections = {at: each for at, each in plan.sections.items() if each.entries or each.heading != RESTRICTED}


def _add_restricted(plan: Plan, entries: Sequence[PageEntry]) -> None:
    for entry in entries:
        audience = audience_of(entry)
        section = next((each for each in plan.sections.values() if each.narrower == audience), None)
        section = section or plan.new_section(RESTRICTED, FIRST_RESTRICTED)
        section.narrower = audience
        plan.add_to(section, [entry])


def _in_passing(page_id: int, entries: Sequence[PageEntry]) -> set[PageEntry]:
    """Those that name the topic and are about something else, as on a page with no article."""
    gathered = [entry for entry in entries if entry.evidence.page_id != page_id]
    return {entry for entry in gathered if not entry.aboutness} if any(each.aboutness for each in gathered) else set()


def _as_it_stands(
    position: int, standing: Standing, by_anchor: Mapping[str, PageEntry], borne: Mapping[Basis, PageEntry]
) -> PlannedSection:
    draft, bases = standing.draft, bases_in(standing.draft)
    # A claim that has only been reworded keeps its anchor, and so its section.
    kept = [borne.get(basis) or by_anchor.get(basis[0]) for basis in bases]
    is_reworded = any(basis_of(entry) != basis for entry, basis in zip(kept, bases, strict=True) if entry)
    is_due = is_reworded or not is_borne_out(draft, borne)
    section = PlannedSection(position, draft.heading, list(filter(None, kept)), is_due, standing.is_pinned)
    if not is_due:
        cited = {at for line in draft.lines for at in line["cites"]}
        section.text = " ".join(line["text"] for line in draft.lines)
        section.passed_over = {entry for at, entry in enumerate(kept) if entry and at not in cited}
    return section


def _less_successors(
    plan: Plan, newer: list[PageEntry], standing: Mapping[int, Standing], replaced: Replaced
) -> list[PageEntry]:
    """A claim that replaces a cited one takes its place, so that no model can leave the new value out."""
    citing = {
        draft.claims[at][0]: position
        for position, (draft, _) in standing.items()
        if position in plan.sections and plan.sections[position].narrower is None
        for line in draft.lines
        for at in line["cites"]
    }
    others = []
    for entry in newer:
        if positions := [citing[anchor] for anchor in replaced.get(entry.evidence.claim_id, ()) if anchor in citing]:
            plan.add_to(plan.sections[min(positions)], [entry])
        else:
            others.append(entry)
    return others


def _add_to_summary(plan: Plan, newer: list[PageEntry]) -> None:
    for section in plan.open_sections:  # The page was a topic's, until a source took its title.
        del plan.sections[section.position]
    opening = plan.sections.get(OPENING)
    if not (opening and opening.is_pinned):
        plan.place([Placement("", newer)])
    elif opening.is_due:
        plan.add_to(opening, newer)


def _add_to_article(plan: Plan, newer: list[PageEntry], passing: Collection[PageEntry]) -> None:
    """New claims are placed in the outline that there is, until the article has outgrown that."""
    written = sum(len(each.entries) for at, each in plan.sections.items() if at != ASIDE and each.narrower is None)
    needs_headings = not plan.open_sections and written > MAX_UNDIVIDED
    if not newer or (plan.loose_sections and len(newer) <= written and not needs_headings):
        plan.unplaced = newer
        return
    loose = [entry for section in plan.sections.values() if section.is_loose for entry in section.entries]
    plan.sections = {position: section for position, section in plan.sections.items() if not section.is_loose}
    plan.unplaced = in_order(entry for entry in (*newer, *loose) if entry not in passing)
    if len(plan.unplaced) <= MAX_UNDIVIDED:
        plan.place([Placement("", plan.unplaced)])
    plan.set_aside([entry for entry in loose if entry in passing])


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
