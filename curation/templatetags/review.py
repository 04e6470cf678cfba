"""What the wiki's screens show of the queue and the inbox, which their views cannot import."""

from contextlib import ExitStack
from typing import Any

from django import template
from django.db.models import Func, IntegerField, QuerySet, Subquery, Value

from curation.models import Candidate, Status
from curation.notices import reading
from curation.reports.timeline import with_undone
from tenants.models import Tenant
from tenants.scope import current_tenant_id, tenant_scope
from tenants.viewers import viewing_as
from tenants.views import MemberRequest

register = template.Library()
register.filter(with_undone)


@register.simple_tag
def header_counts(request: MemberRequest) -> Any:
    """`pending` candidates and `unread` notices, in one query, since every screen shows them."""
    pending = _count(Candidate.objects.filter(status=Status.PENDING)) if request.is_editor else Value(0)
    unread = _count(reading.unread(request.membership))
    with ExitStack() as stack:
        if not current_tenant_id():  # Error pages are rendered after the view's scope has closed.
            stack.enter_context(viewing_as(request.viewer))
            stack.enter_context(tenant_scope(request.tenant.pk))
        return Tenant.objects.filter(pk=request.tenant.pk).values(pending=pending, unread=unread).first()


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(count=Func("pk", function="COUNT", output_field=IntegerField())))
