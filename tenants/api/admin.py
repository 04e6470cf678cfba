"""Routes by which admins run their tenant: its settings, members, invitations and keys."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tenants import actions, groups, invitations
from tenants.api import serializers
from tenants.api.base import TenantViewSet, validated
from tenants.api.serializers import InvitationSerializer, KeySerializer, MemberSerializer, TenantSerializer
from tenants.errors import Forbidden
from tenants.models import ApiKey, Invitation, Membership, Role
from tenants.scope import current_tenant_id


class SettingsViewSet(TenantViewSet):
    role = Role.READER
    action_roles = {"configure": Role.ADMIN}

    @extend_schema(responses=serializers.CallerSerializer)
    @action(detail=False)
    def me(self, request: Request) -> Response:
        """Whose key this is, and what it may do."""
        return Response(serializers.CallerSerializer({"key": self.key, "role": self.granted}).data)

    @extend_schema(responses=TenantSerializer)
    @action(detail=False)
    def tenant(self, request: Request) -> Response:
        return Response(TenantSerializer(self.key.tenant).data)

    @extend_schema(request=TenantSerializer, responses=TenantSerializer)
    @tenant.mapping.patch
    def configure(self, request: Request) -> Response:
        """Set any of the fields. A locale also settles what was left unresolved for want of one."""
        actions.configure_tenant(self.key.tenant, actor=self.actor, **validated(TenantSerializer, request.data))
        return self.tenant(request)


class MemberViewSet(TenantViewSet):
    role = Role.ADMIN

    def get_queryset(self) -> QuerySet[Membership]:
        return Membership.objects.filter(tenant=current_tenant_id() or 0).select_related("user")

    @extend_schema(parameters=[serializers.RoleFilterSerializer], responses=MemberSerializer(many=True))
    def list(self, request: Request) -> Response:
        filters = validated(serializers.RoleFilterSerializer, request.query_params)
        return self.paginated(self.get_queryset().filter(**filters), MemberSerializer)

    @extend_schema(request=MemberSerializer, responses=MemberSerializer)
    def update(self, request: Request, pk: str) -> Response:
        """Give a member another role. Only an owner makes or unmakes an owner, and the last one stays."""
        member, role = self.get_object(), validated(MemberSerializer, request.data)["role"]
        actions.set_role(member, Role(role), actor=self.actor, within=self.granted)
        return Response(MemberSerializer(member).data)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        """Remove a member. Their keys end at once."""
        actions.remove_member(self.get_object(), actor=self.actor, within=self.granted)
        return Response(status=204)


class InvitationViewSet(TenantViewSet):
    role = Role.ADMIN
    queryset = Invitation.objects.all()

    @extend_schema(responses=InvitationSerializer(many=True))
    def list(self, request: Request) -> Response:
        """Those that have been neither accepted nor withdrawn."""
        return self.paginated(self.get_queryset(), InvitationSerializer)

    @extend_schema(request=InvitationSerializer, responses={201: InvitationSerializer})
    def create(self, request: Request) -> Response:
        """Mail a link that works for seven days."""
        fields = validated(InvitationSerializer, request.data)
        made = invitations.invite(
            self.key.membership, fields["email"], fields["role"], actor=self.actor, within=self.granted, request=request
        )
        return Response(InvitationSerializer(made).data, status=201)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        invitations.withdraw(self.get_object(), actor=self.actor)
        return Response(status=204)


class KeyViewSet(TenantViewSet):
    role = Role.ADMIN

    def get_queryset(self) -> QuerySet[ApiKey]:
        return ApiKey.objects.filter(tenant=current_tenant_id() or 0).select_related("membership__user")

    @extend_schema(parameters=[serializers.RoleFilterSerializer], responses=KeySerializer(many=True))
    def list(self, request: Request) -> Response:
        filters = validated(serializers.RoleFilterSerializer, request.query_params)
        return self.paginated(self.get_queryset().filter(**filters), KeySerializer)

    @extend_schema(request=KeySerializer, responses={201: serializers.NewKeySerializer})
    def create(self, request: Request) -> Response:
        """Make another key for this key's holder. It can neither outrank nor outlive this one."""
        fields = dict(validated(KeySerializer, request.data))
        if not self.granted.includes(role := Role(fields.pop("role"))):
            raise Forbidden(f"A key with the {self.granted} role cannot make one with the {role} role.")
        fields["expires_at"] = min(filter(None, [fields.get("expires_at"), self.key.expires_at]), default=None)
        if fields.get("groups") is not None:
            fields["groups"] = groups.checked_ids(fields["groups"], self.viewer)
        secret = actions.create_key(self.key.membership, role, actor=self.actor, **fields)
        made = KeySerializer(ApiKey.objects.get(digest=actions.key_digest(secret))).data
        return Response({**made, "key": secret}, status=201, headers={"Cache-Control": "no-store"})

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        """Revoke a key. It stays in the list."""
        actions.revoke_key(self.get_object(), actor=self.actor)
        return Response(status=204)
