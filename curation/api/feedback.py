"""What readers said of answers, and the team's own checks."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.models import Changeset
from curation.reports.team_checks import EFFECTS, threatened_by
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki.answers import feedback, team_checks
from wiki.api.serializers import ClaimSerializer, FeedbackSerializer, LineageSerializer
from wiki.models import Claim, Feedback, TeamCheck
from wiki.search.question import MAX_QUESTION_LENGTH


class TeamCheckSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    question = serializers.CharField(max_length=MAX_QUESTION_LENGTH)
    claim = serializers.CharField(source="claim.anchor", help_text="The anchor of the claim that should answer it.")
    kept_by = serializers.CharField(read_only=True)
    kept_at = serializers.DateTimeField(read_only=True)


class CheckResultSerializer(serializers.Serializer):
    check = TeamCheckSerializer()
    standing = serializers.ChoiceField([standing.value for standing in team_checks.Standing])
    right = LineageSerializer(allow_null=True)
    given = ClaimSerializer(many=True, help_text="What the question is answered with, if that is not the claim.")


class ThreatenedCheckSerializer(serializers.Serializer):
    check = TeamCheckSerializer()
    claim = ClaimSerializer()
    effect = serializers.ChoiceField(EFFECTS, help_text="`rivalled`: a new statement may be given in its place.")
    new_text = serializers.CharField()


class ThreatenedChecksSerializer(serializers.Serializer):
    results = ThreatenedCheckSerializer(many=True)


class FeedbackViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Feedback.objects.all()

    @extend_schema(responses=FeedbackSerializer(many=True))
    def list(self, request: Request) -> Response:
        """What readers have said, and no editor has dealt with."""
        return self.paginated(feedback.unsettled(), FeedbackSerializer)

    @extend_schema(request=None, responses=FeedbackSerializer)
    @action(detail=True, methods=["post"])
    def settle(self, request: Request, pk: str) -> Response:
        feedback.settle(found := self.get_object())
        return Response(FeedbackSerializer(found).data)


class TeamCheckViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = TeamCheck.objects.select_related("claim")

    @extend_schema(responses=TeamCheckSerializer(many=True))
    def list(self, request: Request) -> Response:
        return self.paginated(self.get_queryset(), TeamCheckSerializer)

    @extend_schema(request=TeamCheckSerializer, responses={201: TeamCheckSerializer})
    def create(self, request: Request) -> Response:
        """Keep a question with its right claim."""
        fields = validated(TeamCheckSerializer, request.data)
        claim = get_object_or_404(Claim, anchor=fields["claim"]["anchor"])
        kept = team_checks.keep(fields["question"], claim, actor=self.actor)
        return Response(TeamCheckSerializer(kept).data, status=201)

    @extend_schema(responses=CheckResultSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        """Ask its question now, with no model."""
        return Response(CheckResultSerializer(team_checks.run(self.get_object())).data)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        self.get_object().delete()
        return Response(status=204)


class ChangesetCheckViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Changeset.objects.all()

    @extend_schema(responses=ThreatenedChecksSerializer)
    @action(detail=True, url_path="team-checks")
    def team_checks(self, request: Request, pk: str) -> Response:
        """The team's checks whose answers would change if all that waits in it were approved."""
        return Response(ThreatenedChecksSerializer({"results": threatened_by(self.get_object())}).data)
