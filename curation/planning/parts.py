"""Trail 0.1 let a model split a sentence into several claims. They stay as they are until the sentence changes.

Operations name sentences, and reach such claims from here.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce

from curation.compiler.statements import Statement
from curation.operations import KEEPS_ANCHOR, Publish, Reaffirm
from sources.language.names import Form
from wiki.models import Evidence, Wording

# `Wording.sentence`, for a query on evidence.
SENTENCE = Coalesce(KeyTextTransform("sentence", "wording__layout"), "wording__fingerprint", output_field=TextField())

BY_A_MODEL = "about"  # in the layout of a wording whose text a model wrote

Siblings = Mapping[int, Mapping[int, Wording]]


class Arrival(NamedTuple):
    """One claim that an operation publishes."""

    operation: Publish
    statement: Statement
    layout: dict[str, Any]  # what it has as a part of its sentence
    heir_to: int | None  # the claim whose anchor it may take over


def siblings(evidence: QuerySet[Evidence]) -> Siblings:
    """For each claim of a split sentence, the wordings of all of that sentence's claims, by claim and in order."""
    rows = evidence.filter(wording__layout__has_key="sentence").order_by("wording__layout__part")
    sentences: dict[str, dict[int, Wording]] = defaultdict(dict)
    for row in rows.select_related("wording"):
        sentences[row.wording.sentence][row.claim_id] = row.wording
    return {claim: parts for parts in sentences.values() for claim in parts}


def siblings_of(claims: Collection[int], source: int | None) -> set[int]:
    """The claims that share a sentence with one of these in a source."""
    found = siblings(Evidence.objects.filter(source=source, closed_at=None)) if claims and source else {}
    return {sibling for claim in claims for sibling in found.get(claim, ())}


def arriving(stated: Mapping[Publish, Statement], earlier: Siblings) -> list[Arrival]:
    arrivals = []
    for operation, statement in stated.items():
        if isinstance(operation, Reaffirm) and operation.claim in earlier:
            arrivals += [_as_before(operation, statement, part) for part in earlier[operation.claim].values()]
        else:
            heir_to = operation.claim if isinstance(operation, KEEPS_ANCHOR) else None
            arrivals.append(Arrival(operation, statement, {}, heir_to))
    return arrivals


def _as_before(operation: Reaffirm, sentence: Statement, part: Wording) -> Arrival:
    """Its links go on working, and a part that an editor removed does not come back with the whole."""
    names = tuple(name for name in sentence.names if name.form in (Form.HEADING, Form.TOPIC) or name.text in part.text)
    own = replace(sentence, text=part.text, fingerprint=part.fingerprint, names=names, topic="", own_from=0)
    layout = {BY_A_MODEL: part.layout[BY_A_MODEL], "sentence": sentence.fingerprint, "part": part.layout["part"]}
    return Arrival(operation, own, layout, part.claim_id)
