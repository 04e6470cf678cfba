"""Add to an answer's claims what they would mislead without: other steps, items, exceptions and clauses."""

from collections.abc import Sequence
from itertools import takewhile

import regex

from sources.language.english.clauses import ASKS_FOR_STEPS, JOINS_CONDITIONS
from sources.language.governing import opens_with_a_condition
from sources.language.labels import own_references
from sources.language.terms import words
from wiki.clocks import Moment, in_force
from wiki.models import Evidence
from wiki.pages.context import clause_referred_to, governs
from wiki.pages.places import in_their_order, of_its_place
from wiki.search.question import Question

MAX_STEPS = 30
MAX_UNASKED_WORDS = 120  # A longer procedure or list is given only to someone who asks for its steps.
MAX_REFERRED_WORDS = 60
NEARBY_BYTES = 20_000


def completed(best: list[int], question: Question, moment: Moment) -> list[int]:
    """The claims of an answer, from the ids of its best evidence."""
    rows = Evidence.objects.select_related("wording", "stands_for").in_bulk(best)
    first, *others = [rows[pk] for pk in best]
    near = _section_of(first, moment)
    steps = _procedure(first, near)
    if steps and (_length(steps) <= MAX_UNASKED_WORDS or regex.search(ASKS_FOR_STEPS, question.text, regex.I)):
        chosen = _qualified(steps, near)
    else:
        chosen = _qualified(_with_its_list(first, near, question), near)
        for row in others:
            # Another case's bare "If it rains:" would seem to qualify what stands before it.
            if not (row.wording.quote.endswith(":") and opens_with_a_condition(row.wording.quote)):
                chosen += _qualified([row], _section_of(row, moment))
        chosen += _referred_to(first, moment)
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


def _procedure(step: Evidence, near: Sequence[Evidence]) -> list[Evidence]:
    """A section may hold several procedures. A new one starts wherever the numbers stop rising."""
    procedures: list[list[Evidence]] = []
    for row in near:
        if row.ordinal is None or row.wording.layout["level"] != step.wording.layout["level"]:
            continue
        last = procedures[-1][-1] if procedures else None
        if not last or (row.ordinal <= (last.ordinal or 0) and row.place.block != last.place.block):
            procedures.append([])
        procedures[-1].append(row)
    steps = next((found for found in procedures if step in found), [])
    return steps if len(steps) <= MAX_STEPS else []


def _with_its_list(row: Evidence, near: Sequence[Evidence], question: Question) -> list[Evidence]:
    """A lead-in comes with its items, and one of several conditions that must all be met with the others.

    Whoever asks what to do in some case gets all that the case governs.
    """
    context = row.wording.context
    if row.wording.quote.endswith(":"):
        found = [row, *takewhile(lambda other: governs(row, other), near[near.index(row) + 1 :])]
    else:
        found = [other for other in near if context and other.wording.context[: len(context)] == context]
        texts = (*context[-1:], *(other.wording.quote for other in found))
        is_the_case = any(map(opens_with_a_condition, context)) and regex.search(ASKS_FOR_STEPS, question.text, regex.I)
        if not is_the_case and not any(regex.search(JOINS_CONDITIONS, text, regex.I) for text in texts):
            return [row]
    return found if row in found and _length(found) <= MAX_UNASKED_WORDS else [row]


def _qualified(rows: list[Evidence], near: Sequence[Evidence]) -> list[Evidence]:
    """With their exceptions, and with any correction of a claim that is their context."""
    corrections = [each for each in near if each.stands_for_id and any(governs(each, row) for row in rows)]
    exceptions = [each for each in near if each.wording.layout.get("is_exception")]
    return [*rows, *corrections, *(each for each in exceptions if any(_is_excepted(row, each) for row in rows))]


def _is_excepted(row: Evidence, exception: Evidence) -> bool:
    rule = exception.wording.context
    return governs(row, exception) or row.wording.context[: len(rule)] == rule


def _referred_to(row: Evidence, moment: Moment) -> list[Evidence]:
    if not (references := list(own_references(row.wording.quote))):
        return []
    numbered = in_force(moment).alias(origin=of_its_place("source")).exclude(clause="")
    clauses = in_their_order(numbered.filter(origin=row.place.source_id))
    found = [each for reference in references for each in clause_referred_to(reference, row, clauses)]
    return found if _length(found) <= MAX_REFERRED_WORDS else []


def _length(rows: Sequence[Evidence]) -> int:
    return sum(len(words(row.wording.quote)) for row in rows)
