"""Marks on restricted text, and the choice of groups. In a wiki with no groups they show nothing."""

from collections.abc import Collection
from typing import Any

from django import template
from django.template import RequestContext
from django.utils.html import format_html

from sources import audiences
from tenants import groups
from tenants.models import Group
from wiki.models import Evidence

register = template.Library()


@register.simple_tag(takes_context=True)
def restriction(context: RequestContext, ids: Collection[int]) -> str:
    if not ids:
        return ""
    request: Any = context.request
    known = request.__dict__.setdefault("group_names", {})  # a list has the same few again and again
    if (key := frozenset(ids)) not in known:
        known[key] = groups.names_of(ids)
    return format_html(' <span class="badge restricted">only {}</span>', known[key])


@register.filter
def audience(evidence: list[Evidence]) -> audiences.Audience:
    """Those who may read a claim with this evidence."""
    return audiences.of_any(row.source.groups for row in evidence)


@register.simple_tag(takes_context=True)
def own_groups(context: RequestContext) -> list[Group]:
    request: Any = context.request
    return list(groups.within_reach(request.viewer))
