"""What the wiki's screens show of notices, which their views cannot import."""

from django import template

from curation.notices import followers
from tenants.views import MemberRequest
from wiki.models import Page

register = template.Library()


@register.simple_tag
def own_follow(request: MemberRequest, page: Page) -> int | None:
    return followers.follows_of(request.membership).filter(page=page).values_list("pk", flat=True).first()
