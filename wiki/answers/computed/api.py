from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki.answers.computed.executor import execute
from wiki.answers.computed.query import SCHEMA, Query
from wiki.answers.computed.serializers import ComputationSerializer
from wiki.api.serializers import ClocksSerializer, moment_of
from wiki.pages import claims


@extend_schema_field(SCHEMA)
class QueryField(serializers.JSONField):
    """`Query` checks its own fields."""


class QueryRequestSerializer(ClocksSerializer):
    query = QueryField()


class QueryViewSet(TenantViewSet):
    role = Role.READER

    @extend_schema(request=QueryRequestSerializer, responses={200: ComputationSerializer})
    def create(self, request: Request) -> Response:
        """Compute over all the claims in force. Nothing is stored."""
        fields = validated(QueryRequestSerializer, request.data)
        query, moment = Query.from_json(fields["query"]), moment_of(fields)
        computation = execute(query, moment, unreviewed_changes=claims.additions_wait(moment))
        return Response(ComputationSerializer(computation).data)
