"""Which page links to which, on both clocks.

The log stores each page's links as it read on the log's own day. For another day, or while the log is a little behind,
the pages that may read differently are found by their claims' ids, and only those are rendered.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from tenants.batches import batched
from wiki.clocks import ADDRESS, Moment, in_force, logged_day, page_names, turning
from wiki.models import Alias, Event, Evidence, Filing, Link, Mention, Page, Repeat, Unlogged, Wording
from wiki.pages.gathering import gather
from wiki.pages.listing import live_targets
from wiki.pages.showing import show_all

BATCH = 100  # This many pages are rendered at a time.
MOST_BEHIND = 50  # More pages than this await their events only during an import, whose links come when it ends.
MOST_TURNING = 3000  # If more rows than this begin or end between two days, any page may differ.
LEAST_WEIGHT = 1.0

Placed = tuple[int, int]  # A wording, and the page on which it is at home.


class Links:
    def __init__(self, moment: Moment) -> None:
        self.moment = moment
        self.stored = Link.objects.filter(moment.recorded)
        self._logged = replace(moment, valid_on=logged_day(moment.as_of) or Moment.at(moment.as_of).valid_on)
        self._behind = _pages_behind(moment)
        self._is_another_day = self._logged != moment and any(rows.exists() for rows in self._turning())
        self._rendered: dict[int, dict[int, float]] = {}
        self._incoming: dict[int, dict[int, float]] = {}

    @property
    def are_stored(self) -> bool:
        """Whether `stored` holds just the links of this moment."""
        return not (self._is_another_day or self._behind)

    def to(self, page: Page) -> dict[int, float]:
        """The pages that link to this one, each with its link's weight."""
        if page.pk not in self._incoming:
            stored = dict(self.stored.filter(target=page).values_list("page", "weight"))
            self._incoming[page.pk] = stored if self.are_stored else self._corrected(stored, page)
        return self._incoming[page.pk]

    def among(self, pages: Collection[int]) -> list[tuple[int, int]]:
        """From and to, for the links between some live pages."""
        wanted = set(pages)
        doubtful = self._behind & wanted | (self._differing(wanted) if self._is_another_day else set())
        stored = self.stored.filter(page__any=wanted - doubtful, target__any=wanted).values_list("page", "target")
        rendered = ((pk, target) for pk, links in self._render(doubtful).items() for target in links)
        return [(pk, target) for pk, target in (*stored, *rendered) if target in wanted]

    def _corrected(self, stored: dict[int, float], page: Page) -> dict[int, float]:
        sure, doubtful = self._sift(stored, page) if self._is_another_day else (stored, set[int]())
        rendered_anew = self._render(doubtful | self._that_may_link(self._behind, page))
        rendered = {pk: links[page.pk] for pk, links in rendered_anew.items() if page.pk in links}
        doubtful |= self._behind
        return {pk: weight for pk, weight in sure.items() if pk not in doubtful} | rendered

    def _that_may_link(self, pages: set[int], page: Page) -> set[int]:
        """A page links to another by showing a claim that mentions it or is at home on it, or by sharing its source."""
        if not pages:
            return set()
        about = self._about(page, self.moment)
        showing = {home for _, home in about} | self._gatherers(wording for wording, _ in about)
        return pages & (showing | _family(page) | self._filed())

    def _about(self, page: Page, moment: Moment) -> set[Placed]:
        keys = Alias.objects.filter(moment.recorded, page=page).values_list("key", flat=True)
        standing = in_force(moment).values_list("wording", "page")
        return {*standing.filter(wording__mentions__key__any=list(keys)), *standing.filter(page=page)}

    def _sift(self, stored: dict[int, float], page: Page) -> tuple[dict[int, float], set[int]]:
        """The links to a page that surely hold on the other day, and the pages that must be rendered to tell."""
        now, then = self._about(page, self.moment), self._about(page, self._logged)
        homes, gatherers = {home for _, home in now}, self._gatherers(wording for wording, _ in now)
        unsure = self._unsure({wording for wording, _ in now})
        family = _family(page)
        doubtful = {home for wording, home in now if wording in unsure} | self._gatherers(unsure) | self._filed()
        doubtful |= {home for _, home in now ^ then} & (homes | gatherers)
        doubtful |= family if self._entering_or_leaving(family | {page.pk} if family else ()) else set()
        sure = {pk: weight for pk, weight in stored.items() if pk in homes or pk in gatherers or pk in family}

        formerly = self._gatherers(wording for wording, _ in then - now) & homes
        gathering = self._suspects(gatherers | formerly) - doubtful
        gathered_then = _gathered(gathering, self._logged)
        for pk, gathered in _gathered(gathering, self.moment).items():
            if gathered == gathered_then[pk]:
                continue
            if any(home == page.pk for _, home in gathered):
                sure.setdefault(pk, LEAST_WEIGHT)
            elif gathered & now or (gathered_then[pk] & then and (pk in homes or pk in family)):
                doubtful.add(pk)
            elif gathered_then[pk] & then:
                sure.pop(pk, None)
        return sure, doubtful - {page.pk}

    def _differing(self, pages: set[int]) -> set[int]:
        """Those of some pages whose links may differ between the two days."""
        suspects = self._suspects(pages)
        now, then = _shown(suspects, self.moment), _shown(suspects, self._logged)
        differing = {pk for pk in suspects if now[pk] != then[pk]} | self._filed()
        own = in_force(self.moment).filter(page__any=pages - differing).values("wording")
        names = page_names(self.moment).filter(page__any=pages - differing).values("key")
        unsure = self._unsure(own) | self._unsure(Mention.objects.filter(key__in=names).values("wording"))
        homes = in_force(self.moment).filter(wording__any=unsure).values_list("page", flat=True)
        differing.update(homes, self._gatherers(unsure))
        parts = Page.objects.filter(Q(pk__any=pages) | Q(parent__any=pages)).exclude(parent=None)
        pairs = list(parts.values_list("pk", "parent"))
        turned = self._entering_or_leaving({pk for pair in pairs for pk in pair})
        return pages & differing.union(*(pair for pair in pairs if not turned.isdisjoint(pair)))

    def _suspects(self, pages: set[int]) -> set[int]:
        return pages if self._touched is None else pages & self._touched

    @cached_property
    def _touched(self) -> set[int] | None:
        """The pages that may show other claims on the two days. None if those are too many to list."""
        evidence, relations = self._turning()
        claims = [*evidence.values_list("claim", flat=True)[:MOST_TURNING], *relations.values_list("other", flat=True)]
        if len(claims) >= MOST_TURNING:
            return None
        placed = set(Evidence.objects.filter(self.moment.recorded, claim__any=claims).values_list("wording", "page"))
        return {home for _, home in placed} | self._gatherers(wording for wording, _ in placed)

    def _turning(self) -> tuple[QuerySet[Evidence], QuerySet]:
        return turning(self._logged, self.moment.valid_on)

    def _gatherers(self, wordings: Iterable[int]) -> set[int]:
        keys = Mention.objects.filter(wording__any=set(wordings)).values("key")
        return set(page_names(self.moment).filter(key__in=keys).values_list("page", flat=True))

    def _unsure(self, wordings: set[int] | QuerySet) -> set[int]:
        """Those that may give other links though they are in force on both days.

        A link to a source is text while that source's page is not in the wiki, and a repeat may be left out.
        """
        lookup = "any" if isinstance(wordings, set) else "in"
        page = Subquery(Alias.objects.filter(self.moment.recorded, key=OuterRef("key")).values("page")[:1])
        addresses = Mention.objects.filter(key__startswith=ADDRESS, **{f"wording__{lookup}": wordings})
        linked = list(addresses.values_list("wording", page))
        turned = self._entering_or_leaving({target for _, target in linked if target})
        unsure = {wording for wording, target in linked if target in turned}
        if repeats := list(Repeat.objects.filter(self.moment.recorded).values_list("wording", flat=True)):
            repeating = Wording.objects.filter(digest__any=repeats, **{f"pk__{lookup}": wordings})
            unsure.update(repeating.values_list("pk", flat=True))
        return unsure

    def _entering_or_leaving(self, pages: Collection[int]) -> set[int]:
        return live_targets(pages, self.moment).keys() ^ live_targets(pages, self._logged).keys()

    def _filed(self) -> set[int]:
        return set(Filing.objects.filter(self.moment.recorded).values_list("page", flat=True))

    def _render(self, pages: set[int]) -> dict[int, dict[int, float]]:
        for batch in batched(Page.objects.filter(pk__any=pages - self._rendered.keys()).order_by("id"), BATCH):
            for pk, shown in show_all(batch, self.moment).items():
                self._rendered[pk] = {target.id: weight for target, weight in shown.links.items()}
        return {pk: self._rendered[pk] for pk in pages}


def _family(page: Page) -> set[int]:
    return set(Page.objects.filter(Q(parent=page) | Q(pk=page.parent_id or 0)).values_list("pk", flat=True))


def _pages_behind(moment: Moment) -> set[int]:
    """The pages that had changed by then, and whose events had yet to come or were to be written for a later time."""
    owed = Unlogged.objects.filter(**({"changed_at__lte": moment.as_of} if moment.as_of else {}))
    pages = set(owed.values_list("page", flat=True).distinct()[: MOST_BEHIND + 1])
    if moment.as_of:
        deferred = Event.objects.filter(since__lte=moment.as_of, created_at__gt=moment.as_of)
        pages.update(deferred.values_list("page", flat=True)[: MOST_BEHIND + 1])
    return pages if len(pages) <= MOST_BEHIND else set()


def _shown(pages: set[int], moment: Moment) -> defaultdict[int, set[Placed]]:
    shown = defaultdict(set, _gathered(pages, moment))
    for wording, page in in_force(moment).filter(page__any=pages).values_list("wording", "page"):
        shown[page].add((wording, page))
    return shown


def _gathered(pages: set[int], moment: Moment) -> dict[int, set[Placed]]:
    """What each page gathers. Of its own claims, only those that stand on another page too bear on that."""
    if not pages:
        return {}
    elsewhere = Evidence.objects.filter(claim=OuterRef("claim")).exclude(page=OuterRef("page"))
    own: dict[int, set[int]] = {page: set() for page in pages}
    for page, claim in in_force(moment).filter(Exists(elsewhere), page__any=pages).values_list("page", "claim"):
        own[page].add(claim)
    chosen = gather(own, moment)
    rows = Evidence.objects.filter(pk__any={pk for choice in chosen.values() for pk in choice.evidence})
    placed = {pk: (wording, page) for pk, wording, page in rows.values_list("pk", "wording", "page")}
    return {page: {placed[pk] for pk in choice.evidence} for page, choice in chosen.items()}
