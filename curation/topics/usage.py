"""Read how the wiki uses a name. Only the latest editions count, so that no history leaves a mark on the topics."""

from collections.abc import Collection, Sequence
from datetime import date

from django.db.models import QuerySet

from curation.compiler.topics import NameUsage, Use
from sources.language.names import Form, key_of
from sources.language.terms import terms
from tenants.batches import batched
from wiki.models import Evidence, Mention, Wording
from wiki.store.indexing import wordings_with_each
from wiki.store.salience import aboutness_of, prominence_of

SAMPLE = 100  # claims read to learn how a name is used
KEYS_AT_ONCE = 200


def current_evidence() -> QuerySet[Evidence]:
    return Evidence.objects.filter(closed_at=None, valid_to=date.max)


def usages_of(keys: Collection[str]) -> dict[str, NameUsage]:
    return {key: usage for some in batched(sorted(keys), KEYS_AT_ONCE) for key, usage in _usages_of(some).items()}


def _usages_of(keys: list[str]) -> dict[str, NameUsage]:
    """A mention of the form KNOWN is left out. Only what has a page gets one, which would keep the page there."""
    columns = ("wording", "key", "text", "form", "short_for", "salience")
    found = Mention.objects.filter(key__any=keys).exclude(form=Form.KNOWN).order_by("key", "-salience")
    mentions = list(found.values_list(*columns))
    current = current_evidence().filter(wording__any={row[0] for row in mentions})
    place = ("wording", "claim", "source", "wording__title", "wording__section", "wording__layout__annotation__topics")
    places = {row[0]: row[1:] for row in current.values_list(*place)}
    usages: dict[str, NameUsage] = {}
    for wording, key, text, form, short_for, salience in mentions:
        if wording in places:
            claim, source, title, section, topics = places[wording]
            if key not in usages:
                usages[key] = NameUsage(key)
            titled = next((topic for topic in topics or () if key_of(topic) == key), "")
            part = aboutness_of(salience), prominence_of(salience)
            use = Use(claim, source, title, "/".join(section), text, form, short_for, *part, titled)
            usages[key].note(use)
    return usages


def wordings_saying(names: Sequence[str]) -> list[list[int]]:
    """For each name, the wordings that have all its words, in an order that does not depend on their arrival."""
    found = wordings_with_each([terms(name) for name in names])
    current = current_evidence().filter(wording__any={pk for ids in found for pk in ids})
    fingerprints = dict(current.values_list("wording", "wording__fingerprint"))
    return [sorted(fingerprints.keys() & ids, key=fingerprints.__getitem__) for ids in found]


def quotes_saying(names: Sequence[str]) -> list[list[str]]:
    samples = [ids[:SAMPLE] for ids in wordings_saying(names)]
    quotes = dict(Wording.objects.filter(pk__any={pk for ids in samples for pk in ids}).values_list("pk", "quote"))
    return [[quotes[pk] for pk in ids] for ids in samples]
