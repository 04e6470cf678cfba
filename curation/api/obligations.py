"""The route of the register of obligations."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.reports.obligations import binding, obligations
from sources.limits import MAX_NAME_LENGTH
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki.api.serializers import ClaimSerializer, ClocksSerializer, moment_of
from wiki.models import Claim
from wiki.search.question import MAX_QUESTION_LENGTH


class ObligationFilterSerializer(ClocksSerializer):
    q = serializers.CharField(
        default="", allow_blank=True, max_length=MAX_QUESTION_LENGTH, help_text="Words that it has."
    )
    name = serializers.CharField(
        default="", allow_blank=True, max_length=MAX_NAME_LENGTH, help_text="Part of its source's name."
    )
    disputed = serializers.BooleanField(default=False, help_text="Only those that another claim disputes.")


class ObligationSerializer(serializers.Serializer):
    who = serializers.CharField(source="duty.who", help_text="Empty where Trail cannot tell, as are the next two.")
    how_often = serializers.CharField(source="duty.how_often")
    by_when = serializers.CharField(source="duty.by_when")
    claim = ClaimSerializer()
    disputed_by = ClaimSerializer(many=True)


def chosen_by(filters: Mapping[str, Any]) -> QuerySet[Claim]:
    return binding(moment_of(filters), q=filters["q"], source=filters["name"], disputed=filters["disputed"])


class ObligationViewSet(TenantViewSet):
    role = Role.READER
    queryset = Claim.objects.none()

    @extend_schema(parameters=[ObligationFilterSerializer], responses=ObligationSerializer(many=True))
    def list(self, request: Request) -> Response:
        """Who must do what, how often and by when."""
        filters = validated(ObligationFilterSerializer, request.query_params)
        found = obligations(self.paginate_queryset(chosen_by(filters)) or (), moment_of(filters))
        return self.get_paginated_response(ObligationSerializer(found, many=True).data)
