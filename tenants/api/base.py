"""What every API route shares: roles, the tenant's scope and the shape of errors."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, cast

from django.core.exceptions import SuspiciousOperation
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from rest_framework import exceptions, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from tenants import groups, quotas, turns
from tenants.actors import Actor
from tenants.errors import Forbidden, Outage, Outdated, OverQuota, Refusal
from tenants.models import ApiKey, Role
from tenants.scope import current_tenant_id, tenant_scope
from tenants.sql import is_outage
from tenants.viewers import Viewer, viewing_as

REFUSALS = {Forbidden: 403, OverQuota: 403, Outdated: 409, Refusal: 400}
DJANGOS_NOT_FOUND = "matches the given query."  # Its sentence names the class.


class TenantViewSet(viewsets.GenericViewSet):
    """Runs a request in the scope of its key's tenant, where another tenant's object is simply absent."""

    role: Role  # the least that a key needs
    action_roles: Mapping[str, Role] = {}  # exceptions to that
    lookup_value_regex = r"[0-9]{1,18}"
    actor: Actor
    key: ApiKey
    viewer: Viewer
    granted: Role  # the lesser of the key's role and its holder's

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._viewing, ExitStack() as self._scope:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.key = key = cast(ApiKey, request.auth)
        request._request.tenant = key.tenant  # type: ignore[attr-defined]
        if wait := quotas.count_request(key.tenant):
            raise exceptions.Throttled(wait, "This tenant has made all the requests that it may in one minute.")
        self.granted = min(Role(key.role), Role(key.membership.role), key=Role.values.index)
        needed = self.action_roles.get(self.action, self.role)
        if not self.granted.includes(needed):
            raise exceptions.PermissionDenied(f"This needs a key with the {needed} role.")
        self.actor = Actor.holder(key, is_reader=self.granted == Role.READER)
        self.viewer = groups.viewer_with(key)
        self._viewing.enter_context(viewing_as(self.viewer))
        turns.take(key.tenant_id)
        self._scope.enter_context(tenant_scope(key.tenant_id))

    @contextmanager
    def outside_scope(self) -> Iterator[None]:
        """Commit what has been done, for something slow that must hold no transaction open."""
        self._scope.close()
        yield
        self._scope.enter_context(tenant_scope(self.key.tenant_id))

    def paginated(self, rows: QuerySet[Any], serializer: type[serializers.BaseSerializer[Any]]) -> Response:
        return self.get_paginated_response(serializer(self.paginate_queryset(rows), many=True).data)

    def handle_exception(self, exc: Exception) -> Response:
        if current_tenant_id():
            transaction.set_rollback(True)  # a refused request leaves nothing half done
        return super().handle_exception(exc)


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"detail": ...}`, with `fields` when particular inputs were wrong."""
    if isinstance(error, Outage) or is_outage(error):
        return None  # the middleware answers, as it does for screens and for a commit that fails
    if isinstance(error, Refusal):
        status = next(status for kind, status in REFUSALS.items() if isinstance(error, kind))
        return Response({"detail": str(error)}, status=status)
    if isinstance(error, SuspiciousOperation):  # Django's own limits on a form's size and fields
        return Response({"detail": "The request's body is too large, or has too many parts."}, status=400)
    if isinstance(error, Http404) and (not error.args or str(error).endswith(DJANGOS_NOT_FOUND)):
        return Response({"detail": "There is nothing here, or this key may not read it."}, status=404)
    response = exception_handler(error, context)
    if response and isinstance(error, exceptions.ValidationError):
        response.data = {"detail": causes(error), "fields": _by_field(error)}
    return response


def causes(error: exceptions.ValidationError) -> str:
    return "; ".join(f"{field}: {problems[0]}" for field, problems in _by_field(error).items())


def _by_field(error: exceptions.ValidationError) -> dict[str, list[str]]:
    fields = error.detail if isinstance(error.detail, dict) else {"input": error.detail}
    return {str(field): _messages(problem) for field, problem in fields.items()}


def _messages(problem: Any) -> list[str]:
    if not isinstance(problem, list | dict):
        return [str(problem)]
    return [text for part in (problem.values() if isinstance(problem, dict) else problem) for text in _messages(part)]


def validated(serializer: type[serializers.Serializer[Any]], data: Any, **context: Any) -> dict[str, Any]:
    """The fields of a request to the API."""
    given = serializer(data=data, context=context)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def checked(serializer: type[serializers.Serializer[Any]], data: Any, **context: Any) -> dict[str, Any]:
    """The fields of a form or a command, by the same rules as the API's. Wrong ones are refused in a sentence."""
    try:
        return validated(serializer, data, **context)
    except exceptions.ValidationError as error:
        raise Refusal(causes(error)) from error
