"""A tenant's quotas beside what it uses."""

from typing import NamedTuple

from sources.usage import source_count, stored_megabytes
from tenants.llm.ledger import used_this_month
from tenants.models import Tenant
from tenants.quotas import UNITS, Quota


class Use(NamedTuple):
    quota: Quota
    unit: str
    used: float | None  # None for requests, which are counted a minute at a time
    limit: int | None


def usage(tenant: Tenant) -> list[Use]:
    used = {
        Quota.STORAGE: round(stored_megabytes(), 2),
        Quota.SOURCES: source_count(),
        Quota.TOKENS: used_this_month(operators=True),
    }
    return [Use(quota, UNITS[quota], used.get(quota), tenant.quotas.get(quota)) for quota in Quota]
