"""Routes by which editors ask for a revision to be acknowledged, and members do so."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.inbox.models import AcknowledgementRequest
from curation.notices import acknowledging
from sources.models import Revision
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from tenants.sql import MAX_ID


class AskedGroupSerializer(serializers.Serializer):
    group = serializers.IntegerField(allow_null=True, min_value=1, max_value=MAX_ID, help_text="Null for everyone.")


class AskingSerializer(AskedGroupSerializer):
    revision = serializers.IntegerField(min_value=1, max_value=MAX_ID)


class AcknowledgementsSerializer(serializers.ModelSerializer):
    asked = serializers.IntegerField(help_text="How many members have been asked.")
    acknowledged = serializers.IntegerField()

    class Meta:
        model = AcknowledgementRequest
        fields = "id revision group asked_by asked_at reminded_at asked acknowledged".split()


class AskedMemberSerializer(serializers.Serializer):
    member = serializers.CharField()
    status = serializers.CharField(
        help_text="acknowledged, waiting, not asked yet, may not read it, has left, or never acknowledged."
    )
    asked_at = serializers.DateTimeField(allow_null=True)
    acknowledged_at = serializers.DateTimeField(allow_null=True)
    given_by = serializers.CharField()


class AcknowledgersSerializer(AcknowledgementsSerializer):
    members = serializers.SerializerMethodField()
    closed = serializers.SerializerMethodField(help_text="What became of its revision. Empty while that stands.")

    class Meta(AcknowledgementsSerializer.Meta):
        fields = [*AcknowledgementsSerializer.Meta.fields, "closed", "members"]

    def get_closed(self, asking: AcknowledgementRequest) -> str:
        return acknowledging.fate_of(asking.revision)

    @extend_schema_field(AskedMemberSerializer(many=True))
    def get_members(self, asking: AcknowledgementRequest) -> object:
        return AskedMemberSerializer(acknowledging.standings(asking), many=True).data


class RemindedSerializer(serializers.Serializer):
    reminded = serializers.IntegerField()


class AcknowledgedSerializer(serializers.Serializer):
    acknowledged_at = serializers.DateTimeField(source="given_at")


class AcknowledgementViewSet(TenantViewSet):
    role = Role.EDITOR
    action_roles = {"acknowledge": Role.READER}
    queryset = acknowledging.requests()

    @extend_schema(responses=AcknowledgementsSerializer(many=True))
    def list(self, request: Request) -> Response:
        return self.paginated(acknowledging.requests(), AcknowledgementsSerializer)

    @extend_schema(request=AskingSerializer, responses={201: AcknowledgersSerializer})
    def create(self, request: Request) -> Response:
        """Ask a group to acknowledge a published revision. Those who may not read it are not asked."""
        fields = validated(AskingSerializer, request.data)
        revision = get_object_or_404(Revision, pk=fields["revision"])
        asking = acknowledging.ask(revision, fields["group"], actor=self.actor, viewer=self.viewer)
        return Response(AcknowledgersSerializer(asking).data, status=201)

    @extend_schema(responses=AcknowledgersSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        """Who has acknowledged it, and who has not."""
        return Response(AcknowledgersSerializer(self.get_object()).data)

    @extend_schema(request=None, responses=RemindedSerializer)
    @action(detail=True, methods=["post"])
    def remind(self, request: Request, pk: str) -> Response:
        """Remind the rest, and ask those who have joined the group since. At most once an hour."""
        return Response({"reminded": acknowledging.remind(self.get_object(), actor=self.actor)})

    @extend_schema(responses={(200, "text/csv"): str})
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponse:
        return acknowledging.export(self.get_object(), actor=self.actor)

    @extend_schema(request=None, responses=AcknowledgedSerializer)
    @action(detail=True, methods=["post"])
    def acknowledge(self, request: Request, pk: str) -> Response:
        """In the name of the key's holder, who must have been asked. The record names the key."""
        asked = get_object_or_404(acknowledging.asked_of(self.key.membership), request=pk)
        acknowledging.acknowledge(asked, self.key.membership, actor=self.actor)
        return Response(AcknowledgedSerializer(asked).data)
