"""Take a merge apart. It starts from the wiki as it now stands, so it works whatever has happened since."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from curation.apply import edits, moves
from curation.models import Candidate, Decision
from curation.planning.homes import refusal_key
from sources.dating import Period
from sources.language.terms import name_key
from sources.models import Revision
from wiki.clocks import Moment
from wiki.models import Alias, Evidence, Page
from wiki.pages.addresses import successor
from wiki.store import pages
from wiki.store.change import Change

STATED = Evidence.objects.filter(stands_for=None)  # A correction goes wherever the claim that it corrects does.


class Home(NamedTuple):
    """Where a source had a claim when the pages were merged."""

    claim: int
    section: str | None
    period: Period
    was_absorbed: bool


def take_apart(merge: Candidate, change: Change) -> set[int]:
    """Give the absorbed page its names again, and its claims as they are now. Returns the sources concerned."""
    lost = Alias.objects.filter(closed_by=merge.pk).select_related("page").first()
    return _take_out(lost.page, merge, change) if lost else set()


def bring_back(page: Page, change: Change) -> set[int]:
    """Take a page out of the one that it has become part of, if there is one. Returns the sources concerned."""
    lost = page.aliases.filter(key=name_key(page.title)).order_by("id").last()
    if not (lost and lost.closed_by and successor(page, Moment.at())):
        return set()
    merge = Candidate.objects.select_related("changeset__revision").get(pk=lost.closed_by)
    if revision := merge.changeset.revision:  # It was the edition's title that took the page there.
        Decision.objects.create(
            verdict=Decision.Verdict.REJECTED,
            candidate_id=change.candidate,
            source_id=revision.source_id,
            key=refusal_key(revision.title),
        )
    return _take_out(page, merge, change)


def _take_out(page: Page, merge: Candidate, change: Change) -> set[int]:
    if not (holder := successor(page, Moment.at())):
        return set()
    keys = _return_names(page, holder, merge.pk, change)
    rows = STATED.filter(page=holder, closed_at=None)
    sources = set(rows.values_list("source", flat=True))
    family = {each.pk for each in Page.objects.filter(aliases__key__in=keys) if name_key(each.title) in keys}
    going = [pk for source in sorted(sources) for pk in _rows_going(source, holder, merge, family, keys)]
    edits.rehouse(rows.filter(pk__any=going), page, change)

    gone = sources - set(rows.values_list("source", flat=True))
    by_those = Candidate.objects.filter(changeset__source__any=gone).values("pk")
    for alias in list(holder.aliases.filter(opened_by__in=by_those, closed_at=None, is_title=False)):
        pages.move_alias(alias, page, change)
    return sources


def _return_names(page: Page, holder: Page, merge: int, change: Change) -> set[str]:
    """Those that an earlier merge has since taken elsewhere stay there. Returns the keys of the others."""
    held = holder.aliases.filter(closed_at=None).values("key")
    names = list(page.aliases.filter(closed_by=merge, key__in=held).order_by("id"))
    for alias in names:
        pages.move_alias(alias, page, change)
    keys = {alias.key for alias in names}
    if name_key(holder.title) in keys:  # It has since taken one of those names as its title.
        former = holder.former_titles.order_by("-id").values_list("title", flat=True)
        free = (title for title in former if pages.page_named(name_key(title)) in (None, holder))
        title = next(free, f"{holder.title} ({holder.slug})")
        pages.retitle(holder, title, change)
        pages.add_alias(holder, name_key(title), change, take_over=True, is_title=True)
    return keys


def _rows_going(
    source: int, holder: Page, merge: Candidate, family: Collection[int], keys: Collection[str]
) -> Iterator[int]:
    """The source's rows that would be on the absorbed page if there had been no merge.

    `family` has that page and those that had been merged into it, and `keys` has their names.
    """
    moved = moves.moves_of(source)
    homes = list(_homes_before(source, merge))
    descendants = moves.lineage_of([home.claim for home in homes if home.was_absorbed])
    of_claim, of_section = defaultdict(set), defaultdict(set)
    for home in homes:
        of_claim[home.claim].add((home.period, home.was_absorbed))
        of_section[home.section].add((home.period, home.was_absorbed))
    of_source = {(home.period, home.was_absorbed) for home in homes}
    titles = Revision.objects.filter(source=source).values_list("title", flat=True)
    has_its_title = any(name_key(title) in keys for title in titles)

    rows = STATED.filter(source=source, page=holder, closed_at=None)
    for pk, claim, section, start, end in rows.values_list(
        "pk", "claim", "wording__section__0", "valid_from", "valid_to"
    ):
        if move := moved.get(claim):
            goes = move.page_id in family or move.candidate_id == merge.pk  # Version 0.1 made each move again.
        else:
            # A source can be on several pages: one for each part of a long text, or for each of its titles.
            nearest_first = (of_claim[claim], of_section[section], of_source)
            on_its_days = ({went for days, went in found if days & Period(start, end)} for found in nearest_first)
            agreed = (answers for answers in (*on_its_days, {went for _, went in of_source}) if len(answers) == 1)
            goes = True in next(agreed, {claim in descendants if homes else has_its_title})
        if goes:
            yield pk


def _homes_before(source: int, merge: Candidate) -> Iterator[Home]:
    """Claims that editors have moved say nothing of where their source is at home."""
    rows = STATED.filter(~Exists(Decision.ever.filter(verdict=moves.MOVED, claim=OuterRef("claim"))), source=source)
    untouched = rows.filter(Moment.at(merge.applied_at).recorded).exclude(opened_by=merge.pk)
    for found, was_absorbed in ((rows.filter(closed_by=merge.pk), True), (untouched, False)):
        for claim, section, start, end in found.values_list("claim", "wording__section__0", "valid_from", "valid_to"):
            yield Home(claim, section, Period(start, end), was_absorbed)
