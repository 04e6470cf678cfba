"""Routes that only read: the overview, the graph, the history of pages and claims, and the auditor's report."""

from datetime import date
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.serializers import CandidateSerializer
from curation.models import Candidate
from curation.reports import auditors, overview, rejections, timeline
from sources.models import Source
from tenants.api.base import TenantViewSet, validated
from tenants.api.serializers import DayField
from tenants.models import Role
from tenants.sql import MAX_ID
from wiki.api.serializers import ClocksSerializer
from wiki.api.views import ClaimViewSet, PageViewSet, WikiViewSet
from wiki.history import differences, lineage
from wiki.models import Claim, Page
from wiki.pages import graph


class GrowthSerializer(serializers.Serializer):
    day = serializers.DateField()
    quotes = serializers.IntegerField()


class OverviewSerializer(serializers.Serializer):
    health = serializers.DictField(child=serializers.IntegerField())
    growth = GrowthSerializer(many=True)


class NodeSerializer(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    is_topic = serializers.BooleanField()
    backlinks = serializers.IntegerField()


class GraphSerializer(serializers.Serializer):
    nodes = NodeSerializer(many=True)
    links = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()), help_text="From and to, as positions in `nodes`."
    )


class OverviewViewSet(WikiViewSet):
    pagination_class = None

    @extend_schema(responses=OverviewSerializer)
    @action(detail=False)
    def overview(self, request: Request) -> Response:
        """Counts of pages, claims, sources, stale and disputed claims and orphans, and growth by day."""
        growth = [{"day": day, "quotes": quotes} for day, quotes in overview.growth()]
        return Response(OverviewSerializer({"health": vars(overview.health()), "growth": growth}).data)

    @extend_schema(parameters=[ClocksSerializer], responses=GraphSerializer)
    @action(detail=False)
    def graph(self, request: Request) -> Response:
        return Response(GraphSerializer(graph.whole(self.moment)).data)


class PointsSerializer(serializers.Serializer):
    before = serializers.CharField(help_text="An event's sequence number, a timestamp, or a day on which it applied.")
    after = serializers.CharField(default="", help_text="Likewise. By default, today.")


class LineSerializer(serializers.Serializer):
    section = serializers.CharField()
    text = serializers.CharField()
    anchor = serializers.CharField()


class DifferenceSerializer(serializers.Serializer):
    old = LineSerializer(allow_null=True)
    new = LineSerializer(allow_null=True)


class ComparisonSerializer(serializers.Serializer):
    differences = DifferenceSerializer(many=True)


class ExplainedEventSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="event.pk")
    sequence = serializers.IntegerField(source="event.sequence")
    created_at = serializers.DateTimeField(source="event.created_at")
    by_date = serializers.BooleanField(source="event.by_date", help_text="It took effect or lapsed at this time.")
    past_day = serializers.DateField(source="event.past_day", allow_null=True, help_text="If it changed only the past.")
    candidate = CandidateSerializer()


class PageHistoryViewSet(WikiViewSet):
    queryset = Page.objects.all()
    lookup_field, lookup_value_regex = PageViewSet.lookup_field, PageViewSet.lookup_value_regex
    action_roles = {"rejections": Role.EDITOR}

    @extend_schema(responses=ExplainedEventSerializer(many=True))
    @action(detail=True)
    def timeline(self, request: Request, slug: str) -> Response:
        """The page's events, oldest first, each with who approved it and why."""
        steps = timeline.explained(self.paginate_queryset(timeline.events(self.get_object())) or ())
        return self.get_paginated_response(ExplainedEventSerializer(steps, many=True).data)

    @extend_schema(responses=CandidateSerializer(many=True))
    @action(detail=True)
    def rejections(self, request: Request, slug: str) -> Response:
        """The changes to this page that were rejected, newest first, each with its reason."""
        return self.paginated(rejections.of_page(self.get_object()), CandidateSerializer)

    @extend_schema(parameters=[PointsSerializer], responses=ComparisonSerializer)
    @action(detail=True)
    def diff(self, request: Request, slug: str) -> Response:
        """The claims that differ between two points."""
        page, points = self.get_object(), validated(PointsSerializer, request.query_params)
        before, after = (differences.state_of(page, points[name]) for name in ("before", "after"))
        return Response(ComparisonSerializer(differences.PageDiff(before, after)).data)


class VersionSerializer(serializers.Serializer):
    anchor = serializers.CharField()
    text = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    published_at = serializers.DateTimeField()
    valid_from = serializers.DateField(allow_null=True)
    valid_to = serializers.DateField(allow_null=True)
    is_withdrawn = serializers.BooleanField()
    is_undone = serializers.BooleanField(help_text="The decision that published it was taken back.")
    in_force = serializers.BooleanField()


class VersionsSerializer(serializers.Serializer):
    versions = VersionSerializer(many=True)


class ClaimHistoryViewSet(WikiViewSet):
    queryset = Claim.objects.all()
    lookup_field, lookup_value_regex = ClaimViewSet.lookup_field, ClaimViewSet.lookup_value_regex

    @extend_schema(parameters=[ClocksSerializer], responses=VersionsSerializer)
    @action(detail=True)
    def lineage(self, request: Request, anchor: str) -> Response:
        """Each wording of this claim, and of those that came before and after it, newest first."""
        found = timeline.with_undone(lineage.versions(self.get_object(), self.moment))
        versions = [version._asdict() | {"is_undone": bool(undone)} for version, undone in found]
        return Response(VersionsSerializer({"versions": versions}).data)


class PeriodSerializer(serializers.Serializer):
    source = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)  # type: ignore[assignment]
    since = DayField(required=False)
    until = DayField(required=False)

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if fields.get("since", date.min) > fields.get("until", date.max):
            raise serializers.ValidationError(f"The period starts on {fields['since']}, which is after its end.")
        return fields


class QuoteSerializer(serializers.Serializer):
    anchor = serializers.CharField(help_text="Empty if the words were never published.")
    text = serializers.CharField()
    section = serializers.ListField(child=serializers.CharField())
    source = serializers.CharField()  # type: ignore[assignment]
    revision = serializers.IntegerField(help_text="Its number.")
    sha256 = serializers.CharField(help_text="Of the uploaded file.")
    effective_on = serializers.DateField(allow_null=True)
    context = serializers.ListField(child=serializers.CharField(), help_text="What governs it.")  # type: ignore[assignment]
    links = serializers.ListField(child=serializers.CharField(), help_text="Where its links lead.")
    topic = serializers.CharField(help_text="What its claim takes from the title and the other headings.")


class QuoteChangeSerializer(serializers.Serializer):
    old = QuoteSerializer(allow_null=True, help_text="It left force.")
    new = QuoteSerializer(allow_null=True, help_text="It came into force.")
    kept = QuoteSerializer(allow_null=True, help_text="It stayed in force.")
    refused = QuoteSerializer(allow_null=True, help_text="It was proposed, and did not come into force.")


class ReportEntrySerializer(serializers.Serializer):
    candidate = CandidateSerializer()
    proposed_by = serializers.CharField(source="candidate.changeset.proposed_by")
    changes = QuoteChangeSerializer(many=True)


class ReportViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Candidate.objects.none()

    @extend_schema(parameters=[PeriodSerializer], responses=ReportEntrySerializer(many=True))
    def list(self, request: Request) -> Response:
        """For an auditor: each decision in a period, with the quotes on both sides and their files' hashes."""
        fields: dict[str, Any] = validated(PeriodSerializer, request.query_params)
        if "source" in fields:
            fields["source"] = get_object_or_404(Source, pk=fields["source"])
        entries = auditors.entries(self.paginate_queryset(auditors.decisions(**fields)) or ())
        return self.get_paginated_response(ReportEntrySerializer(entries, many=True).data)
