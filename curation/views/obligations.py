"""The register of obligations, on a screen and as a spreadsheet."""

from dataclasses import replace
from itertools import chain
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from curation.api.obligations import ObligationFilterSerializer, chosen_by
from curation.reports import spreadsheets
from curation.reports.obligations import Obligation, obligations
from tenants import auditing
from tenants.api.base import checked
from tenants.batches import batched
from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.views.parameters import Clocks, paginate

BATCH = 1000
COLUMNS = ("who", "how_often", "by_when", "obligation", "source", "section", "clause", "anchor", "flags", "disputed_by")


@screen_view(Role.READER)
def screen(request: MemberRequest) -> HttpResponse:
    filters = checked(ObligationFilterSerializer, request.GET, is_on_a_screen=True)
    kept = {name: str(filters[name]) for name in ("q", "name", "disputed") if filters[name]}
    clocks, listed = replace(Clocks.of(request), kept=kept), paginate(request, chosen_by(filters))
    context = {"clocks": clocks, "filters": filters, "listed": listed, "rows": obligations(list(listed), clocks.moment)}
    return render(request, "curation/obligations.html", context)


@screen_view(Role.EDITOR)
def spreadsheet(request: MemberRequest) -> HttpResponse:
    chosen = list(chosen_by(checked(ObligationFilterSerializer, request.GET, is_on_a_screen=True)))
    moment = Clocks.of(request).moment
    rows = (_row(each) for batch in batched(chosen, BATCH) for each in obligations(batch, moment))
    auditing.record_export(request.actor, "the register of obligations")
    return spreadsheets.download("obligations.csv", spreadsheets.table(chain([COLUMNS], rows)))


def _row(obligation: Obligation) -> list[Any]:
    claim, best = obligation.claim, obligation.claim.best
    rivals = "\n".join(f"{rival.best.source.name}: {rival.text}" for rival in obligation.disputed_by)
    place = best.source.name, " › ".join(best.wording.section), best.clause
    duty = obligation.duty
    return [duty.who, duty.how_often, duty.by_when, claim.text, *place, claim.anchor, " ".join(claim.flags), rivals]
