"""Leaving, from a browser and through the API."""

from tempfile import TemporaryFile

from django.contrib import auth, messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tenants.api.base import TenantViewSet, validated
from tenants.models import Role, Tenant
from tenants.scope import on_another_connection
from tenants.views import MemberRequest, member_view
from trail.leaving import deleting, exporting


def _download(tenant: Tenant) -> FileResponse:
    """Made whole before it is sent, so that a failure is an error and not a short file. No copy is kept."""
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    on_another_connection(lambda: exporting.export(tenant, file))  # the request's transaction cannot become a snapshot
    file.seek(0)
    name = f"{tenant.slug}-{timezone.now():%Y-%m-%d}.zip"
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/zip")


@member_view(Role.ADMIN)
@require_POST
def export(request: MemberRequest) -> FileResponse:
    return _download(request.tenant)


@member_view(Role.OWNER)
@require_POST
def delete(request: MemberRequest) -> HttpResponse:
    deleting.close(request.tenant, confirm=request.POST.get("confirm", ""))
    messages.success(request, f"{request.tenant.name} is being deleted.")
    if not request.membership.user.memberships.exists():
        auth.logout(request)
    return redirect("home")


class DeletionSerializer(serializers.Serializer):
    confirm = serializers.CharField(help_text="The tenant's slug.")


class LeavingViewSet(TenantViewSet):
    role = Role.OWNER
    action_roles = {"export": Role.ADMIN}

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=False, url_path="tenant/export")
    def export(self, request: Request) -> FileResponse:
        """Everything: originals, claims, events, decisions and members. `trail import` reads it."""
        return _download(self.key.tenant)

    @extend_schema(request=DeletionSerializer, responses={202: None})
    @action(detail=False, methods=["post"], url_path="tenant/delete")
    def close(self, request: Request) -> Response:
        """Delete the tenant, with every row and file. Its keys end at once. It cannot be undone."""
        deleting.close(self.key.tenant, **validated(DeletionSerializer, request.data))
        return Response(status=202)
