"""Routes by which editors read, rewrite and pin the sections of an article."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.editing import proposal, proposed
from curation.articles import editing
from curation.articles.planning import MAX_CLAIMS
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki.api.views import PageViewSet
from wiki.models import Page


class SectionSerializer(serializers.Serializer):
    position = serializers.IntegerField(source="stored.position", help_text="The opening's is 0.")
    heading = serializers.CharField(source="stored.draft.heading")
    text = serializers.CharField(help_text="One sentence, item or row a line, each with marks such as [1].")
    claims = serializers.ListField(source="anchors", child=serializers.CharField(), help_text="[1] is the first.")
    model = serializers.CharField(source="stored.draft.model", help_text="Empty if an editor wrote it.")
    is_pinned = serializers.BooleanField(source="stored.is_pinned")
    is_lapsed = serializers.BooleanField(help_text="A claim that it cites has gone, so readers see its claims.")


class RewriteSerializer(serializers.Serializer):
    position = serializers.IntegerField()
    text = serializers.CharField(max_length=editing.MAX_TEXT_LENGTH)
    claims = serializers.ListField(
        child=serializers.CharField(max_length=20),
        default=list,
        max_length=2 * MAX_CLAIMS,
        help_text="The anchors that the marks stand for. Left out, they are the section's.",
    )


class PinSerializer(serializers.Serializer):
    position = serializers.IntegerField()
    pinned = serializers.BooleanField(default=True)


class ArticleViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Page.objects.all()
    lookup_field, lookup_value_regex = PageViewSet.lookup_field, PageViewSet.lookup_value_regex

    @extend_schema(responses=SectionSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def sections(self, request: Request, slug: str) -> Response:
        """The published sections of the page's article."""
        return Response(SectionSerializer(editing.sections_of(self.get_object()), many=True).data)

    @proposal(RewriteSerializer)
    def rewrite(self, request: Request, slug: str) -> Response:
        """Replace a section's text, and pin it."""
        fields = validated(RewriteSerializer, request.data)
        return proposed(editing.rewrite_section(self.get_object(), actor=self.actor, **fields))

    @proposal(PinSerializer)
    def pin(self, request: Request, slug: str) -> Response:
        """No policy lets a model's text replace a pinned section."""
        fields = validated(PinSerializer, request.data)
        return proposed(editing.pin_section(self.get_object(), actor=self.actor, **fields))
