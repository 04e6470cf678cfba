"""Leaving, from a browser and through the API."""

from tempfile import TemporaryFile

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tenants import days, deadlines
from tenants.actors import Actor
from tenants.api.base import TenantViewSet, validated
from tenants.api.serializers import TenantSerializer
from tenants.models import Role, Tenant
from tenants.scope import on_another_connection
from tenants.views import MemberRequest, member_view
from trail.transfer import deleting, exporting

EXPORT_SECONDS = 3600


def _download(tenant: Tenant, actor: Actor) -> FileResponse:
    """Made whole before it is sent, so that a failure is an error and not a short file. No copy is kept."""
    deadlines.allow(EXPORT_SECONDS)
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    # The request's transaction cannot become a snapshot.
    on_another_connection(lambda: exporting.export(tenant, file, actor=actor))
    file.seek(0)
    name = f"{tenant.slug}-{days.today()}.zip"
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/zip")


@member_view(Role.ADMIN)
@require_POST
def export(request: MemberRequest) -> FileResponse:
    return _download(request.tenant, request.actor)


@member_view(Role.OWNER)
@require_POST
def delete(request: MemberRequest) -> HttpResponse:
    deleting.close(request.tenant, confirm=request.POST.get("confirm", ""), actor=request.actor)
    return redirect("index", request.tenant.slug)


@member_view(Role.OWNER, serves_closed_tenants=True)
@require_POST
def restore(request: MemberRequest) -> HttpResponse:
    deleting.restore(request.tenant, actor=request.actor)
    messages.success(request, f"{request.tenant.name} is back, as it was.")
    return redirect("index", request.tenant.slug)


class DeletionSerializer(serializers.Serializer):
    confirm = serializers.CharField(help_text="The tenant's slug.")


class ClosedSerializer(serializers.Serializer):
    deletes_at = serializers.DateTimeField(help_text="It can be restored until then.")


class LeavingViewSet(TenantViewSet):
    role = Role.OWNER
    action_roles = {"export": Role.ADMIN}
    serves_closed_tenants = False

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=False, url_path="tenant/export")
    def export(self, request: Request) -> FileResponse:
        """Everything: originals, claims, events, decisions and members. `trail import` reads it."""
        return _download(self.key.tenant, self.actor)

    @extend_schema(request=DeletionSerializer, responses={202: ClosedSerializer})
    @action(detail=False, methods=["post"], url_path="tenant/delete")
    def close(self, request: Request) -> Response:
        """Delete the tenant. Its members and keys are shut out at once, and its rows and files go after seven days."""
        deleting.close(self.key.tenant, actor=self.actor, **validated(DeletionSerializer, request.data))
        return Response(ClosedSerializer(self.key.tenant).data, status=202)

    @extend_schema(request=None, responses=TenantSerializer)
    @action(detail=False, methods=["post"], url_path="tenant/restore", serves_closed_tenants=True)
    def restore(self, request: Request) -> Response:
        """Take a deletion back. This is the only route that a deleted tenant's keys can use."""
        deleting.restore(self.key.tenant, actor=self.actor)
        return Response(TenantSerializer(self.key.tenant).data)
