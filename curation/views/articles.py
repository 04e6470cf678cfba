"""The screen on which editors rewrite and pin the sections of an article."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from curation.api.articles import PinSerializer, RewriteSerializer
from curation.articles import editing
from curation.views.editing import proposed
from tenants.api.base import checked
from tenants.models import Role
from tenants.views import MemberRequest, form_view, screen_view
from wiki.models import Page


@screen_view(Role.EDITOR)
def edit_article(request: MemberRequest, slug: str) -> HttpResponse:
    page = get_object_or_404(Page, slug=slug)
    context = {"page": page, "sections": editing.sections_of(page), "max_length": editing.MAX_TEXT_LENGTH}
    return render(request, "curation/edit_article.html", context)


@form_view(Role.EDITOR)
def rewrite_section(request: MemberRequest, slug: str) -> HttpResponse:
    page, fields = get_object_or_404(Page, slug=slug), checked(RewriteSerializer, request.POST)
    return proposed(request, editing.rewrite_section(page, actor=request.actor, **fields), page)


@form_view(Role.EDITOR)
def pin_section(request: MemberRequest, slug: str) -> HttpResponse:
    page, fields = get_object_or_404(Page, slug=slug), checked(PinSerializer, request.POST)
    return proposed(request, editing.pin_section(page, actor=request.actor, **fields), page)
