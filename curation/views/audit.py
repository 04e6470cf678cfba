from django.http import HttpResponse
from django.shortcuts import render

from curation.api.audit import AuditFilterSerializer, AuditPagingSerializer, csv_response, page_of
from curation.reports import audit
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, screen_view


@screen_view(Role.ADMIN)
def log(request: MemberRequest) -> HttpResponse:
    entries, cursor = page_of(checked(AuditPagingSerializer, request.GET))
    return render(request, "tenants/audit.html", {"entries": entries, "cursor": cursor, "kinds": audit.kinds()})


@screen_view(Role.ADMIN)
def export(request: MemberRequest) -> HttpResponse:
    return csv_response(checked(AuditFilterSerializer, request.GET), actor=request.actor)
