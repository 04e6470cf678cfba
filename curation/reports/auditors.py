"""The record for an auditor: each decision, with the quotes that it took out of the wiki and put into it.

What was published is read from the evidence itself, and not from what a candidate proposed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from curation.models import DECIDED, Candidate, Kind
from sources.models import Revision, Source
from wiki.history.word_diffs import WordDiff, word_diff
from wiki.models import Evidence, Relation


class Quote(NamedTuple):
    anchor: str
    text: str
    section: list[str]
    source: str
    revision: int  # its number
    sha256: str
    effective_on: date | None


class QuoteChange(NamedTuple):
    old: Quote | None
    new: Quote | None

    @property
    def diff(self) -> WordDiff:
        return word_diff(*(quote.text if quote else "" for quote in self))


@dataclass(frozen=True)
class ReportEntry:
    candidate: Candidate
    revision: Revision | None  # that proposed it
    changes: list[QuoteChange]
    unlisted: int  # quotes of a first edition that are only counted

    @property
    def files(self) -> list[dict[str, object]]:
        """Those that its quotes are from, or else the one that proposed it."""
        found = {(quote.source, quote.revision, quote.sha256) for change in self.changes for quote in change if quote}
        if not found and (own := self.revision):
            found = {(own.source.name, own.number, own.sha256)}
        return [dict(zip(("source", "revision", "sha256"), file, strict=True)) for file in sorted(found)]


def decisions(
    source: Source | None = None, since: date | None = None, until: date | None = None
) -> QuerySet[Candidate]:
    """Oldest first. Both days are included, in the tenant's time zone."""
    found = Candidate.objects.filter(status__in=DECIDED)
    found = found.exclude(kind__in=[Kind.REAFFIRM, Kind.TOPIC])
    if source:
        rows = Evidence.objects.filter(source=source)
        touching = Q(pk__in=rows.values("opened_by")) | Q(pk__in=rows.exclude(closed_by=None).values("closed_by"))
        found = found.filter(Q(changeset__source=source) | touching)
    days = {"decided_at__date__gte": since, "decided_at__date__lte": until}
    found = found.filter(**{test: day for test, day in days.items() if day})
    return found.select_related("changeset").defer("payload").order_by("decided_at", "id")


def entries(candidates: Sequence[Candidate], *, with_first_editions: bool = True) -> list[ReportEntry]:
    revisions = Revision.objects.select_related("source").in_bulk({c.changeset.revision_id or 0 for c in candidates})
    revision_of = {c.pk: revisions.get(c.changeset.revision_id or 0) for c in candidates}
    first = {c.pk for c in candidates if c.kind == Kind.ADD and (r := revision_of[c.pk]) and r.number == 1}
    counted = set() if with_first_editions else first
    ids = [0, *(candidate.pk for candidate in candidates if candidate.pk not in counted)]
    counts = dict(Evidence.objects.filter(opened_by__in=[0, *counted]).values_list("opened_by").annotate(Count("pk")))
    opened, closed = _quotes("opened_by", ids), _quotes("closed_by", ids)
    arrived = {claim for quotes in opened.values() for claim, _, _ in quotes}
    revised = set(
        Relation.objects.filter(claim__in=[0, *arrived], kind=Relation.Kind.REVISES).values_list("claim", "other")
    )
    return [
        ReportEntry(c, revision_of[c.pk], list(_paired(closed[c.pk], opened[c.pk], revised)), counts.get(c.pk, 0))
        for c in candidates
    ]


QuotePlace = tuple[int, int, int]  # a claim, a revision and an offset
Quotes = dict[QuotePlace, tuple[Quote, date]]  # each with the day on which it ends


def _quotes(column: str, candidate_ids: list[int]) -> defaultdict[int, Quotes]:
    rows = Evidence.objects.filter(**{f"{column}__in": candidate_ids}).order_by("revision", "start", "valid_to")
    shown = ("claim__anchor", "wording__quote", "wording__section", "source__name", "revision__number")
    columns = (column, "claim", "revision", "start", "valid_to", *shown, "revision__sha256", "stated_on")
    found: defaultdict[int, Quotes] = defaultdict(dict)
    for candidate, claim, revision, start, valid_to, *quote in rows.values_list(*columns):
        found[candidate][claim, revision, start] = Quote(*quote), valid_to
    return found


def _paired(closed: Quotes, opened: Quotes, revised: set[tuple[int, int]]) -> Iterator[QuoteChange]:
    # Ending a quote on a day closes its row and adds one for the days before. That one is no new quote.
    old = _once((at, quote) for at, (quote, end) in closed.items() if at not in opened or opened[at][1] < end)
    new = _once((at, quote) for at, (quote, end) in opened.items() if at not in closed or closed[at][1] < end)
    related = defaultdict(set)
    for claim, other in revised:
        related[claim].add(other)
    place_of = {at[0]: at for at in old}
    for (claim, _, _), quote in new.items():
        earlier = next((place_of.pop(pk) for pk in (claim, *sorted(related[claim])) if pk in place_of), None)
        yield QuoteChange(old.pop(earlier) if earlier else None, quote)
    yield from (QuoteChange(quote, None) for quote in old.values())


def _once(quotes: Iterable[tuple[QuotePlace, Quote]]) -> dict[QuotePlace, Quote]:
    """Words that stand in several editions of a source are listed under the last."""
    return dict({(quote.anchor, quote.text, quote.source): (at, quote) for at, quote in quotes}.values())
