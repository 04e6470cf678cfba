"""Read pages at a moment: the claims that each shows, laid out, and the pages that it links to."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Max, OuterRef, QuerySet, Subquery

from sources.language.names import Aboutness, Form
from sources.language.prominence import Prominence
from wiki.clocks import Moment, claims_in_force, in_force
from wiki.models import Alias, Evidence, Filing, Mention, Page, Repeat
from wiki.pages.article_layout import with_article
from wiki.pages.articles import Article, article_of, shown_sections
from wiki.pages.aspects import is_an_aspect
from wiki.pages.claims import best_first, by_claim, disputes
from wiki.pages.entries import OtherTopic, PageEntry
from wiki.pages.gathering import MAX_GATHERED, gather
from wiki.pages.governed import put_under_corrections
from wiki.pages.layout import FiledAnswer, lay_out_page
from wiki.pages.listing import Target, live_targets
from wiki.pages.markdown import to_markdown
from wiki.pages.places import places_on_pages
from wiki.pages.tree import PageTree
from wiki.store.salience import aboutness_of, prominence_of

LONG_NAME_WORDS = 3
# No page shows these, and they are slow to decode.
UNSHOWN = ("recorded_at", "closed_at", "valid_from", "valid_to")
ONLY_OF_GATHERED = ("stated_on", "wording__stored_frame")


class _Named(NamedTuple):
    text: str
    page: int | None
    is_long: bool  # A long name matters even if it has no page, because it hides the shorter names inside it.
    aboutness: Aboutness
    prominence: Prominence
    is_an_aspect: bool
    is_worth_a_link: bool  # An everyday word is, only where the claim is about it. Elsewhere it may have another sense.


@dataclass(frozen=True)
class ShownPage:
    page: Page
    title: str
    tree: PageTree = field(default_factory=PageTree)
    links: dict[Target, float] = field(default_factory=dict)  # Each with its weight.
    entries: Sequence[PageEntry] = ()
    is_capped: bool = False
    article: Article | None = None

    @property
    def is_live(self) -> bool:
        return bool(self.tree.blocks)

    @cached_property
    def markdown(self) -> str:
        """It is empty when the page has nothing to show."""
        return to_markdown(self.tree)


def show(page: Page, moment: Moment) -> ShownPage:
    return show_all([page], moment)[page.pk]


def show_all(pages: Sequence[Page], moment: Moment) -> dict[int, ShownPage]:
    """Return the pages by id. It takes the same few queries however many there are."""
    contents = _Contents(pages, moment)
    return {page.pk: contents.show(page) for page in pages}


def is_overtaken(filing: Filing, moment: Moment) -> bool:
    """Whether a claim is in force that alters a filed result."""
    known = filing.arrivals.filter(recorded_at__lte=moment.as_of) if moment.as_of else filing.arrivals.all()
    return bool(filing.result and claims_in_force({claim for each in known for claim in each.claims}, moment))


def sources_of(page: Page, moment: Moment) -> QuerySet[Any, Any]:
    """The sources of the page's own claims, oldest first."""
    own = in_force(moment).filter(page=page).values("source", "source__name")
    return own.annotate(effective_on=Max("revision__effective_on")).order_by("source")


class _Contents:
    """All that the database has to say about some pages at a moment."""

    def __init__(self, pages: Sequence[Page], moment: Moment) -> None:
        self.moment = moment
        self.evidence: dict[int, list[Evidence]] = {page.pk: [] for page in pages}
        self._add_own_claims()
        self.answers = self._add_filed_answers()
        self.capped = self._add_gathered_claims()

        everything = [row for rows in self.evidence.values() for row in rows]
        self.places = places_on_pages(self.evidence, moment)
        put_under_corrections(everything, moment)
        self.names = _names_in({row.wording_id for row in everything}, moment)
        self.rivals: dict[int, set[int]] = {}
        for claim, rival in disputes({row.claim_id for row in everything}, moment):
            self.rivals.setdefault(claim, set()).add(rival)
        self.families = _families(pages)
        self.targets = live_targets(self._related_pages(), moment)

        self.sections = shown_sections(self.evidence, moment)
        gathered = {row.wording.digest for pk, rows in self.evidence.items() for row in rows if row.page_id != pk}
        repeats = Repeat.objects.filter(moment.recorded, wording__any=gathered)
        self.repeats = list(repeats.values_list("wording", "other"))

    def show(self, page: Page) -> ShownPage:
        if not (here := self.targets.get(page.pk)):
            return ShownPage(page, page.title)
        answer = self.answers.get(page.pk)
        rows = self.evidence[page.pk] if answer else self._without_repeats(page)
        entries = [self._entry(row, here) for row in rows]
        family = [self.targets[pk] for pk in self.families[page.pk] if pk in self.targets]
        tree, linked = lay_out_page(here, entries, family, answer)
        links = _weights(entries, linked)
        if article := article_of(here, self.sections.get(page.pk, ()), entries):
            tree = with_article(tree, article, links)
        return ShownPage(page, here.title, tree, links, entries, is_capped=page.pk in self.capped, article=article)

    def _add_own_claims(self) -> None:
        # The id decides between rows that have one place, as an erased source's all do.
        own = _with_wordings(in_force(self.moment).filter(page__any=self.evidence)).defer(*ONLY_OF_GATHERED)
        for row in own.order_by("id"):
            self.evidence[row.page_id].append(row)

    def _add_filed_answers(self) -> dict[int, FiledAnswer]:
        """Add those claims of each filed answer that are still in force. Return the answers by page."""
        answers = {}
        for filing in Filing.objects.filter(self.moment.recorded, page__any=self.evidence):
            standing = by_claim(_with_wordings(best_first(filing.claims, self.moment)))
            rows = [standing[claim][0] for claim in filing.claims if claim in standing][:MAX_GATHERED]
            self.evidence[filing.page_id] += [row for row in rows if row.page_id != filing.page_id]
            is_stale = len(standing) < len(set(filing.claims)) or is_overtaken(filing, self.moment)
            answers[filing.page_id] = FiledAnswer({row.claim_id for row in rows}, filing.result, is_stale)
        return answers

    def _add_gathered_claims(self) -> set[int]:
        """Return the pages that have no room for all that mentions them."""
        chosen = gather({pk: {row.claim_id for row in rows} for pk, rows in self.evidence.items()}, self.moment)
        wanted = {pk for choice in chosen.values() for pk in choice.evidence}
        loaded = {row.pk: row for row in _with_wordings(Evidence.objects.filter(pk__any=wanted))}
        for page, choice in chosen.items():
            self.evidence[page] += [loaded[pk] for pk in choice.evidence]
        return {page for page, choice in chosen.items() if choice.is_capped}

    def _related_pages(self) -> set[int]:
        homes = {row.page_id for rows in self.evidence.values() for row in rows}
        named = {name.page for names in self.names.values() for name in names if name.page}
        return homes.union(named, self.evidence, *self.families.values())

    def _without_repeats(self, page: Page) -> list[Evidence]:
        """Leave out each gathered claim that only says what another on the page does."""
        rows = self.evidence[page.pk]
        shown = {row.wording.digest for row in rows if row.claim_id not in self.rivals}
        repeated = {wording for wording, other in self.repeats if wording in shown and other in shown}
        return [row for row in rows if row.page_id == page.pk or row.wording.digest not in repeated]

    def _entry(self, row: Evidence, here: Target) -> PageEntry:
        home = self.targets.get(row.page_id, here)
        names, others, aboutness, prominence = [], [], Aboutness.PASSING, Prominence.ASIDE
        for name in self.names.get(row.wording_id, ()):
            target = self.targets.get(name.page) if name.page else None
            if target == here or (target and name.is_worth_a_link) or name.is_long:
                names.append((name.text, target))
            if target == here:
                aboutness, prominence = max(aboutness, name.aboutness), max(prominence, name.prominence)
            elif target and target != home and name.is_an_aspect:
                others.append(OtherTopic(target, name.aboutness, name.prominence))
        rivals = frozenset(self.rivals.get(row.claim_id, ()))
        return PageEntry(row, home, names, rivals, self.places[here.id, row.pk], aboutness, prominence, others)


def _with_wordings(evidence: QuerySet[Evidence]) -> QuerySet[Evidence]:
    return evidence.select_related("claim", "wording").defer(*UNSHOWN)


def _names_in(wording_ids: Collection[int], moment: Moment) -> Mapping[int, list[_Named]]:
    """For each wording, its names in the order of their finding."""
    page = Subquery(Alias.objects.filter(moment.recorded, key=OuterRef("key")).values("page")[:1])
    mentions = Mention.objects.filter(wording__any=wording_ids).order_by("id")
    names = defaultdict(list)
    for wording, text, form, salience, named in mentions.values_list("wording", "text", "form", "salience", page):
        is_long = form == Form.NAME and len(text.split(" ")) >= LONG_NAME_WORDS
        if named or is_long:
            aboutness = aboutness_of(salience)
            is_linked = form != Form.TOPIC or aboutness >= Aboutness.SUBJECT or " " in text
            part = aboutness, prominence_of(salience), is_an_aspect(form, aboutness)
            names[wording].append(_Named(text, named, is_long, *part, is_linked))
    return names


def _families(pages: Sequence[Page]) -> dict[int, list[int]]:
    """A part of a long source links to the main page, and the main page links to all of its parts."""
    families = {page.pk: [page.parent_id] if page.parent_id else [] for page in pages}
    parts = Page.objects.filter(parent__any=[page.pk for page in pages if not page.parent_id])
    for part, parent in parts.order_by("id").values_list("pk", "parent"):
        families[parent].append(part)
    return families


def _weights(entries: list[PageEntry], linked: list[Target]) -> dict[Target, float]:
    behind: dict[Target, list[Evidence]] = {target: [] for target in linked}
    for entry in entries:
        for target in {entry.home, *(target for _, target in entry.names)}:
            if target in behind:
                behind[target].append(entry.evidence)
    return {target: _weight(rows) for target, rows in behind.items()}


def _weight(behind: list[Evidence]) -> float:
    """A link grows with the claims behind it, with their sources, and with the approvals of people."""
    sources = {row.source_id for row in behind}
    approvals = sum(row.reviewed for row in behind)
    return round(1 + math.log1p(len(behind)) + math.log1p(len(sources)) + math.log1p(approvals), 3)
