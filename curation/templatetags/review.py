"""What the wiki's screens show of the queue, which their views cannot import."""

from contextlib import nullcontext

from django import template

from curation.models import Candidate, Status
from curation.reports.timeline import with_undone
from tenants.models import Tenant
from tenants.scope import current_tenant_id, tenant_scope

register = template.Library()
register.filter(with_undone)


@register.simple_tag
def pending_count(tenant: Tenant) -> int:
    # Error pages are rendered after the view's scope has closed.
    with nullcontext() if current_tenant_id() else tenant_scope(tenant.pk):
        return Candidate.objects.filter(status=Status.PENDING).count()
