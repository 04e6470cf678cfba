"""Load evidence by the thousand. `select_related` spends most of its time in the models' constructors."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db.models import JSONField, Model, QuerySet
from django.db.models.base import ModelState

from sources.models import Source
from tenants.sql import plain_rows
from wiki.models import Claim, Evidence, Page, Wording

Instance = TypeVar("Instance", bound=Model)
Related = dict[str, tuple[type[Model], list[str]]]

EVIDENCE = [field.attname for field in Evidence._meta.concrete_fields]
PLACE = ["id", "claim_id", "wording_id", "page_id", "source_id", "revision_id", "start", "block", "ordinal"]
WORDING = ["digest", "fingerprint", "text", "quote", "title", "section", "shape", "layout"]
SHOWN: Related = {"wording": (Wording, WORDING), "claim": (Claim, ["anchor"])}
CITED: Related = SHOWN | {"page": (Page, ["slug", "title"]), "source": (Source, ["name", "authority"])}


def with_wordings(
    evidence: QuerySet[Evidence], related: Related = SHOWN, own: Sequence[str] = EVIDENCE
) -> list[Evidence]:
    """Each row with its `own` columns, and those of its related rows that are named. Any other is deferred."""
    return instances(plain_rows(evidence.values_list(*columns(related, own))), related, own)


def columns(related: Related = SHOWN, own: Sequence[str] = EVIDENCE) -> list[str]:
    return [*own, *(f"{relation}__{name}" for relation, (_, names) in related.items() for name in names)]


def instances(rows: Iterable[Sequence[Any]], related: Related = SHOWN, own: Sequence[str] = EVIDENCE) -> list[Evidence]:
    """From plain rows of `columns`."""
    parts, end = [], len(own)
    for relation, (model, names) in related.items():
        span = slice(end, end := end + len(names))
        stored = [name for name in names if isinstance(model._meta.get_field(name), JSONField)]
        parts.append((relation, model, ["id", *names], own.index(f"{relation}_id"), span, stored))
    loaded = []
    decode = cache(json.loads)  # most wordings have the same layout, and many the same section
    for values in rows:
        row = _instance(Evidence, own, values)
        row._state.fields_cache = fields = {}
        for relation, model, names, pk, span, stored in parts:
            fields[relation] = instance = _instance(model, names, (values[pk], *values[span]))
            for name in stored:
                vars(instance)[name] = decode(vars(instance)[name])
        vars(fields["wording"])["claim_id"] = row.claim_id
        loaded.append(row)
    return loaded


def _instance(model: type[Instance], names: Sequence[str], values: Sequence[Any]) -> Instance:
    instance = model.__new__(model)
    vars(instance).update(zip(names, values, strict=False))
    instance._state = state = ModelState()
    state.adding, state.db = False, "default"
    return instance
