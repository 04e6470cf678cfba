from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.connectors import connections
from curation.models import MAX_URL_LENGTH, Connection
from sources.limits import MAX_NAME_LENGTH
from tenants.api.base import TenantViewSet, validated
from tenants.api.serializers import GroupsField
from tenants.errors import Forbidden
from tenants.models import Role

SERVICES = [(kind.value, kind.label) for kind in connections.SETTINGS]


def _text(help_text: str, max_length: int = 200, **options: Any) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=max_length, help_text=help_text, **options
    )


class ConnectionChangeSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, max_length=200)
    groups = GroupsField(required=False, help_text="Its sources follow at once.")
    every_hours = serializers.IntegerField(required=False, min_value=1, max_value=connections.MAX_HOURS)
    account = _text("A user name, a mail address, or Microsoft's id of the application.")
    secret = _text("A token, a client secret or Google's key file. It is never shown.", 10_000, write_only=True)
    adopt = serializers.BooleanField(required=False, help_text="Take over uploaded sources of the same names.")


class NewConnectionSerializer(ConnectionChangeSerializer):
    kind = serializers.ChoiceField(SERVICES)
    url = serializers.CharField(max_length=MAX_URL_LENGTH)
    groups = GroupsField(help_text="The ids of the groups that may read what it brings. With none, everyone may.")
    name = _text("By default, the host and path.")
    into = _text("A folder to put before its sources' names.")
    path = _text("Only what is under this folder.", MAX_NAME_LENGTH)
    branch = _text("For git. By default, the repository's own default.")
    history = serializers.BooleanField(default=False, help_text="For git: past commits become dated editions.")
    library = _text("For SharePoint. By default, the site's main library.")
    directory = _text("For SharePoint: Microsoft's id of your organisation.")


class SyncSerializer(serializers.Serializer):
    allow_removals = serializers.BooleanField(default=False, help_text="The missing files have really gone.")
    accept = serializers.BooleanField(default=False, help_text="Take a site's pages even if they look like errors.")


class ConnectionTrialSerializer(serializers.Serializer):
    works = serializers.BooleanField()
    detail = serializers.CharField()


class LeftOutSerializer(serializers.Serializer):
    name = serializers.CharField()
    reason = serializers.CharField()


class ConnectionSerializer(serializers.ModelSerializer):
    file_count = serializers.IntegerField()
    left_out = serializers.SerializerMethodField()

    class Meta:
        model = Connection
        fields = (
            "id kind name url branch library path history directory account has_secret into adopt groups every_hours "
            "added_by checked_at synced_at next_at error failing_since held_removals file_count left_out"
        ).split()

    @extend_schema_field(LeftOutSerializer(many=True))
    def get_left_out(self, connection: Connection) -> list[dict[str, str]]:
        return [{"name": name, "reason": reason} for name, reason in connection.left_out]


class ConnectionViewSet(TenantViewSet):
    role = Role.ADMIN
    queryset = connections.with_counts()

    @extend_schema(responses=ConnectionSerializer(many=True))
    def list(self, request: Request) -> Response:
        return self.paginated(self.get_queryset(), ConnectionSerializer)

    @extend_schema(request=NewConnectionSerializer, responses={202: ConnectionSerializer})
    def create(self, request: Request) -> Response:
        """Connect a place. A job syncs it now, and again on its schedule."""
        return self._shown(connections.connect(actor=self.actor, **self._new_settings()), 202)

    @extend_schema(responses=ConnectionSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(ConnectionSerializer(self.get_object()).data)

    @extend_schema(request=ConnectionChangeSerializer, responses=ConnectionSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """What it is connected to cannot be changed."""
        connection = self.get_object()
        fields = validated(ConnectionChangeSerializer, request.data)
        if fixed := sorted(NewConnectionSerializer().fields.keys() & set(request.data) - set(fields)):
            raise serializers.ValidationError({fixed[0]: "It cannot be changed. Make a new connection."})
        return self._shown(connections.change(connection, actor=self.actor, **fields))

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        """Disconnect it. Its sources stay as they are."""
        connections.disconnect(self.get_object(), actor=self.actor)
        return Response(status=204)

    @extend_schema(request=SyncSerializer, responses={202: ConnectionSerializer})
    @action(detail=True, methods=["post"])
    def sync(self, request: Request, pk: str) -> Response:
        """Sync it now."""
        connection = self.get_object()
        connections.sync_now(connection, actor=self.actor, **validated(SyncSerializer, request.data))
        return self._shown(connection, 202)

    @extend_schema(request=NewConnectionSerializer, responses=ConnectionTrialSerializer)
    @action(detail=False, methods=["post"])
    def test(self, request: Request) -> Response:
        """Try these settings. Nothing is saved, and no file is taken."""
        connection = connections.drafted(**self._new_settings())
        with self.outside_scope():
            trial = connections.try_out(connection)
        return Response(ConnectionTrialSerializer(trial).data)

    def _new_settings(self) -> dict[str, Any]:
        if not self.viewer.reads_all:
            raise Forbidden("This needs a key that is not narrowed to some groups.")
        return validated(NewConnectionSerializer, self.request.data)

    def _shown(self, connection: Connection, status: int = 200) -> Response:
        return Response(ConnectionSerializer(self.get_queryset().get(pk=connection.pk)).data, status=status)
