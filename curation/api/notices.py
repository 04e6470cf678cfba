"""Routes for the notices of a key's holder, and for what they follow."""

from typing import Any

from django.conf import settings
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from curation.inbox.models import Follow, Item, Mailing, Notice
from curation.notices import followers, mailing, reading
from tenants.api.base import TenantViewSet, validated
from tenants.models import Role
from tenants.sql import MAX_ID
from wiki.models import Page

MOST_ITEMS = 1000


class ToldChangeSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    old = serializers.CharField(help_text="Empty for a new claim. In a conflict, what the owner's source says.")
    new = serializers.CharField(help_text="Empty for a withdrawn claim. In a conflict, what the other source says.")
    caveat = serializers.CharField(help_text="Empty if this is how the rule stands today.")


class NoticeItemSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Item.Kind.values)
    headline = serializers.CharField()
    path = serializers.CharField(help_text="Of the screen that has more, if the holder may open one.")
    changes = ToldChangeSerializer(many=True, help_text="The gravest first.")
    more_changes = serializers.IntegerField()
    request = serializers.IntegerField(
        allow_null=True, help_text="The id under `acknowledgements/`, if it asks for one."
    )


class NoticeSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="notice.pk")
    title = serializers.CharField()
    created_at = serializers.DateTimeField(source="notice.created_at")
    read_at = serializers.DateTimeField(source="notice.read_at", allow_null=True)
    mailed_at = serializers.DateTimeField(source="notice.mailed_at", allow_null=True)
    items = NoticeItemSerializer(many=True)
    more_items = serializers.IntegerField()


class NoticeFilterSerializer(serializers.Serializer):
    unread = serializers.BooleanField(default=False)


class MarkedSerializer(serializers.Serializer):
    marked = serializers.IntegerField()


class MailingSerializer(serializers.Serializer):
    mail = serializers.ChoiceField(Mailing.choices)
    sends_mail = serializers.BooleanField(read_only=True, help_text="False if this Trail has no mail server.")


class FollowingSerializer(serializers.Serializer):
    page = serializers.CharField(required=False, help_text="A slug.")
    source = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID)  # type: ignore[assignment]

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if len(fields) != 1:
            raise serializers.ValidationError("Give either a page or a source.")
        return fields


class FollowedSerializer(serializers.ModelSerializer):
    page = serializers.CharField(source="page.slug", allow_null=True)

    class Meta:
        model = Follow
        fields = ["id", "page", "source"]


class NoticeViewSet(TenantViewSet):
    role = Role.READER
    queryset = Notice.objects.none()

    @extend_schema(parameters=[NoticeFilterSerializer], responses=NoticeSerializer(many=True))
    def list(self, request: Request) -> Response:
        """Those of the key's holder, oldest first, each with its first ten items."""
        only_unread = validated(NoticeFilterSerializer, request.query_params)["unread"]
        notices = (reading.unread if only_unread else reading.notices_of)(self.key.membership)
        shown = reading.show(self.paginate_queryset(notices) or [], self.key.tenant, is_editor=not self.actor.is_reader)
        return self.get_paginated_response(NoticeSerializer(shown, many=True).data)

    @extend_schema(responses=NoticeSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        """With up to 1,000 items."""
        notice = get_object_or_404(reading.notices_of(self.key.membership), pk=pk)
        shown = reading.show([notice], self.key.tenant, is_editor=not self.actor.is_reader, most=MOST_ITEMS)
        return Response(NoticeSerializer(shown[0]).data)

    @extend_schema(request=None, responses=MarkedSerializer)
    @action(detail=True, methods=["post"])
    def read(self, request: Request, pk: str) -> Response:
        """Mark it as read. If it has not been mailed, it will not be."""
        own = reading.notices_of(self.key.membership)
        return Response({"marked": reading.mark_read(own.filter(pk=get_object_or_404(own, pk=pk).pk))})

    @extend_schema(operation_id="notices_read_all", request=None, responses=MarkedSerializer)
    @action(detail=False, methods=["post"], url_path="read")
    def read_all(self, request: Request) -> Response:
        return Response({"marked": reading.mark_read(reading.notices_of(self.key.membership))})

    @extend_schema(responses=MailingSerializer)
    @action(detail=False)
    def mail(self, request: Request) -> Response:
        """When the key's holder is sent their notices by mail."""
        return Response({"mail": mailing.preference_of(self.key.membership), "sends_mail": settings.SENDS_MAIL})

    @extend_schema(request=MailingSerializer, responses=MailingSerializer)
    @mail.mapping.put
    def set_mail(self, request: Request) -> Response:
        mailing.set_preference(self.key.membership, validated(MailingSerializer, request.data)["mail"])
        return self.mail(request)


class FollowViewSet(TenantViewSet):
    role = Role.READER
    queryset = Follow.objects.none()

    @extend_schema(responses=FollowedSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The pages and sources that the key's holder follows."""
        return self.paginated(followers.follows_of(self.key.membership), FollowedSerializer)

    @extend_schema(request=FollowingSerializer, responses={201: FollowedSerializer})
    def create(self, request: Request) -> Response:
        """Be told whenever a change to it takes effect."""
        fields, member = validated(FollowingSerializer, request.data), self.key.membership
        if "page" in fields:
            follow = followers.follow(member, page=get_object_or_404(Page, slug=fields["page"]))
        else:
            sources = followers.followable_sources(is_reader=self.actor.is_reader)
            follow = followers.follow(member, source=get_object_or_404(sources, pk=fields["source"]))
        return Response(FollowedSerializer(follow).data, status=201)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, pk: str) -> Response:
        get_object_or_404(followers.follows_of(self.key.membership), pk=pk).delete()
        return Response(status=204)
