"""Articles as an editor reads them: a section's prose against what it replaces, and what a source has improved."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q

from curation.models import Candidate, Changeset, Kind, Status
from curation.operations import SetSection
from wiki.history.differences import PageLine, paired
from wiki.history.word_diffs import Run, word_diff
from wiki.models import ArticleSection, Draft, Evidence, Page
from wiki.pages.claims import with_citations
from wiki.writing.lines import Line


class ComparedLine(NamedTuple):
    old: list[Run]  # Empty if the line is new, or is as it was.
    new: list[Run]  # Empty if the line goes.
    quotes: list[Evidence]
    is_kept: bool = False
    is_quoted: bool = False


@dataclass(frozen=True)
class SectionChange:
    heading: str
    model: str
    lines: list[ComparedLine]
    uncited: list[Evidence]  # Claims that are new to the section, and that its text does not use.
    replaces_a_pin: bool


class ImprovedPage(NamedTuple):
    page: Page
    headings: list[str]
    waits: bool  # for an editor


def section_change(operation: SetSection, candidate: Candidate) -> SectionChange:
    new = Draft.objects.filter(key=operation.draft).first() or Draft(lines=[], wordings=[])
    at = candidate.decided_at
    then = Q(recorded_at__lt=at) & (Q(closed_at=None) | Q(closed_at__gte=at)) if at else Q(closed_at=None)
    there = ArticleSection.objects.filter(then, page=operation.page, position=operation.position).first()
    old = there.draft if there else Draft(lines=[], wordings=[])
    rows = with_citations(Evidence.objects.filter(wording__digest__any=new.wordings)).order_by("id")
    quotes = {row.wording.digest: row for row in rows}
    lines = [Line.from_json(line) for line in new.lines]
    before = [line["text"] for line in old.lines]
    removed = [PageLine("", text) for text in before if all(text != line.text for line in lines)]
    pairs = list(paired(removed, [PageLine("", line.text) for line in lines if line.text not in before]))
    former = {pair.new.text: pair.old.text for pair in pairs if pair.old and pair.new}

    def compared(line: Line) -> ComparedLine:
        diff = word_diff(former.get(line.text, ""), line.text)
        cited = [quotes[new.wordings[at]] for at in line.cites if new.wordings[at] in quotes]
        return ComparedLine(
            diff.old if line.text in former else [], diff.new, cited, line.text in before, line.is_quoted
        )

    gone = [ComparedLine([Run(pair.old.text, True)], [], []) for pair in pairs if pair.old and not pair.new]
    seen = {*old.wordings, *(new.wordings[at] for line in lines for at in line.cites)}
    uncited = [quotes[digest] for digest in new.wordings if digest in quotes and digest not in seen]
    replaces_a_pin = bool(there and there.is_pinned)
    return SectionChange(new.heading or old.heading, new.model, [*map(compared, lines), *gone], uncited, replaces_a_pin)


def pages_improved(changeset: Changeset) -> list[ImprovedPage]:
    """Those whose articles, published or waiting, were written from the claims that a revision brought."""
    if not changeset.revision_id:
        return []
    bringing = changeset.candidates.exclude(kind=Kind.REAFFIRM).values("pk")
    brought = list(Evidence.objects.filter(opened_by__in=bringing).values_list("wording__digest", flat=True))
    drafts = Draft.objects.filter(wordings__overlap=brought).exclude(lines=[]).select_related("page").order_by("id")
    if not (found := list(drafts.defer("lines", "claims", "wordings"))):
        return []
    published = set(ArticleSection.objects.filter(draft__in=found, closed_at=None).values_list("draft", flat=True))
    payloads = Candidate.objects.filter(kind=Kind.ARTICLE, status=Status.PENDING).values_list("payload", flat=True)
    waiting = {operation.get("draft") for payload in payloads for operation in payload}
    by_page = defaultdict(list)
    for draft in (each for each in found if each.pk in published or each.key in waiting):
        by_page[draft.page].append(draft)
    return [
        ImprovedPage(
            page,
            list(dict.fromkeys(draft.heading for draft in own if draft.heading)),
            waits=any(draft.pk not in published for draft in own),
        )
        for page, own in sorted(by_page.items(), key=lambda pair: pair[0].title)
    ]
