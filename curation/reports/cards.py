"""Candidates as an editor reads them: word by word against what is published, and in their surrounding text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from curation.compiler.fingerprints import targets
from curation.compiler.statements import Statement
from curation.models import Candidate, Changeset, Kind
from curation.operations import Publish, Reaffirm, Resolve, SetSection
from curation.planning.candidates import substituted
from curation.reports.articles import SectionChange, section_change
from curation.reports.effects import pages_affected
from curation.reports.queries import ReviewItem
from sources.models import Revision
from wiki.history.word_diffs import Run, WordDiff, word_diff
from wiki.models import Evidence, Page, Wording

AROUND = 300  # bytes on each side of a quote
PAGES_NAMED = 6
REPEATS_SHOWN = 500  # Each takes one line, and one field of the form.


class Surroundings(NamedTuple):
    before: str
    quote: str
    after: str
    location: str


class ComparedClaim(NamedTuple):
    evidence: Evidence
    label: str
    runs: list[Run]
    about: str = ""


@dataclass(frozen=True)
class ShownItem:
    item: ReviewItem
    published: list[ComparedClaim]
    runs: list[Run]  # of the new text
    surroundings: Surroundings | None
    old_links: list[str]  # The targets that only one side has, which its words do not show.
    new_links: list[str]
    section: SectionChange | None = None  # of an article

    @property
    def only_loses_words(self) -> bool:
        return not any(run.differs for run in self.runs) and any(run.differs for run in self.published[0].runs)


@dataclass(frozen=True)
class Card:
    candidate: Candidate
    items: list[ShownItem]
    total: int
    pages: list[Page]  # the first few
    more_pages: int
    repeated: Publish | None  # The first of its operations, if they all make one change and no other.

    @property
    def substitution(self) -> str:
        return substituted(self.repeated) if self.repeated else ""

    @property
    def unseen(self) -> int:
        """How many of its items are not on the card. Its buttons leave those waiting."""
        return self.total - len(self.items)


def lay_out(
    changeset: Changeset, candidates: Sequence[Candidate], items: Mapping[int, Sequence[ReviewItem]], shown: slice
) -> list[Card]:
    """`shown` says which of each candidate's items are laid out."""
    chosen = {candidate.pk: _chosen(candidate, items[candidate.pk], shown) for candidate in candidates}
    every = [item for found in items.values() for item in found]
    statements = {
        item.operation.statement: item.new for item in every if item.new and isinstance(item.operation, Publish)
    }
    pages = pages_affected(candidates, statements)
    places = {id(item): _place(item, changeset) for found in chosen.values() for item in found}
    revisions = (
        Revision.objects.defer(None)
        .only("text", "unit", "marks", "parts")
        .in_bulk({p[0] for p in places.values() if p})
    )
    texts = {pk: revision.text.encode() for pk, revision in revisions.items()}

    def show(item: ReviewItem, candidate: Candidate) -> ShownItem:
        if isinstance(item.operation, SetSection):
            return ShownItem(item, [], [], None, [], [], section_change(item.operation, candidate))
        place = places[id(item)]
        return _compared(item, _surroundings(revisions[place[0]], texts[place[0]], *place[1:]) if place else None)

    return [
        Card(
            candidate,
            [show(item, candidate) for item in chosen[candidate.pk]],
            len(items[candidate.pk]),
            pages[candidate.pk][:PAGES_NAMED],
            len(pages[candidate.pk][PAGES_NAMED:]),
            _repeated(items[candidate.pk]),
        )
        for candidate in candidates
    ]


def _chosen(candidate: Candidate, items: Sequence[ReviewItem], shown: slice) -> Sequence[ReviewItem]:
    """A slice with no start asks for as many of the first items as are needed to judge the candidate."""
    if shown.start is None and candidate.kind == Kind.CONTRADICTION:  # It cannot be resolved in parts.
        return items
    if shown.start is None and _repeated(items):
        return items[:REPEATS_SHOWN]
    return items[shown]


def _repeated(items: Sequence[ReviewItem]) -> Publish | None:
    first = items[0].operation if items else None
    return first if isinstance(first, Publish) and first.is_repeated and not first.rivals else None


def _place(item: ReviewItem, changeset: Changeset) -> tuple[int, int, int] | None:
    if item.new and changeset.revision_id:
        return changeset.revision_id, item.new.start, item.new.end
    return (item.old.revision_id, item.old.start, item.old.end) if item.old else None


def _compared(item: ReviewItem, surroundings: Surroundings | None) -> ShownItem:
    against = [
        (row, "Corrected to" if row.stands_for_id else "Published", about)
        for row, _, about in item.rivals
        if not item.old or row.claim_id != item.old.claim_id
    ]
    against += [(row, "Its correction leaves too", "") for row in item.corrections]
    if isinstance(item.operation, Resolve) and item.old:  # the claim stands where a new one would
        new = item.old.wording.text
    else:
        new = item.new.text if item.new else ""
        if item.old and not isinstance(item.operation, Reaffirm):
            against.insert(0, (item.old, item.old_label, ""))
    diffs = [_diff(row.wording, new, item.new) for row, _, _ in against]
    published = [
        ComparedClaim(row, label, diff.old, about) for (row, label, about), diff in zip(against, diffs, strict=True)
    ]
    before = targets(item.old.wording.layout.get("links", ())) if item.old and item.new else []
    after = targets(item.new.links) if item.new else []
    old_links, new_links = (
        [each for each in dict.fromkeys(a) if each not in b] for a, b in ((before, after), (after, before))
    )
    return ShownItem(item, published, diffs[0].new if diffs else [Run(new, False)], surroundings, old_links, new_links)


def _diff(old: Wording, new_text: str, new: Statement | None) -> WordDiff:
    if new and old.text == new_text and old.quote != new.quote:  # "He" and "She" both give way to the name.
        return word_diff(old.quote, new.quote)
    return word_diff(old.quote if old.is_part else old.text, new_text)


def _surroundings(revision: Revision, text: bytes, start: int, end: int) -> Surroundings:
    before = text[max(start - AROUND, 0) : start].decode(errors="ignore")
    after = text[end : end + AROUND].decode(errors="ignore")
    if start > AROUND:
        before = "… " + before[before.find(" ") + 1 :]
    if end + AROUND < len(text):
        after = (after.rpartition(" ")[0] or after) + " …"
    before, after = before.lstrip().replace("\n\n", "\n"), after.rstrip().replace("\n\n", "\n")
    return Surroundings(before, text[start:end].decode(), after, revision.locate(start))
