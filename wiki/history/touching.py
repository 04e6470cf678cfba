"""Which pages some claims stand on, and which pages a candidate has touched.

The answers may hold pages that read no differently. Rendering them is what tells.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any, TypeVar

from django.db.models import Q

from wiki.clocks import Moment, page_names
from wiki.models import Alias, Arrival, ArticleSection, DatedTitle, Evidence, Filing, FormerTitle, Mention, Page
from wiki.pages.listing import live_targets

Cause = TypeVar("Cause", bound=Hashable)


@dataclass
class Touched:
    own: set[int] = field(default_factory=set)  # Pages whose own claims, names, answer or article are concerned.
    others: set[int] = field(default_factory=set)  # Pages that only gather, cite or link to something that is.

    @property
    def pages(self) -> set[int]:
        return self.own | self.others


def pages_showing(wordings: Mapping[Cause, Collection[int]]) -> defaultdict[Cause, Touched]:
    """For each group of wordings, the pages that they are at home on, and the pages that gather or cite them."""
    wanted = set[int]().union(*wordings.values())
    places = set(Evidence.objects.filter(wording__any=wanted, closed_at=None).values_list("wording", "page"))
    homes, others = grouped(places), _gathering(wanted)
    touched = defaultdict[Cause, Touched](Touched)
    for cause, group in wordings.items():
        for wording in group:
            touched[cause].own |= homes[wording]
            touched[cause].others |= others[wording]
    return touched


def own_pages_of(candidates: Collection[int], *, at: datetime | None = None) -> defaultdict[int, set[int]]:
    """By applied candidate, the pages whose own rows it added or closed, at one time or at any."""
    tables = (Evidence, Alias, Filing, ArticleSection)
    rows = [row for table in tables for row in _written(table, "page", candidates, at)]
    return grouped([*rows, *_retitled(candidates, at)])


def touched_by(candidates: Collection[int], at: datetime) -> defaultdict[int, Touched]:
    """By candidate, all the pages that what it wrote at this time may have changed."""
    touched = defaultdict[int, Touched](Touched)
    for candidate, pages in own_pages_of(candidates, at=at).items():
        touched[candidate].own = pages
    for candidate, page in _overtaken(candidates, at):
        touched[candidate].own.add(page)
    wordings = grouped(_written(Evidence, "wording", candidates, at))
    keys = grouped(_written(Alias, "key", candidates, at))
    # Other pages show a page's title above the claims that they gather from it.
    renamed = grouped(_retitled(candidates, at))
    for candidate, pages in renamed.items():
        wordings[candidate].update(Evidence.objects.filter(page__any=pages).values_list("wording", flat=True))
    mentioning = wordings_mentioning(keys)
    groups = {pk: wordings[pk] | mentioning[pk] for pk in candidates}
    for candidate, showing in pages_showing(groups).items():
        touched[candidate].others = showing.pages
    for candidate, pages in renamed.items():
        touched[candidate].others |= _family_of(pages)
    return touched


def past_days_changed(candidates: Collection[int], at: datetime, today: date) -> dict[tuple[int, int], date]:
    """By candidate and page, the last day before today on which a claim came or went, as an old edition makes it.

    Ending a claim closes its row and adds one for the days before. Those days stay as they were.
    """
    opened = Evidence.objects.filter(opened_by__any=candidates, recorded_at=at)
    closed = Evidence.objects.filter(closed_by__any=candidates, closed_at=at)
    found: dict[tuple[int, int], date] = {}
    for rows, candidate, others in ((opened, "opened_by", closed), (closed, "closed_by", opened)):
        ended = list(rows.filter(valid_to__lte=today).values_list(candidate, "page", "claim", "valid_from", "valid_to"))
        covering = others.filter(claim__any={row[2] for row in ended}).values_list("claim", "valid_from", "valid_to")
        periods = grouped((claim, (start, end)) for claim, start, end in (covering if ended else ()))
        for pk, page, claim, start, end in ended:
            if not any(first <= start and end <= last for first, last in periods[claim]):
                found[pk, page] = max(end - timedelta(days=1), found.get((pk, page), date.min))
    return found


def pages_relinked(pages: Mapping[Cause, set[int]], before: Moment, after: Moment) -> dict[Cause, set[int]]:
    """For each group, where a name becomes a link or text again, since one of its pages has come or gone."""
    every = set[int]().union(*pages.values())
    turned = live_targets(every, before).keys() ^ live_targets(every, after).keys()
    # The names that have only now been given are touched as such.
    names = Alias.objects.filter(before.recorded, page__any=turned, closed_at=None)
    keys_of = grouped(names.values_list("page", "key"))
    keys = {cause: {key for page in group & turned for key in keys_of[page]} for cause, group in pages.items()}
    showing = pages_showing(wordings_mentioning(keys))
    return {cause: showing[cause].pages | _family_of(group & turned) for cause, group in pages.items()}


def wordings_mentioning(keys: Mapping[Cause, Collection[str]]) -> defaultdict[Cause, set[int]]:
    mentions = Mention.objects.filter(key__any=set[str]().union(*keys.values()))
    by_key = grouped(mentions.values_list("key", "wording"))
    return grouped((cause, wording) for cause, group in keys.items() for key in group for wording in by_key[key])


def _overtaken(candidates: Collection[int], at: datetime) -> list[tuple[int, int]]:
    """The pages whose computed answers a candidate's claims have made stale, each with that candidate."""
    arrivals = Arrival.objects.filter(recorded_at=at).values_list("filing__page", "claims")
    pages = grouped((claim, page) for page, claims in arrivals for claim in claims)
    written = _written(Evidence, "claim", candidates, at) if pages else []
    return [(candidate, page) for candidate, claim in written for page in pages[claim]]


def _gathering(wordings: Collection[int]) -> defaultdict[int, set[int]]:
    """By wording, the pages that it mentions, and those that keep an answer which depends on its claim."""
    mentions = list(Mention.objects.filter(wording__any=wordings).values_list("wording", "key"))
    names = page_names(Moment.at()).filter(key__any={key for _, key in mentions})
    page_of = dict(names.values_list("key", "page"))
    pages = grouped((wording, page_of[key]) for wording, key in mentions if key in page_of)
    arrivals = Arrival.objects.filter(filing__closed_at=None).values_list("filing__page", "claims")
    filings = Filing.objects.filter(closed_at=None).values_list("page", "claims").union(arrivals) if wordings else []
    citing = grouped((claim, page) for page, claims in filings for claim in claims)
    for wording, claim in Evidence.objects.filter(claim__any=citing).values_list("wording", "claim").distinct():
        pages[wording] |= citing[claim]
    return pages


def _family_of(pages: Collection[int]) -> set[int]:
    """The parts of a long source list one another."""
    if not pages:
        return set()
    related = Page.objects.filter(Q(pk__any=pages) | Q(parent__any=pages)).exclude(parent=None)
    return {page for pair in related.values_list("pk", "parent") for page in pair}


def _written(table: Any, column: str, candidates: Collection[int], at: datetime | None) -> list[tuple[int, Any]]:
    """A column of the rows that some candidates added or closed, each with its candidate."""
    opened = table.objects.filter(opened_by__any=candidates, **({"recorded_at": at} if at else {}))
    closed = table.objects.filter(closed_by__any=candidates, **({"closed_at": at} if at else {}))
    return list(opened.values_list("opened_by", column).union(closed.values_list("closed_by", column)))


def _retitled(candidates: Collection[int], at: datetime | None) -> list[tuple[int, int]]:
    titles = FormerTitle.objects.filter(closed_by__any=candidates, **({"closed_at": at} if at else {}))
    return [*titles.values_list("closed_by", "page"), *_written(DatedTitle, "page", candidates, at)]


def grouped(pairs: Iterable[tuple[Any, Any]]) -> defaultdict[Any, set[Any]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups
