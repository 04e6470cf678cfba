"""The auditor's report, to print and as a spreadsheet."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from curation.api.insight import PeriodSerializer
from curation.reports import auditors, spreadsheets
from curation.reports.quotes import Quote, QuoteChange
from sources.models import Source
from tenants import auditing
from tenants.api.base import checked
from tenants.batches import batched
from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.views.parameters import paginate

SHOWN = 50
MOST_PRINTED = 2000
MOST_CHOICES = 1000
BATCH = 200
ABOUT = ("decided_at", "change", "kind", "decision", "decided_by", "reason", "proposed_by", "summary")
OF_A_QUOTE = ("anchor", "quote", *Quote._fields[2:])


@screen_view(Role.EDITOR)
def screen(request: MemberRequest) -> HttpResponse:
    scope = _scope(request)
    listed = paginate(request, auditors.decisions(**scope), MOST_PRINTED if "whole" in request.GET else SHOWN)
    context = {
        "listed": listed,
        "entries": auditors.entries(list(listed), with_first_editions=False),
        "sources": _choices(scope["source"]),
        "now": timezone.now(),
    }
    return render(request, "curation/report.html", scope | context)


@screen_view(Role.EDITOR)
def spreadsheet(request: MemberRequest) -> HttpResponse:
    candidates = list(auditors.decisions(**_scope(request)))
    header = [*ABOUT, *(f"{side}_{column}" for side in QuoteChange._fields for column in OF_A_QUOTE), "undone"]
    rows = (row for batch in batched(candidates, BATCH) for entry in auditors.entries(batch) for row in _rows(entry))
    auditing.record_export(request.actor, "the auditor's report")
    return spreadsheets.download("report.csv", spreadsheets.table(chain([header], rows)))


def _choices(chosen: Source | None) -> list[tuple[int, str]]:
    """The newest. Any other source's report is reached from its own screen."""
    newest = Source.objects.order_by("-pk").values_list("pk", "name")[:MOST_CHOICES]
    return sorted({*newest, *([(chosen.pk, chosen.name)] if chosen else [])}, key=lambda choice: choice[1])


def _scope(request: MemberRequest) -> dict[str, Any]:
    fields = checked(PeriodSerializer, request.GET)
    source = get_object_or_404(Source, pk=fields["source"]) if "source" in fields else None
    return fields | {"source": source}


def _rows(entry: auditors.ReportEntry) -> Iterator[list[Any]]:
    found = entry.candidate
    decision = f"{found.status}: {found.resolution}" if found.resolution else found.status
    decided_at = timezone.localtime(found.decided_at)
    about = [decided_at, found.changeset.title, found.kind, decision, found.decided_by, found.reason]
    for change in entry.changes or [QuoteChange()]:
        sides = (_cells(quote) if quote else [""] * len(OF_A_QUOTE) for quote in change)
        yield [
            *about,
            found.changeset.proposed_by,
            found.summary,
            *(cell for side in sides for cell in side),
            found.undoing,
        ]


def _cells(quote: Quote) -> list[Any]:
    joined = {
        "section": " › ".join(quote.section),
        "context": " › ".join(quote.context),
        "links": " ".join(quote.links),
    }
    return list((quote._asdict() | joined).values())
