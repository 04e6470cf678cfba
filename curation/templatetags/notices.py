"""What other screens show of notices."""

from typing import Any

from django import template
from django.template import RequestContext

from curation.inbox.models import Follow
from curation.notices import reading
from sources.models import Source
from tenants.scope import current_tenant_id, tenant_scope
from tenants.viewers import viewing_as
from tenants.views import MemberRequest
from wiki.models import Page

register = template.Library()


@register.simple_tag
def unread_count(request: MemberRequest) -> int:
    if current_tenant_id():
        return reading.unread(request.membership).count()
    with viewing_as(request.viewer), tenant_scope(request.tenant.pk):  # An error page comes after the view's scope.
        return reading.unread(request.membership).count()


@register.inclusion_tag("notices/follow.html", takes_context=True)
def follow_button(context: RequestContext, page: Page | None = None, source: Source | None = None) -> dict[str, Any]:
    member = context.request.membership  # type: ignore[attr-defined]
    follow = Follow.objects.filter(user=member.user_id, page=page, source=source).first()
    return {"follow": follow, "page": page, "source": source}
