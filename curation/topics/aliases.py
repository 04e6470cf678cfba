"""Send the names of one thing to one page: short forms and other spellings."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import regex

from curation.compiler.topics import NameUsage, initials
from curation.operations import Topic
from sources.language.english.topics import UNITS_OF_PEOPLE
from sources.language.names import Form, is_acronym, is_generic
from sources.language.terms import name_key, terms, words
from wiki.models import Alias
from wiki.store.indexing import keys_opening_with, wordings_with_each

Named = dict[str, tuple[int, str]]  # by key, a page's id and title
Topics = dict[str, Topic]  # by each of their keys


def folded(topics: Topics, usages: dict[str, NameUsage]) -> Topics:
    opening_alike = keys_opening_with({key.partition(" ")[0] for key in topics})
    titles = pages_by_key(opening_alike, is_title=True)
    _fold_short_forms(topics, usages, titles)
    _fold_clipped_names(topics, titles)
    _fold_variants(topics, usages)
    return topics


def pages_by_key(keys: Collection[str], **conditions: bool) -> Named:
    rows = Alias.objects.filter(key__any=keys, closed_at=None, **conditions).values_list("key", "page", "page__title")
    return {key: (page, title) for key, page, title in rows}


def _unplaced(topics: Topics) -> list[str]:
    return sorted(key for key, topic in topics.items() if topic.keys == (key,) and not topic.page)


def _fold_short_forms(topics: Topics, usages: dict[str, NameUsage], titles: Named) -> None:
    """A name that opens just one page's title, and is mostly used inside it, is short for that page: "PIV card"."""
    longer: dict[str, list[Topic]] = defaultdict(list)
    for topic in (*topics.values(), *(Topic(page=pk, title=title) for pk, title in titles.values())):
        if topic not in (found := longer[" ".join(words(topic.title)[:-1])]):
            found.append(topic)
    sole = {
        key: longer[key][0]
        for key in _unplaced(topics)
        if len(longer[key]) == 1 and (is_acronym(usages[key].title) or not usages[key].forms[Form.PHRASE])
    }
    alone, together = (
        wordings_with_each(list(map(terms, names))) for names in (sole, [t.title for t in sole.values()])
    )
    for (key, topic), uses, inside in zip(sole.items(), alone, together, strict=True):
        if len(inside) >= 0.7 * len(uses):
            topics[key] = replace(topic, keys=(key,))


def _fold_clipped_names(topics: Topics, titles: Named) -> None:
    """The "Online University (OLU)" is the page "Online Learning University", as its acronym shows."""
    spelled = defaultdict(list)
    for key in sorted(titles):
        spelled[initials(key)].append(key)
    for key, topic in list(topics.items()):
        if len(topic.keys) == 2 and not topic.page:
            long, short = topic.keys
            if whole := next((found for found in spelled[short] if set(long.split()) < set(found.split())), None):
                topics[key] = replace(topic, page=titles[whole][0], title=titles[whole][1])


def _fold_variants(topics: Topics, usages: dict[str, NameUsage]) -> None:
    """Fold spellings: "HRLinks" is the page "HR Links", and "GSA travel card" is the page "Travel card"."""
    variants = {key: _plainer_keys(usages[key]) for key in _unplaced(topics)}
    existing = pages_by_key({plainer for keys in variants.values() for plainer in keys})
    for key, plainer_keys in variants.items():
        for plainer in plainer_keys:
            if plainer in existing:
                topics[key] = Topic(page=existing[plainer][0], title=existing[plainer][1], keys=(key,))
            elif plainer in topics and plainer != key:
                topics[key] = replace(topics[plainer], keys=(key,))


def _plainer_keys(usage: NameUsage) -> list[str]:
    title, parts = usage.title, usage.key.split()
    first, _, rest = title.partition(" ")
    spaced = regex.sub(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})", " ", title)
    is_a_team = len(parts) > 1 and parts[-1] in UNITS_OF_PEOPLE
    options = {
        spaced: spaced != title,
        rest: is_acronym(first) and rest and not is_generic(rest) and (" " in rest or rest != rest.capitalize()),
        " ".join(parts[:-1]): is_a_team and usage.named >= usage.forms[Form.PHRASE],
    }
    return [name_key(name) for name, applies in options.items() if applies]
