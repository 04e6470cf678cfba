"""A member's inbox, with what they follow and when they are mailed."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from rest_framework import serializers

from curation.api.notices import MailingSerializer
from curation.inbox.models import Mailing
from curation.notices import acknowledging, followers, mailing, reading
from tenants.api.base import checked
from tenants.errors import Refusal
from tenants.models import Role
from tenants.views import MemberRequest, back, form_view, screen_view
from wiki.models import Page
from wiki.views.parameters import paginate

NOTICES_SHOWN, ITEMS_SHOWN = 20, 3


class SeenForm(serializers.Serializer):
    seen_at = serializers.DateTimeField()


class SourceNameForm(serializers.Serializer):
    name = serializers.CharField()


@screen_view(Role.READER)
def inbox(request: MemberRequest) -> HttpResponse:
    member, seen_at = request.membership, timezone.now()
    listed = paginate(request, reading.notices_of(member).order_by("-id"), NOTICES_SHOWN)
    context = {
        "listed": listed,
        "notices": reading.show(list(listed), request.tenant, is_editor=request.is_editor, most=ITEMS_SHOWN),
        "has_unread": reading.unread(member).exists(),
        "seen_at": seen_at.isoformat(),
        "owed": acknowledging.owed_by(member),
        "follows": followers.follows_of(member),
        "sends_mail": settings.SENDS_MAIL,
        "mailings": Mailing.choices,
        "mailing": mailing.preference_of(member),
        "digest_hour": mailing.DIGEST_HOUR,
    }
    return render(request, "notices/inbox.html", context)


@screen_view(Role.READER)
def notice(request: MemberRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(reading.notices_of(request.membership), pk=pk)
    listed = paginate(request, reading.items_of(found))
    context = {
        "shown": reading.show([found], request.tenant, is_editor=request.is_editor, most=1)[0],
        "listed": listed,
        "items": reading.show_items(list(listed), request.tenant, is_editor=request.is_editor),
        "seen_at": found.updated_at.isoformat(),
    }
    return render(request, "notices/notice.html", context)


@form_view(Role.READER)
def mark_read(request: MemberRequest, pk: int | None = None) -> HttpResponse:
    own = reading.notices_of(request.membership)
    chosen = own if pk is None else own.filter(pk=get_object_or_404(own, pk=pk).pk)
    reading.mark_read(chosen, **checked(SeenForm, request.POST))
    return back(request)


@form_view(Role.READER)
def set_mailing(request: MemberRequest) -> HttpResponse:
    mailing.set_preference(request.membership, checked(MailingSerializer, request.POST)["mail"])
    messages.success(request, "Saved.")
    return back(request)


@form_view(Role.READER)
def follow_page(request: MemberRequest, slug: str) -> HttpResponse:
    followers.follow(request.membership, page=get_object_or_404(Page, slug=slug))
    messages.success(request, "You will get a notice when a change to this page takes effect.")
    return back(request)


@form_view(Role.READER)
def follow_source(request: MemberRequest) -> HttpResponse:
    name = checked(SourceNameForm, request.POST)["name"]
    if not (source := followers.followable_sources(is_reader=not request.is_editor).filter(name=name).first()):
        raise Refusal("No source has that name. A page lists its sources under “Compiled from”.")
    followers.follow(request.membership, source=source)
    messages.success(request, "You will get a notice when a change to this source takes effect.")
    return back(request)


@form_view(Role.READER)
def unfollow(request: MemberRequest, pk: int) -> HttpResponse:
    get_object_or_404(followers.follows_of(request.membership), pk=pk).delete()
    return back(request)
