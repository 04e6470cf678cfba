from datetime import UTC

from rest_framework import serializers

from tenants.actions import MAX_EMAIL_LENGTH
from tenants.models import Role


class DayField(serializers.DateField):
    default_error_messages = {"invalid": "Enter a date such as 2025-03-31."}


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
