from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.lint.running import request_run, runs
from tenants import auditing
from tenants.api.base import TenantViewSet
from tenants.models import Role


class LintRunSerializer(serializers.Serializer):
    status = serializers.CharField(help_text="queued, running, done or failed.")
    created_at = serializers.DateTimeField()


class LintViewSet(TenantViewSet):
    role = Role.EDITOR

    @extend_schema(request=None, responses={202: LintRunSerializer})
    @action(detail=False, methods=["post"])
    def lint(self, request: Request) -> Response:
        """Queue a lint run. It is one of the active jobs in `status/`, and its results are in `findings/`."""
        request_run()
        auditing.record(self.actor, auditing.Kind.LINT, "requested")
        return Response(LintRunSerializer(runs().last()).data, status=202)
