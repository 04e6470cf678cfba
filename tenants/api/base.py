"""What every API route shares: roles, the tenant's scope and the shape of errors."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, cast

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from rest_framework import exceptions, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from tenants.actors import Actor
from tenants.errors import Outdated, Refusal
from tenants.models import ApiKey, Role
from tenants.scope import current_tenant_id, tenant_scope


class TenantViewSet(viewsets.GenericViewSet):
    """Runs a request in the scope of its key's tenant, where another tenant's object is simply absent."""

    role: Role  # the least that a key needs
    action_roles: Mapping[str, Role] = {}  # exceptions to that
    lookup_value_regex = r"[0-9]{1,18}"
    actor: Actor

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._scope:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        key = cast(ApiKey, request.auth)
        needed = self.action_roles.get(self.action, self.role)
        if not (Role(key.role).includes(needed) and Role(key.membership.role).includes(needed)):
            raise exceptions.PermissionDenied(f"This needs a key with the {needed} role.")
        self.actor = Actor(f"{key.membership.user.email} (key {key.prefix})", key.membership.user)
        self._scope.enter_context(tenant_scope(key.membership.tenant_id))

    def paginated(self, rows: QuerySet[Any], serializer: type[serializers.BaseSerializer[Any]]) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)

    def handle_exception(self, exc: Exception) -> Response:
        if current_tenant_id():
            transaction.set_rollback(True)  # a refused request leaves nothing half done
        return super().handle_exception(exc)


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": ...}`, with `fields` when particular inputs were wrong."""
    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, status=409 if isinstance(error, Outdated) else 400)
    response = exception_handler(error, context)
    if response and isinstance(error, exceptions.ValidationError):
        response.data = {"detail": causes(error), "fields": error.detail}
    return response


def causes(error: exceptions.ValidationError) -> str:
    fields = error.detail if isinstance(error.detail, dict) else {"input": error.detail}
    return "; ".join(f"{field}: {_first(problem)}" for field, problem in fields.items())


def _first(problem: Any) -> str:
    while isinstance(problem, list | dict):
        problem = next(iter(problem.values() if isinstance(problem, dict) else problem))
    return str(problem)


def validated(serializer: type[serializers.Serializer[Any]], data: Any) -> Mapping[str, Any]:
    checked = serializer(data=data)
    checked.is_valid(raise_exception=True)
    return checked.validated_data
