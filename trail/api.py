"""Routes about a tenant as a whole, which need every app."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from curation.api.audit import AuditViewSet
from curation.api.erasing import ErasureViewSet
from tenants.api.base import TenantViewSet
from tenants.models import Role
from trail.transfer.views import LeavingViewSet
from trail.usage import usage


class QuotaSerializer(serializers.Serializer):
    quota = serializers.CharField()
    unit = serializers.CharField()
    used = serializers.FloatField(allow_null=True, help_text="Null for requests.")
    limit = serializers.IntegerField(allow_null=True, help_text="Null when there is none.")


class QuotasSerializer(serializers.Serializer):
    results = QuotaSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Always null.")


class WholeTenantViewSet(TenantViewSet):
    role = Role.ADMIN

    @extend_schema(responses=QuotasSerializer)
    @action(detail=False)
    def quotas(self, request: Request) -> Response:
        """The limits that the operator has set, and how much of each is used."""
        return Response(QuotasSerializer({"results": usage(self.key.tenant), "next": None}).data)


router = SimpleRouter()
router.register("", AuditViewSet, "api-audit")
router.register("", WholeTenantViewSet, "api-tenant")
router.register("", LeavingViewSet, "api-leaving")
router.register("sources", ErasureViewSet, "api-erasure")
urlpatterns = router.urls
