"""Routes by which editors propose changes to claims and pages. Each answers 202 with its candidate."""

from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.serializers import CandidateSerializer
from curation.models import Candidate, Resolution
from curation.review import editing, typed_text, undoing
from sources.limits import MAX_TITLE_LENGTH, MAX_TYPED_LENGTH
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from wiki.api.views import ClaimViewSet, PageViewSet
from wiki.models import Answer, Claim, Event, Page


class TextSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_TYPED_LENGTH)


class AdditionSerializer(TextSerializer):
    section = serializers.ListField(
        child=serializers.CharField(max_length=MAX_TITLE_LENGTH), default=list, max_length=5
    )


class TitleSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=MAX_TITLE_LENGTH)


class SplitSerializer(TitleSerializer):
    claims = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=400, help_text="Anchors.")


class DestinationSerializer(serializers.Serializer):
    page = serializers.CharField(help_text="A slug.")


class SettlementSerializer(serializers.Serializer):
    other = serializers.CharField(help_text="The anchor of the claim that disputes this one.")
    resolution = serializers.ChoiceField(Resolution.choices, help_text="`keep` keeps this claim, `replace` the other.")


def proposed(candidate: Candidate) -> Response:
    return Response(CandidateSerializer(candidate).data, status=202)


def proposal(body: type[serializers.Serializer[Any]] | None) -> Callable[[Any], Any]:
    schema = extend_schema(request=body, responses={202: CandidateSerializer})
    return lambda method: schema(action(detail=True, methods=["post"])(method))


class PageEditViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Page.objects.all()
    lookup_field, lookup_value_regex = PageViewSet.lookup_field, PageViewSet.lookup_value_regex

    @proposal(AdditionSerializer)
    def add(self, request: Request, slug: str) -> Response:
        """The text becomes a source of its own, in the editor's name."""
        fields = validated(AdditionSerializer, request.data)
        return proposed(typed_text.add_claim(self.get_object(), actor=self.actor, **fields))

    @proposal(TitleSerializer)
    def rename(self, request: Request, slug: str) -> Response:
        title = validated(TitleSerializer, request.data)["title"]
        return proposed(editing.rename_page(self.get_object(), title, actor=self.actor))

    @proposal(DestinationSerializer)
    def merge(self, request: Request, slug: str) -> Response:
        """Merge this page into another. Its address then redirects there."""
        into = get_object_or_404(Page, slug=validated(DestinationSerializer, request.data)["page"])
        return proposed(editing.merge_pages(self.get_object(), into, actor=self.actor))

    @proposal(SplitSerializer)
    def split(self, request: Request, slug: str) -> Response:
        """Move some of this page's claims to a new page."""
        fields = validated(SplitSerializer, request.data)
        claims = [get_object_or_404(Claim, anchor=anchor) for anchor in dict.fromkeys(fields["claims"])]
        return proposed(editing.split_page(self.get_object(), fields["title"], claims, actor=self.actor))


class ClaimEditViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Claim.objects.all()
    lookup_field, lookup_value_regex = ClaimViewSet.lookup_field, ClaimViewSet.lookup_value_regex

    @proposal(TextSerializer)
    def correct(self, request: Request, anchor: str) -> Response:
        text = validated(TextSerializer, request.data)["text"]
        return proposed(typed_text.correct_claim(self.get_object(), text, actor=self.actor))

    @proposal(None)
    def remove(self, request: Request, anchor: str) -> Response:
        return proposed(editing.remove_claim(self.get_object(), actor=self.actor))

    @proposal(DestinationSerializer)
    def move(self, request: Request, anchor: str) -> Response:
        page = get_object_or_404(Page, slug=validated(DestinationSerializer, request.data)["page"])
        return proposed(editing.move_claim(self.get_object(), page, actor=self.actor))

    @proposal(SettlementSerializer)
    def resolve(self, request: Request, anchor: str) -> Response:
        """Settle a published dispute, at once."""
        fields = validated(SettlementSerializer, request.data)
        other = get_object_or_404(Claim, anchor=fields["other"])
        return proposed(editing.resolve_dispute(self.get_object(), other, fields["resolution"], actor=self.actor))


class EventEditViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Event.objects.all()

    @proposal(None)
    def undo(self, request: Request, pk: str) -> Response:
        """Undo what this event's candidate did to the claims that its page shows."""
        return proposed(undoing.undo_event(self.get_object(), actor=self.actor))

    @proposal(None)
    def restore(self, request: Request, pk: str) -> Response:
        """Put the page's own claims back as they stood at the time of this event."""
        event = self.get_object()
        return proposed(editing.restore_page(event.page, event.created_at, actor=self.actor))


class AnswerEditViewSet(TenantViewSet):
    role = Role.EDITOR
    queryset = Answer.objects.all()

    @proposal(None)
    def file(self, request: Request, pk: str) -> Response:
        """Propose the answer as a page. It cites the answer's claims, and goes stale with them."""
        return proposed(editing.file_answer(self.get_object(), actor=self.actor))
