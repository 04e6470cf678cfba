"""Bring the topics into line with the claims: give pages to what now deserves one, and take them from what does not.

The topics are chosen as if Trail had chosen none before, so they do not depend on the order in which sources came.
Everyone's topics are chosen from the open sources alone. Then each group gets those that its own sources add.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace

from django.db.models import OuterRef, Q

from curation.compiler.topics import Bar
from curation.models import Candidate, Kind, Status
from curation.operations import DropTopic, Naming, Topic
from curation.topics.choosing import topics_among
from curation.topics.names import Named, SettledNames, given_by_trail
from curation.topics.usage import current_evidence
from sources.audiences import of_any
from sources.language.terms import name_key
from sources.models import Source
from tenants.batches import batched
from tenants.models import Group
from tenants.viewers import EVERYTHING, Viewer, reading_as
from wiki.clocks import ADDRESS, has_a_first
from wiki.models import Alias, Evidence, Mention
from wiki.pages.gathering import mentioned_more_than
from wiki.store.pages import yields_to
from wiki.store.salience import IS_ABOUT_IT

SMALL_WIKI = 6000  # claims, up to which every change has all topics chosen again. Past it, claims raise no bar.
WORDINGS_AT_ONCE = 5000


def topic_changes(*, since: int, groups: tuple[int, ...] = ()) -> list[Naming]:
    """What follows from the candidates from `since` on, for the members of a group or else for everyone."""
    with reading_as_a_member_of(groups):
        chosen, given = _chosen_and_given(since, groups)
    return [replace(change, groups=groups) for change in _differences(_within_reach(chosen, given, groups), given)]


def reading_as_a_member_of(groups: Iterable[int]) -> AbstractContextManager[None]:
    return reading_as(Viewer(frozenset(groups)) if Group.objects.exists() else EVERYTHING)


def groups_concerned(*, since: int) -> set[int]:
    """Those that may have topics of their own, and that may read a source which has changed."""
    turned = Evidence.objects.filter(Q(opened_by__gte=since) | Q(closed_by__gte=since))
    audiences = Source.objects.exclude(groups=[]).values_list("groups", flat=True).distinct()
    named = Alias.objects.filter(closed_at=None, groups__len__gt=0).values_list("groups", flat=True).distinct()
    groups = set[int]().union(*audiences, *filter(None, named))
    if groups and since:
        return groups & (of_any(turned.values_list("source__groups", flat=True).distinct()) or groups)
    return groups


def _chosen_and_given(since: int, groups: tuple[int, ...]) -> tuple[list[Topic], Named]:
    """In a large wiki, only the names in the claims that have changed are judged."""
    claims = current_evidence()[: SMALL_WIKI + 1].count()
    sources = Source.objects.filter(has_a_first(current_evidence().filter(source=OuterRef("pk")))).count()
    bar = Bar.for_a_wiki_of(claims=claims, sources=sources)
    given, everyones = given_by_trail(groups), given_by_trail(()) if groups else {}
    if claims <= SMALL_WIKI or not since or _may_have_moved(bar, claims, sources, since):
        own = current_evidence().exclude(source__groups=[]) if groups else current_evidence()
        keys = _keys_in(own.values_list("wording", flat=True).distinct(), bar)
    else:
        changed = _changed_wordings(since)
        keys = _keys_in(changed, bar)
        given, everyones = _touched(given, changed), _touched(everyones, changed)
    # Everyone's topics are judged along with a group's, so that their twins and fragments are known as such.
    judged = given.keys() | everyones.keys()
    return _joined_to(everyones, topics_among(keys | judged, bar, SettledNames(judged))), given


def _touched(names: Named, wordings: list[int]) -> Named:
    """All the names of the pages that these mention."""
    mentioned = Mention.objects.filter(wording__any=wordings, key__any=names).values_list("key", flat=True)
    pages = {names[key][0] for key in mentioned.distinct()}
    return {key: page for key, page in names.items() if page[0] in pages}


def _joined_to(everyones: Named, chosen: list[Topic]) -> list[Topic]:
    """A group's further names for an open topic lead to the open page."""
    pages = {topic.title: everyones[key] for topic in chosen for key in topic.keys if key in everyones}
    joined = []
    for topic in chosen:
        page, title = (topic.page, topic.title) if topic.page else pages.get(topic.title, (None, topic.title))
        joined.append(Topic(page=page, title=title, keys=tuple(key for key in topic.keys if key not in everyones)))
    return joined


def _within_reach(chosen: list[Topic], given: Named, groups: tuple[int, ...]) -> list[Topic]:
    """Hidden pages may have some of the names. A topic shares the page that has its title, or goes without the name."""
    standing = Alias.objects.filter(closed_at=None, key__any={key for topic in chosen for key in topic.keys})
    with_claims = Evidence.objects.filter(page=OuterRef("page"), closed_at=None)
    is_only_given = Q(key__any=given, groups=list(groups)) & ~Q(has_a_first(with_claims), is_title=True)
    held = {each.key: each for each in standing.exclude(is_only_given).select_related("page")}
    held = {key: alias for key, alias in held.items() if not yields_to(alias, groups)}
    reached = []
    for topic in chosen:
        if not topic.page and (namesake := held.get(name_key(topic.title))):
            if not namesake.is_title:
                continue
            topic = replace(topic, page=namesake.page_id, title=namesake.page.title)
        free = tuple(key for key in topic.keys if key not in held or held[key].page_id == topic.page)
        reached.append(replace(topic, keys=free))
    return reached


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
