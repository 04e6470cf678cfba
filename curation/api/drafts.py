from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.reports import drafts
from tenants.api.base import TenantViewSet, validated
from tenants.errors import Forbidden
from tenants.models import Role
from wiki.api.serializers import ClaimSerializer


class DraftSerializer(serializers.Serializer):
    text = serializers.CharField(required=False, trim_whitespace=False, help_text="Plain or Markdown.")
    file = serializers.FileField(required=False, help_text="In place of `text`. It needs the editor role.")


class CheckedStatementSerializer(serializers.Serializer):
    text = serializers.CharField(source="statement.text")
    quote = serializers.CharField(source="statement.quote")
    section = serializers.ListField(child=serializers.CharField(), source="statement.section")
    compared = serializers.BooleanField(
        source="statement.frame.comparable", help_text="False for records, steps, examples and dialogue."
    )
    conflicts = ClaimSerializer(many=True)
    suspected = ClaimSerializer(many=True, help_text="Those of `related` that it may conflict with.")
    related = ClaimSerializer(many=True)


class CheckedDraftSerializer(serializers.Serializer):
    method = serializers.CharField(help_text="How it was checked, and what that can miss.")
    results = CheckedStatementSerializer(many=True)


class DraftViewSet(TenantViewSet):
    role = Role.READER

    @extend_schema(request=DraftSerializer, responses=CheckedDraftSerializer)
    @action(detail=False, methods=["post"])
    def check(self, request: Request) -> Response:
        """Each statement of a draft, beside the claims in force that it contradicts or touches. Nothing is kept."""
        fields = validated(DraftSerializer, request.data)
        if "file" in fields and not self.granted.includes(Role.EDITOR):
            raise Forbidden("Checking a file needs a key with the editor role. Send its text instead.")
        with self.outside_scope():
            report = drafts.check(drafts.read(self.key.tenant, **fields), self.key.tenant_id)
        return Response(CheckedDraftSerializer(report).data)
