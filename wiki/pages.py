"""Read pages at a moment: what each shows, what it links to, and what links to it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from sources.language.names import Form
from sources.language.terms import name_key
from wiki.claims import BEST_FIRST, disputes, grouped
from wiki.clocks import Moment, has_own_claims, in_force, live_pages, page_names
from wiki.models import Alias, Event, Evidence, Filing, Link, Mention, Page
from wiki.rendering.markdown import Entry, FiledAnswer, Target, page_markdown

# Past these, a page shows the claims that are most about its topic, and the rest are listed from the index.
MAX_GATHERED = 60
MAX_GATHERED_FROM_ONE_PAGE = 12


@dataclass(frozen=True)
class ShownPage:
    page: Page
    title: str
    markdown: str  # empty when there is nothing to show
    links: dict[Target, float]  # with weights
    evidence: list[Evidence]
    is_capped: bool


def listed(moment: Moment) -> QuerySet[Page]:
    """Live pages, each with its `shown_title` and with `is_own`, which is false of a pure topic page."""
    title: F | Coalesce = F("title")
    if moment.as_of:
        events = Event.objects.filter(page=OuterRef("pk"), created_at__lte=moment.as_of).order_by("-sequence")
        title = Coalesce(Subquery(events.values("title")[:1]), "title")
    return live_pages(moment).annotate(shown_title=title, is_own=has_own_claims(moment))


def show(page: Page, moment: Moment) -> ShownPage:
    own = list(_loaded(in_force(moment).filter(page=page)))
    filing = page.filings.filter(moment.recorded).first()
    cited, answer = _filed(filing, moment) if filing else ([], None)
    gathered, is_capped = _gather(page, moment, shown={row.claim_id for row in own + cited})
    rows = own + [row for row in cited if row.page_id != page.pk] + gathered
    if not rows and not answer:
        return ShownPage(page, page.title, "", {}, [], False)
    mentions = list(Mention.objects.filter(wording__in={row.wording_id for row in rows}).order_by("id"))
    aliases = Alias.objects.filter(moment.recorded, key__in={mention.key for mention in mentions})
    page_of_key = dict(aliases.values_list("key", "page"))
    family = [page.parent_id] if page.parent_id else list(page.parts.order_by("id").values_list("pk", flat=True))
    targets = _targets({page.pk, *family, *page_of_key.values(), *(row.page_id for row in rows)}, moment)
    named = defaultdict(list)
    for mention in mentions:
        target = targets.get(page_of_key.get(mention.key, 0))
        if target or (mention.form == Form.NAME and mention.text.count(" ") > 1):
            named[mention.wording_id].append((mention.text, target))
    disputed = {claim for claim, _ in disputes({row.claim_id for row in rows}, moment)}
    here = targets.get(page.pk) or Target(page.pk, page.slug, page.title)
    entries = [Entry(r, targets.get(r.page_id, here), named[r.wording_id], r.claim_id in disputed) for r in rows]
    markdown, linked = page_markdown(here, entries, [targets[pk] for pk in family if pk in targets], answer)
    return ShownPage(page, here.title, markdown, _weights(entries, linked), rows, is_capped)


def successor(page: Page, moment: Moment) -> Page | None:
    """The page that has taken over this one's title, as it does in a merge."""
    named = Alias.objects.filter(moment.recorded, key=name_key(page.title)).exclude(page=page)
    alias = named.select_related("page").first()
    return alias.page if alias else None


def mentions_of(page: Page, moment: Moment) -> QuerySet[Evidence]:
    """What other pages say about this one, with the claims that are most about it first."""
    keys = list(page_names(moment).filter(page=page).values_list("key", flat=True))
    rows = in_force(moment).filter(wording__mentions__key__in=keys).exclude(page=page)
    rows = rows.annotate(salience=F("wording__mentions__salience"))
    return rows.order_by("-salience", "wording_id", "start")


def backlinks(page: Page, moment: Moment) -> list[Target]:
    linking = Link.objects.filter(moment.recorded, target=page).values_list("page", flat=True)
    return sorted(_targets(list(linking), moment).values(), key=lambda target: target.slug)


def _loaded(rows: QuerySet[Evidence]) -> QuerySet[Evidence]:
    return rows.select_related("wording", "claim").defer("wording__stored_frame")


def _filed(filing: Filing, moment: Moment) -> tuple[list[Evidence], FiledAnswer]:
    """The claims of a filed answer that still stand."""
    standing = grouped(_loaded(in_force(moment).filter(claim__in=filing.claims)).order_by(*BEST_FIRST))
    rows = [standing[claim][0] for claim in filing.claims if claim in standing][:MAX_GATHERED]
    return rows, FiledAnswer({row.claim_id for row in rows}, filing.result, len(standing) < len(set(filing.claims)))


def _gather(page: Page, moment: Moment, *, shown: set[int]) -> tuple[list[Evidence], bool]:
    # A claim in several sources, or under several aliases, comes more than once.
    found = list(_loaded(mentions_of(page, moment))[: 3 * MAX_GATHERED])
    distinct: dict[int, Evidence] = {}
    for row in found:
        if row.claim_id not in shown:
            distinct.setdefault(row.claim_id, row)
    if len(distinct) <= MAX_GATHERED and len(found) < 3 * MAX_GATHERED:
        return list(distinct.values()), False
    taken: Counter[int] = Counter()
    chosen = []
    for row in distinct.values():
        taken[row.page_id] += 1
        if taken[row.page_id] <= MAX_GATHERED_FROM_ONE_PAGE:
            chosen.append(row)
    return chosen[:MAX_GATHERED], True


def _targets(page_ids: Iterable[int], moment: Moment) -> dict[int, Target]:
    rows = listed(moment).filter(pk__in=page_ids).values_list("pk", "slug", "shown_title")  # type: ignore[misc]
    return {row[0]: Target(*row) for row in rows}


def _weights(entries: list[Entry], linked: list[Target]) -> dict[Target, float]:
    """A link grows with the claims behind it, their sources and the approvals of people."""
    behind: dict[Target, list[Evidence]] = {target: [] for target in linked}
    for entry in entries:
        for target in behind.keys() & {entry.home, *(target for _, target in entry.names if target)}:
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
