"""Which pages a candidate would touch. The policy protects pages by this, and an editor is shown it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from curation.compiler.statements import Statement
from curation.models import Candidate
from curation.operations import (
    ON_THE_WHOLE_SOURCE,
    Add,
    Operation,
    Publish,
    Retitle,
    Retract,
    Revert,
    claims_of,
    pages_of,
    title_of,
)
from sources.language.terms import name_key
from wiki.clocks import Moment, page_names
from wiki.history.touching import Touched, own_pages_of, pages_showing
from wiki.models import Evidence, Page
from wiki.pages.addresses import current


def pages_touched(candidates: Sequence[Candidate], statements: Mapping[int, Statement] | None = None) -> list[Touched]:
    """In order. Given one changeset's `statements`, it also finds the pages that would gather those."""
    plans = [candidate.operations for candidate in candidates]
    everything = [operation for plan in plans for operation in plan]
    claims = {claim for operation in everything for claim in claims_of(operation)}
    showing = pages_showing(_standing("claim", claims, "wording"))
    members = {source for operation in everything if isinstance(operation, Retract) for source in operation.members}
    of_source = _standing("source", members | {candidate.changeset.source_id for candidate in candidates}, "page")
    undone = [pk for operation in everything if isinstance(operation, Revert) for pk in operation.candidates]
    written = own_pages_of([*undone, *(candidate.pk for candidate in candidates if candidate.applied)])
    for pk in undone:  # An undo finds their claims wherever a later merge has put them.
        written[pk] |= {current(page).pk for page in Page.objects.filter(pk__any=written[pk])}
    titles = [_titles(candidate, plan) for candidate, plan in zip(candidates, plans, strict=True)]
    names = [_names(plan, statements or {}) for plan in plans]
    aliases = {alias.key: alias for alias in page_names(Moment.at()).filter(key__any=set().union(*titles, *names))}

    found = []
    for candidate, plan, own_keys, other_keys in zip(candidates, plans, titles, names, strict=True):
        changeset = candidate.changeset
        touched = Touched(
            own={aliases[key].page_id for key in own_keys & aliases.keys() if aliases[key].is_title},
            others={aliases[key].page_id for key in other_keys & aliases.keys()},
        )
        touched.own |= written[candidate.pk]
        if changeset.page_id:
            touched.own.add(changeset.page_id)
        elif _is_of_the_whole_source(plan):
            touched.own |= of_source[changeset.source_id]
        for operation in plan:
            touched.own.update(pages_of(operation))
            if isinstance(operation, Revert) and not operation.page:
                touched.own.update(*(written[pk] for pk in operation.candidates))
            if isinstance(operation, Retract):
                touched.own.update(*(of_source[source] for source in operation.members))
            for claim in claims_of(operation):
                touched.own |= showing[claim].own
                touched.others |= showing[claim].others
        found.append(touched)
    return found


def _is_of_the_whole_source(plan: list[Operation]) -> bool:
    return any(isinstance(operation, (Add, Retitle, *ON_THE_WHOLE_SOURCE)) for operation in plan)


def _titles(candidate: Candidate, plan: list[Operation]) -> set[str]:
    """The keys of the titles under which it would find or make pages."""
    titles, changeset = {title_of(operation) for operation in plan}, candidate.changeset
    if changeset.revision and not changeset.page_id and _is_of_the_whole_source(plan):
        titles.add(changeset.revision.title)
    return {name_key(title) for title in titles}


def _names(plan: list[Operation], statements: Mapping[int, Statement]) -> set[str]:
    stated = (statements.get(operation.statement) for operation in plan if isinstance(operation, Publish))
    return {name.key for statement in stated if statement for name in statement.names}


def _standing(by: str, ids: Collection[int | None], column: str) -> defaultdict[int | None, set[int]]:
    """One column of the open evidence of some claims or sources."""
    found = defaultdict(set)
    for pk, value in Evidence.objects.filter(closed_at=None, **{f"{by}__any": ids}).values_list(by, column).distinct():
        found[pk].add(value)
    return found
