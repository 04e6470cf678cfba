from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.connectors import addresses, connections
from curation.models import MAX_URL_LENGTH, Connection
from sources.addresses import without_query
from sources.limits import MAX_NAME_LENGTH
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role


class FollowSerializer(serializers.Serializer):
    url = serializers.CharField(max_length=MAX_URL_LENGTH)
    name = serializers.CharField(
        required=False, allow_blank=True, max_length=MAX_NAME_LENGTH - 10, help_text="By default, the host and path."
    )
    every_hours = serializers.IntegerField(
        default=addresses.DEFAULT_HOURS, min_value=1, max_value=connections.MAX_HOURS
    )
    compile = serializers.BooleanField(default=True, help_text="False for search only.")


class FetchSerializer(serializers.Serializer):
    accept = serializers.BooleanField(default=False, help_text="Take the page even if it looks like an error page.")


class WebAddressSerializer(serializers.ModelSerializer):
    class Meta:
        model = Connection
        fields = "id url source every_hours compile added_by checked_at error failing_since in_doubt".split()
        extra_kwargs = {"url": {"help_text": "Below admin, its query is shown as ?…"}}

    def to_representation(self, address: Connection) -> dict[str, Any]:
        is_admin = self.context["view"].granted.includes(Role.ADMIN)
        return super().to_representation(address) | ({} if is_admin else {"url": without_query(address.url)})


class WebAddressViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Connection.addresses()
    serializer_class = WebAddressSerializer

    @extend_schema(responses=WebAddressSerializer(many=True))
    def list(self, request: Request) -> Response:
        page = self.paginate_queryset(self.get_queryset())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(request=FollowSerializer, responses={202: WebAddressSerializer})
    def create(self, request: Request) -> Response:
        """Follow a URL. A job fetches it now, and again on its schedule."""
        address = addresses.follow(actor=self.actor, **validated(FollowSerializer, request.data))
        return Response(self.get_serializer(address).data, status=202)

    @extend_schema(responses=WebAddressSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        """Stop following it. Its source stays as it is."""
        connections.disconnect(self.get_object(), actor=self.actor)
        return Response(status=204)

    @extend_schema(request=FetchSerializer, responses={202: WebAddressSerializer})
    @action(detail=True, methods=["post"])
    def fetch(self, request: Request, pk: str) -> Response:
        """Fetch it now."""
        address = self.get_object()
        connections.sync_now(address, actor=self.actor, **validated(FetchSerializer, request.data))
        return Response(self.get_serializer(address).data, status=202)
