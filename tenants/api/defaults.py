"""The classes that DRF's settings name. They cannot import its views, which read those settings."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request

from tenants.actions import key_digest
from tenants.models import ApiKey, User


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiKey]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise exceptions.NotAuthenticated("Send an API key as 'Authorization: Bearer KEY'.")
        keys = ApiKey.objects.select_related("membership__user").filter(membership__user__is_active=True)
        if not (key := keys.filter(digest=key_digest(secret.strip())).first()):
            raise exceptions.AuthenticationFailed("This API key is not known.")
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
    page_size = 200
