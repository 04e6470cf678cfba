from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.editing import proposed
from curation.api.serializers import CandidateSerializer
from curation.erasure.actions import erase_source
from sources.limits import MAX_NAME_LENGTH
from sources.models import Source
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role


class ErasureSerializer(serializers.Serializer):
    confirm = serializers.CharField(max_length=MAX_NAME_LENGTH, help_text="The source's name.")
    reason = serializers.CharField(default="", allow_blank=True, max_length=2000, help_text="For the audit log.")


class ErasureViewSet(TenantViewSet):
    role = Role.ADMIN
    queryset = Source.objects.all()

    @extend_schema(request=ErasureSerializer, responses={202: CandidateSerializer})
    @action(detail=True, methods=["post"])
    def erase(self, request: Request, pk: str) -> Response:
        """Remove the source's text from everything, the past included. It is applied at once, and cannot be undone."""
        return proposed(erase_source(self.get_object(), actor=self.actor, **validated(ErasureSerializer, request.data)))
