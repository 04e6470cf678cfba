"""The classes that DRF's settings name. They cannot import its views, which read those settings."""

from datetime import timedelta
from typing import IO, Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import exceptions, parsers
from rest_framework.authentication import BaseAuthentication
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

from tenants import auditing
from tenants.actions import closed_notice, key_digest
from tenants.actors import Actor
from tenants.models import ApiKey, Tenant, User
from tenants.scope import tenant_scope
from tenants.sql import MAX_ID


def key_in(authorization: str, *, may_be_closed: bool = False) -> ApiKey:
    """The working key that an Authorization header holds."""
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise exceptions.NotAuthenticated("Send an API key as 'Authorization: Bearer KEY'.")
    keys = ApiKey.objects.select_related("tenant", "membership__user").filter(membership__user__is_active=True)
    if not (key := keys.filter(digest=key_digest(secret.strip())).first()):
        raise exceptions.AuthenticationFailed("This API key is not known.")
    if key.status != "active":
        raise exceptions.AuthenticationFailed(f"This API key is {key.status}.")
    if key.tenant.state != Tenant.State.OPEN and not may_be_closed:
        raise exceptions.AuthenticationFailed(closed_notice(key.tenant))
    _note_use(key)
    return key


def _note_use(key: ApiKey) -> None:
    row, now = ApiKey.objects.filter(pk=key.pk), timezone.now()
    if not key.last_used_at:
        with tenant_scope(key.tenant_id):
            if row.filter(last_used_at=None).update(last_used_at=now):  # one of several requests that come together
                details = f"name: {key.name}" if key.name else ""
                auditing.record(Actor.holder(key), auditing.Kind.API_KEY, "first used", key.prefix, details=details)
    elif now - key.last_used_at > timedelta(minutes=1):
        row.update(last_used_at=now)


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiKey]:
        may_be_closed = getattr((request.parser_context or {}).get("view"), "serves_closed_tenants", False)
        key = key_in(request.headers.get("Authorization", ""), may_be_closed=may_be_closed)
        return key.membership.user, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeySchema(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "ApiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Pagination(CursorPagination):
    ordering = "id"
    page_size = max_page_size = 200
    page_size_query_param = "page_size"
    page_size_query_description = "At most 200, which is the default."
    cursor_query_description = "Follow `next`, which holds it."

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            cursor = super().decode_cursor(request)
            if cursor and cursor.position is not None and not 0 <= int(cursor.position) <= MAX_ID:
                raise ValueError
        except (exceptions.NotFound, ValueError):
            raise exceptions.ValidationError({"cursor": ["This is not a cursor that Trail gave out."]}) from None
        return cursor


class JsonParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise exceptions.ParseError("The JSON is nested too deeply.") from None


class FormParser(parsers.FormParser):
    """JSON that is labelled as a form, as `curl -d` does, would be read as one odd field and none of those meant."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        form = super().parse(stream, media_type, parser_context)
        if any(name.lstrip().startswith(("{", "[")) for name in form):
            raise exceptions.ParseError("The body is JSON. Send it with 'Content-Type: application/json'.")
        return form
