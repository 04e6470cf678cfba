from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from curation.api.erasing import ErasureSerializer
from curation.erasure.actions import erase_source
from curation.erasure.leftovers import leftovers_of
from sources.models import Source
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, member_view


@member_view(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def erase(request: MemberRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=pk)
    if request.method != "POST":
        return render(request, "tenants/erase.html", {"source": source, "leftovers": leftovers_of(source)})
    erase_source(source, actor=request.actor, **checked(ErasureSerializer, request.POST))
    return redirect("erase", request.tenant.slug, pk)
