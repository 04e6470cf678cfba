"""Choose which names deserve a page, and which page."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Exists, OuterRef, Q

from curation.compiler.topics import FEWEST_CLAIMS, Bar, NameUsage, initials, is_common, is_worth_a_title, stands_alone
from curation.operations import Topic
from curation.topics.aliases import folded
from curation.topics.names import Named, SettledNames, already_asked
from curation.topics.usage import KEYS_AT_ONCE, current_evidence, quotes_saying, usages_of
from sources.language.names import Form, is_acronym
from sources.language.terms import name_key
from tenants.batches import batched
from wiki.models import Mention
from wiki.pages.gathering import mentioned_more_than

SELDOM_SPELLED_OUT = 20  # uses of an acronym to one of its long form


def topics_among(wanted: set[str], bar: Bar, settled: SettledNames) -> list[Topic]:
    """The pages for those of these keys that have no settled one. Their short and long forms are judged with them."""
    abbreviations = _abbreviations(wanted)
    keys = wanted.union(*abbreviations)
    named = settled.pages_by_key(keys | {initials(key) for key in keys})
    asked = already_asked()
    usages = usages_of(keys - named.keys() - asked)
    _spell_out(usages, bar)
    long_forms = {long for usage in usages.values() for long in usage.short_for} - keys
    named |= settled.pages_by_key(long_forms)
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
    for short, long in sorted(abbreviations | _implied([usages[key] for key in common], named)):
        if long in usages and short in named and name_key(named[short][1]) == short:
            topics.setdefault(long, Topic(page=named[short][0], title=named[short][1], keys=(long,)))

    rest = [usage for usage in usages.values() if usage.key not in topics and usage.key in common]
    rest = [usage for usage in rest if is_worth_a_title(usage)]
    for some in batched(rest, KEYS_AT_ONCE):
        for usage, quotes in zip(some, quotes_saying([usage.key for usage in some]), strict=True):
            if stands_alone(usage, quotes):
                topics[usage.key] = Topic(title=usage.title, keys=(usage.key,))
    chosen = folded(topics, usages, _own_names(topics, bar), settled)
    return sorted(set(chosen.values()), key=lambda each: (each.title, each.keys))


def _abbreviations(keys: Collection[str]) -> set[tuple[str, str]]:
    """Those that the sources define for these keys, as (short, long)."""
    defining = Mention.objects.exclude(short_for="").filter(Q(short_for__any=keys) | Q(key__any=keys))
    current = defining.filter(Exists(current_evidence().filter(wording=OuterRef("wording"))))
    return set(current.values_list("key", "short_for"))


def _title_of(long: NameUsage, short: NameUsage) -> str:
    """The long form tells a newcomer more, unless nobody uses it."""
    return short.title if len(short.said_in) > SELDOM_SPELLED_OUT * len(long.said_in) else long.title


def _own_names(keys: Iterable[str], bar: Bar) -> set[str]:
    """Those of the keys' first words that are names, and that most sources use: "Acme" in "Acme customers"."""
    openings = {key.partition(" ")[0] for key in keys if " " in key}
    least = max(FEWEST_CLAIMS, bar.most_sources)
    usages = usages_of(mentioned_more_than(least, openings)).values()
    return {usage.key for usage in usages if usage.is_a_name and len(usage.sources) > least}


def _spell_out(usages: dict[str, NameUsage], bar: Bar) -> None:
    """An acronym that no text defines stands for the one name with its letters in the sources that use it."""
    bare = [u for u in usages.values() if u.is_one_word and not u.short_for and len(u.key) > 2 and is_acronym(u.title)]
    bare = [usage for usage in bare if is_common(usage, bar)]
    standing = current_evidence().filter(source__any={source for usage in bare for source in usage.sources})
    names = standing.filter(wording__mentions__form=Form.NAME).values_list("source", "wording__mentions__key")
    spelled = defaultdict(set)
    for source, key in names.distinct():
        spelled[source, initials(key)].add(key)
    for usage in bare:
        fitting = {key for source in usage.sources for key in spelled.get((source, usage.key), ())}
        usage.short_for.update(fitting if len(fitting) == 1 else ())


def _implied(common: list[NameUsage], named: Named) -> set[tuple[str, str]]:
    """The same for an acronym that has its page already, where the name is common too."""
    spelled = defaultdict(list)
    for usage in common:
        if usage.named and len(short := initials(usage.key)) >= 3:
            spelled[short].append(usage.key)
    alone = {short: found[0] for short, found in spelled.items() if len(found) == 1}
    return {(short, long) for short, long in alone.items() if short in named and named[short][1].isupper()}
