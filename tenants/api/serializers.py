from datetime import UTC
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tenants.actions import MAX_EMAIL_LENGTH
from tenants.models import Role
from tenants.sql import MAX_ID

MOST_GROUPS = 200


class DayField(serializers.DateField):
    default_error_messages = {"invalid": "Enter a date such as 2025-03-31."}


class GroupsField(serializers.ListField):
    """Ids, as a list or with commas between them."""

    child = serializers.IntegerField(min_value=1, max_value=MAX_ID)

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MOST_GROUPS, **options)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, list):
            data = [part for item in data for part in (item.split(",") if isinstance(item, str) else [item])]
            data = [part for part in data if part != ""]
        return super().to_internal_value(data)


@extend_schema_field(str)
class GroupsInAFormField(GroupsField):
    """The API's docs can offer no empty list in a form."""


class GroupNameSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)


class GroupSerializer(GroupNameSerializer):
    members = serializers.ListField(child=serializers.CharField(), default=list, help_text="Their addresses.")
    provider_name = serializers.CharField(
        default="", allow_blank=True, max_length=200, help_text="If set, single sign-on says who is in it."
    )


class TenantSerializer(serializers.Serializer):
    slug = serializers.CharField(read_only=True)
    name = serializers.CharField(required=False, max_length=200)
    locale = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=20,
        help_text="Such as en-GB. It settles what 03/04/2025 and 1.234 mean, and is empty until one is chosen.",
    )
    time_zone = serializers.CharField(
        required=False, max_length=60, help_text="Such as Europe/Berlin. It decides which day it is."
    )


class RoleFilterSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices, required=False)


class MemberSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    email = serializers.CharField(source="user.email", read_only=True)
    role = serializers.ChoiceField(Role.choices)


class InvitationSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    email = serializers.CharField(max_length=MAX_EMAIL_LENGTH)
    role = serializers.ChoiceField(Role.choices)
    invited_by = serializers.CharField(read_only=True)
    status = serializers.CharField(read_only=True, help_text="open, expired, or lapsed with its sender's role.")
    expires_at = serializers.DateTimeField(read_only=True)


class KeySerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(required=False, allow_blank=True, max_length=100, help_text="What it is for.")
    role = serializers.ChoiceField(Role.choices)
    groups = GroupsField(
        required=False, allow_null=True, help_text="Narrows it to open sources and these groups'. Null: its holder's."
    )
    prefix = serializers.CharField(read_only=True)
    holder = serializers.CharField(source="membership.user.email", read_only=True)
    status = serializers.CharField(read_only=True, help_text="active, expired or revoked.")
    created_at = serializers.DateTimeField(read_only=True)
    expires_at = serializers.DateTimeField(required=False, allow_null=True, default_timezone=UTC)
    last_used_at = serializers.DateTimeField(read_only=True, allow_null=True, help_text="To the minute.")


class NewKeySerializer(KeySerializer):
    key = serializers.CharField(help_text="Shown only now.")


class CallerSerializer(serializers.Serializer):
    tenant = serializers.CharField(source="key.tenant.slug")
    role = serializers.ChoiceField(Role.choices, help_text="The lesser of the key's role and its holder's.")
    key = KeySerializer()
