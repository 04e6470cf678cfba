"""The vault needs an editor, since a source's whole text is not reviewed."""

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from curation.reports.timeline import undone_marks
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki.api.serializers import ClocksSerializer, moment_of
from wiki.vault.exporting import download


class VaultViewSet(TenantViewSet):
    role = Role.EDITOR

    @extend_schema(parameters=[ClocksSerializer], responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=False)
    def vault(self, request: Request) -> FileResponse:
        """The wiki as an Obsidian vault, in a ZIP archive."""
        moment = moment_of(validated(ClocksSerializer, request.query_params))
        return download(moment, undone_marks(moment), self.key.tenant.slug, actor=self.actor)
