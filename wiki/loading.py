"""Load evidence by the thousand. `select_related` spends most of its time in the models' constructors."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.db.models.base import ModelState

from wiki.models import Claim, Evidence, Wording

Instance = TypeVar("Instance", bound=Model)

EVIDENCE = [field.attname for field in Evidence._meta.concrete_fields if field.name not in ("recorded_at", "closed_at")]
WORDING = ["id", "claim_id", "digest", "text", "quote", "title", "section", "shape", "layout"]
CLAIM = ["id", "anchor"]
COLUMNS = [*EVIDENCE, *(f"wording__{name}" for name in WORDING[2:]), "claim__anchor"]


def with_wordings(evidence: QuerySet[Evidence]) -> list[Evidence]:
    """Each row with its claim, and with what a page shows of its wording. Any other column is deferred."""
    loaded, own = [], len(EVIDENCE)
    for values in evidence.values_list(*COLUMNS):
        row = _instance(Evidence, EVIDENCE, values[:own])
        row._state.fields_cache = {
            "wording": _instance(Wording, WORDING, (row.wording_id, row.claim_id, *values[own:-1])),
            "claim": _instance(Claim, CLAIM, (row.claim_id, values[-1])),
        }
        loaded.append(row)
    return loaded


def _instance(model: type[Instance], names: Sequence[str], values: Sequence[Any]) -> Instance:
    instance = model.__new__(model)
    vars(instance).update(zip(names, values, strict=True))
    instance._state = state = ModelState()
    state.adding, state.db = False, "default"
    return instance
