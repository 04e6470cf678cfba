from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.serializers import CandidateSerializer
from curation.erasure.actions import erase_source
from curation.erasure.leftovers import leftovers_of
from curation.models import Candidate
from sources.limits import MAX_NAME_LENGTH
from sources.models import Source
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role


class ErasureSerializer(serializers.Serializer):
    confirm = serializers.CharField(max_length=MAX_NAME_LENGTH, help_text="The source's name.")
    reason = serializers.CharField(default="", allow_blank=True, max_length=2000, help_text="For the audit log.")


class LeftoverSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="source.pk")
    name = serializers.CharField(source="source.name")
    reason = serializers.CharField()


class ErasedSerializer(CandidateSerializer):
    left = serializers.SerializerMethodField(help_text="Other sources that may hold some of the erased text.")

    class Meta(CandidateSerializer.Meta):
        fields = [*CandidateSerializer.Meta.fields, "left"]

    @extend_schema_field(LeftoverSerializer(many=True))
    def get_left(self, erasure: Candidate) -> Any:
        return LeftoverSerializer(leftovers_of(Source.objects.get(changesets=erasure.changeset)), many=True).data


class ErasureViewSet(TenantViewSet):
    role = Role.ADMIN
    queryset = Source.objects.all()

    @extend_schema(request=ErasureSerializer, responses={202: ErasedSerializer})
    @action(detail=True, methods=["post"])
    def erase(self, request: Request, pk: str) -> Response:
        """Remove the source's text from everything, the past included. It is applied at once, and cannot be undone."""
        erasure = erase_source(self.get_object(), actor=self.actor, **validated(ErasureSerializer, request.data))
        return Response(ErasedSerializer(erasure).data, status=202)
