"""The tables that hold a tenant's rows, found from the models, so that a new one is exported and deleted unasked."""

from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import Model

from tenants.models import Tenant

Table = type[Model]

# What works only in the Trail that made it.
NOT_EXPORTED = {"tenants.ApiKey", "tenants.Invitation", "tenants.Job", "tenants.RequestCount"}
NOT_EXPORTED |= {"webhooks.Webhook", "webhooks.Delivery"}
SECRET_COLUMNS = {"llm.Endpoint.secret", "curation.Connection.secret", "curation.Connection.cursor"}

# The ids that are not foreign keys: the model that each refers to, by its path in the column. "*" is every item.
# A history table follows its model. tests/trail/test_leaving.py fails for a column that could hold one and is unlisted.
CANDIDATE, CLAIM, PAGE = "curation.Candidate", "wiki.Claim", "wiki.Page"
GROUPS, SOURCES = {"*": "tenants.Group"}, {"*": "sources.Source"}
IN_ANY_TABLE = {"groups": GROUPS, "opened_by": {"": CANDIDATE}, "closed_by": {"": CANDIDATE}}
EMBEDDED_IDS = {
    "tenants.AuditEntry.source": {"": "sources.Source"},
    "wiki.Event.candidate": {"": CANDIDATE},
    "wiki.Event.sources": SOURCES,
    "wiki.Event.linked": {"*": PAGE},
    "wiki.Link.sources": SOURCES,
    "wiki.Answer.sources": SOURCES,
    "curation.Finding.sources": SOURCES,
    "wiki.Unlogged.candidate": {"": CANDIDATE},
    "wiki.Unlogged.claims": {"*": CLAIM},
    "wiki.Arrival.claims": {"*": CLAIM},
    "wiki.Answer.arrivals": {"*": CLAIM},
    "wiki.Hold.candidate": {"": CANDIDATE},
    "wiki.Filing.claims": {"*": CLAIM},
    "wiki.Answer.closest": {"*": CLAIM},
    "wiki.Answer.claims": {"*": CLAIM},
    "wiki.Answer.raw_sources": SOURCES,
    "inbox.Overtaking.claims": {"*": CLAIM},
    "inbox.Item.sources": SOURCES,
    "inbox.Item.changes": {"*.old": "wiki.Wording", "*.new": "wiki.Wording"},
    "curation.BulkDecision.changesets": {"*": "curation.Changeset"},
    "curation.BulkDecision.newest": {"": CANDIDATE},
    "curation.Decision.lapsed_by": {"": CANDIDATE},
    "curation.Candidate.overwrote": {
        "source": "sources.Source",
        "revision": "sources.Revision",
        "before.amends_id": "sources.Source",
        "after.amends_id": "sources.Source",
    },
    "curation.Candidate.payload": {
        "*.claim": CLAIM,
        "*.rivals.*.0": CLAIM,
        "*.page": PAGE,
        "*.into": PAGE,
        "*.candidate": CANDIDATE,
        "*.along.*": CANDIDATE,
        "*.answer": "wiki.Answer",
        "*.revision": "sources.Revision",
        "*.names.*.0": "sources.Revision",
        "*.members.*": "sources.Source",
        "*.amends": "sources.Source",
        "*.groups.*": "tenants.Group",
    },
}


def tracked(table: Table) -> Table:
    """The model of which this is the history, or else itself."""
    return getattr(table, "instance_type", table)


def tenant_column(table: Table) -> str:
    return "id" if tracked(table) is Tenant else "tenant_id"


def tenant_tables() -> list[Table]:
    """Each comes after those that it refers to. The tenant's own row is not among them."""
    owned = [model for model in apps.get_models() if model is not Tenant and _belongs_to_a_tenant(model)]
    needs = {
        table: [
            target
            for field in table._meta.concrete_fields
            if (target := field.related_model) in owned and target is not table
        ]
        for table in owned
    }
    order: Any = TopologicalSorter(needs).static_order()
    return list(order)


def _belongs_to_a_tenant(model: Table) -> bool:
    return tracked(model) is Tenant or any(field.attname == "tenant_id" for field in model._meta.concrete_fields)


def exported_tables() -> list[Table]:
    return [table for table in tenant_tables() if table._meta.label not in NOT_EXPORTED]


def is_secret(table: Table, field: Any) -> bool:
    return f"{tracked(table)._meta.label}.{field.name}" in SECRET_COLUMNS


def references(table: Table) -> dict[str, dict[str, str]]:
    """By column, the ids that a row holds of the tenant's other rows. A history's `id` is one of them."""
    found, label = {}, tracked(table)._meta.label
    for field in table._meta.concrete_fields:
        target: Any = field.related_model
        if target and target is not Tenant and _belongs_to_a_tenant(target):
            found[field.attname] = {"": target._meta.label}
        elif field.name == "id" and tracked(table) not in (table, Tenant):
            found["id"] = {"": label}
        elif paths := EMBEDDED_IDS.get(f"{label}.{field.name}") or IN_ANY_TABLE.get(field.attname):
            found[field.attname] = paths
    return found


def referenced_models() -> set[str]:
    return {label for table in exported_tables() for paths in references(table).values() for label in paths.values()}
