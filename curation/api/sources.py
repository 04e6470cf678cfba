"""Routes for sources and revisions. They live here because they show pages, and propose retractions."""

from collections.abc import Mapping
from typing import Any

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api import serializers
from curation.api.editing import proposed
from curation.api.serializers import SourceSerializer
from curation.connectors import namesakes, successions
from curation.reports import effects, overview
from curation.reports.briefings import briefing_of
from curation.reports.coverage import coverage_of
from curation.reports.queries import show_sources
from curation.review import actions, editing, upkeep
from sources.actions import upload
from sources.downloads import as_attachment
from sources.models import Revision, Source
from tenants import auditing, groups
from tenants.api.base import TenantViewSet, validated
from tenants.errors import Refusal
from tenants.models import Role


def _shown(source: Source, status: int = 200) -> Response:
    (shown,) = show_sources([source])
    return Response(SourceSerializer(shown).data, status=status)


class SourceViewSet(TenantViewSet):
    role = Role.EDITOR
    action_roles = {"promote": Role.ADMIN}
    queryset = Source.objects.all()

    @extend_schema(parameters=[serializers.SourceFilterSerializer], responses=SourceSerializer(many=True))
    def list(self, request: Request) -> Response:
        filters = validated(serializers.SourceFilterSerializer, request.query_params)
        shown = show_sources(self.paginate_queryset(overview.sources_with_status().filter(**filters)) or ())
        return self.get_paginated_response(SourceSerializer(shown, many=True).data)

    @extend_schema(
        request={MultiPartParser.media_type: serializers.UploadSerializer}, responses={202: SourceSerializer}
    )
    def create(self, request: Request) -> Response:
        """Upload a file. It is read and compiled by a job."""
        fields = validated(serializers.UploadSerializer, request.data)
        if len(request.FILES.getlist("file")) > 1:
            raise Refusal("A request takes one file. Send each on its own, or all of them in a ZIP archive.")
        name = fields["name"] or fields["file"].name
        revision = upload(
            namesakes.free_name(name) if fields["separate"] else name,
            fields["file"],
            actor=self.actor,
            effective_on=fields.get("effective_on"),
            compile=fields["compile"],
            sent_as=fields["file"].name,
            groups=groups.checked_ids(fields.get("groups", []), self.viewer),
        )
        return _shown(revision.source, status=202)

    @extend_schema(responses=SourceSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        return _shown(self.get_object())

    @extend_schema(responses={202: serializers.CandidateSerializer})
    def destroy(self, request: Request, pk: str) -> Response:
        """Propose the source's retraction. Its past stays readable."""
        return proposed(actions.propose_retraction(self.get_object(), actor=self.actor))

    @extend_schema(request=serializers.SourceSettingsSerializer, responses={202: serializers.CandidateSerializer})
    def partial_update(self, request: Request, pk: str) -> Response:
        """Propose the source's authority, or what it amends."""
        if {"owner", "review_on"} & set(request.data if isinstance(request.data, Mapping) else ()):
            raise Refusal("The owner and the review date need no review. Set them with POST sources/ID/assign/.")
        source, fields = self.get_object(), validated(serializers.SourceSettingsSerializer, request.data)
        amends = get_object_or_404(Source, pk=fields["amends"]) if fields.get("amends") else None
        settings: dict[str, Any] = {
            "authority": fields.get("authority"),
            "amends_none": "amends" in fields and not amends,
        }
        return proposed(editing.configure_source(source, actor=self.actor, amends=amends, **settings))

    @extend_schema(request=None, responses=SourceSerializer)
    @action(detail=True, methods=["post"])
    def promote(self, request: Request, pk: str) -> Response:
        """Compile a search-only source."""
        upkeep.promote(source := self.get_object())
        auditing.record(self.actor, auditing.Kind.SOURCE, "promoted", source=source.pk)
        return _shown(source)

    @extend_schema(request=None, responses={202: SourceSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Read the stored file of a failed upload again."""
        upkeep.retry(source := self.get_object(), actor=self.actor)
        return _shown(source, status=202)

    @extend_schema(request=serializers.HiddenPartsSerializer, responses={202: SourceSerializer})
    @action(detail=True, methods=["post"])
    def hidden(self, request: Request, pk: str) -> Response:
        """Read the source again, with or without what its author hid. What that adds waits for an editor."""
        source, fields = self.get_object(), validated(serializers.HiddenPartsSerializer, request.data)
        upkeep.read_hidden_parts(source, actor=self.actor, include=fields["include"])
        return _shown(source, status=202)

    @extend_schema(request=None, responses={202: SourceSerializer})
    @action(detail=True, methods=["post"])
    def approved(self, request: Request, pk: str) -> Response:
        """Say that the latest upload is approved, although it is marked as a draft."""
        upkeep.approve_draft(source := self.get_object(), actor=self.actor)
        return _shown(source, status=202)

    @extend_schema(request=None, responses={202: SourceSerializer})
    @action(detail=True, methods=["post"])
    def join(self, request: Request, pk: str) -> Response:
        """Make the source the next revision of the one whose name it follows. That one is returned."""
        return _shown(successions.join(self.get_object(), actor=self.actor), status=202)

    @extend_schema(request=serializers.AssignmentSerializer, responses=SourceSerializer)
    @action(detail=True, methods=["post"])
    def assign(self, request: Request, pk: str) -> Response:
        """Set who answers for the source, or the day by which it should be read again. This needs no review."""
        source, fields = self.get_object(), validated(serializers.AssignmentSerializer, request.data)
        owner, review_on = fields.get("owner", source.owner), fields.get("review_on", source.review_on)
        upkeep.assign_source(source, actor=self.actor, owner=owner, review_on=review_on)
        return _shown(source)

    @extend_schema(responses=serializers.RetractionSerializer)
    @action(detail=True)
    def retraction(self, request: Request, pk: str) -> Response:
        """What retracting the source would do to the claims in force. Nothing is proposed."""
        return Response(serializers.RetractionSerializer(effects.of_retracting(self.get_object())).data)


class RevisionViewSet(TenantViewSet):
    role = Role.EDITOR  # a revision holds text that nobody has reviewed
    queryset = Revision.objects.all()

    @extend_schema(responses=serializers.RevisionSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(serializers.RevisionSerializer(self.get_object()).data)

    @extend_schema(request=serializers.EffectiveDateSerializer, responses={202: serializers.CandidateSerializer})
    def partial_update(self, request: Request, pk: str) -> Response:
        """Propose the day from which the revision applies."""
        day = validated(serializers.EffectiveDateSerializer, request.data)["effective_on"]
        return proposed(editing.redate_revision(self.get_object(), day, actor=self.actor))

    @extend_schema(responses={(200, "text/plain"): str})
    @action(detail=True)
    def text(self, request: Request, pk: str) -> HttpResponse:
        """The UTF-8 text whose bytes the offsets count."""
        return HttpResponse(self.get_object().text, content_type="text/plain; charset=utf-8")

    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    @action(detail=True)
    def original(self, request: Request, pk: str) -> FileResponse:
        """The file as it was uploaded."""
        revision = self.get_object()
        which = f"revision {revision.number}"
        auditing.record_export(self.actor, "an original file", source=revision.source_id, details=which)
        return as_attachment(revision)

    @extend_schema(parameters=[serializers.OffsetSerializer], responses=serializers.LocationSerializer)
    @action(detail=True)
    def location(self, request: Request, pk: str) -> Response:
        """Where an offset stands in the original file."""
        offset = validated(serializers.OffsetSerializer, request.query_params)["offset"]
        return Response({"location": self.get_object().locate(offset)})

    @extend_schema(responses=serializers.BriefingSerializer)
    @action(detail=True)
    def briefing(self, request: Request, pk: str) -> Response:
        """What the revision changes, the gravest first, and which other documents disagree with it."""
        return Response(serializers.BriefingSerializer(briefing_of(self.get_object())).data)

    @extend_schema(responses=serializers.CoverageSerializer)
    @action(detail=True)
    def coverage(self, request: Request, pk: str) -> Response:
        """What became of each sentence and row."""
        return Response(serializers.CoverageSerializer(coverage_of(self.get_object())).data)
