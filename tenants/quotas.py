"""The limits that an operator sets on a tenant. Whoever knows how much is used asks here before using more."""

import math
from collections.abc import Callable, Mapping
from enum import StrEnum

from django.conf import settings
from django.db import transaction

from tenants.actors import Actor
from tenants.errors import OverQuota
from tenants.llm import pausing
from tenants.models import Tenant
from tenants.scope import tenant_in_scope, tenant_scope
from tenants.sql import rows


class Quota(StrEnum):
    STORAGE = "storage"
    SOURCES = "sources"
    TOKENS = "tokens"
    REQUESTS = "requests"


UNITS = {
    Quota.STORAGE: "MB of files",
    Quota.SOURCES: "sources",
    Quota.TOKENS: "model tokens a month",
    Quota.REQUESTS: "API requests a minute",
}

COUNT_REQUEST = """
INSERT INTO tenants_requestcount AS known (tenant_id, minute, count) VALUES (%s, date_trunc('minute', now()), 1)
ON CONFLICT (tenant_id) DO UPDATE SET
    count = CASE WHEN known.minute < excluded.minute THEN 1 ELSE known.count + 1 END,
    minute = greatest(known.minute, excluded.minute)
RETURNING count, extract(epoch FROM minute + interval '1 minute' - now())
"""


def limit(quota: Quota) -> int | None:
    """The current tenant's, in the quota's unit. None when it has none."""
    return Tenant.objects.get(pk=tenant_in_scope()).quotas.get(quota)


def require(totals: Mapping[Quota, Callable[[], float]]) -> None:
    """Refuse if a total, the use with what is wanted now, passes its limit. It is called only if there is one."""
    limits = Tenant.objects.get(pk=tenant_in_scope()).quotas
    for quota, total in totals.items():
        if (most := limits.get(quota)) is not None and total() > most:
            raise OverQuota(
                f"This would pass the quota of {most:,} {UNITS[quota]}. Whoever runs this server can raise it."
            )


def count_request(tenant: Tenant) -> int:
    """The seconds to wait, or 0 if the request may go on. Call it outside a transaction, whose end others await."""
    if (most := tenant.quotas.get(Quota.REQUESTS)) is None:
        return 0
    with tenant_scope(tenant.pk):
        ((count, seconds),) = rows(COUNT_REQUEST, [tenant.pk])
    return math.ceil(seconds) if count > most else 0


@transaction.atomic
def set_quotas(tenant: Tenant, limits: Mapping[str, int | None], *, actor: Actor) -> None:
    """None lifts a limit. Those that are not named stay."""
    tenant.refresh_from_db(from_queryset=Tenant.objects.select_for_update(no_key=True))
    tokens_before = tenant.quotas.get(Quota.TOKENS)
    tenant.quotas = {Quota(name).value: most for name, most in {**tenant.quotas, **limits}.items() if most is not None}
    actor.signs(tenant).save(update_fields=["quotas"])
    if settings.COMPILE_MODEL and tenant.quotas.get(Quota.TOKENS) not in (tokens_before, 0):
        with tenant_scope(tenant.pk):
            pausing.resume()
            pausing.queue_catch_up()
