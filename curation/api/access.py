"""Who may read a source or a folder."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.review import access
from sources.limits import MAX_NAME_LENGTH
from sources.models import RestrictedFolder, Source
from tenants.api.base import TenantViewSet, validated
from tenants.api.serializers import GroupsField
from tenants.models import Role


class AccessSerializer(serializers.Serializer):
    groups = GroupsField(help_text="The ids of the groups that may read it. With none, everyone may.")


class FolderSerializer(AccessSerializer):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)


class SourceAccessViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Source.objects.all()

    @extend_schema(request=AccessSerializer, responses=AccessSerializer)
    @action(detail=True, methods=["put"])
    def access(self, request: Request, pk: str) -> Response:
        """An editor may restrict it to their own groups. Only an admin widens it."""
        source, groups = self.get_object(), validated(AccessSerializer, request.data)["groups"]
        access.set_for_source(source, groups, actor=self.actor, viewer=self.viewer)
        return Response(AccessSerializer(source).data)


class FolderViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = RestrictedFolder.objects.all()

    @extend_schema(responses=FolderSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The restricted folders."""
        return self.paginated(self.get_queryset(), FolderSerializer)

    @extend_schema(request=FolderSerializer, responses=FolderSerializer)
    @action(detail=False, methods=["put"])
    def access(self, request: Request) -> Response:
        """Restrict or open a folder, with the sources that are in it and those that will come."""
        fields = validated(FolderSerializer, request.data)
        groups = access.set_for_folder(fields["name"], fields["groups"], actor=self.actor, viewer=self.viewer)
        return Response(FolderSerializer({"name": fields["name"], "groups": groups}).data)
