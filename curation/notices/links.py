from django.conf import settings
from django.urls import reverse

from tenants.models import Tenant


def path_to(tenant: Tenant, route: str, *arguments: object) -> str:
    return reverse(route, args=[tenant.slug, *arguments])


def link_to(tenant: Tenant, route: str, *arguments: object) -> str:
    """For a message that leaves Trail. It is empty unless the operator has said where Trail is."""
    return settings.PUBLIC_URL and settings.PUBLIC_URL + path_to(tenant, route, *arguments)
