"""Routes for the queue."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from curation.api import serializers
from curation.api.editing import proposed
from curation.api.serializers import CandidateSerializer, ChangesetSerializer, SubstitutionSerializer
from curation.findings import dismissed_findings, open_findings, with_subjects
from curation.lint import dismissals
from curation.models import Candidate, Changeset, Finding
from curation.reports import queries
from curation.reports.articles import pages_improved
from curation.review import actions, bulk, typed_text, undoing
from curation.review.substitutions import shared_in
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role


def _verdict(serializer: type[Serializer[Any]], request: Request) -> Mapping[str, Any]:
    """A field that narrows a verdict may be misspelt, or sent to the wrong route. Ignoring it would decide too much."""
    fields = validated(serializer, request.data)
    if unknown := sorted(set(request.data) - set(serializer().fields)):
        raise ValidationError({name: ["This route has no such field."] for name in unknown})
    return fields


class CandidateViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Candidate.objects.all()

    @extend_schema(parameters=[serializers.CandidateFilterSerializer], responses=CandidateSerializer(many=True))
    def list(self, request: Request) -> Response:
        filters = validated(serializers.CandidateFilterSerializer, request.query_params)
        return self.paginated(Candidate.objects.filter(**filters).defer("payload"), CandidateSerializer)

    @extend_schema(responses=serializers.WholeCandidateSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        """A candidate with its items: the new text, the old, and the claims that it conflicts with."""
        candidate = self.get_object()
        context = {"items": queries.items_of([candidate])}
        return Response(serializers.WholeCandidateSerializer(candidate, context=context).data)

    @extend_schema(request=serializers.ApprovalSerializer, responses=CandidateSerializer)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, pk: str) -> Response:
        """409 when it has already been decided, or events have overtaken it."""
        fields = _verdict(serializers.ApprovalSerializer, request)
        approved = actions.approve(self.get_object().pk, actor=self.actor, **fields)
        return Response(CandidateSerializer(approved).data)

    @extend_schema(request=serializers.CorrectedApprovalSerializer, responses=CandidateSerializer)
    @action(detail=True, methods=["post"])
    def correct(self, request: Request, pk: str) -> Response:
        """Approve one item in your own words. Answers with the correction."""
        fields = _verdict(serializers.CorrectedApprovalSerializer, request)
        correction = typed_text.approve_corrected(self.get_object().pk, actor=self.actor, **fields)
        return Response(CandidateSerializer(correction).data)

    @extend_schema(request=serializers.RejectionSerializer, responses=CandidateSerializer)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, pk: str) -> Response:
        fields = _verdict(serializers.RejectionSerializer, request)
        rejected = actions.reject(self.get_object().pk, actor=self.actor, **fields)
        return Response(CandidateSerializer(rejected).data)

    @extend_schema(request=None, responses={202: CandidateSerializer})
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        """Propose to undo an approval, a resolution or a rejection. It then waits in the queue again."""
        return proposed(undoing.undo_candidate(self.get_object(), actor=self.actor))

    @extend_schema(parameters=[serializers.SelectionSerializer], responses=SubstitutionSerializer(many=True))
    @action(detail=False, pagination_class=None)
    def substitutions(self, request: Request) -> Response:
        """The edits that several waiting sources make alike. `decide/` takes the key of one."""
        selection = bulk.Selection(**validated(serializers.SelectionSerializer, request.query_params))
        return Response(SubstitutionSerializer(shared_in(selection.waiting()), many=True).data)

    @extend_schema(request=serializers.BulkVerdictSerializer, responses={202: serializers.BulkDecisionSerializer})
    @action(detail=False, methods=["post"])
    def decide(self, request: Request) -> Response:
        """Decide all that waits, or a part of it such as one import. A job does what one request cannot."""
        fields = dict(_verdict(serializers.BulkVerdictSerializer, request))
        selection = bulk.Selection(
            fields.pop("kind"), fields.pop("batch"), fields.pop("name"), fields.pop("substitution")
        )
        approving = fields.pop("verdict") == "approve"
        decision = bulk.decide_selection(selection, actor=self.actor, approving=approving, **fields)
        return Response(serializers.BulkDecisionSerializer(decision).data, status=202)


class ChangesetViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Changeset.objects.all()

    @extend_schema(parameters=[serializers.ChangesetFilterSerializer], responses=ChangesetSerializer(many=True))
    def list(self, request: Request) -> Response:
        filters = validated(serializers.ChangesetFilterSerializer, request.query_params)
        return self.paginated(Changeset.objects.filter(**filters).prefetch_related("candidates"), ChangesetSerializer)

    @extend_schema(responses=serializers.WholeChangesetSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        changeset = self.get_object()
        changeset.improved = pages_improved(changeset)
        return Response(serializers.WholeChangesetSerializer(changeset).data)

    @extend_schema(request=serializers.WholeDecisionSerializer, responses=ChangesetSerializer)
    @action(detail=True, methods=["post"])
    def approve(self, request: Request, pk: str) -> Response:
        """Approve all that waits in it. A contradiction with no proposed resolution is published as a dispute."""
        return self._decide(request, approving=True)

    @extend_schema(request=serializers.WholeDecisionSerializer, responses=ChangesetSerializer)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, pk: str) -> Response:
        return self._decide(request, approving=False)

    @extend_schema(request=None, responses={202: CandidateSerializer})
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        """Propose to undo all its approvals and rejections."""
        return proposed(undoing.undo_changeset(self.get_object(), actor=self.actor))

    def _decide(self, request: Request, *, approving: bool) -> Response:
        changeset = self.get_object()
        fields = _verdict(serializers.WholeDecisionSerializer, request)
        actions.decide_changeset(changeset, actor=self.actor, approving=approving, **fields)
        return Response(ChangesetSerializer(changeset).data)


class FindingViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Finding.objects.all()

    @extend_schema(parameters=[serializers.FindingFilterSerializer], responses=serializers.FindingSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The open findings, or the dismissed ones."""
        filters = validated(serializers.FindingFilterSerializer, request.query_params)
        found = (dismissed_findings() if filters.pop("dismissed") else open_findings()).filter(**filters)
        return self.paginated(with_subjects(found), serializers.FindingSerializer)

    @extend_schema(request=None, responses=serializers.FindingSerializer)
    @action(detail=True, methods=["post"])
    def dismiss(self, request: Request, pk: str) -> Response:
        finding = dismissals.dismiss(self.get_object(), actor=self.actor)
        return Response(serializers.FindingSerializer(finding).data)

    @extend_schema(request=None, responses=serializers.FindingSerializer)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, pk: str) -> Response:
        """Undo its dismissal. Its fix, if it has one, waits in the queue again."""
        finding = dismissals.reopen(self.get_object(), actor=self.actor)
        return Response(serializers.FindingSerializer(finding).data)


class WholeQueueViewSet(TenantViewSet):
    role = Role.EDITOR

    @extend_schema(responses=serializers.StatusSerializer)
    @action(detail=False)
    def status(self, request: Request) -> Response:
        return Response(queries.status())
