"""The vault's route and its download link. Both need an editor, since a source's whole text is not reviewed."""

from django.http import FileResponse
from django.views.decorators.http import require_safe
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from tenants import auditing, deadlines
from tenants.actors import Actor
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from tenants.views import MemberRequest, member_view
from wiki.api.serializers import ClocksSerializer, moment_of
from wiki.clocks import Moment
from wiki.vault.exporting import download
from wiki.views.parameters import Clocks

SECONDS = 30 * 60  # it renders every page


class VaultViewSet(TenantViewSet):
    role = Role.EDITOR

    @extend_schema(parameters=[ClocksSerializer], responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=False)
    def vault(self, request: Request) -> FileResponse:
        """The wiki as an Obsidian vault, in a ZIP archive."""
        return _vault(moment_of(validated(ClocksSerializer, request.query_params)), self.key.tenant.slug, self.actor)


@require_safe
def _download(request: MemberRequest) -> FileResponse:
    return _vault(Clocks.of(request).moment, request.tenant.slug, request.actor)


def _vault(moment: Moment, slug: str, actor: Actor) -> FileResponse:
    deadlines.allow(SECONDS)
    response = download(moment, slug)
    auditing.record_export(actor, "the vault")
    return response


vault = member_view(Role.EDITOR)(_download)
