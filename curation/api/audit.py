"""Routes for the audit log."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from curation.reports import audit, spreadsheets
from curation.reports.audit.entry import Entry, Position
from tenants import auditing, deadlines
from tenants.actors import Actor
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki.api.serializers import TimestampField

EXPORT_SECONDS = 600


class AuditFilterSerializer(serializers.Serializer):
    kind = serializers.CharField(required=False, help_text="Such as `decision`, `source`, `export` or `account`.")
    actor = serializers.CharField(required=False, max_length=300, help_text="Part of a name, in any case.")
    since = TimestampField(required=False)
    until = TimestampField(required=False, ends_day=True, help_text="A bare date includes that day.")

    def validate_kind(self, kind: str) -> str:
        if kind not in audit.kinds():
            raise serializers.ValidationError(f"Give one of {', '.join(audit.kinds())}.")
        return kind


class AuditPagingSerializer(AuditFilterSerializer):
    cursor = serializers.CharField(required=False, max_length=200, help_text="Follow `next`, which holds it.")
    page_size = serializers.IntegerField(default=100, min_value=1, max_value=200)

    def validate_cursor(self, cursor: str) -> Position:
        try:
            at, stream, pk = json.loads(urlsafe_b64decode(cursor))
            return Position(datetime.fromisoformat(at).astimezone(UTC), str(stream), int(pk))
        except (ValueError, TypeError, OverflowError):
            raise serializers.ValidationError("This is not a cursor that Trail gave out.") from None


class AuditEntrySerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    actor = serializers.CharField(help_text="Empty when Trail itself made the change.")
    kind = serializers.CharField()
    action = serializers.CharField(help_text="Such as created, changed, removed, approved or signed in.")
    subject = serializers.CharField()
    details = serializers.CharField()


class AuditSerializer(serializers.Serializer):
    results = AuditEntrySerializer(many=True)
    next = serializers.URLField(allow_null=True)


def page_of(fields: Mapping[str, Any]) -> tuple[list[Entry], str]:
    """Some entries, and the cursor of those that follow, if any do."""
    filters = dict(fields)
    size = filters.pop("page_size")
    found = audit.entries(size + 1, **filters)
    if len(found) <= size:
        return found, ""
    at, stream, pk = found[size - 1].position
    return found[:size], urlsafe_b64encode(json.dumps([at.isoformat(), stream, pk]).encode()).decode()


def csv_response(filters: Mapping[str, Any], *, actor: Actor) -> HttpResponse:
    """The file's first entry is its own export, unless the filters leave that out."""
    deadlines.allow(EXPORT_SECONDS)
    auditing.record_export(actor, "the audit log")
    return spreadsheets.download("audit.csv", audit.as_csv(**filters))


class AuditViewSet(TenantViewSet):
    role = Role.ADMIN

    @extend_schema(parameters=[AuditPagingSerializer], responses=AuditSerializer)
    @action(detail=False, url_path="audit")
    def entries(self, request: Request) -> Response:
        """Who signed in, uploaded, proposed, decided, exported, or changed members, keys and settings. Newest first."""
        found, cursor = page_of(validated(AuditPagingSerializer, request.query_params))
        more = replace_query_param(request.build_absolute_uri(), "cursor", cursor) if cursor else None
        return Response(AuditSerializer({"results": found, "next": more}).data)

    @extend_schema(parameters=[AuditFilterSerializer], responses={(200, "text/csv"): str})
    @action(detail=False, url_path="audit/export")
    def export(self, request: Request) -> HttpResponse:
        return csv_response(validated(AuditFilterSerializer, request.query_params), actor=self.actor)
