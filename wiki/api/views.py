from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from sources.models import Source
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki import claims, pages
from wiki.api import serializers
from wiki.api.serializers import ClaimSerializer, ClocksSerializer, moment_of
from wiki.ask.answering import ask, search
from wiki.clocks import Moment, in_force
from wiki.index import index_markdown
from wiki.models import Claim, Event, Evidence, Page


class WikiViewSet(TenantViewSet):
    role = Role.READER

    @property
    def moment(self) -> Moment:
        return moment_of(validated(ClocksSerializer, self.request.query_params))

    def claims_with(self, evidence: QuerySet[Evidence], moment: Moment) -> Response:
        supported = Claim.objects.filter(Exists(evidence.filter(claim=OuterRef("pk"))))
        ids = [claim.pk for claim in self.paginate_queryset(supported) or ()]
        return self.get_paginated_response(ClaimSerializer(claims.show(ids, moment), many=True).data)


class PageViewSet(WikiViewSet):
    queryset = Page.objects.none()
    lookup_field = "slug"
    lookup_value_regex = r"[^/\x00]+"

    @extend_schema(parameters=[ClocksSerializer], responses=serializers.PageSerializer(many=True))
    def list(self, request: Request) -> Response:
        return self.paginated(pages.listed(self.moment), serializers.PageSerializer)

    @extend_schema(parameters=[ClocksSerializer], responses=serializers.WholePageSerializer)
    def retrieve(self, request: Request, slug: str) -> Response:
        moment = self.moment
        shown = pages.show(get_object_or_404(Page, slug=slug), moment)
        if not shown.markdown:
            raise Http404("This page has no claims at that time.")
        weights = {target.slug: weight for target, weight in sorted(shown.links.items(), key=lambda link: -link[1])}
        page: dict[str, Any] = {
            **vars(shown),
            "slug": shown.page.slug,
            "links": list(weights),
            "link_weights": weights,
            "backlinks": [target.slug for target in pages.backlinks(shown.page, moment)],
        }
        return Response(serializers.WholePageSerializer(page).data)

    @extend_schema(responses=serializers.EventSerializer(many=True))
    @action(detail=True)
    def events(self, request: Request, slug: str) -> Response:
        """Every state that the page has had, oldest first."""
        events = get_object_or_404(Page, slug=slug).events.select_related("page")
        return self.paginated(events, serializers.EventSerializer)

    @extend_schema(parameters=[ClocksSerializer], responses=ClaimSerializer(many=True))
    @action(detail=True)
    def mentions(self, request: Request, slug: str) -> Response:
        """All the claims of other pages that mention this one."""
        moment = self.moment
        return self.claims_with(pages.mentions_of(get_object_or_404(Page, slug=slug), moment), moment)


class ClaimViewSet(WikiViewSet):
    queryset = Claim.objects.none()

    @extend_schema(parameters=[serializers.ClaimFilterSerializer], responses=ClaimSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The claims in force."""
        filters = validated(serializers.ClaimFilterSerializer, request.query_params)
        evidence = in_force(moment := moment_of(filters))
        if "source" in filters:
            evidence = evidence.filter(source=get_object_or_404(Source, pk=filters["source"]))
        return self.claims_with(evidence, moment)


class LogViewSet(WikiViewSet):
    queryset = Event.objects.none()

    @extend_schema(responses=serializers.LogEntrySerializer(many=True))
    def list(self, request: Request) -> Response:
        """Every event, oldest first."""
        return self.paginated(Event.objects.select_related("page").defer("markdown"), serializers.LogEntrySerializer)


class WholeWikiViewSet(WikiViewSet):
    pagination_class = None

    @extend_schema(parameters=[ClocksSerializer], responses=serializers.IndexSerializer)
    @action(detail=False)
    def index(self, request: Request) -> Response:
        return Response({"markdown": index_markdown(self.moment)})

    @extend_schema(parameters=[serializers.SearchSerializer], responses=serializers.SearchResultsSerializer)
    @action(detail=False)
    def search(self, request: Request) -> Response:
        """Claims that match by words or by meaning, best first."""
        fields = validated(serializers.SearchSerializer, request.query_params)
        found = search(fields["q"], moment_of(fields), limit=fields["limit"])
        return Response(serializers.SearchResultsSerializer({"results": found, "next": None}).data)

    @extend_schema(request=serializers.QuestionSerializer, responses=serializers.ReplySerializer)
    @action(detail=False, methods=["post"])
    def ask(self, request: Request) -> Response:
        fields = validated(serializers.QuestionSerializer, request.data)
        reply = ask(fields["question"], moment_of(fields), actor=self.actor, limit=fields["limit"])
        return Response(serializers.ReplySerializer(reply).data)
