"""Load evidence by the thousand. `select_related` spends most of its time in the models' constructors."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.db.models.base import ModelState

from sources.models import Source
from wiki.models import Claim, Evidence, Page, Wording

Instance = TypeVar("Instance", bound=Model)
Related = dict[str, tuple[type[Model], list[str]]]

EVIDENCE = [field.attname for field in Evidence._meta.concrete_fields]
WORDING = ["digest", "fingerprint", "text", "quote", "title", "section", "shape", "layout"]
SHOWN: Related = {"wording": (Wording, WORDING), "claim": (Claim, ["anchor"])}
CITED: Related = SHOWN | {"page": (Page, ["slug", "title"]), "source": (Source, ["name", "authority"])}


def with_wordings(evidence: QuerySet[Evidence], related: Related = SHOWN) -> list[Evidence]:
    """Each row with the columns of its related rows that are named. Any other column is deferred."""
    columns, parts = list(EVIDENCE), []
    for relation, (model, names) in related.items():
        own = slice(len(columns), len(columns) + len(names))
        parts.append((relation, model, ["id", *names], EVIDENCE.index(f"{relation}_id"), own))
        columns += [f"{relation}__{name}" for name in names]
    loaded = []
    for values in evidence.values_list(*columns):
        row = _instance(Evidence, EVIDENCE, values[: len(EVIDENCE)])
        row._state.fields_cache = {
            relation: _instance(model, names, (values[pk], *values[own])) for relation, model, names, pk, own in parts
        }
        row.wording.claim_id = row.claim_id
        loaded.append(row)
    return loaded


def _instance(model: type[Instance], names: Sequence[str], values: Sequence[Any]) -> Instance:
    instance = model.__new__(model)
    vars(instance).update(zip(names, values, strict=True))
    instance._state = state = ModelState()
    state.adding, state.db = False, "default"
    return instance
