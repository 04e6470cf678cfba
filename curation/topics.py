"""Find the names and phrases that have become common enough for a page."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import date

import regex

from curation.compiler.topics import Usage, is_common, is_worth_a_title
from curation.findings import LINT
from curation.models import Candidate, Decision, Kind, Status
from curation.operations import Action, Operation
from sources.language.names import Form, is_acronym, is_generic
from sources.language.terms import name_key, singular, terms, words
from wiki.clocks import ADDRESS
from wiki.models import Alias, Evidence, Mention, Wording
from wiki.writing.indexing import wordings_with

SAMPLE = 300  # claims read to learn whether a word is usually capitalised


def new_topics(*, since: int) -> list[Operation]:
    """Looks only at what the claims published by candidates from `since` on mention."""
    recent = set(Evidence.objects.filter(opened_by__gte=since, closed_at=None).values_list("wording", flat=True))
    mentioned = set(Mention.objects.filter(wording__in=recent).values_list("key", "short_for"))
    keys = {key for pair in mentioned for key in pair if key and not key.startswith(ADDRESS)}
    keys |= set(Mention.objects.filter(short_for__in=keys).exclude(short_for="").values_list("key", flat=True))
    named = _pages_by_key(keys)
    asked = already_asked()
    usages = usages_of(keys - named.keys() - asked)
    long_forms = {long for usage in usages.values() for long in usage.short_for} - keys
    named |= _pages_by_key(long_forms)
    usages |= usages_of(long_forms - named.keys() - asked)

    topics: dict[str, Operation] = {}  # by each of its keys
    for usage in usages.values():
        if long := max(sorted(usage.short_for), key=usage.short_for.__getitem__, default=None):
            if long in named:
                topics[usage.key] = Operation(
                    Action.TOPIC, page=named[long][0], title=named[long][1], keys=(usage.key,)
                )
            elif long in usages and (is_common(usage) or is_common(usages[long])):
                spelled_out = Operation(Action.TOPIC, title=usages[long].title, keys=(long, usage.key))
                topics |= dict.fromkeys(spelled_out.keys, spelled_out)
    for short, long in mentioned:
        if long in usages and short in named and name_key(named[short][1]) == short:
            topics.setdefault(long, Operation(Action.TOPIC, page=named[short][0], title=named[short][1], keys=(long,)))

    for usage in usages.values():
        if usage.key not in topics and is_common(usage) and is_worth_a_title(usage) and is_a_proper_word(usage):
            topics[usage.key] = Operation(Action.TOPIC, title=usage.title, keys=(usage.key,))
    return sorted(
        set(_without_variants(_folded(topics, usages)).values()),
        key=lambda operation: (operation.title, operation.keys),
    )


def _pages_by_key(keys: Collection[str]) -> dict[str, tuple[int, str]]:
    rows = Alias.objects.filter(key__in=keys, closed_at=None).values_list("key", "page", "page__title")
    return {key: (page, title) for key, page, title in rows}


def already_asked() -> set[str]:
    """What lint proposes always waits, so it must not hold up a topic that the policy would publish."""
    waiting = Candidate.objects.filter(kind=Kind.TOPIC, status=Status.PENDING).exclude(changeset__proposed_by=LINT)
    refused = Decision.objects.filter(verdict=Decision.Verdict.NO_TOPIC).values_list("key", flat=True)
    return {*refused, *(key for candidate in waiting for operation in candidate.operations for key in operation.keys)}


def usages_of(keys: set[str]) -> dict[str, Usage]:
    mentions = list(Mention.objects.filter(key__in=keys).values_list("wording", "key", "text", "form", "short_for"))
    current = Evidence.objects.filter(wording__in={row[0] for row in mentions}, closed_at=None, valid_to=date.max)
    supported = {
        wording: (claim, source) for wording, claim, source in current.values_list("wording", "claim", "source")
    }
    usages: dict[str, Usage] = {}
    for wording, key, *mention in mentions:
        if wording in supported:
            usages.setdefault(key, Usage(key)).note(*supported[wording], *mention)
    return usages


def is_a_proper_word(usage: Usage) -> bool:
    """One capitalised word is a name only if the sources seldom write it small, as they do "Leave" and "Travel"."""
    if not usage.is_one_word or len(usage.heading_in) >= 3:
        return True
    quotes = Wording.objects.filter(pk__in=wordings_with(terms(usage.key))[:SAMPLE]).values_list("quote", flat=True)
    tokens = (token.strip(".,;:!?()\"'“”‘’") for quote in quotes for token in quote.split())
    small = sum(token.islower() and singular(token) == usage.key for token in tokens)
    return 2 * small < min(usage.named, SAMPLE)


def _folded(topics: dict[str, Operation], usages: dict[str, Usage]) -> dict[str, Operation]:
    """A name that opens just one page's title, and is mostly used inside it, is short for that page: "PIV card"."""
    longer: dict[str, list[Operation]] = defaultdict(list)
    for key, topic in topics.items():
        longer[key.rpartition(" ")[0]].append(topic)
    singles = [key for key, topic in topics.items() if topic.keys == (key,) and not topic.page]
    for key in singles:
        existing = Alias.objects.filter(key__gt=f"{key} ", key__lt=f"{key}!", closed_at=None, is_title=True)
        options = [
            *longer.get(key, ()),
            *(Operation(Action.TOPIC, page=a.page_id, title=a.page.title) for a in existing.select_related("page")),
        ]
        options = [option for option in options if words(option.title)[:-1] == key.split()]
        if len(options) == 1 and _is_mostly_part_of(usages[key], options[0].title):
            topics[key] = Operation(Action.TOPIC, page=options[0].page, title=options[0].title, keys=(key,))
    return topics


def _is_mostly_part_of(usage: Usage, title: str) -> bool:
    together = len(wordings_with(terms(title)))
    alone = len(wordings_with(terms(usage.key)))
    return (is_acronym(usage.title) or not usage.forms[Form.PHRASE]) and together >= 0.7 * alone


def _without_variants(topics: dict[str, Operation]) -> dict[str, Operation]:
    """Fold spellings: "HRLinks" is the page "HR Links", and "GSA travel card" is the page "Travel card"."""
    variants = {
        key: _plainer_keys(topic.title) for key, topic in topics.items() if topic.keys == (key,) and not topic.page
    }
    existing = _pages_by_key({plainer for keys in variants.values() for plainer in keys})
    for key, plainer_keys in sorted(variants.items()):
        for plainer in plainer_keys:
            if plainer in existing:
                topics[key] = Operation(
                    Action.TOPIC, page=existing[plainer][0], title=existing[plainer][1], keys=(key,)
                )
            elif plainer in topics and plainer != key:
                topics[key] = replace(topics[plainer], keys=(key,))
    return topics


def _plainer_keys(title: str) -> list[str]:
    first, _, rest = title.partition(" ")
    spaced = regex.sub(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})", " ", title)
    owned = is_acronym(first) and rest and not is_generic(rest) and (" " in rest or rest != rest.capitalize())
    return [name_key(name) for name, applies in ((spaced, spaced != title), (rest, owned)) if applies]
