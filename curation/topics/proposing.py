"""Bring the topics into line with the claims: give pages to what now deserves one, and take them from what does not.

The topics are chosen as if Trail had chosen none before, so they do not depend on the order in which sources came.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from django.db.models import OuterRef, Q

from curation.compiler.topics import Bar
from curation.models import Candidate, Kind, Status
from curation.operations import DropTopic, Naming, Topic
from curation.topics.choosing import topics_among
from curation.topics.names import Named, SettledNames, given_by_trail
from curation.topics.usage import current_evidence
from sources.models import Source
from tenants.batches import batched
from wiki.clocks import ADDRESS, has_a_first
from wiki.models import Evidence, Mention
from wiki.pages.gathering import mentioned_more_than
from wiki.store.salience import IS_ABOUT_IT

SMALL_WIKI = 6000  # claims, up to which every change has all topics chosen again. Past it, claims raise no bar.
WORDINGS_AT_ONCE = 5000


def topic_changes(*, since: int) -> list[Naming]:
    """What follows from the candidates from `since` on. In a large wiki, only the names in their claims are judged."""
    claims = current_evidence()[: SMALL_WIKI + 1].count()
    sources = Source.objects.filter(has_a_first(current_evidence().filter(source=OuterRef("pk")))).count()
    bar = Bar.for_a_wiki_of(claims=claims, sources=sources)
    given = given_by_trail()
    if claims <= SMALL_WIKI or not since or _may_have_moved(bar, claims, sources, since):
        keys = _keys_in(current_evidence().values_list("wording", flat=True).distinct(), bar)
    else:
        changed = _changed_wordings(since)
        keys = _keys_in(changed, bar)
        touched = Mention.objects.filter(wording__any=changed, key__any=given).values_list("key", flat=True)
        pages = {given[key][0] for key in touched.distinct()}
        given = {key: page for key, page in given.items() if page[0] in pages}
    chosen = topics_among(keys | given.keys(), bar, SettledNames(given.keys()))
    return _differences(chosen, given)


def summary_of(changes: Iterable[Naming]) -> str:
    return "Changed topics" if any(isinstance(each, DropTopic) for each in changes) else "New topics"


def reshaping_decisions() -> int:
    """Their number. Topics that were found before one, such as an erasure or a merge, may be wrong after it."""
    adding = [Kind.ADD, Kind.REAFFIRM, Kind.CONTRADICTION]
    return Candidate.objects.filter(status__in=[Status.APPROVED, Status.REJECTED]).exclude(kind__in=adding).count()


def _may_have_moved(bar: Bar, claims: int, sources: int, since: int) -> bool:
    """Whether the wiki may have had another bar before the sources that have come or gone."""
    turned = Evidence.objects.filter(Q(opened_by__gte=since) | Q(closed_by__gte=since))
    moved = turned.values("source").distinct().count()
    bars = (Bar.for_a_wiki_of(claims=claims, sources=sources + by) for by in (moved, -moved))
    return any(other.sources != bar.sources for other in bars)


def _changed_wordings(since: int) -> list[int]:
    opened = current_evidence().filter(opened_by__gte=since).values_list("wording", flat=True)
    closed = Evidence.objects.filter(closed_by__gte=since, opened_by__lt=since).values_list("wording", flat=True)
    # A revision gives its unchanged claims new evidence, and those are in both.
    return [*opened.difference(closed), *closed.difference(opened)]


def _keys_in(wordings: Iterable[int], bar: Bar) -> set[str]:
    """Those that may get a page or be short for one. Most are rare, and keeping all would take much memory."""
    kept: set[str] = set()
    for some in batched(wordings, WORDINGS_AT_ONCE):
        mentioned = set(Mention.objects.filter(wording__any=some).values_list("key", "short_for").distinct())
        kept |= {key for pair in mentioned if pair[1] for key in pair}
        keys = {key for key, _ in mentioned if key and not key.startswith(ADDRESS)}
        kept |= mentioned_more_than(bar.fewest_about - 1, keys - kept, least_salience=IS_ABOUT_IT)
    return kept


def _differences(chosen: Iterable[Topic], given: Named) -> list[Naming]:
    """A name that leads to another page or title than it should is dropped first, and then given again."""
    right: set[str] = set()
    adding = []
    for topic in chosen:
        standing = {key for key in topic.keys if key in given and _is_the_page_of(topic, *given[key])}
        right |= standing
        if missing := tuple(key for key in topic.keys if key not in standing):
            adding.append(replace(topic, keys=missing))
    wrong = defaultdict(list)
    for key in sorted(given.keys() - right):
        wrong[given[key]].append(key)
    return [*(DropTopic(page=page, title=title, keys=tuple(keys)) for (page, title), keys in wrong.items()), *adding]


def _is_the_page_of(topic: Topic, page: int, title: str) -> bool:
    return topic.page == page if topic.page else topic.title == title
