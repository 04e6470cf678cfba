"""The record for an auditor: each decision, with the quotes that it took out of force, put in, kept and refused.

What was published is read from the wiki's own rows, and not from what a candidate proposed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.db.models import Count, Q, QuerySet

from curation.compiler.periods import joined, without
from curation.models import DECIDED, UNDOS, Candidate, Kind, Status
from curation.operations import Contested, OnClaim
from curation.reports import conflicts, rejections
from curation.reports.queries import ReviewItem, items_of
from curation.reports.quotes import COLUMNS, Quote, QuoteChange
from sources.dating import Period
from sources.models import Revision, Source
from wiki.models import Evidence, Relation


@dataclass(frozen=True)
class ReportEntry:
    candidate: Candidate
    revision: Revision | None  # that proposed it
    changes: list[QuoteChange]
    unlisted: int  # quotes of a first edition that are only counted

    @cached_property
    def has_several_sources(self) -> bool:
        return len({file["source"] for file in self.files}) > 1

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
    # A new edition's date can settle a conflict, though its words are unchanged.
    found = found.exclude(kind=Kind.TOPIC).filter(~Q(kind=Kind.REAFFIRM) | Q(pk__any=conflicts.candidates_overruling()))
    if source:
        found = found.filter(pk__any=_touching(source))
    days = {"decided_at__date__gte": since, "decided_at__date__lte": until}
    found = found.filter(**{test: day for test, day in days.items() if day})
    return found.select_related("changeset", *UNDOS).defer("payload").order_by("decided_at", "id")


def entries(candidates: Sequence[Candidate], *, with_first_editions: bool = True) -> list[ReportEntry]:
    revisions = Revision.objects.select_related("source").in_bulk({c.changeset.revision_id or 0 for c in candidates})
    revision_of = {c.pk: revisions.get(c.changeset.revision_id or 0) for c in candidates}
    first = {c.pk for c in candidates if c.kind == Kind.ADD and (r := revision_of[c.pk]) and r.number == 1}
    counted = set() if with_first_editions else first
    ids = [
        0,
        *(candidate.pk for candidate in candidates if candidate.pk not in counted and candidate.kind != Kind.REAFFIRM),
    ]
    counts = dict(Evidence.objects.filter(opened_by__in=[0, *counted]).values_list("opened_by").annotate(Count("pk")))
    opened, closed = _quotes("opened_by", ids), _quotes("closed_by", ids)
    arrived = {claim for quotes in opened.values() for claim, _, _ in quotes}
    revised = set(
        Relation.objects.filter(claim__in=[0, *arrived], kind=Relation.Kind.REVISES).values_list("claim", "other")
    )
    contested, refused = conflicts.changes_by(candidates), _refused(candidates, revision_of)
    found = []
    for each in candidates:
        changes = _with_conflicts(list(_paired(closed[each.pk], opened[each.pk], revised)), contested[each.pk])
        found.append(ReportEntry(each, revision_of[each.pk], changes + refused[each.pk], counts.get(each.pk, 0)))
    return found


def _touching(source: Source) -> set[int]:
    """The ids of the candidates that proposed, changed or contested what a source says, and of their undos."""
    rows = Evidence.objects.filter(source=source)
    found = {pk for pair in rows.values_list("opened_by", "closed_by").distinct() for pk in pair if pk}
    found.update(Candidate.objects.filter(changeset__source=source).values_list("pk", flat=True))
    found.update(conflicts.candidates_about(rows.values("claim")), rejections.naming(rows))
    undos = Candidate.objects.filter(kind=Kind.REVERT).order_by("id")
    for pk, undone, along in undos.values_list("pk", *map(rejections.in_payload, ("$[*].candidate", "$[*].along[*]"))):
        if not found.isdisjoint(undone + along):
            found.add(pk)
    return found


def _with_conflicts(changes: list[QuoteChange], contested: Sequence[QuoteChange]) -> list[QuoteChange]:
    """Put the other side of each conflict beside the quote that met it."""
    in_force = {each.new.anchor for each in contested if each.new}
    overruled = {each.refused.anchor for each in contested if each.refused} - in_force
    changes = [c._replace(new=None, refused=c.new) if c.new and c.new.anchor in overruled else c for c in changes]
    places = defaultdict(list)
    for at, change in enumerate(changes if contested else ()):
        for anchor in change.anchors:
            places[anchor].append(at)
    # Two claims can fare differently on different days, and that one left force must not be passed over.
    for change in sorted(contested, key=lambda each: not each.old):
        near = sorted({at for anchor in change.anchors for at in places[anchor]})
        if any(change.anchors <= changes[at].anchors for at in near):
            continue
        joinable = ((at, both) for at in near if (both := changes[at].joined(change)))
        at, both = next(joinable, (len(changes), change))
        changes[at : at + 1] = [both]
        for anchor in change.anchors:
            places[anchor].append(at)
    return changes


def _refused(
    candidates: Sequence[Candidate], revision_of: dict[int, Revision | None]
) -> defaultdict[int, list[QuoteChange]]:
    """By rejected candidate, what it proposed and what stayed instead."""
    ids = [each.pk for each in candidates if each.status == Status.REJECTED]
    changes = defaultdict[int, list[QuoteChange]](list)
    for candidate in Candidate.objects.filter(pk__in=ids).select_related("changeset__revision"):
        if any(isinstance(operation, Contested | OnClaim) for operation in candidate.operations):
            for item in items_of([candidate])[candidate.pk]:
                changes[candidate.pk] += _refusal(item, revision_of[candidate.pk])
    return changes


def _refusal(item: ReviewItem, revision: Revision | None) -> list[QuoteChange]:
    refused = Quote.proposed(item.new, revision) if item.new and revision else None
    rivals = [*(rival.evidence for rival in item.rivals), *item.corrections]
    is_corrected = bool(item.old) and any(row.stands_for_id for row in rivals)
    staying = {row.claim_id: row for row in ([] if is_corrected else [item.old]) + rivals if row}
    kept = [QuoteChange(kept=Quote.published(row), refused=refused) for row in staying.values()]
    return kept or ([QuoteChange(refused=refused)] if refused else [])


QuotePlace = tuple[int, int, int]  # a claim, a revision and an offset
Quotes = dict[QuotePlace, tuple[Quote, list[Period]]]  # each with its days


def _quotes(column: str, candidate_ids: list[int]) -> defaultdict[int, Quotes]:
    rows = Evidence.objects.filter(**{f"{column}__in": candidate_ids}).order_by("revision", "start", "valid_to")
    columns = (column, "claim", "revision", "start", "valid_from", "valid_to", *COLUMNS)
    found: defaultdict[int, Quotes] = defaultdict(dict)
    for candidate, claim, revision, start, valid_from, valid_to, *quote in rows.values_list(*columns):
        _, periods = found[candidate].setdefault((claim, revision, start), (Quote.stored(quote), []))
        periods.append(Period(valid_from, valid_to))
    return found


def _paired(closed: Quotes, opened: Quotes, revised: set[tuple[int, int]]) -> Iterator[QuoteChange]:
    old, new = _once(_on_other_days(closed, opened)), _once(_on_other_days(opened, closed))
    related = defaultdict(set)
    for claim, other in revised:
        related[claim].add(other)
    place_of = {at[0]: at for at in old}
    for (claim, _, _), quote in new.items():
        earlier = next((place_of.pop(pk) for pk in (claim, *sorted(related[claim])) if pk in place_of), None)
        yield QuoteChange(old.pop(earlier) if earlier else None, quote)
    yield from (QuoteChange(quote, None) for quote in old.values())


def _on_other_days(ours: Quotes, theirs: Quotes) -> Iterator[tuple[QuotePlace, Quote]]:
    """Ending a quote on a day closes its row and adds one for the days before. That one is no new quote."""
    for place, (quote, periods) in ours.items():
        if place not in theirs or any(without(period, joined(theirs[place][1])) for period in periods):
            yield place, quote


def _once(quotes: Iterable[tuple[QuotePlace, Quote]]) -> dict[QuotePlace, Quote]:
    """Words that stand in several editions of a source are listed under the last."""
    return dict({(quote.anchor, quote.text, quote.source): (at, quote) for at, quote in quotes}.values())
