"""Read pages at a moment: what each shows, what it links to, and what links to it."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import F, Max, QuerySet

from sources.language.terms import name_key
from wiki.clocks import Moment, has_own_claims, in_force, live_pages, page_names
from wiki.loading import PLACE, columns, instances, with_wordings
from wiki.models import Alias, Draft, Evidence, Filing, Lead, Link, Page, Repeat
from wiki.pages.claims import BEST_FIRST, disputes, grouped
from wiki.pages.gathering import MAX_GATHERED, gather
from wiki.pages.listing import listed_among, title_at
from wiki.pages.markdown import Entry, FiledAnswer, Target, page_markdown
from wiki.pages.names import names_in
from wiki.reusing import IDS, KEYS, Reused

Row = TypeVar("Row")
RENDERED = [*PLACE, "reviewed", "opened_by"]


@dataclass(frozen=True)
class ShownPage:
    page: Page
    title: str
    markdown: str  # empty when there is nothing to show
    links: dict[Target, float]  # with weights
    is_capped: bool
    entries: Sequence[Entry] = ()
    has_lead: bool = False


def listed(moment: Moment) -> QuerySet[Page]:
    """Live pages, each with its `shown_title` and with `is_own`, which is false of a pure topic page."""
    return live_pages(moment).annotate(shown_title=title_at(moment), is_own=has_own_claims(moment))


def show(page: Page, moment: Moment) -> ShownPage:
    return show_all([page], moment)[page.pk]


def show_all(pages: Sequence[Page], moment: Moment) -> dict[int, ShownPage]:
    """By id, in the same few queries however many pages there are."""
    ids = [page.pk for page in pages]
    own = _grouped(instances(_at_home(moment, ids), own=RENDERED), lambda row: row.page_id)
    filed = {page: _filed(claims, result, moment) for page, claims, result in _filings(moment, ids)}
    cited = {pk: [row for row in found if row.page_id != pk] for pk, (found, _) in filed.items()}
    rows = {pk: own[pk] + cited.get(pk, []) for pk in ids}
    chosen = gather({pk: {row.claim_id for row in found} for pk, found in rows.items()}, moment)
    gathered = _evidence(moment, {pk for found in chosen.values() for pk in found.evidence})
    loaded = {row.pk: row for row in instances(gathered, own=RENDERED)}
    for pk in ids:
        rows[pk] += [loaded[evidence] for evidence in chosen[pk].evidence]

    everything = [row for found in rows.values() for row in found]
    family = _grouped(_parts(moment, ids), lambda part: part[1])
    relatives = {p.pk: [p.parent_id] if p.parent_id else [part for part, _ in family[p.pk]] for p in pages}
    related = {*ids, *(row.page_id for row in everything), *(pk for found in relatives.values() for pk in found)}
    named, targets = _names({row.wording_id for row in everything}, related, moment)
    disputed = {claim for claim, _ in disputes({row.claim_id for row in everything}, moment)}
    leads = dict(_leads(moment, ids))
    drafts = Draft.objects.in_bulk(leads.values())
    repeats = _repeats(moment, keys={row.wording.digest for pk in ids for row in rows[pk] if row.page_id != pk})
    shown = {}
    for page in pages:
        here, answer = targets.get(page.pk), filed[page.pk][1] if page.pk in filed else None
        if not here:
            shown[page.pk] = ShownPage(page, page.title, "", {}, False)
            continue
        kept = _without_repeats(rows[page.pk], page, repeats, disputed) if repeats and not answer else rows[page.pk]
        entries = [Entry(r, targets.get(r.page_id, here), named[r.wording_id], r.claim_id in disputed) for r in kept]
        draft = drafts.get(leads.get(page.pk, 0))
        lead = draft.sentences if draft and bears_out(entries, draft) else []
        family_pages = [targets[pk] for pk in relatives[page.pk] if pk in targets]
        markdown, linked = page_markdown(here, entries, family_pages, answer, lead)
        shown[page.pk] = ShownPage(
            page, here.title, markdown, _weights(entries, linked), chosen[page.pk].is_capped, entries, bool(lead)
        )
    return shown


def bears_out(entries: Sequence[Entry], draft: Draft) -> bool:
    """Whether a page still shows all that a lead cites. Judged at each reading, so that it holds on both clocks."""
    return set(draft.wordings) <= {entry.evidence.wording.digest for entry in entries if not entry.disputed}


def sources_of(page: Page, moment: Moment) -> list[dict[str, Any]]:
    """Those of its own claims, oldest first."""
    return [
        dict(zip(("source", "source__name", "effective_on"), row, strict=True)) for row in _sources(moment, [page.pk])
    ]


def successor(page: Page, moment: Moment) -> Page | None:
    """The page that has taken over this one's title, as it does in a merge."""
    named = Alias.objects.filter(moment.recorded, key=name_key(page.title)).exclude(page=page)
    alias = named.select_related("page").first()
    return alias.page if alias else None


def mentions_of(page: Page, moment: Moment) -> QuerySet[Evidence]:
    """What other pages say about this one, with the claims that are most about it first."""
    keys = list(page_names(moment).filter(page=page).values_list("key", flat=True))
    rows = in_force(moment).filter(wording__mentions__key__any=keys).exclude(page=page)
    rows = rows.annotate(salience=F("wording__mentions__salience"))
    return rows.order_by("-salience", "wording_id", "start")


def backlinks(page: Page, moment: Moment) -> list[Target]:
    linking = Link.objects.filter(moment.recorded, target=page).values_list("page", flat=True)
    return sorted(_targets(list(linking), moment).values(), key=lambda target: target.slug)


def first_backlinks(page: Page, moment: Moment, limit: int) -> tuple[list[Target], int]:
    """The first of `backlinks`, and their number. For a hub it may count pages that have no claims on this day."""
    links = Link.objects.filter(moment.recorded, target=page)
    ids = list(links.order_by("page__slug").values_list("page", flat=True)[: 3 * limit])
    live = sorted(_targets(ids, moment).values(), key=lambda target: target.slug)
    return live[:limit], links.count() if len(ids) == 3 * limit else len(live)


def _filed(claims: list[int], result: str, moment: Moment) -> tuple[list[Evidence], FiledAnswer]:
    """The claims of a filed answer that still stand."""
    standing = grouped(with_wordings(in_force(moment).filter(claim__any=claims).order_by(*BEST_FIRST)))
    rows = [standing[claim][0] for claim in claims if claim in standing][:MAX_GATHERED]
    return rows, FiledAnswer({row.claim_id for row in rows}, result, len(standing) < len(set(claims)))


def _without_repeats(
    rows: list[Evidence], page: Page, repeats: list[tuple[str, str]], disputed: set[int]
) -> list[Evidence]:
    shown = {row.wording.digest for row in rows if row.claim_id not in disputed}
    said = {wording for wording, other in repeats if wording in shown and other in shown}
    return [row for row in rows if row.page_id == page.pk or row.wording.digest not in said]


def _grouped(rows: Iterable[Row], key: Callable[[Row], int]) -> defaultdict[int, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def _names(
    wording_ids: set[int], page_ids: set[int], moment: Moment
) -> tuple[defaultdict[int, list[tuple[str, Target | None]]], dict[int, Target]]:
    """The names in each wording, and the live pages among those that they name and the ones given."""
    names = names_in(wording_ids, moment)
    targets = _targets({*page_ids, *(page for _, _, page, _ in names if page)}, moment)
    named = defaultdict(list)
    for wording, text, page, is_long in names:
        if (target := targets.get(page or 0)) or is_long:
            named[wording].append((text, target))
    return named, targets


def _targets(page_ids: Collection[int], moment: Moment) -> dict[int, Target]:
    return {pk: Target(pk, slug, title) for pk, slug, title, _ in listed_among(page_ids, moment)}


def _weights(entries: list[Entry], linked: list[Target]) -> dict[Target, float]:
    """A link grows with the claims behind it, their sources and the approvals of people."""
    behind: dict[Target, list[Evidence]] = {target: [] for target in linked}
    for entry in entries:
        for target in {entry.home, *[target for _, target in entry.names]}:
            if target in behind:
                behind[target].append(entry.evidence)
    return {
        target: round(
            1
            + math.log1p(len(rows))
            + math.log1p(len({row.source_id for row in rows}))
            + math.log1p(sum(row.reviewed for row in rows)),
            3,
        )
        for target, rows in behind.items()
    }


@Reused
def _at_home(moment: Moment) -> QuerySet[Any, Any]:
    return in_force(moment).filter(page__any=IDS).values_list(*columns(own=RENDERED))


@Reused
def _evidence(moment: Moment) -> QuerySet[Any, Any]:
    return Evidence.objects.filter(pk__any=IDS).values_list(*columns(own=RENDERED))


@Reused
def _filings(moment: Moment) -> QuerySet[Any, Any]:
    return Filing.objects.filter(moment.recorded, page__any=IDS).values_list("page", "claims", "result")


@Reused
def _parts(moment: Moment) -> QuerySet[Any, Any]:
    return Page.objects.filter(parent__any=IDS).order_by("id").values_list("pk", "parent")


@Reused
def _leads(moment: Moment) -> QuerySet[Any, Any]:
    return Lead.objects.filter(moment.recorded, page__any=IDS).values_list("page", "draft")


@Reused
def _repeats(moment: Moment) -> QuerySet[Any, Any]:
    return Repeat.objects.filter(moment.recorded, wording__any=KEYS).values_list("wording", "other")


@Reused
def _sources(moment: Moment) -> QuerySet[Any, Any]:
    own = in_force(moment).filter(page__any=IDS).values_list("source", "source__name")
    return own.annotate(effective_on=Max("revision__effective_on")).order_by("source")
