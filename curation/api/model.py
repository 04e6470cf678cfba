from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api import model_serializers
from curation.llm import recompiling, reports
from tenants.api.base import TenantViewSet, validated
from tenants.llm import actions, ledger
from tenants.llm.setup import compile_model, required_model
from tenants.models import Role


class ModelViewSet(TenantViewSet):
    role = Role.ADMIN
    action_roles = {"estimate": Role.EDITOR}
    pagination_class = None

    @extend_schema(responses=model_serializers.ModelSerializer)
    @action(detail=False)
    def model(self, request: Request) -> Response:
        """The language model that compiles and answers, and why it is paused if it is."""
        return Response(model_serializers.ModelSerializer(reports.described()).data)

    @extend_schema(request=model_serializers.SettingsSerializer, responses=model_serializers.ModelSerializer)
    @model.mapping.patch
    def configure(self, request: Request) -> Response:
        """Change the fields that are given. This also ends a pause."""
        has_dropped_key = actions.configure(actor=self.actor, **_changes_in(request))
        endpoint = reports.described()
        if has_dropped_key:
            endpoint.notice = actions.KEY_DROPPED
        return Response(model_serializers.ModelSerializer(endpoint).data)

    @extend_schema(request=model_serializers.SettingsSerializer, responses=model_serializers.TrialsSerializer)
    @action(detail=False, methods=["post"], url_path="model/test")
    def test(self, request: Request) -> Response:
        """Call each model once. Any fields that are given take the place of the saved ones, for this test only."""
        test = actions.plan_test(actor=self.actor, **_changes_in(request))
        with self.outside_scope():
            trials = actions.test_connection(test)
        return Response(model_serializers.TrialsSerializer({"trials": trials}).data)

    @extend_schema(request=None, responses={202: model_serializers.StartedSerializer})
    @action(detail=False, methods=["post"], url_path="model/recompile")
    def recompile(self, request: Request) -> Response:
        """Have the model read what it has not. Anchors and decisions are kept, and new wordings are reviewed."""
        return Response({"revisions": recompiling.recompile(actor=self.actor)}, status=202)

    @extend_schema(parameters=[model_serializers.SizeSerializer], responses=model_serializers.EstimateSerializer)
    @action(detail=False, url_path="model/estimate")
    def estimate(self, request: Request) -> Response:
        """The tokens that compiling so many words would take."""
        characters = (
            validated(model_serializers.SizeSerializer, request.query_params)["words"] * reports.CHARACTERS_PER_WORD
        )
        return Response(model_serializers.EstimateSerializer(reports.estimate(characters, required_model())).data)

    @extend_schema(responses=model_serializers.UsageSerializer)
    @action(detail=False, url_path="model/usage")
    def usage(self, request: Request) -> Response:
        return Response(model_serializers.UsageSerializer(ledger.summary(compile_model())).data)


def _changes_in(request: Request) -> dict[str, Any]:
    changes = model_serializers.SettingsSerializer(data=request.data, partial=True)
    changes.is_valid(raise_exception=True)
    return dict(changes.validated_data)
