"""Have a model choose, among a few pages, the one that a claim's subject is another name for.

The claim then shows on that page and links to it. No page is renamed or merged, so a wrong choice stays small.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Q

from curation.annotations.models import Restatement
from sources.language.english.topics import GROUPS
from sources.language.names import is_acronym, is_generic
from sources.language.terms import name_key, terms
from sources.models import Revision
from tenants.batches import batched
from tenants.llm import calling
from tenants.llm.faults import Cause, Fault
from tenants.llm.models import Purpose
from tenants.llm.requests import NUMBER, Prompt, Request, handle_in, list_of, record, records_in
from tenants.llm.setup import Model
from tenants.scope import tenant_scope
from wiki.clocks import Moment, live_pages, page_names
from wiki.models import Evidence

CHOICE = record(n=NUMBER, page=NUMBER)
PROMPT = Prompt("curation.llm", "place.v1.txt", Purpose.PLACE, record(choices=list_of(CHOICE)))
BATCH = 10
SHORTLIST = 4
MAX_LOOKED_AT = 200
MAX_SHOWN = 200  # characters of a claim or a title


class Unplaced(NamedTuple):
    subject: str
    claim: str
    pages: tuple[str, ...]


# Each request also holds these, with the choices that are right. A model that misses one is not believed.
CONTROLS = {
    Unplaced("staff canteen", "The staff canteen serves lunch.", ("Staff parking", "Canteen", "Staff survey")): 1,
    Unplaced("fire drill", "A fire drill is held each spring.", ("Fire insurance", "Drill hire")): None,
}


def with_pages(outcomes: dict[str, Restatement], revision: Revision, model: Model) -> dict[str, Restatement]:
    claims = {part.subject: part.text for outcome in outcomes.values() for part in outcome.parts if part.names}
    with tenant_scope(revision.tenant_id):
        shortlists = _shortlists(list(claims), revision.title)
        titles = {title for pages in shortlists.values() for title in pages}
        titled = Evidence.objects.filter(page__title__in=titles).values_list("source__name", flat=True).distinct()
        quotes = (revision.source.name, *titled)
    items = [Unplaced(subject, claims[subject], pages) for subject, pages in shortlists.items() if pages]
    batches = list(batched(items, BATCH))
    chosen: dict[str, str] = {}
    for _, result in calling.work_through(model, batches, lambda batch: _request(batch, quotes)):
        chosen |= {} if isinstance(result, Fault) else result
    return {
        key: replace(outcome, parts=tuple(replace(part, topic=chosen.get(part.subject, "")) for part in outcome.parts))
        for key, outcome in outcomes.items()
    }


def _shortlists(subjects: list[str], own_title: str) -> dict[str, tuple[str, ...]]:
    names = page_names(Moment.at())
    known = set(names.filter(key__in=[*map(name_key, subjects)]).values_list("key", flat=True))
    shortlists = {}
    for subject in (subject for subject in subjects if name_key(subject) not in {*known, name_key(own_title)}):
        alike = Q(pk__in=[])
        for word in (word for word in name_key(subject).split() if not is_generic(word)):
            alike |= Q(key__contains=word)
        if is_acronym(subject) and subject.isascii() and subject.isalpha():
            alike |= Q(key__regex=f"^{'[^ ]* (?:of |and )?'.join(subject.lower())}[^ ]*$")
        pages = list(names.filter(alike).order_by("key").values_list("page", flat=True)[:MAX_LOOKED_AT])
        titles = live_pages(Moment.at()).filter(pk__in=pages).exclude(title=own_title).values_list("title", flat=True)
        ranked = sorted((-likeness, title) for title in titles if (likeness := _likeness(subject, title)))
        shortlists[subject] = tuple(title for _, title in ranked[:SHORTLIST])
    return shortlists


def _likeness(subject: str, title: str) -> float:
    """Nothing for "Ward 7" and "Ward 9", or for "adult dose" and "child dose"."""
    ours, theirs = ({*name_key(name).split()} for name in (subject, title))
    if any(word in GROUPS or len(word) == 1 or not word.isalpha() for word in ours ^ theirs):
        return 0
    shared = set(terms(subject)) & set(terms(title))
    return max(len(shared) / len(ours | theirs), 0.1 * is_acronym(subject))


def _request(batch: Sequence[Unplaced], quotes: tuple[str, ...]) -> Request[dict[str, str]]:
    first, last = CONTROLS
    items = [first, *batch, last]

    def read(reply: str) -> dict[str, str]:
        numbered = ((handle_in(found, "n", len(items)), found) for found in records_in(reply, "choices"))
        chosen = {items[at]: handle_in(found, "page", len(items[at].pages)) for at, found in numbered if at is not None}
        if not chosen:
            raise Fault(Cause.MALFORMED)
        if any(chosen.get(control, -1) != right for control, right in CONTROLS.items()):
            return {}
        return {item.subject: item.pages[at] for item in batch if (at := chosen.get(item)) is not None}

    listed = [
        {
            "n": number,
            "claim": item.claim[:MAX_SHOWN],
            "subject": item.subject,
            "pages": {at: title[:MAX_SHOWN] for at, title in enumerate(item.pages, 1)},
        }
        for number, item in enumerate(items, 1)
    ]
    return Request(PROMPT, {"items": listed}, read, 40 + 30 * len(items), quotes=quotes, source=quotes[0])
