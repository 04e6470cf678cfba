"""Add to an answer's claims what they would mislead without: other steps, items, exceptions and clauses."""

from collections.abc import Sequence
from itertools import takewhile

import regex
from django.db.models import QuerySet

from sources.language.english.clauses import ASKS_FOR_STEPS, JOINS_CONDITIONS, SETS_ASIDE
from sources.language.governing import opens_with_a_condition
from sources.language.labels import is_in, own_references
from sources.language.terms import terms, words
from wiki.clocks import Moment, in_force
from wiki.models import Evidence
from wiki.pages.context import clause_referred_to, governs
from wiki.pages.places import in_their_order, of_its_place
from wiki.search.hits import Hit
from wiki.search.question import Question

MAX_STEPS = 30
MAX_UNASKED_WORDS = 120  # A longer procedure or list is given only to someone who asks for its steps.
MAX_REFERRED_WORDS = 60
MAX_OPENING_WORDS = 40
NEARBY_BYTES = 20_000


def completed(best: list[Hit], question: Question, moment: Moment) -> list[int]:
    """The claims of an answer, from its best evidence."""
    rows = Evidence.objects.select_related("wording", "stands_for").in_bulk([hit.evidence for hit in best])
    first, *others = [rows[hit.evidence] for hit in best]
    near = _section_of(first, moment)
    asks_for_steps = bool(regex.search(ASKS_FOR_STEPS, question.text, regex.I))
    steps = _procedure(first, near)
    if steps and (_length(steps) <= MAX_UNASKED_WORDS or asks_for_steps):
        chosen = _qualified(steps, near)
        others = [row for row in others if row not in near]
    else:
        # Two items would pass for all of their list, so an answer has one or all.
        siblings = [row for row in others if _are_items_of_one_list(row, first)]
        chosen = _qualified(_with_its_list(first, near, question, several_match=bool(siblings)), near)
        others = [row for row in others if row not in siblings]
    for row in others:
        # Another case's bare "If it rains:" would seem to qualify what stands before it.
        if not (row.wording.quote.endswith(":") and opens_with_a_condition(row.wording.quote)):
            chosen += _qualified([row], near if row in near else _section_of(row, moment))
    chosen = [each for row in chosen for each in (*_opening_of_item(row, near), row)]
    if all(row in near and (row.place.block == first.place.block or _level(row)) for row in chosen):
        chosen.sort(key=near.index)  # one paragraph's sentences, and a list's items, read best in their own order
    chosen += [*_setting_aside(first, moment), *_referred_to(first, moment)]
    return list(dict.fromkeys(row.claim_id for row in chosen))


def with_exceptions(claims: list[int], moment: Moment) -> list[int]:
    """The claims of a clause that was asked for by its number, and the exceptions that stand outside it."""
    rows = in_their_order(in_force(moment).filter(claim__in=claims).exclude(clause=""))
    sections = {(row.page_id, row.place.source_id, tuple(row.place.wording.section)): row for row in rows}
    near = [each for row in sections.values() for each in _section_of(row, moment)]
    return list(dict.fromkeys([*claims, *(row.claim_id for row in _qualified(rows, near))]))


def _section_of(row: Evidence, moment: Moment) -> list[Evidence]:
    """The claims around one in its source. The rows of a table have no need of each other."""
    if row.wording.shape == "row":
        return [row]
    place = row.place
    standing = in_force(moment).alias(
        origin=of_its_place("source"), section=of_its_place("wording__section"), at=of_its_place("start")
    )
    in_section = standing.filter(page=row.page_id, origin=place.source_id, section=place.wording.section)
    return in_their_order(in_section.filter(at__range=(place.start - NEARBY_BYTES, place.start + NEARBY_BYTES)))


def _procedure(row: Evidence, near: Sequence[Evidence]) -> list[Evidence]:
    """The steps of which a claim is one, or a part of one, each with its own parts.

    A section may hold several procedures. A new one starts wherever the numbers stop rising.
    """
    step = _step_of(row, near)
    if not step:
        return []
    procedures: list[list[Evidence]] = []
    for each in near:
        if each.ordinal is None or _level(each) != _level(step):
            continue
        last = procedures[-1][-1] if procedures else None
        if not last or (each.ordinal <= (last.ordinal or 0) and each.place.block != last.place.block):
            procedures.append([])
        procedures[-1].append(each)
    steps = next((found for found in procedures if step in found), [])
    whole = [part for each in steps for part in (each, *_parts_of(each, near))]
    return whole if len(steps) <= MAX_STEPS else []


def _step_of(row: Evidence, near: Sequence[Evidence]) -> Evidence | None:
    if row.ordinal is not None:
        return row
    above = [each for each in near if each.ordinal is not None and row in _parts_of(each, near)]
    return above[-1] if above else None


def _parts_of(step: Evidence, near: Sequence[Evidence]) -> list[Evidence]:
    return list(takewhile(lambda each: _level(each) > _level(step), near[near.index(step) + 1 :]))


def _level(row: Evidence) -> int:
    return int(row.wording.layout.get("level", 0))


def _opening_of_item(row: Evidence, near: Sequence[Evidence]) -> list[Evidence]:
    """An item's first sentence says what it is about, and its later ones only add to that."""
    item = [each for each in near if each.place.block == row.place.block] if _level(row) and row in near else []
    return item[:1] if _length(item[:1]) <= MAX_OPENING_WORDS else []


def _with_its_list(
    row: Evidence, near: Sequence[Evidence], question: Question, *, several_match: bool
) -> list[Evidence]:
    """A lead-in comes with its items, and one of several conditions that must all be met with the others.

    Whoever asks about the lead-in gets all of its list, and whoever asks what to do in some case all that it governs.
    """
    context = row.wording.context
    if row.wording.quote.endswith(":"):
        found = [row, *takewhile(lambda other: governs(row, other), near[near.index(row) + 1 :])]
        return found if len(found) <= MAX_STEPS else [row]
    found = [other for other in near if context and other.wording.context[: len(context)] == context]
    if row not in found:
        return [row]
    if _asks_about_the_lead_in(question, row) and len(found) <= MAX_STEPS:
        return found
    texts = (*context[-1:], *(other.wording.quote for other in found))
    is_the_case = any(map(opens_with_a_condition, context)) and regex.search(ASKS_FOR_STEPS, question.text, regex.I)
    is_needed = several_match or is_the_case or any(regex.search(JOINS_CONDITIONS, text, regex.I) for text in texts)
    return found if is_needed and _length(found) <= MAX_UNASKED_WORDS else [row]


def _asks_about_the_lead_in(question: Question, item: Evidence) -> bool:
    """Whether it is not after one value, and the item has none of its words but those of the lead-in."""
    leading = set(terms(" ".join([item.wording.title, *item.wording.section, *item.wording.context])))
    own = set(terms(item.wording.own_words)) - leading
    return not question.wants - {"name"} and own.isdisjoint(question.terms)


def _are_items_of_one_list(row: Evidence, other: Evidence) -> bool:
    if row.place.block == other.place.block or row.place.source_id != other.place.source_id:
        return False
    are_steps = row.ordinal is not None and other.ordinal is not None
    return are_steps or (bool(row.wording.context) and row.wording.context == other.wording.context)


def _qualified(rows: list[Evidence], near: Sequence[Evidence]) -> list[Evidence]:
    """With their exceptions, and with any correction of a claim that is their context."""
    corrections = [each for each in near if each.stands_for_id and any(governs(each, row) for row in rows)]
    exceptions = [each for each in near if each.wording.layout.get("is_exception")]
    return [*rows, *corrections, *(each for each in exceptions if any(_is_excepted(row, each) for row in rows))]


def _is_excepted(row: Evidence, exception: Evidence) -> bool:
    rule = exception.wording.context
    return governs(row, exception) or row.wording.context[: len(rule)] == rule


def _setting_aside(row: Evidence, moment: Moment) -> list[Evidence]:
    """Exceptions that stand elsewhere in its source, such as "Clause 4.1 does not apply to interns."."""
    if not row.clause:
        return []
    own = _of_its_source(row, moment)
    exceptions = in_their_order(own.filter(wording__quote__iregex=SETS_ASIDE.replace(r"\b", r"\y")))
    return [each for each in exceptions if any(is_in(row.clause, to) for to in own_references(each.wording.quote))]


def _referred_to(row: Evidence, moment: Moment) -> list[Evidence]:
    if not (references := list(own_references(row.wording.quote))):
        return []
    clauses = in_their_order(_of_its_source(row, moment).exclude(clause=""))
    found = [each for reference in references for each in clause_referred_to(reference, row, clauses)]
    return found if _length(found) <= MAX_REFERRED_WORDS else []


def _of_its_source(row: Evidence, moment: Moment) -> QuerySet[Evidence]:
    return in_force(moment).alias(origin=of_its_place("source")).filter(origin=row.place.source_id)


def _length(rows: Sequence[Evidence]) -> int:
    return sum(len(words(row.wording.quote)) for row in rows)
