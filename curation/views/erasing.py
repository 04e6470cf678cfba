from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from curation.api.erasing import ErasureSerializer
from curation.erasure.actions import erase_source
from sources.models import Source
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, member_view


@member_view(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def erase(request: MemberRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=pk)
    if request.method != "POST":
        return render(request, "tenants/erase.html", {"source": source})
    erase_source(source, actor=request.actor, **checked(ErasureSerializer, request.POST))
    messages.success(request, "The source has been erased.")
    return redirect("sources", request.tenant.slug)
