"""Send the names of one thing to one page: short forms and other spellings."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import regex

from curation.compiler.topics import LEGAL_FORMS, NameUsage, core_of, initials
from curation.compiler.twins import are_used_together, possible_twins
from curation.operations import Topic
from curation.topics.names import Named, SettledNames
from curation.topics.usage import quotes_saying, wordings_saying
from sources.language.english.words import DOCUMENT_KINDS
from sources.language.names import Aboutness, Form, is_acronym, is_generic
from sources.language.terms import name_key, stem, words
from sources.vectors import likeness
from wiki.store.indexing import keys_opening_with

MOSTLY = 0.6
ALIKE = 0.78  # the cosine of two words' embeddings, from which they may be twins
SELDOM = 3  # claims that say a phrase, to one that has it as its theme

Topics = dict[str, Topic]  # by each of their keys


def folded(topics: Topics, usages: dict[str, NameUsage], own_names: Collection[str], settled: SettledNames) -> Topics:
    """`own_names` are the keys by which the organisation calls itself."""
    opening_alike = keys_opening_with({opening for key in topics for opening in _openings(key)})
    titles = settled.pages_by_key(opening_alike, is_title=True)
    titles = settled.numbered_titles() | titles
    _fold_short_forms(topics, usages, titles)
    _fold_clipped_names(topics, titles)
    _fold_variants(topics, usages, own_names, settled)
    _fold_legal_name(topics, own_names)
    _fold_twins(topics, usages, titles)
    _fold_alike(topics, usages)
    return _without_idle_qualifiers(_without_fragments(topics, usages), usages, settled)


def _openings(key: str) -> set[str]:
    """The first words that its twins may have."""
    first = key.partition(" ")[0]
    return {first, f"{first}s", f"{first}ing", f"{first}{first[-1]}ing", stem(first)}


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
        if len(longer[key]) == 1 and (is_acronym(usages[key].title) or usages[key].is_a_name)
    }
    alone, together = wordings_saying(list(sole)), wordings_saying([topic.title for topic in sole.values()])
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


def _fold_variants(
    topics: Topics, usages: dict[str, NameUsage], own_names: Collection[str], settled: SettledNames
) -> None:
    """Fold spellings: "HRLinks" is the page "HR Links", and "GSA travel card" is the page "Travel card"."""
    variants = {key: _plainer_keys(usages[key], own_names) for key in _unplaced(topics)}
    existing = settled.pages_by_key({plainer for keys in variants.values() for plainer in keys})
    for key, plainer_keys in variants.items():
        for plainer in plainer_keys:
            if plainer in existing:
                topics[key] = Topic(page=existing[plainer][0], title=existing[plainer][1], keys=(key,))
            elif plainer in topics and plainer != key:
                topics[key] = replace(topics[plainer], keys=(key,))


def _plainer_keys(usage: NameUsage, own_names: Collection[str]) -> list[str]:
    title = usage.title
    first, _, rest = title.partition(" ")
    spaced = regex.sub(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})", " ", title)
    is_qualified = is_acronym(first) and (" " in rest or rest != rest.capitalize())
    options = {spaced: spaced != title, rest: rest and (is_qualified or name_key(first) in own_names)}
    return [name_key(name) for name, applies in options.items() if applies and not is_generic(name)]


def _fold_legal_name(topics: Topics, own_names: Collection[str]) -> None:
    """The organisation's "Acme Health, Inc" is the page "Acme"."""
    longer = [key for key in _unplaced(topics) if " " in key and key.split()[0] in topics.keys() & own_names]
    for key, quotes in zip(longer, quotes_saying(longer), strict=True):
        name = regex.escape(" ".join(words(topics[key].title)))
        following = [word for quote in quotes for word in regex.findall(rf"\b{name} (\w+)", " ".join(words(quote)))]
        if key.split()[-1] in LEGAL_FORMS or 2 * sum(word in LEGAL_FORMS for word in following) > len(following):
            topics[key] = replace(topics[key.split()[0]], keys=(key,))


def _fold_twins(topics: Topics, usages: dict[str, NameUsage], titles: Named) -> None:
    """Of the names with one core, the one that has a page keeps it. Otherwise the most used one gets it."""
    pages = defaultdict(list)
    for key in sorted(titles, key=lambda key: (len(key), key)):
        pages[core_of(key)].append(titles[key])
    chosen: dict[str, str] = {}
    new = [key for key, topic in topics.items() if not topic.page and name_key(topic.title) == key and key in usages]
    for key in sorted(new, key=lambda key: (-len(usages[key].said_in), key)):
        topic, core = topics[key], core_of(key)
        twin = chosen.setdefault(core, key)
        if page := next((page for page in pages[core] if _is_the_page_of(page[1], usages[key])), None):
            target = Topic(page=page[0], title=page[1])
        elif twin != key and are_used_together(usages[key], usages[twin]):
            target = topics[twin]
        else:
            continue
        _send(topics, topic, target)


def _fold_alike(topics: Topics, usages: dict[str, NameUsage]) -> None:
    """The sources' use of two words must bear out that they are twins, and their embeddings must too."""
    for rarer, commoner in possible_twins([usages[key] for key in _self_titled(topics)]):
        are_apart = all(name_key(topics[key].title) == key for key in (rarer, commoner))
        if are_apart and likeness(rarer, commoner) >= ALIKE:
            _send(topics, topics[rarer], topics[commoner])


def _self_titled(topics: Topics) -> list[str]:
    return [key for key in _unplaced(topics) if name_key(topics[key].title) == key]


def _send(topics: Topics, topic: Topic, target: Topic) -> None:
    for key, each in topics.items():
        if each.title == topic.title and not each.page:
            topics[key] = replace(target, keys=each.keys)


def _without_idle_qualifiers(topics: Topics, usages: dict[str, NameUsage], settled: SettledNames) -> Topics:
    """The page on partners serves for "agency partners", if no heading and hardly a sentence is about just those."""
    broader = {key: _broader_keys(usages[key]) for key in _self_titled(topics) if _is_never_singled_out(usages[key])}
    if not broader:
        return topics
    with_a_page = topics.keys() | settled.pages_by_key({key for keys in broader.values() for key in keys}).keys()
    served = {topics[key].title for key, keys in broader.items() if not with_a_page.isdisjoint(keys)}
    return {key: topic for key, topic in topics.items() if topic.page or topic.title not in served}


def _is_never_singled_out(usage: NameUsage) -> bool:
    is_marked = usage.is_a_name or usage.forms[Form.DEFINED] or usage.forms[Form.HEADING]
    is_a_theme = usage.at_least(Aboutness.HEADLINE) or SELDOM * usage.themed >= len(usage.said_in)
    return not (usage.is_one_word or is_marked or is_a_theme)


def _broader_keys(usage: NameUsage) -> list[str]:
    """Its noun, and a name that it opens with, as "Slack channels" does."""
    first, *_, last = usage.key.split()
    return [last] if any(spelling[0].islower() for spelling in usage.spellings) else [first, last]


def _without_fragments(topics: Topics, usages: dict[str, NameUsage]) -> Topics:
    """There is no page for "health information" where it is mostly the end of "protected health information"."""
    ends = [key for key in _self_titled(topics) if not usages[key].is_annotated]
    longer = {
        key: [other for other in topics if other.endswith(f" {key}") and topics[other].title != topics[key].title]
        for key in ends
    }
    longer = {key: others for key, others in longer.items() if others}
    names = sorted({*longer, *(other for others in longer.values() for other in others)})
    saying = dict(zip(names, map(set, wordings_saying(names)), strict=True))
    fragments = {
        topics[key].title
        for key, others in longer.items()
        if len(saying[key] & set[int]().union(*(saying[other] for other in others))) >= MOSTLY * len(saying[key])
    }
    return {key: topic for key, topic in topics.items() if topic.page or topic.title not in fragments}


def _is_the_page_of(title: str, usage: NameUsage) -> bool:
    """A "Password Policy" is the page on passwords only while hardly any other source speaks of them.

    What a model gives as a topic keeps a page of its own, which can become an article.
    """
    names_a_document = usage.key.rpartition(" ")[2] in DOCUMENT_KINDS
    is_served_by_it = usage.is_mostly_in_one_source and not usage.is_annotated
    return words(title)[-1] not in DOCUMENT_KINDS or names_a_document or is_served_by_it
