"""Find the names and phrases that have become common enough for a page."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from django.db.models import Q, QuerySet

from curation.compiler.topics import (
    FEWEST_CLAIMS,
    Bar,
    NameUsage,
    Use,
    initials,
    is_common,
    is_worth_a_title,
    stands_alone,
)
from curation.findings import LINT
from curation.models import Candidate, Decision, Kind, Status
from curation.operations import Topic
from curation.topics.aliases import Named, folded, pages_by_key
from sources.language.names import Form, is_acronym
from sources.language.terms import name_key, terms
from sources.models import Source
from tenants.batches import batched
from wiki.clocks import ADDRESS
from wiki.models import Evidence, Mention, Wording
from wiki.pages.gathering import mentioned_more_than
from wiki.store.indexing import wordings_with_each
from wiki.store.salience import aboutness_of

SAMPLE = 100  # claims read to learn how a name is used
LARGE_WIKI = 10_000  # claims, past which the bar rises no further
SELDOM_SPELLED_OUT = 20  # uses of an acronym to one of its long form
KEYS_AT_ONCE = 200
WORDINGS_AT_ONCE = 5000


def new_topics(*, since: int) -> list[Topic]:
    """Looks only at what the claims published by candidates from `since` on mention."""
    bar = current_bar()
    keys, abbreviations = _worth_a_look(_recent_wordings(since), max(1, bar.sources))
    named = pages_by_key(keys | {initials(key) for key in keys})
    asked = already_asked()
    usages = usages_of(keys - named.keys() - asked)
    _spell_out(usages, bar)
    long_forms = {long for usage in usages.values() for long in usage.short_for} - keys
    named |= pages_by_key(long_forms)
    usages |= usages_of(long_forms - named.keys() - asked)

    common = {key for key, usage in usages.items() if is_common(usage, bar)}
    topics: dict[str, Topic] = {}  # by each of its keys
    for usage in usages.values():
        if long := max(sorted(usage.short_for), key=usage.short_for.__getitem__, default=None):
            if long in named:
                topics[usage.key] = Topic(page=named[long][0], title=named[long][1], keys=(usage.key,))
            elif long in usages and common & {usage.key, long}:
                spelled_out = Topic(title=_title_of(usages[long], usage), keys=(long, usage.key))
                topics |= dict.fromkeys(spelled_out.keys, spelled_out)
    for short, long in sorted(abbreviations | _implied(usages, named, bar)):
        if long in usages and short in named and name_key(named[short][1]) == short:
            topics.setdefault(long, Topic(page=named[short][0], title=named[short][1], keys=(long,)))

    rest = [usage for usage in usages.values() if usage.key not in topics and usage.key in common]
    rest = [usage for usage in rest if is_worth_a_title(usage)]
    for some in batched(rest, KEYS_AT_ONCE):
        for usage, quotes in zip(some, _quotes_using(some), strict=True):
            if stands_alone(usage, quotes):
                topics[usage.key] = Topic(title=usage.title, keys=(usage.key,))
    return sorted(set(folded(topics, usages, _own_names(topics)).values()), key=lambda each: (each.title, each.keys))


def _title_of(long: NameUsage, short: NameUsage) -> str:
    """The long form tells a newcomer more, unless nobody uses it."""
    return short.title if len(short.said_in) > SELDOM_SPELLED_OUT * len(long.said_in) else long.title


def _own_names(keys: Iterable[str]) -> set[str]:
    """Those of the keys' first words that are names, and that most sources use: "Acme" in "Acme customers"."""
    openings = {key.partition(" ")[0] for key in keys if " " in key}
    least = max(FEWEST_CLAIMS, Source.objects.count() * 2 // 3)
    usages = usages_of(mentioned_more_than(least, openings)).values()
    return {usage.key for usage in usages if usage.is_a_name and len(usage.sources) > least}


def current_bar() -> Bar:
    claims = Evidence.objects.filter(closed_at=None, valid_to=date.max)[:LARGE_WIKI].count()
    return Bar.for_a_wiki_of(claims=claims, sources=Source.objects.count())


def _recent_wordings(since: int) -> QuerySet[Evidence, int]:
    opened = Evidence.objects.filter(opened_by__gte=since, closed_at=None).values_list("wording", flat=True)
    # A revision gives its unchanged claims new evidence, and those mention nothing new.
    return opened.difference(Evidence.objects.filter(closed_by__gte=since, opened_by__lt=since).values_list("wording"))


def _worth_a_look(wordings: Iterable[int], least: int) -> tuple[set[str], set[tuple[str, str]]]:
    """The keys that may get a page or decide another's, and the abbreviations that are defined, as (short, long).

    Most keys are rare, and keeping them all would take memory in proportion to the import.
    """
    kept: set[str] = set()
    abbreviations: set[tuple[str, str]] = set()
    for some in batched(wordings, WORDINGS_AT_ONCE):
        mentioned = set(Mention.objects.filter(wording__any=some).values_list("key", "short_for").distinct())
        abbreviations |= {(short, long) for short, long in mentioned if long}
        keys = {key for pair in mentioned for key in pair if key and not key.startswith(ADDRESS)}
        defining = Mention.objects.exclude(short_for="").filter(Q(short_for__any=keys) | Q(key__any=keys))
        related = {*defining.values_list("key", flat=True), *(key for key in keys if _has_initials(key))}
        kept |= mentioned_more_than(least - 1, related - kept)
        kept |= mentioned_more_than(max(least, FEWEST_CLAIMS) - 1, keys - related - kept)
    return kept | {key for pair in abbreviations for key in pair}, abbreviations


def _has_initials(key: str) -> bool:
    """Enough of them that an acronym may stand for it."""
    return len(initials(key)) >= 3


def reshaping_decisions() -> int:
    """Their number. Topics that were found before one, such as an erasure or a merge, may be wrong after it."""
    adding = [Kind.ADD, Kind.REAFFIRM, Kind.CONTRADICTION]
    return Candidate.objects.filter(status__in=[Status.APPROVED, Status.REJECTED]).exclude(kind__in=adding).count()


def _spell_out(usages: dict[str, NameUsage], bar: Bar) -> None:
    """An acronym that no text defines stands for the one name with its letters in the sources that use it."""
    bare = [u for u in usages.values() if u.is_one_word and not u.short_for and len(u.key) > 2 and is_acronym(u.title)]
    bare = [usage for usage in bare if is_common(usage, bar)]
    standing = Evidence.objects.filter(
        source__any={source for usage in bare for source in usage.sources}, closed_at=None
    )
    names = standing.filter(wording__mentions__form=Form.NAME).values_list("source", "wording__mentions__key")
    spelled = defaultdict(set)
    for source, key in names.distinct():
        spelled[source, initials(key)].add(key)
    for usage in bare:
        fitting = {key for source in usage.sources for key in spelled.get((source, usage.key), ())}
        usage.short_for.update(fitting if len(fitting) == 1 else ())


def _implied(usages: dict[str, NameUsage], named: Named, bar: Bar) -> set[tuple[str, str]]:
    """The same for an acronym that has its page already, where the name is common too."""
    alone = (found[0] for found in _by_initials(usages).values() if len(found) == 1 and is_common(found[0], bar))
    return {(short, long.key) for long in alone if (short := initials(long.key)) in named and named[short][1].isupper()}


def _by_initials(usages: dict[str, NameUsage]) -> dict[str, list[NameUsage]]:
    found = defaultdict(list)
    for usage in usages.values():
        if usage.named and _has_initials(usage.key):
            found[initials(usage.key)].append(usage)
    return found


def already_asked() -> set[str]:
    """What lint proposes always waits, so it must not hold up a topic that the policy would publish."""
    unapplied = Candidate.objects.filter(kind=Kind.TOPIC, status__in=[Status.PENDING, Status.APPROVED], applied_at=None)
    waiting = unapplied.exclude(changeset__proposed_by=LINT.name)
    refused = Decision.objects.filter(verdict=Decision.Verdict.NO_TOPIC).values_list("key", flat=True)
    topics = (operation for candidate in waiting for operation in candidate.operations if isinstance(operation, Topic))
    return {*refused, *(key for topic in topics for key in topic.keys)}


def usages_of(keys: set[str]) -> dict[str, NameUsage]:
    return {key: usage for some in batched(sorted(keys), KEYS_AT_ONCE) for key, usage in _usages_of(some).items()}


def _usages_of(keys: list[str]) -> dict[str, NameUsage]:
    columns = ("wording", "key", "text", "form", "short_for", "salience")
    mentions = list(Mention.objects.filter(key__any=keys).order_by("-salience").values_list(*columns))
    current = Evidence.objects.filter(wording__any={row[0] for row in mentions}, closed_at=None, valid_to=date.max)
    places = {row[0]: row[1:] for row in current.values_list("wording", "claim", "source", "wording__section")}
    usages: dict[str, NameUsage] = {}
    for wording, key, text, form, short_for, salience in mentions:
        if wording in places:
            claim, source, section = places[wording]
            use = Use(claim, source, "/".join(section), text, form, short_for, aboutness_of(salience))
            usages.setdefault(key, NameUsage(key)).note(use)
    return usages


def is_a_proper_word(usage: NameUsage) -> bool:
    return not usage.is_one_word or stands_alone(usage, _quotes_using([usage])[0])


def _quotes_using(usages: list[NameUsage]) -> list[list[str]]:
    found = [ids[:SAMPLE] for ids in wordings_with_each([terms(usage.key) for usage in usages])]
    quotes = dict(Wording.objects.filter(pk__any={pk for ids in found for pk in ids}).values_list("pk", "quote"))
    return [[quotes[pk] for pk in ids] for ids in found]
