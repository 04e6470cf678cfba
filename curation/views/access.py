"""Who may read a source or a folder."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from curation.api.access import AccessSerializer, FolderSerializer
from curation.review import access
from sources.models import RestrictedFolder, Source
from tenants import groups
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, screen_view


@form_view(Role.EDITOR)
def set_for_source(request: MemberRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Source, pk=pk)
    wanted = checked(AccessSerializer, {"groups": request.POST.getlist("groups")})["groups"]
    access.set_for_source(source, wanted, actor=request.actor, viewer=request.viewer)
    messages.success(request, f"Now {groups.names_of(source.groups)} may read it.")
    return back(request)


@screen_view(Role.EDITOR)
def folders(request: MemberRequest) -> HttpResponse:
    return render(request, "curation/folders.html", {"folders": RestrictedFolder.objects.order_by("name")})


@form_view(Role.EDITOR)
def set_for_folder(request: MemberRequest) -> HttpResponse:
    fields = checked(FolderSerializer, {"name": request.POST.get("name"), "groups": request.POST.getlist("groups")})
    now = access.set_for_folder(fields["name"], fields["groups"], actor=request.actor, viewer=request.viewer)
    messages.success(request, f"Now {groups.names_of(now)} may read {fields['name']}.")
    return back(request)
