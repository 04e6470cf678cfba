"""Editors rewrite and pin the sections of an article. Their text cites claims, as a model's does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from curation.articles.proposing import new_draft
from curation.models import Candidate, Kind
from curation.operations import SetSection
from curation.planning.desk import Desk
from curation.review.actions import propose
from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from wiki.clocks import Moment
from wiki.models import ArticleSection, Page
from wiki.pages import showing
from wiki.pages.articles import bases_in, is_borne_out, once_each, published_sections, undisputed
from wiki.pages.entries import PageEntry
from wiki.writing import values
from wiki.writing.lines import Line, markdown, parse
from wiki.writing.quotes import Quote

MAX_TEXT_LENGTH = 10_000
MAX_NEWER = 40  # claims that are offered for a lapsed section to cite


@dataclass(frozen=True)
class EditableSection:
    stored: ArticleSection
    text: str  # Its marks count from 1 in `entries`. Those of claims that have gone are left out.
    entries: list[PageEntry]
    is_lapsed: bool

    @property
    def anchors(self) -> list[str]:
        return [entry.evidence.claim.anchor for entry in self.entries]


def sections_of(page: Page) -> list[EditableSection]:
    stored = published_sections([page.pk], Moment.at())[page.pk]
    standing = undisputed(showing.show(page, Moment.at()).entries) if stored else {}
    covered = {basis for section in stored for basis in bases_in(section.draft)}
    newer = once_each(entry for basis, entry in standing.items() if basis not in covered)[:MAX_NEWER]

    def editable(section: ArticleSection) -> EditableSection:
        bases = bases_in(section.draft)
        kept = [basis for basis in bases if basis in standing]

        def marks(line: Line) -> str:
            return "".join(f"[{kept.index(bases[at]) + 1}]" for at in line.cites if bases[at] in standing)

        is_lapsed = not is_borne_out(section.draft, standing)
        text = markdown([Line.from_json(line) for line in section.draft.lines], marks)
        entries = [standing[basis] for basis in kept]
        return EditableSection(section, text, [*entries, *newer] if is_lapsed else entries, is_lapsed)

    return [editable(section) for section in stored if section.draft.lines]


def rewrite_section(page: Page, position: int, text: str, *, claims: Sequence[str] = (), actor: Actor) -> Candidate:
    """The section is pinned too. `claims` has the anchors that [1], [2] and so on stand for, or else its own do."""
    desk = Desk.take()
    section = _section_at(page, position)
    offered = _entries_called(claims, page) if claims else section.entries
    lines = parse(text, len(offered))
    _check(lines, offered)
    # It goes on standing for the claims that it had, so that no other section is written from them.
    own = {anchor for anchor, _ in bases_in(section.stored.draft)}
    kept = [entry for entry in section.entries if entry.evidence.claim.anchor in own]
    entries = once_each([*(offered[at] for line in lines for at in line.cites), *kept])
    places = {entry.evidence.claim_id: at for at, entry in enumerate(entries)}
    lines = [replace(line, cites=tuple(places[offered[at].evidence.claim_id] for at in line.cites)) for line in lines]
    written = new_draft(page.pk, section.stored.draft.heading, lines, entries, model="")
    operation = SetSection(page=page.pk, position=position, draft=written.key, pins=True, over_a_pin=True)
    return propose(Kind.ARTICLE, [operation], f"Rewrite a section of {page.title}", desk, actor)


def pin_section(page: Page, position: int, *, pinned: bool, actor: Actor) -> Candidate:
    desk = Desk.take()
    stored = _section_at(page, position).stored
    if stored.is_pinned == pinned:
        raise Outdated("This section is pinned already." if pinned else "This section is not pinned.")
    operation = SetSection(page=page.pk, position=position, draft=stored.draft.key, pins=pinned, over_a_pin=True)
    return propose(Kind.ARTICLE, [operation], f"{'Pin' if pinned else 'Unpin'} a section of {page.title}", desk, actor)


def _section_at(page: Page, position: int) -> EditableSection:
    if not (section := next((each for each in sections_of(page) if each.stored.position == position), None)):
        raise Refusal(f"This page's article has no section at position {position}.")
    return section


def _entries_called(anchors: Sequence[str], page: Page) -> list[PageEntry]:
    shown = {each.evidence.claim.anchor: each for each in showing.show(page, Moment.at()).entries if not each.disputed}
    if missing := [anchor for anchor in anchors if anchor not in shown]:
        raise Outdated(f"The claim {missing[0]} is not on this page, or is disputed.")
    return [shown[anchor] for anchor in anchors]


def _check(lines: Sequence[Line], entries: Sequence[PageEntry]) -> None:
    if not lines:
        raise Refusal("Write at least one sentence.")
    for line in lines:
        if not line.cites:
            raise Refusal(f"End “{line.text}” with the numbers of its claims, from [1] to [{len(entries)}].")
        quotes = [Quote.of_wording(entries[at].wording, "").everything for at in line.cites]
        if missing := values.unfounded(line.text, quotes):
            raise Refusal(
                f"The claims that “{line.text}” cites do not state: {', '.join(missing)}. "
                "To change a fact, correct its claim."
            )
