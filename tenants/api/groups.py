from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tenants import groups
from tenants.api.base import TenantViewSet, validated
from tenants.api.serializers import GroupNameSerializer, GroupSerializer
from tenants.models import Group, Role


class GroupViewSet(TenantViewSet):
    role = Role.ADMIN
    action_roles = {"list": Role.EDITOR}
    queryset = groups.standing()

    @extend_schema(responses=GroupNameSerializer(many=True))
    def list(self, request: Request) -> Response:
        """Those that this key can restrict a source to."""
        return self.paginated(groups.within_reach(self.viewer), GroupNameSerializer)

    @extend_schema(responses=GroupSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        return _shown(self.get_object())

    @extend_schema(request=GroupSerializer, responses={201: GroupSerializer})
    def create(self, request: Request) -> Response:
        return _shown(groups.save(Group(), actor=self.actor, **validated(GroupSerializer, request.data)), 201)

    @extend_schema(request=GroupSerializer, responses=GroupSerializer)
    def update(self, request: Request, pk: str) -> Response:
        """Set its name and all its members. It applies at once."""
        return _shown(groups.save(self.get_object(), actor=self.actor, **validated(GroupSerializer, request.data)))

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        """Its sources stay restricted, and only admins read them until they are given other groups."""
        groups.delete(self.get_object(), actor=self.actor)
        return Response(status=204)


def _shown(group: Group, status: int = 200) -> Response:
    members = [member.user.email for member in groups.members_of(group)]
    shown = {"id": group.pk, "name": group.name, "provider_name": group.provider_name, "members": members}
    return Response(GroupSerializer(shown).data, status=status)
