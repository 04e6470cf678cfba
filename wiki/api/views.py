from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from sources.models import Source
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki.answers import feedback
from wiki.answers.asking import ask
from wiki.answers.computed.executor import execute
from wiki.answers.computed.query import Query
from wiki.api import serializers
from wiki.api.serializers import ClaimSerializer, ClocksSerializer, moment_of
from wiki.clocks import Moment, in_force
from wiki.history import lineage
from wiki.history.lineage import lineage_of
from wiki.models import Answer, Claim, Evidence, Page
from wiki.pages import addresses, claims, gathering, graph, listing, showing
from wiki.pages.index import index_tree
from wiki.pages.links import Links
from wiki.pages.markdown import to_markdown
from wiki.search.searching import search

MERGED = OpenApiResponse(description="The page has been merged into the one at `Location`.")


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

    @extend_schema(parameters=[serializers.PageFilterSerializer], responses=serializers.PageSerializer(many=True))
    def list(self, request: Request) -> Response:
        filters = validated(serializers.PageFilterSerializer, request.query_params)
        listed = listing.listed(moment_of(filters))
        if "title" in filters:
            listed = listed.filter(Q(shown_title__icontains=filters["title"]))
        return self.paginated(listed, serializers.PageSerializer)

    @extend_schema(parameters=[ClocksSerializer], responses={200: serializers.WholePageSerializer, 302: MERGED})
    def retrieve(self, request: Request, slug: str) -> Response:
        moment = self.moment
        shown = showing.show(get_object_or_404(Page, slug=slug), moment)
        if not shown.markdown and (elsewhere := addresses.destination(shown.page, moment)):
            return _redirect(request, "api-page-detail", elsewhere)
        if not shown.markdown:
            raise Http404("This page has no claims at that time.")
        weights = {target.slug: weight for target, weight in sorted(shown.links.items(), key=lambda link: -link[1])}
        page: dict[str, Any] = {
            **vars(shown),
            "slug": shown.page.slug,
            "markdown": shown.markdown,
            "links": list(weights),
            "link_weights": weights,
            "backlinks": [target.slug for target in graph.backlinks(shown.page, Links(moment))],
        }
        return Response(serializers.WholePageSerializer(page).data)

    @extend_schema(parameters=[ClocksSerializer], responses=ClaimSerializer(many=True))
    @action(detail=True)
    def mentions(self, request: Request, slug: str) -> Response:
        """All the claims of other pages that mention this one."""
        moment, page = self.moment, get_object_or_404(Page, slug=slug)
        if elsewhere := addresses.destination(page, moment):
            return _redirect(request, "api-page-mentions", elsewhere)
        return self.claims_with(gathering.mentions_of(page, moment), moment)


def _redirect(request: Request, route: str, page: Page) -> Response:
    address = f"{reverse(route, args=[page.slug])}?{request.GET.urlencode()}"
    return Response(status=302, headers={"Location": address.rstrip("?")})


class ClaimViewSet(WikiViewSet):
    queryset = Claim.objects.none()
    lookup_field = "anchor"
    lookup_value_regex = r"claim-\w+"

    @extend_schema(parameters=[serializers.ClaimFilterSerializer], responses=ClaimSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The claims in force."""
        filters = validated(serializers.ClaimFilterSerializer, request.query_params)
        evidence = in_force(moment := moment_of(filters))
        if "source" in filters:
            evidence = evidence.filter(source=get_object_or_404(Source, pk=filters["source"]))
        return self.claims_with(evidence, moment)

    @extend_schema(parameters=[ClocksSerializer], responses=serializers.LineageSerializer)
    def retrieve(self, request: Request, anchor: str) -> Response:
        """Any claim that was ever published. One that is out of force names its successors."""
        if not (lineage := lineage_of(get_object_or_404(Claim, anchor=anchor), self.moment)):
            raise Http404("This claim had not been published at that time.")
        return Response(serializers.LineageSerializer(lineage).data)


class AnswerViewSet(TenantViewSet):
    role = Role.EDITOR  # these are other people's questions
    action_roles = {"give_feedback": Role.READER}
    queryset = Answer.objects.none()

    @extend_schema(request=serializers.FeedbackSerializer, responses=serializers.FeedbackSerializer)
    @action(detail=True, methods=["post"], url_path="feedback")
    def give_feedback(self, request: Request, pk: str) -> Response:
        """Tell the editors that an answer to this key helped, or is wrong."""
        answer = get_object_or_404(Answer, pk=pk, asked_by=self.actor.name)
        given = feedback.give(answer, **validated(serializers.FeedbackSerializer, request.data))
        return Response(serializers.FeedbackSerializer(given).data)

    @extend_schema(responses=serializers.OvertakenAnswerSerializer(many=True))
    @action(detail=False)
    def overtaken(self, request: Request) -> Response:
        """Past answers that rested on a claim which has since changed, and who was given them."""
        return self.paginated(lineage.overtaken_answers(), serializers.OvertakenAnswerSerializer)


class QueryViewSet(TenantViewSet):
    role = Role.READER

    @extend_schema(request=serializers.QueryRequestSerializer, responses={200: serializers.ComputationSerializer})
    def create(self, request: Request) -> Response:
        """Compute over all the claims in force. Nothing is stored."""
        fields = validated(serializers.QueryRequestSerializer, request.data)
        query, moment = Query.from_json(fields["query"]), moment_of(fields)
        computation = execute(query, moment)
        return Response(serializers.ComputationSerializer(computation).data)


class WholeWikiViewSet(WikiViewSet):
    pagination_class = None

    @extend_schema(parameters=[ClocksSerializer], responses=serializers.IndexSerializer)
    @action(detail=False)
    def index(self, request: Request) -> Response:
        return Response({"markdown": to_markdown(index_tree(self.moment))})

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
        with self.outside_scope():
            reply = ask(self.key.tenant_id, actor=self.actor, **fields)
        return Response(serializers.ReplySerializer(reply).data)
