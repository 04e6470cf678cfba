"""Routes for the log. An event never changes, so whether it has been undone is read from its candidate."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from curation.reports.timeline import with_undos
from tenants.api.base import validated
from tenants.sql import MAX_ID
from wiki.api.serializers import DiffFilterSerializer, DiffSerializer, TimestampField
from wiki.api.views import PageViewSet, WikiViewSet
from wiki.history.differences import PageDiff, state_after
from wiki.models import Event, Page


class LogEntrySerializer(serializers.ModelSerializer):
    page = serializers.CharField(source="page.slug")
    undone_by = serializers.IntegerField(allow_null=True, help_text="The candidate that has since undone its own.")
    partly_undone_by = serializers.IntegerField(allow_null=True, help_text="The same, for an undo on one page only.")
    undoes = serializers.ListField(child=serializers.IntegerField(), help_text="The candidates that it takes back.")

    class Meta:
        model = Event
        fields = [
            *"id sequence page title previous candidate actor created_at by_date past_day chain_digest".split(),
            *("undone_by", "partly_undone_by", "undoes"),
        ]


class EventSerializer(LogEntrySerializer):
    class Meta(LogEntrySerializer.Meta):
        fields = [*LogEntrySerializer.Meta.fields, "markdown"]


class EventFilterSerializer(serializers.Serializer):
    page = serializers.CharField(required=False, source="page__slug", help_text="A slug.")
    candidate = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    since = TimestampField(required=False, source="created_at__gte")
    until = TimestampField(required=False, source="created_at__lt", ends_day=True)


class FeedFilterSerializer(serializers.Serializer):
    cursor = serializers.IntegerField(
        default=0, min_value=0, max_value=MAX_ID, help_text="From the last reply. 0 starts at the first event."
    )
    page_size = serializers.IntegerField(default=50, min_value=1, max_value=200)


class FeedSerializer(serializers.Serializer):
    results = EventSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Null when there is no more for now.")
    cursor = serializers.IntegerField(help_text="Keep it, and ask from it later. It is the last `sequence` given.")


class EventViewSet(WikiViewSet):
    queryset = Event.objects.none()

    @extend_schema(parameters=[EventFilterSerializer], responses=LogEntrySerializer(many=True))
    def list(self, request: Request) -> Response:
        """The log: every event, oldest first."""
        events = Event.objects.filter(**validated(EventFilterSerializer, request.query_params))
        return self.paginated(with_undos(events).defer("markdown"), LogEntrySerializer)

    @extend_schema(responses=EventSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(EventSerializer(get_object_or_404(with_undos(Event.objects.all()), pk=pk)).data)

    @extend_schema(parameters=[DiffFilterSerializer], responses=DiffSerializer)
    @action(detail=True)
    def diff(self, request: Request, pk: str) -> Response:
        event = get_object_or_404(Event, pk=pk)
        since = validated(DiffFilterSerializer, request.query_params)
        before = get_object_or_404(Event, pk=since["since"]) if since else event.earlier()
        return Response(DiffSerializer(PageDiff(state_after(before), state_after(event))).data)


class PageEventViewSet(WikiViewSet):
    queryset = Page.objects.none()
    lookup_field, lookup_value_regex = PageViewSet.lookup_field, PageViewSet.lookup_value_regex

    @extend_schema(responses=EventSerializer(many=True))
    @action(detail=True)
    def events(self, request: Request, slug: str) -> Response:
        """Every state that the page has had, oldest first."""
        events = with_undos(get_object_or_404(Page, slug=slug).events.all())
        return self.paginated(events, EventSerializer)


class FeedViewSet(WikiViewSet):
    pagination_class = None

    @extend_schema(parameters=[FeedFilterSerializer], responses=FeedSerializer)
    @action(detail=False)
    def feed(self, request: Request) -> Response:
        """Every change to a page after a cursor, in order. Events are numbered under a lock, so none comes late."""
        fields = validated(FeedFilterSerializer, request.query_params)
        later = with_undos(Event.objects.filter(sequence__gt=fields["cursor"])).order_by("sequence")
        found = list(later[: fields["page_size"] + 1])
        events = found[: fields["page_size"]]
        cursor = events[-1].sequence if events else fields["cursor"]
        more = replace_query_param(request.build_absolute_uri(), "cursor", cursor) if found != events else None
        return Response(FeedSerializer({"results": events, "next": more, "cursor": cursor}).data)
